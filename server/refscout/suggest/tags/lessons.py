"""The papers that a tagger learns from: one for each distinct paper that has a subject label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from refscout.paper import Paper
from refscout.suggest.tags.vocabulary import LabelKind, Vocabulary


@dataclass(frozen=True)
class Lessons:
    vocabulary: Vocabulary
    papers: list[Paper]
    rows: np.ndarray  # each one's row in the library's views
    places: dict[str, int]  # in `papers`, by the key of each copy that has a label
    ours: frozenset[str]  # folded names that, as automatic tags, may be our own suggestions
    ignored: frozenset[str]  # folded names of status tags and excluded ones

    @classmethod
    def of(
        cls,
        papers: Sequence[Paper],
        rows: Sequence[int],
        copies: Sequence[int],
        vocabulary: Vocabulary,
        tags: Vocabulary,
    ) -> "Lessons":
        """`papers` are one library's, `rows` their rows in its views, and `copies` each one's
        first copy among them. `tags` is the library's vocabulary of tags.
        """
        ours = frozenset(name for (name,) in tags.columns)
        ignored = frozenset(name.casefold() for (name,) in tags.left_out)
        # Copies become one paper, or each would give away the other's labels when held out.
        groups: dict[int, list[int]] = {}
        for row, paper in enumerate(papers):
            if vocabulary.columns_of(paper):
                groups.setdefault(copies[row], []).append(row)
        merged, chosen = [], []
        places: dict[str, int] = {}
        for place, group in enumerate(groups.values()):
            fullest = max(group, key=lambda row: len(papers[row].abstract))
            paper = papers[fullest]
            if len(group) > 1:
                same = [papers[row] for row in group]
                paper = replace(
                    paper,
                    tags=tuple(dict.fromkeys(tag for copy in same for tag in copy.tags)),
                    collections=tuple(dict.fromkeys(c for copy in same for c in copy.collections)),
                )
            merged.append(_as_evidence(paper, ours, ignored))
            chosen.append(rows[fullest])
            places |= {papers[row].key: place for row in group}
        return cls(vocabulary, merged, np.array(chosen, dtype=np.int64), places, ours, ignored)

    @classmethod
    def plain(cls, papers: Sequence[Paper], copies: Sequence[int], kind: LabelKind) -> "Lessons":
        """From one library as it stands, with no overrules and no record."""
        tags = Vocabulary.of(papers, "tag")
        vocabulary = tags if kind == "tag" else Vocabulary.of(papers, kind)
        return cls.of(papers, range(len(papers)), copies, vocabulary, tags)

    def as_evidence(self, paper: Paper) -> Paper:
        return _as_evidence(paper, self.ours, self.ignored)

    def place_of(self, paper: Paper) -> int:
        return self.places.get(paper.key, -1)

    def same_as(self, other: "Lessons") -> bool:
        """Whether a tagger would learn the same from both."""
        mine = (self.vocabulary.labels, self.places, self.papers)
        return mine == (other.vocabulary.labels, other.places, other.papers)

    def change(self, earlier: "Lessons") -> float:
        """The share of the papers that are new, gone or different."""
        kept = len(set(self.papers).intersection(earlier.papers))
        return 1 - kept / max(len(self.papers), len(earlier.papers))

    def places_in(self, earlier: "Lessons") -> list[int]:
        """For each paper, where `earlier` has it unchanged, or -1."""
        places = {paper: place for place, paper in enumerate(earlier.papers)}
        return [places.get(paper, -1) for paper in self.papers]


def _as_evidence(paper: Paper, ours: frozenset[str], ignored: frozenset[str]) -> Paper:
    """The paper without status tags, and without automatic tags that may be ours.

    The name alone decides that, so it holds on a second computer, which has no record.
    """
    tags = tuple(tag for tag in paper.tags if tag.casefold() not in ignored)
    automatic = tuple(tag for tag in paper.automatic_tags if tag.casefold() not in ours)
    if (tags, automatic) == (paper.tags, paper.automatic_tags):
        return paper
    return replace(paper, tags=tags, automatic_tags=automatic)
