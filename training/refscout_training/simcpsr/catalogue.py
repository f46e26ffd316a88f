"""What the finder needs from a trained encoder: a head for every venue, and venue vectors."""

from dataclasses import asdict

import torch
from torch.nn.functional import normalize

from refscout.text import paper_text
from refscout_training.data.venues import Corpus
from refscout_training.runs.checkpoints import save_tensors, with_prefix
from refscout_training.runs.run import Run
from refscout_training.simcpsr.encoder import Encoder
from refscout_training.simcpsr.examples import Examples
from refscout_training.simcpsr.heads import accuracies, fit_head, pooled, scope_vectors

# What a finished run holds.
ENCODER = "encoder"
CLASSIFIER = "classifier.safetensors"
CATALOGUE = "catalogue.safetensors"

_NEAREST = 32


def describe_catalogue(run: Run, encoder: Encoder, corpus: Corpus, examples: Examples) -> None:
    """Fit the head again on the final vectors, now with the withheld venues too."""
    config, labels = examples.config, examples.true_labels
    views = ("TAK", "TA") if config.vary_text else (config.features,) * 2
    texts = [a.text(views[row % 2]) or a.text() for row, a in enumerate(corpus.train)]
    venues = examples.venues + [v for v in corpus.venues if v.name not in examples.label]
    with run.autocast():
        papers = encoder.encode(texts)
        branch = scope_vectors(encoder, examples) if "S" in config.features else None
        scopes = encoder.encode([paper_text(venue.name, venue.scope) for venue in venues])
        valid = encoder.encode([article.text(config.features) for article in corpus.valid]).venue
    head = fit_head(papers.venue, labels, branch, config, run.options.seed)
    quality = accuracies(head(valid), examples.labels_of(corpus.valid)) if corpus.valid else {}
    run.log(stage="catalogue", **quality)

    tensors = with_prefix("head.", head.folded())
    seen = torch.from_numpy(examples.labels[: len(labels)] >= 0).to(run.device)
    both = torch.cat(papers, dim=1)[seen]
    nearest = torch.cat(
        [
            (s @ both.T).topk(min(_NEAREST, len(both))).indices
            for s in torch.cat(scopes, dim=1).split(256)
        ]
    )
    for space in papers._fields:
        tensors[f"scopes.{space}"] = getattr(scopes, space)
        tensors[f"near.{space}"] = normalize(getattr(papers, space)[seen][nearest].sum(1), dim=1)
        tensors[f"papers.{space}"] = pooled(
            getattr(papers, space), torch.from_numpy(labels), len(examples.venues)
        )
    counts = [len(rows) for rows in examples.papers_of] + [0] * (len(venues) - len(examples.venues))
    about = {
        "venues": [asdict(v) | {"papers": n} for v, n in zip(venues, counts, strict=True)],
        "withheld": examples.withheld,
        "quality": quality,
    }
    save_tensors(run.folder / CATALOGUE, {k: t.half() for k, t in tensors.items()}, about)
