"""What RHCNN learned from CiteULike, put to a library that it has never seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Floats = NDArray[np.float32]

# What the library weighs against all other papers together.
_LIBRARY_WEIGHT = 0.5


@dataclass(frozen=True)
class Heads:
    tag_names: tuple[str, ...]
    tag_vectors: Floats  # tags x dimensions
    tag_biases: Floats
    background: Floats  # the covariance of the vectors of papers at large, whose mean is zero


@dataclass(frozen=True)
class Reader:
    """A library as one more user of the rating model."""

    vector: Floats
    bias: float

    def ratings(self, vectors: Floats) -> Floats:
        """Near 0 for a paper at large, and towards 1 for one like the library's."""
        return vectors @ self.vector + np.float32(self.bias)


def fold_in(heads: Heads, saved: Floats, weights: Floats | None = None) -> Reader:
    """The user vector and bias that minimise the training loss, with the encoder held still.

    `saved` has a row per paper, and `weights` says how much each counts. Papers that are not
    encoded yet have rows of zeros, and are left out.
    """
    size = len(heads.background)
    counts = saved.any(axis=1) * (1.0 if weights is None else weights)
    if not counts.any():
        return Reader(np.zeros(size, dtype=np.float32), 0.0)
    papers = np.column_stack([saved, np.ones(len(saved))])
    weighted = papers.T * (_LIBRARY_WEIGHT * counts / counts.sum())
    blanks = np.eye(size + 1)
    blanks[:size, :size] = heads.background
    solution = np.linalg.solve(blanks + weighted @ papers, weighted.sum(axis=1))
    return Reader(solution[:size].astype(np.float32), float(solution[size]))


def tag_chances(heads: Heads, vectors: Floats) -> Floats:
    """Papers x `heads.tag_names`: how likely CiteULike's users were to give each tag."""
    return expit(vectors @ heads.tag_vectors.T + heads.tag_biases)
