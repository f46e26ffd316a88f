"""Finding a journal under another spelling of its name.

Many journals differ by one small word (Frontiers in and Frontiers of Computer Science) or one
letter (Cell and Cells). So an inexact match needs a reason, and must be the only one.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from refscout.catalog.names import (
    ARTICLES,
    PREPOSITIONS,
    is_shortened,
    name_words,
    plain_spelling,
)

_BRACKETS = re.compile(r"\s*[(\[][^)\]]*(?:[)\]]|$)")
# A section's letter says all that the words after it do.
_SECTION = re.compile(
    r"\b(?:part|series|section|ser|sect)\b\.?\s*([a-z])\b.*|(?<=[\w.]{3}\s)(?!e-)([a-h])\s?[:,(–-].*",
    re.IGNORECASE,
)
_AFTERTHOUGHT = re.compile(
    r"\s*(?::|\s[-–—=/])\s*(?i:(?:an?|the|official)\s|(?:\w+\s){0,2}(?:journal|zeitschrift)\b).*"
    r"|\s*:\s*[A-Z]{2,6}$"
    r"|,\s*(?i:vol(?:ume)?\b|\d).*"
)
_SEAT = re.compile(
    r"\s(?:of london\b|of the united states(?: of america)?|(?:of the )?u\.? ?s\.? ?a\b)",
    re.IGNORECASE,
)
# Library catalogues write "Smart Grid, IEEE Transactions on".
_INVERTED = re.compile(r"(.+), ([^,]+ (?:on|of|in|of the))$", re.IGNORECASE)
_MINOR = ARTICLES | PREPOSITIONS
# Without these words or punctuation, no pattern above can apply. Most names are done with so.
_TELLTALES = frozenset({"part", "series", "section", "ser", "sect", "london", "united", "usa", "u"})


@dataclass(frozen=True, slots=True)
class JournalName:
    exact: str  # without case, accents, punctuation, articles and "and"
    bare: str  # and without a place, an acronym or a descriptive subtitle
    words: tuple[str, ...]  # of `bare`, without prepositions: what an abbreviation keeps
    links: tuple[str, ...]  # its prepositions
    dotted: bool
    note: str  # in its brackets or subtitle: a place or a branch, which sets namesakes apart

    @classmethod
    def of(cls, name: str) -> "JournalName":
        whole = bare = _significant(name)
        note = ""
        if not name.replace(" ", "").isalpha() or not _TELLTALES.isdisjoint(whole):
            name = _SEAT.sub("", name)
            if "suppl" not in name.lower():
                name = _SECTION.sub(r"\1\2", name)
            notes = _BRACKETS.findall(name) or _AFTERTHOUGHT.findall(name)
            note = "".join(_significant(" ".join(notes)))
            name = _INVERTED.sub(r"\2 \1", _BRACKETS.sub("", name)) or name
            bare = _significant(_AFTERTHOUGHT.sub("", name))
        last = len(bare) - 1  # "Physical Review D" ends in a section, not in a French "d'"
        words = [word for i, word in enumerate(bare) if word not in _MINOR or i == last]
        links = [word for word in bare[:-1] if word in PREPOSITIONS]
        dotted = "." in name.rstrip(". ")
        return cls("".join(whole), "".join(bare), tuple(words), tuple(links), dotted, note)

    @property
    def initials(self) -> str:
        return "".join([word[0] for word in self.words])


def _significant(name: str) -> list[str]:
    words = name_words(name)
    return [word for word in words if word not in ARTICLES] or words


class Journals:
    def __init__(self) -> None:
        self._exact: dict[str, list[int]] = defaultdict(list)
        self._bare: dict[str, list[tuple[JournalName, int]]] = defaultdict(list)
        self._by_initials: dict[str, list[tuple[JournalName, int]]] = defaultdict(list)
        self._vocabulary: set[str] = set()

    def add(self, name: JournalName, row: int, trusted: bool = False) -> None:
        """A trusted name is spelt out and spelt right, so its words are real words."""
        self._exact[name.exact].append(row)
        self._bare[name.bare].append((name, row))
        self._by_initials[name.initials].append((name, row))
        if trusted and not name.dotted:
            self._vocabulary.update([word for word in name.words if len(word) > 3])

    def named(self, name: JournalName) -> list[int]:
        return list(dict.fromkeys(self._exact.get(name.exact, ())))

    def like(self, name: JournalName) -> Iterator[set[int]]:
        """The rows that the name may stand for, from the surest kind of likeness down."""
        yield {
            row
            for other, row in self._bare.get(name.bare, ())
            if not (name.note and other.note) or name.note[:5] == other.note[:5]
        }
        if len(name.words) < 2:
            return
        alike = [
            pair for pair in self._by_initials.get(name.initials, ()) if pair[0].bare != name.bare
        ]
        yield {row for other, row in alike if self._respells(name, other)}
        yield {row for other, row in alike if self._abbreviates(name, other)}
        if name.words[0] == "transactions":
            yield {row for body in ("ieee", "acm") for row in self._exact.get(body + name.bare, ())}

    def with_acronym(self, acronym: str) -> set[int]:
        """PNAS, or IEEE TPAMI. Shorter acronyms stand for too many journals."""
        *society, letters = name_words(acronym)
        initials = "".join(word[0] for word in society) + letters
        return {
            row
            for other, row in self._by_initials.get(initials, ())
            if len(letters) >= 4 and list(other.words[: len(society)]) == society
        }

    def _respells(self, name: JournalName, other: JournalName) -> bool:
        if name.links and other.links and name.links != other.links and len(name.words) < 4:
            return False
        if name.words == other.words:
            return len(name.words) > 2 or name.links == other.links
        differing = [
            pair for pair in zip(name.words, other.words, strict=True) if len(set(pair)) > 1
        ]
        return all(
            (plain_spelling(ours) == plain_spelling(theirs) and len(name.words) > 2)
            or (plain_spelling(ours + "_") == plain_spelling(theirs + "_"))  # keeps the plural
            or (ours not in self._vocabulary and _one_slip(ours, theirs))
            for ours, theirs in differing
        )

    def _abbreviates(self, name: JournalName, other: JournalName) -> bool:
        last = name.words[-1]
        if len(last) == 1 and last != "j" and last != other.words[-1]:
            return False  # Physical Review A is not Physical Review Applied
        cut = [pair for pair in zip(name.words, other.words, strict=True) if len(set(pair)) > 1]
        if not cut or not all(is_shortened(short, full) for short, full in cut):
            return False
        # Human Gene is a journal of its own, not short for Human Genetics.
        return name.dotted or any(
            short not in self._vocabulary and not short.endswith(("a", "e")) for short, _ in cut
        )


def could_share_issn(name: JournalName, others: Collection[JournalName]) -> bool:
    """False where the names have nothing in common: reference managers do fill in wrong ISSNs."""
    stems = {word[:3] for word in name.words} - {"jou", "int"}
    return not others or any(
        not (name.bare + other.bare).isascii()
        or name.bare.startswith(other.initials)
        or other.bare.startswith(name.initials)
        or name.initials == other.initials
        or stems & {word[:3] for word in other.words}
        for other in others
    )


def _one_slip(typed: str, meant: str) -> bool:
    """A letter dropped, doubled or swapped with the next, in a long word."""
    if min(len(typed), len(meant)) < 7:
        return False
    pairs = zip(typed, meant, strict=False)
    at = next((i for i, (a, b) in enumerate(pairs) if a != b), None)
    if at is None:
        return False
    swapped = typed[:at] + typed[at : at + 2][::-1] + typed[at + 2 :]
    return meant == swapped or typed[at + 1 :] == meant[at:] or typed[at:] == meant[at + 1 :]
