"""What the finder needs from an encoder: a head for every venue, and venue vectors.

This works on cached vectors. For a frozen encoder it is therefore the whole of SimCPSR: stage 1
trains a projection of the [CLS] vector, and stage 2 the classifier on that.
"""

from dataclasses import asdict

import torch

from refscout_training.data.venues import Corpus
from refscout_training.runs.checkpoints import save_tensors, with_prefix
from refscout_training.runs.run import Run
from refscout_training.simcpsr.encoder import Encoder, Vectors
from refscout_training.simcpsr.examples import Examples
from refscout_training.simcpsr.heads import (
    accuracies,
    fit_head,
    fit_projection,
    pooled,
    projected,
    scope_texts,
)

# What a finished run holds.
ENCODER = "encoder"
CLASSIFIER = "classifier.safetensors"
CATALOGUE = "catalogue.safetensors"


def write_catalogue(run: Run, encoder: Encoder, corpus: Corpus, examples: Examples) -> None:
    """The head is fitted to the final vectors, and to the withheld venues too."""
    config, labels, count = examples.config, examples.true_labels, len(examples.venues)
    views = ("TAK", "TA") if config.vary_text else (config.features,) * 2
    texts = [a.text(views[row % 2]) or a.text() for row, a in enumerate(corpus.train)]
    venues = examples.venues + [v for v in corpus.venues if v.name not in examples.label]
    with run.autocast():
        papers = encoder.encode(texts, config.cached_tokens)
        scopes = encoder.encode(scope_texts(venues), config.cached_tokens)
        valid = encoder.encode([article.text(config.features) for article in corpus.valid])
    projection = fit_projection(papers.venue, scopes.venue, examples, run.options.seed)
    papers, scopes, valid = (
        Vectors(v.embedding, projected(v.venue, projection)) for v in (papers, scopes, valid)
    )

    means = Vectors(*(pooled(vectors, torch.from_numpy(labels), count) for vectors in papers))
    scoped = torch.tensor([[bool(venue.scope)] for venue in examples.venues], device=run.device)
    branch = scopes.venue[:count].where(scoped, means.venue) if "S" in config.features else None
    head = fit_head(papers.venue, labels, branch, config, run.options.seed)
    valid_labels = examples.labels_of(corpus.valid)
    quality = accuracies(head(valid.venue), valid_labels) if corpus.valid else {}
    run.log(stage="catalogue", **quality)

    tensors = {"projection": projection} | with_prefix("head.", head.folded())
    tensors |= with_prefix("scopes.", scopes._asdict()) | with_prefix("papers.", means._asdict())
    about = {"venues": [asdict(v) for v in venues], "withheld": examples.withheld}
    halves = {name: tensor.half() for name, tensor in tensors.items()}
    save_tensors(run.folder / CATALOGUE, halves, about | {"trained": count, "quality": quality})
