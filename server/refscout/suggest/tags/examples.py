"""A library's tagged papers, and the evidence that they give about any other paper."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from refscout.paper import Paper
from refscout.suggest.tags.names import Names
from refscout.suggest.tags.profiles import Kernels, Profiles, Space
from refscout.suggest.tags.ridge import Evidence, Ridge
from refscout.suggest.tags.vocabulary import MAX_LABELS, Label, Vocabulary, mark, marks_of
from refscout.suggest.views import Views, count_terms, top_indices

# One exact regression is cubic in the papers. Past this many, each query gets a regression of its
# own on its nearest papers, where nearly all of the influence lies.
EXACT_PAPERS = 2500
LOCAL_PAPERS = 150
_SCORES_AT_ONCE = 750_000
_SMOOTHING = 2  # papers' worth of doubt about how often two labels go together


class Examples:
    def __init__(
        self,
        papers: Sequence[Paper],
        vocabulary: Vocabulary,
        space: Space,
        profiles: Profiles,
        name_views: Views,
    ) -> None:
        self.papers, self.vocabulary = papers, vocabulary
        self.space, self.profiles = space, profiles
        self.truth = count_terms(map(vocabulary.columns_of, papers), len(vocabulary.labels))
        self.uses = self.truth.sum(axis=0)
        self.users = self.truth.T.tocsr()  # [labels, papers]
        self._names = Names(vocabulary.labels, name_views, space, profiles)

        # Marks are all that the owner says of papers. The labels are the first of them.
        own = [mark(label, vocabulary.kind) for label in vocabulary.labels]
        uses = Counter(found for paper in papers for found in sorted(marks_of(paper)))
        others = (found for found, count in uses.most_common(MAX_LABELS) if count > 1)
        self._mark_columns = {m: column for column, m in enumerate(dict.fromkeys([*own, *others]))}
        self.parent_marks = [
            column
            for found, column in self._mark_columns.items()
            if column >= len(own) and found[0] == "collection"
        ]
        self.marks = self.marked(map(marks_of, papers))
        self._mark_uses = self.marks.sum(axis=0)
        self._together = (self.marks.T @ self.truth).tocsr()  # [marks, labels]

        self.exact = len(papers) <= EXACT_PAPERS
        self._ridge = Ridge(profiles, self.truth, self.marks, self._names) if self.exact else None

    def marked(self, marks: Iterable[set[Label]]) -> sparse.csr_array:
        columns = self._mark_columns
        rows = ([columns[found] for found in own if found in columns] for own in marks)
        return count_terms(rows, len(columns))

    def shared(self, hidden: np.ndarray) -> np.ndarray:
        """[queries, marks]: whether any paper but the query's own has the mark."""
        return self._mark_uses > _rows(self.marks, hidden)

    def groups(self, count: int) -> Iterator[slice]:
        """That many queries, in groups that are small enough to score at once."""
        size = max(32, _SCORES_AT_ONCE // max(len(self.papers), self.marks.shape[1]))
        return (slice(start, start + size) for start in range(0, count, size))

    def evidence(self, queries: Profiles, hidden: np.ndarray) -> tuple[Evidence, np.ndarray]:
        """The evidence, and each query's similarity to each paper.

        `hidden` is each query's own row, or -1. Nothing is known of a hidden paper's labels.
        """
        return self._weigh(queries, self.profiles.kernels(queries), hidden)

    def held_out(self, rows: np.ndarray) -> Evidence:
        """The evidence about some of the papers, each from the others alone."""
        queries = self.profiles[rows]
        kernels = {"all": self._ridge.similar[rows]} if self._ridge else None
        return self._weigh(queries, kernels or self.profiles.kernels(queries), rows)[0]

    def _weigh(
        self, queries: Profiles, kernels: Kernels, hidden: np.ndarray
    ) -> tuple[Evidence, np.ndarray]:
        mentions = self._names.mentions(queries)
        uses = self.uses - _rows(self.truth, hidden)
        usual = uses / np.maximum(len(self.papers) - (hidden >= 0), 1).astype(np.float32)[:, None]
        similar = np.where(np.arange(len(self.papers)) == hidden[:, None], -np.inf, kernels["all"])
        if self._ridge:
            found, marks = self._ridge.evidence(kernels, mentions, hidden, usual)
        else:
            parts = []
            for query in range(len(queries)):
                one, near = slice(query, query + 1), top_indices(similar[query], LOCAL_PAPERS)
                ridge = Ridge(self.profiles[near], self.truth[near], self.marks[near], self._names)
                parts.append(
                    ridge.evidence(
                        {name: kernel[one, near] for name, kernel in kernels.items()},
                        {name: values[one] for name, values in mentions.items()},
                        np.array([-1]),
                        usual[one],
                    )
                )
            found = {name: np.vstack([part[name] for part, _ in parts]) for name in parts[0][0]}
            marks = np.vstack([marks for _, marks in parts])
        total = found["ridge"].clip(0).sum(axis=1, keepdims=True) / (
            self.uses.sum() / len(similar.T)
        )
        return found | {
            "uses": uses,
            "usual": usual + 0.2 / len(self.papers),
            "total": np.broadcast_to(total, uses.shape),
            "together": self.implied(np.where(marks > 0.05, marks, 0), hidden),
        }, similar

    def implied(self, marks: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """How often each label goes with each query's marks, as a weighted mean over them.

        A label's own mark is left out, as is all that a hidden paper adds to the counts.
        """
        labels = len(self.uses)
        own_marks, own_labels = _rows(self.marks, hidden), _rows(self.truth, hidden)
        weights = marks / (self._mark_uses - own_marks + _SMOOTHING)
        implied = weights @ self._together
        implied -= (weights * own_marks).sum(axis=1, keepdims=True) * own_labels
        implied -= weights[:, :labels] * (self.uses - own_labels)
        return implied.clip(0) / np.maximum(marks.sum(axis=1, keepdims=True), 1)


def _rows(matrix: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
    """Those rows, with zeros for -1."""
    return matrix[rows].toarray() * (rows >= 0)[:, None]
