"""The paper's table: accuracy for each of the 14 combinations of features."""

from collections.abc import Iterator

import torch

from refscout.errors import InputError
from refscout_training.data.venues import Corpus
from refscout_training.runs.checkpoints import load_tensors
from refscout_training.runs.run import Run
from refscout_training.simcpsr.catalogue import CLASSIFIER, ENCODER
from refscout_training.simcpsr.config import Config
from refscout_training.simcpsr.encoder import Encoder
from refscout_training.simcpsr.examples import Examples
from refscout_training.simcpsr.heads import accuracies, fit_head, scope_vectors
from refscout_training.simcpsr.model import Classifier

PARTS = ("T", "K", "A", "TK", "TA", "AK", "TAK")


def score_combinations(run: Run, corpus: Corpus) -> Iterator[dict[str, str | float]]:
    """A head for each combination on the run's frozen encoder, then the run's own classifier."""
    weights, about = load_tensors(run.folder / CLASSIFIER)
    if not corpus.test:
        raise InputError("This corpus has no test papers. Add a table named test.")
    config = Config.model_validate(about["config"])
    encoder = Encoder.load(run.folder / ENCODER).to(run.device)
    examples = Examples(corpus, config)
    labels = examples.labels_of(corpus.test)
    with run.autocast():
        scopes = scope_vectors(encoder, examples)
    for parts in PARTS:
        with run.autocast():
            train = encoder.encode([article.text(parts) for article in corpus.train]).venue
            test = encoder.encode([article.text(parts) for article in corpus.test]).venue
        for features, branch in ((parts, None), (parts + "S", scopes)):
            head = fit_head(train, examples.true_labels, branch, config, run.options.seed)
            yield {"features": features, "head": "cached", **accuracies(head(test), labels)}

    if about["venues"] == list(examples.label):
        own = Classifier(
            encoder.width, config.hidden, len(examples.venues), 0, weights.get("scopes")
        )
        own.load_state_dict(weights)
        with torch.no_grad(), run.autocast():
            test = encoder.encode([article.text(config.features) for article in corpus.test]).venue
            scores = own.to(run.device)(test)
        yield {"features": config.features, "head": "stage 2", **accuracies(scores, labels)}
