"""Fitting the weights that every library's tagger starts from."""

from collections.abc import Iterable

import numpy as np

from refscout.service.workspace import Workspace
from refscout.suggest.tags import prior
from refscout.suggest.tags.calibration import HeldOut, stacked
from refscout.suggest.tags.logistic import fit_logistic
from refscout_training.data.tagging import TaggedLibrary
from refscout_training.evaluate.tags_ranker import Prepared

_SIZES = (30, 100, 100_000)  # tagged papers: the prior matters most to small libraries
_MOST_PAPERS = 300  # the most that one library counts for


def fit_prior(
    libraries: Iterable[TaggedLibrary], workspace: Workspace
) -> tuple[dict[str, float], dict[str, float]]:
    """`prior.WEIGHTS` and `prior.CONTEXT_WEIGHTS`, from the libraries' training parts."""
    examples = [
        Prepared.of(library.with_tagged(size), workspace).fit().examples
        for library in libraries
        for size in _SIZES
    ]
    held = [HeldOut.of(each) for each in examples]
    weights = _pooled([(each.features, each.right, each.possible) for each in held], prior.WEIGHTS)
    cases = []
    for each, own in zip(held, examples, strict=True):
        logits = stacked(each.features, weights) @ np.array(list(weights.values()))
        named, wanted = each.partly_marked(own, logits)
        cases.append((named, each.right, wanted))
    return weights, _pooled(cases, prior.CONTEXT_WEIGHTS)


def _pooled(
    cases: list[tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]], names: dict[str, float]
) -> dict[str, float]:
    values = np.vstack([stacked(named, names)[wanted] for named, _, wanted in cases])
    right = np.concatenate([right[wanted] for _, right, wanted in cases])
    shares = [np.full(wanted.sum(), min(1, _MOST_PAPERS / len(wanted))) for *_, wanted in cases]
    # A feature that these libraries lack keeps the weight that it has.
    start = np.where(values.any(axis=0), 0, list(names.values()))
    found = fit_logistic(values, right, start, 1.0, np.concatenate(shares))
    return {name: round(float(weight), 2) for name, weight in zip(names, found, strict=True)}
