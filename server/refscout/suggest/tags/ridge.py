"""Kernel ridge regression on a set of tagged papers, with any one of them left out exactly."""

import numpy as np
from scipy import linalg, sparse

from refscout.suggest.tags.names import Names
from refscout.suggest.tags.profiles import Kernels, Profiles

# One regression on all the evidence, and one on each part, so that each library can weigh them.
RIDGES = {"all": 0.6, "words": 0.5, "title": 0.7, "meaning": 0.4, "details": 0.7}
PARTS = tuple(RIDGES)[1:]
NEIGHBOURS = 30
TEMPERATURE = 0.07  # of the neighbours' vote

Evidence = dict[str, np.ndarray]  # each [queries, labels]


class Ridge:
    """`truth` is [papers, labels] and `marks` is [papers, marks], both of zeros and ones."""

    def __init__(
        self, papers: Profiles, truth: sparse.csr_array, marks: sparse.csr_array, names: Names
    ) -> None:
        self._truth, self._marks = truth, marks
        self._mentions = names.mentions(papers)
        kernels = papers.kernels(papers)
        self.similar = kernels["all"].copy()
        self._inverses = {
            name: _inverse(kernel, RIDGES[name])
            for name, kernel in kernels.items()
            if name == "all" or kernel.any()
        }

    def evidence(
        self, kernels: Kernels, mentions: Evidence, hidden: np.ndarray, usual: np.ndarray
    ) -> tuple[Evidence, np.ndarray]:
        """What the papers say of each query's labels, and their scores for its marks.

        `hidden` is each query's own row, or -1. `usual` is each label's share of the papers,
        which is the score of a query that resembles none. Where the queries are the hidden papers
        themselves, `kernels` needs only "all".
        """
        influences = {
            name: self._influence(name, kernels[name], hidden)
            if len(kernels) > 1
            else self._own_influence(name, hidden)
            for name in self._inverses
        }
        scores = {
            name: influence @ self._truth + (1 - influence.sum(axis=1, keepdims=True)) * usual
            for name, influence in influences.items()
        }
        found = {"ridge": scores["all"]}
        for name in PARTS:
            found[name] = scores.get(name, scores["all"]) - scores["all"]
        influence = influences["all"]
        rest = 1 - influence.sum(axis=1, keepdims=True)
        for name, theirs in self._mentions.items():
            # Only the part of a mention that similar papers do not make too is news.
            found[name] = mentions[name] - influence @ theirs - rest * theirs.mean(axis=0)
        found["named"] = mentions["in_text"]
        return found | self._vote(kernels["all"], hidden), influence @ self._marks

    def _influence(self, name: str, kernel: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """The weight of each paper's labels in each query's scores."""
        inverse = self._inverses[name]
        influence = kernel @ inverse
        queries = np.flatnonzero(hidden >= 0)
        rows = hidden[queries]
        own = influence[queries, rows] / inverse[rows, rows]
        influence[queries] -= own[:, None] * inverse[rows]
        influence[queries, rows] = 0
        return influence

    def _own_influence(self, name: str, rows: np.ndarray) -> np.ndarray:
        """The same for the papers themselves, which the inverse gives in closed form."""
        inverse = self._inverses[name]
        influence = inverse[rows] / -inverse[rows, rows][:, None]
        influence[np.arange(len(rows)), rows] = 0
        return influence

    def _vote(self, kernel: np.ndarray, hidden: np.ndarray) -> Evidence:
        similar = np.where(np.arange(kernel.shape[1]) == hidden[:, None], -1, kernel)
        count = min(NEIGHBOURS, similar.shape[1])
        nearest = np.argpartition(-similar, count - 1, axis=1)[:, :count]
        similar = np.take_along_axis(similar, nearest, axis=1)
        best = np.maximum(similar.max(axis=1, keepdims=True), 0.01)
        votes = np.exp((similar - best) / TEMPERATURE)
        votes /= votes.sum(axis=1, keepdims=True)
        vote, closest = np.zeros((2, len(kernel), self._truth.shape[1]), dtype=np.float32)
        places, labels = self._truth[nearest.ravel()].nonzero()
        np.add.at(vote, (places // count, labels), votes.ravel()[places])
        np.maximum.at(closest, (places // count, labels), similar.ravel()[places])
        return {"vote": vote, "closest": closest, "familiar": np.broadcast_to(best, vote.shape)}


def _inverse(kernel: np.ndarray, ridge: float) -> np.ndarray:
    kernel[np.diag_indices_from(kernel)] += ridge
    factor, _ = linalg.cho_factor(kernel, lower=True, overwrite_a=True, check_finite=False)
    half = np.tril(linalg.lapack.spotri(factor, lower=True, overwrite_c=True)[0])
    return np.ascontiguousarray(half + np.tril(half, -1).T)
