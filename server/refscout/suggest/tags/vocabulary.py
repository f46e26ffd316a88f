"""What a library teaches: which of its tags and collections are subjects, and on which papers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from refscout.paper import Paper
from refscout.suggest.tags.status import is_status

LabelKind = Literal["tag", "collection"]
Label = tuple[str, ...]  # a collection's path from the top, or a tag's name alone

MAX_LABELS = 3000  # a file of publishers' keywords can have ten times as many, nearly all used once


def labels_of(paper: Paper, kind: LabelKind) -> tuple[Label, ...]:
    return tuple((tag,) for tag in paper.tags) if kind == "tag" else paper.collections


def folded(label: Label) -> Label:
    """The form in which labels are compared: "Sleep" is "sleep"."""
    return tuple(map(str.casefold, label))


def written(label: Label) -> str:
    return " / ".join(label)


@dataclass(frozen=True)
class Vocabulary:
    kind: LabelKind
    labels: list[Label]  # most used first, each in its commonest spelling
    columns: dict[Label, int]  # by folded label
    left_out: dict[Label, int]  # status tags and those that the owner excluded, with their uses
    spellings: dict[Label, list[Label]]  # all of them, for each label that has several

    @classmethod
    def of(
        cls,
        papers: Iterable[Paper],
        kind: LabelKind,
        include: Collection[str] = (),
        exclude: Collection[str] = (),
    ) -> "Vocabulary":
        """`include` and `exclude` overrule. A collection's rule covers those inside it."""
        rules = {name.casefold(): True for name in include}
        rules |= {name.casefold(): False for name in exclude}
        spelt: dict[Label, list[Paper]] = defaultdict(list)
        for paper in papers:
            for label in labels_of(paper, kind):
                spelt[label].append(paper)
        spellings: dict[Label, list[Label]] = defaultdict(list)
        users: dict[Label, list[Paper]] = defaultdict(list)
        for label in sorted(spelt, key=lambda label: (-len(spelt[label]), label)):
            spellings[folded(label)].append(label)
            users[spellings[folded(label)][0]] += spelt[label]
        subjects, left_out = [], Counter[Label]()
        for label in sorted(users, key=lambda label: -len(users[label])):
            if _is_subject(label, users[label], rules):
                subjects.append(label)
            else:
                left_out[label] = len(users[label])
        del subjects[MAX_LABELS:]
        columns = {folded(label): column for column, label in enumerate(subjects)}
        several = {same[0]: same for same in spellings.values() if len(same) > 1}
        return cls(kind, subjects, columns, dict(left_out), several)

    @cached_property
    def _left_out(self) -> set[Label]:
        return set(map(folded, self.left_out))

    def is_subject(self, label: Label) -> bool:
        return folded(label) not in self._left_out

    def columns_marked(self, marks: Iterable[Label]) -> list[int]:
        own = (found[1:] for found in marks if found[0] == self.kind)
        return [self.columns[label] for label in own if label in self.columns]

    def columns_of(self, paper: Paper) -> list[int]:
        found = (self.columns.get(folded(label), -1) for label in labels_of(paper, self.kind))
        return sorted({column for column in found if column >= 0})


def _is_subject(label: Label, papers: Sequence[Paper], rules: Mapping[str, bool]) -> bool:
    for depth in range(len(label), 0, -1):
        for name in (written(label[:depth]), label[depth - 1]):
            if name.casefold() in rules:
                return rules[name.casefold()]
    return not is_status(label[-1], (f"{paper.title} {paper.abstract}" for paper in papers))


def marks_of(paper: Paper) -> set[Label]:
    """All that the owner has said of a paper: its tags, its collections and their parents."""
    parents = (path[: depth + 1] for path in paper.collections for depth in range(len(path)))
    return {mark((tag,), "tag") for tag in paper.tags} | {mark(p, "collection") for p in parents}


def mark(label: Label, kind: LabelKind) -> Label:
    return (kind, *folded(label))
