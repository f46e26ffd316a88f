"""What RHCNN learned from CiteULike, put to a library that it has never seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from refscout.suggest.views import top_indices
from refscout.text import words

Floats = NDArray[np.float32]

# What the library weighs against all other papers together.
_LIBRARY_WEIGHT = 0.5
# The head is small and blurs near subjects, so a tag that the text spells out gets these log odds.
_MENTION = 2.0
MIN_CHANCE = 0.25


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


def tag_chances(heads: Heads, vectors: Floats, texts: Sequence[str]) -> Floats:
    """Papers x `heads.tag_names`: how likely each tag is to fit. Zeros for an unencoded paper."""
    odds = vectors @ heads.tag_vectors.T + heads.tag_biases
    names = [_phrase(name) for name in heads.tag_names]
    for row, text in zip(odds, texts, strict=True):
        phrase = _phrase(text)
        row[[name in phrase for name in names]] += _MENTION
    return expit(odds) * vectors.any(axis=1, keepdims=True)


def starter_tags(
    heads: Heads, vectors: Floats, texts: Sequence[str], n: int = 5
) -> list[list[tuple[str, float]]]:
    """For each paper, up to `n` subjects with their chances, best first.

    A paper far from CiteULike's fields gets few or none, which is better than wrong ones.
    """
    offers = []
    for chances in tag_chances(heads, vectors, texts):
        likely = top_indices(chances, int((chances >= MIN_CHANCE).sum()))
        phrases = {tag: _phrase(heads.tag_names[tag]) for tag in likely}
        # "networks" says nothing beside "neural networks".
        kept = [tag for tag in likely if sum(phrases[tag] in p for p in phrases.values()) == 1]
        offers.append([(heads.tag_names[tag], float(chances[tag])) for tag in kept[:n]])
    return offers


def _phrase(text: str) -> str:
    return " " + "".join(f"{word.removesuffix('s')} " for word in words(text))
