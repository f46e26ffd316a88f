"""What is held out of CiteULike for warm start, and for cold start and tag prediction."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from refscout.errors import InputError
from refscout_training.data.citeulike import CiteULike

Start = Literal["warm", "cold"]
Indices = NDArray[np.int64]

FOLDS = 5
MIN_SAVES = 5  # articles with fewer saves always stay in the training part
MIN_TAG_USES = 10


@dataclass(frozen=True)
class Known:
    """All that a model may learn from. Rankers get this, and never the `Split`."""

    saves: sparse.csr_array  # users x articles
    tags: sparse.csr_array  # tags in common use x articles
    tag_names: list[str]
    articles: Indices  # those whose saves and tags can be seen


@dataclass(frozen=True)
class Split:
    start: Start
    known: Known
    candidates: Indices  # the articles to rank
    held_saves: sparse.csr_array  # users x candidates
    held_tags: sparse.csr_array  # tags x candidates; empty for warm start


def everything(data: CiteULike) -> Known:
    common = np.flatnonzero(data.tags.sum(axis=1) >= MIN_TAG_USES)
    if not len(common):
        raise InputError(f"No tag or keyword is on {MIN_TAG_USES} articles. Use a larger data set.")
    names = [data.tag_names[row] for row in common]
    return Known(data.saves, data.tags[common], names, np.arange(len(data.texts)))


def hold_out(known: Known, start: Start, fold: int = 0, folds: int = FOLDS, seed: int = 0) -> Split:
    """Hold out one of `folds` random parts. On a split's own `known`, it cuts validation data."""
    popular = known.saves.sum(axis=0) >= MIN_SAVES
    if popular.sum() < folds:
        raise InputError(
            f"Only {popular.sum()} articles have {MIN_SAVES} or more saves, "
            "which is too few to hold any out. Use a larger data set."
        )
    random = np.random.default_rng(seed)
    if start == "cold":
        articles = random.permutation(np.flatnonzero(popular))[fold::folds]
        return without_articles(known, np.sort(articles))
    saves = known.saves.tocoo()
    held = np.zeros(saves.nnz, dtype=bool)
    held[random.permutation(np.flatnonzero(popular[saves.col]))[fold::folds]] = True
    candidates = np.unique(saves.col[held]).astype(np.int64)
    rest = Known(_entries(saves, ~held), known.tags, known.tag_names, known.articles)
    no_tags = sparse.csr_array((len(known.tag_names), len(candidates)), dtype=np.float32)
    return Split("warm", rest, candidates, _entries(saves, held)[:, candidates], no_tags)


def without_articles(known: Known, articles: Indices) -> Split:
    """Hold out these articles, with all their saves and tags."""
    saves, tags = known.saves.tocoo(), known.tags.tocoo()
    rest = Known(
        _entries(saves, ~np.isin(saves.col, articles)),
        _entries(tags, ~np.isin(tags.col, articles)),
        known.tag_names,
        np.setdiff1d(known.articles, articles),
    )
    return Split("cold", rest, articles, known.saves[:, articles], known.tags[:, articles])


def _entries(matrix: sparse.coo_array, keep: NDArray[np.bool_]) -> sparse.csr_array:
    kept = (matrix.data[keep], (matrix.row[keep], matrix.col[keep]))
    return sparse.csr_array(kept, shape=matrix.shape)
