"""One ranking of venues known by their papers, by their scope, or from the user's library."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import softmax

from refscout.suggest.venues_model import Profiles, VenueModel
from refscout.suggest.views import Views, top_indices
from refscout.text import term_ids, terms

Basis = Literal["papers", "library", "scope"]


@dataclass(frozen=True)
class OtherVenue:
    """A venue that the pack lacks, or that the user has told us more about."""

    row: int  # in the pack's list, or past its end for a new venue
    text: str  # its name, then its scope if there is one
    vectors: Profiles  # of `text`, one row
    papers: Profiles | None = None  # of sample papers, a row each


@dataclass(frozen=True)
class Suggestion:
    row: int
    score: float  # the chance that a paper like this appears there
    basis: Basis
    papers: list[int]  # rows of the most similar library papers that appeared there
    terms: list[str]  # of the draft, that speak most for this venue


@dataclass(frozen=True)
class Ranking:
    suggestions: list[Suggestion]
    familiar: bool  # false where the draft lies outside what the models and the library know


class VenueFinder:
    def __init__(
        self,
        model: VenueModel,
        library: Views | None = None,
        published_in: Sequence[int] | np.ndarray = (),
        others: Sequence[OtherVenue] = (),
    ) -> None:
        """`published_in` holds each library paper's venue row, or -1."""
        self.model, self.library = model, library
        self.published_in = np.asarray(published_in, dtype=np.intp)
        rows = [other.row for other in others]
        self.size = 1 + max(len(model.venues) - 1, *rows, self.published_in.max(initial=0))

    def rank(
        self,
        text: str,
        draft: Views,
        n: int,
        hide: Sequence[int] = (),
        allowed: np.ndarray | None = None,
    ) -> Ranking:
        """`hide`: library rows that are the draft itself. `allowed`: a mask of venue rows."""
        model, trained = self.model, len(self.model.word_bias)
        words = model.vocabulary.weigh([term_ids(text)])
        logits = (words @ model.word_weights).toarray()[0] + model.word_bias
        chances = np.zeros(self.size)
        chances[:trained] = 0.7 * softmax((logits + model.head.logits(draft.venue)[0]) / 2)
        chances[: len(model.venues)] += 0.3 * softmax(25 * model.scopes.venue @ draft.venue[0])
        near = np.zeros(0, np.intp)
        if self.library is not None and len(self.library):
            likeness = self.library.word_cosines(draft)[0]
            if self.library.embedding.shape[1]:
                likeness = likeness + self.library.embedding @ draft.embedding[0]
            likeness[self.published_in < 0] = -np.inf
            likeness[list(hide)] = -np.inf
            near = top_indices(likeness, 50)
            if len(near):
                votes = softmax(5 * likeness[near])
                chances = (chances + np.bincount(self.published_in[near], votes, self.size)) / 2
        ranked = top_indices(chances if allowed is None else np.where(allowed, chances, -np.inf), n)
        suggestions = []
        for row in ranked.tolist():
            papers = near[self.published_in[near] == row][:3].tolist()
            basis: Basis = "papers" if row < trained else "library" if papers else "scope"
            suggestions.append(
                Suggestion(row, float(chances[row]), basis, papers, self._terms(text, row))
            )
        return Ranking(suggestions, bool(chances.max() > 0.03))

    def _terms(self, text: str, row: int) -> list[str]:
        if row >= len(self.model.word_bias):
            return []
        names = dict(zip(term_ids(text).tolist(), terms(text), strict=True))
        columns, known = self.model.vocabulary.find(np.array(list(names), dtype=np.uint32))
        weights = self.model.word_weights[columns][:, [row]].toarray()[:, 0] * known
        spelt = list(names.values())
        return [spelt[i] for i in top_indices(np.where(weights > 0, weights, -np.inf), 5)]
