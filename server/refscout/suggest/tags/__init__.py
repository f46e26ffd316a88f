"""Tags from the owner's own vocabulary, by kernel ridge regression."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from refscout.suggest.views import Views

RIDGE = 0.5
MAX_PAPERS = 5000  # an exact kernel is cubic in this
MIN_EVIDENCE = 30  # held-out suggestions above a threshold before its precision is believed


def _kernel(queries: Views, papers: Views) -> np.ndarray:
    return (papers.word_cosines(queries) + (queries.embedding @ papers.embedding.T) ** 2) / 2


class TagModel:
    def __init__(self, views: Views, tags: Sequence[Sequence[str]]) -> None:
        tagged = [row for row, own in enumerate(tags) if own][-MAX_PAPERS:]
        self.names = sorted({name for row in tagged for name in tags[row]})
        column = {name: index for index, name in enumerate(self.names)}
        self._truth = np.zeros((len(tagged), len(self.names)), dtype=np.float32)
        for index, row in enumerate(tagged):
            self._truth[index, [column[name] for name in tags[row]]] = 1
        self._papers = views[tagged]
        inverse = linalg.inv(_kernel(self._papers, self._papers) + RIDGE * np.eye(len(tagged)))
        self._weights = inverse @ self._truth
        # Ridge regression gives each paper's leave-one-out scores in closed form.
        self._held_out = self._truth - self._weights / np.diag(inverse)[:, None]

    def scores(self, queries: Views) -> np.ndarray:
        return _kernel(queries, self._papers) @ self._weights

    def threshold(self, precision: float) -> float:
        """The lowest score above which held-out suggestions were right that often."""
        order = np.argsort(-self._held_out, axis=None)
        made = np.arange(1, len(order) + 1)
        right = np.cumsum(self._truth.ravel()[order])
        supported = np.flatnonzero((right >= precision * made) & (made >= MIN_EVIDENCE))
        return float(self._held_out.ravel()[order[supported[-1]]]) if len(supported) else np.inf
