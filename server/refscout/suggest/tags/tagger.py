"""The tagger of one library's tags, or of its collections."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from refscout.paper import Paper
from refscout.suggest.tags import prior
from refscout.suggest.tags.calibration import (
    USUAL_SLOPE,
    Calibration,
    context_features,
    features,
    stacked,
)
from refscout.suggest.tags.examples import EXACT_PAPERS, Examples
from refscout.suggest.tags.lessons import Lessons
from refscout.suggest.tags.logistic import safe_threshold
from refscout.suggest.tags.profiles import Profiles, Space
from refscout.suggest.tags.vocabulary import Label, folded, marks_of
from refscout.suggest.views import Views, top_indices

MIN_PAPERS = 30  # with labels, before anything is sure
REASONS = 3
DRIFT = 0.03  # the share of a large library that may change before it is calibrated again
STRANGERS = 0.02  # the share of the owner's own papers that are too unlike the rest to be sure of


@dataclass(frozen=True)
class Judgement:
    """All that the tagger makes of one paper."""

    chances: np.ndarray  # [labels]
    sure: np.ndarray  # [labels]
    similar: np.ndarray  # [tagged papers]


class Tagger:
    def __init__(
        self, lessons: Lessons, views: Views, name_views: Views, previous: "Tagger | None" = None
    ) -> None:
        """`views` are the library's, and `name_views` those of each label's `name_text`.

        A large library that has changed little since `previous` reuses most of its work. Give one
        only if its views came from the same models.
        """
        self.lessons, self.vocabulary = lessons, lessons.vocabulary
        # Until `calibrate` has run, the last calibration stands in, or else the prior.
        self.calibration: Calibration | None = previous.calibration if previous else None
        self.calibrated: bool = False
        self._drift: float = 0
        drift = 1.0
        if previous and len(lessons.papers) > EXACT_PAPERS:
            drift = previous._drift + lessons.change(previous.lessons)
        if previous and drift < DRIFT:
            space, profiles = previous.examples.space, previous._extended(lessons, views)
            self.calibrated, self._drift = previous.calibrated, drift
        else:
            space, profiles = Space.fit(lessons.papers, views, lessons.rows)
        self.examples: Examples = Examples(
            lessons.papers, self.vocabulary, space, profiles, name_views
        )
        self._thresholds: dict[float, float] = {}

    def calibrate(self) -> None:
        """Tune on this library and measure the result. Other threads may judge meanwhile."""
        if not self.calibrated:
            self.calibration = Calibration(self.examples)
            self.calibrated = True

    def threshold(self, precision: float) -> float:
        """The chance from which a suggestion is sure. Infinity if the library cannot tell."""
        if not (self.calibrated and self.calibration) or len(self.lessons.papers) < MIN_PAPERS:
            return np.inf
        if precision not in self._thresholds:
            held = self.calibration
            self._thresholds[precision] = safe_threshold(held.chances, held.right, precision)
        return self._thresholds[precision]

    def judge(
        self, papers: Sequence[Paper], views: Views, precision: float, refused: "Refused | None"
    ) -> Iterator[Judgement]:
        """A paper that the tagger learned from is judged by the others alone."""
        threshold = self.threshold(precision)
        examples, held = self.examples, self.calibration
        weights = held.weights if held else list(prior.WEIGHTS.values())
        context_weights = held.context_weights if held else list(prior.CONTEXT_WEIGHTS.values())
        familiar = np.quantile(held.familiar, STRANGERS) if held else np.inf
        slopes = self._slopes(held)
        for group in examples.groups(len(papers)):
            asked = [self.lessons.as_evidence(paper) for paper in papers[group]]
            hidden = np.array([self.lessons.place_of(paper) for paper in asked])
            profiles = examples.space.profiles(asked, views, group)
            found, similar = examples.evidence(profiles, hidden)
            logits = stacked(features(found, slopes), prior.WEIGHTS) @ weights
            chances = alone = expit(logits)

            marks = examples.marked(map(marks_of, asked)).toarray()
            marks *= examples.shared(hidden)
            labelled = marks[:, : len(examples.uses)].sum(axis=1)
            if marks.any():
                implied = examples.implied(marks, hidden)
                named = context_features(logits, implied, found["usual"], labelled)
                in_context = stacked(named, prior.CONTEXT_WEIGHTS) @ context_weights
                chances = np.where(marks.any(axis=1, keepdims=True), expit(in_context), alone)
            if refused:
                chances = chances * refused.damping(profiles)

            # The precision was measured on papers that had no labels and were like the others.
            measured = (labelled == 0) & (found["familiar"][:, 0] >= familiar)
            sure = (np.minimum(alone, chances) >= threshold) & measured[:, None]
            yield from map(Judgement, chances, sure, similar)

    def reasons(self, judgement: Judgement, column: int) -> list[Paper]:
        """The most similar papers that have a label."""
        users = self.examples.users
        rows = users.indices[users.indptr[column] : users.indptr[column + 1]]
        best = rows[top_indices(judgement.similar[rows], REASONS)]
        return [self.lessons.papers[row] for row in best]

    def refused(self, pairs: Sequence[tuple[Paper, Label]], views: Views) -> "Refused":
        """Labels that the owner turned down, each with its paper and that paper's row of views."""
        papers = [self.lessons.as_evidence(paper) for paper, _ in pairs]
        columns = [self.vocabulary.columns.get(folded(label), -1) for _, label in pairs]
        profiles = self.examples.space.profiles(papers, views)
        return Refused(profiles, np.array(columns), len(self.vocabulary.labels))

    def _slopes(self, held: Calibration | None) -> dict[str, np.ndarray]:
        """What a mention of each label's name is worth. A label new since `held` gets the usual."""
        if held and held.vocabulary is self.vocabulary:
            return held.slopes
        known = held.vocabulary.columns if held else {}
        columns = [known.get(folded(label), -1) for label in self.vocabulary.labels]
        return {
            name: np.append(held.slopes[name] if held else [], usual)[columns]
            for name, usual in USUAL_SLOPE.items()
        }

    def _extended(self, lessons: Lessons, views: Views) -> Profiles:
        """Profiles for new lessons, computed only for the papers that have changed."""
        old = self.examples.profiles
        places = np.array(lessons.places_in(self.lessons))
        new = np.flatnonzero(places < 0)
        if not len(new) and np.array_equal(places, np.arange(len(old))):
            return old
        papers = [lessons.papers[place] for place in new]
        added = self.examples.space.profiles(papers, views, lessons.rows[new])
        places[new] = len(old) + np.arange(len(new))
        parts = {
            part: sparse.vstack([getattr(old, part), getattr(added, part)], format="csr")[places]
            for part in ("words", "title", "details")
        }
        return Profiles(**parts, meaning=np.vstack([old.meaning, added.meaning])[places])


@dataclass(frozen=True)
class Refused:
    papers: Profiles
    columns: np.ndarray  # the label refused for each, or -1
    labels: int

    def damping(self, queries: Profiles) -> np.ndarray:
        """[queries, labels]: a refusal counts against a label as far as the papers are alike."""
        similar = self.papers.kernels(queries)["all"].clip(0, 1)
        closest = np.zeros((self.labels + 1, len(queries)))
        np.maximum.at(closest, self.columns, similar.T)
        return 1 - closest[:-1].T ** 2
