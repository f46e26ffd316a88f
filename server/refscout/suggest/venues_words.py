"""The terms that the venue model reads, weighed alike in training and serving."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Vocabulary:
    terms: NDArray[np.uint32]  # `text.term_ids`, sorted
    idf: NDArray[np.float32]

    def find(self, ids: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Each term's column, and whether it has one."""
        columns = np.searchsorted(self.terms, ids).clip(max=len(self.terms) - 1)
        return columns, self.terms[columns] == ids

    def weigh(self, texts: Sequence[NDArray[np.uint32]]) -> csr_array:
        """TF-IDF rows of unit length; a text with no known term gives zeros."""
        columns, values = [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
        for ids in texts:
            distinct, counts = np.unique(ids, return_counts=True)
            found, known = self.find(distinct)
            weights = (1 + np.log(counts[known], dtype=np.float32)) * self.idf[found[known]]
            columns.append(found[known].astype(np.int32))
            values.append(weights / (np.linalg.norm(weights) or 1))
        ends = np.cumsum([len(row) for row in columns], dtype=np.int32)
        content = (np.concatenate(values), np.concatenate(columns), ends)
        return csr_array(content, shape=(len(texts), len(self.terms)))


@dataclass(frozen=True)
class TermWeights:
    """Millions of weights, so they stay integers, and only a text's own rows are ever read."""

    vocabulary: Vocabulary
    steps: csr_array  # [terms, venues]
    step: float

    def scores(self, ids: NDArray[np.uint32]) -> np.ndarray:
        """A text's TF-IDF vector times each venue's weights."""
        text = self.vocabulary.weigh([ids])
        return self.step * (text.data @ self.steps[text.indices])

    def support(self, ids: NDArray[np.uint32], venues: np.ndarray) -> np.ndarray:
        """[venues, ids]: what each term adds to each venue's score, up to one factor."""
        rows, known = self.vocabulary.find(ids)
        inside = venues < self.steps.shape[1]
        weights = self.steps[rows][:, venues * inside].toarray().T
        return weights * np.outer(inside, known * self.vocabulary.idf[rows])
