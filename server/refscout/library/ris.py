"""RIS records as papers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from refscout.library import limits
from refscout.library.contents import BrokenEntryError, Contents, Problem
from refscout.library.reuse import Reuse
from refscout.library.tag_lists import TagSplitter
from refscout.library.values import distinct, identified, issns_of, year_of
from refscout.markup import field_text, html_to_text
from refscout.paper import Kind, Paper
from refscout.settings.library import LibrarySettings

_KINDS: dict[str, Kind] = {
    "JOUR": "journal", "EJOUR": "journal", "JFULL": "journal", "INPR": "journal",
    "CONF": "conference", "CPAPER": "conference", "CHAP": "chapter", "ECHAP": "chapter",
    "BOOK": "book", "EBOOK": "book", "EDBOOK": "book", "THES": "thesis",
}  # fmt: skip
_START = re.compile(r"^[ \t]*+TY[^\S\n]{0,3}[-–—]", re.MULTILINE)
# The standard has two spaces before the hyphen. With one, "UK - a study" could be a wrapped line.
_STRICT = re.compile(r"^[ \t]*+([A-Z][A-Z0-9])[^\S\n]{2}[-–—](?:[^\S\n]|$)", re.MULTILINE)
_LOOSE = re.compile(r"^[ \t]*+([A-Z][A-Z0-9])[^\S\n]{0,3}[-–—](?:[^\S\n]|$)", re.MULTILINE)

Record = dict[str, list[str]]


def read_ris(text: str, file: Path, settings: LibrarySettings, reuse: Reuse) -> Contents:
    limits.check_count(_START.finditer(text), file)
    contents = Contents()
    tag_fields = ["KW" if n.lower() == "keywords" else n.upper() for n in settings.tag_fields]

    def report(line: int, message: str) -> None:
        contents.problems.append(Problem(str(file), line, message))
        limits.check_broken(len(contents.problems), contents.problems[0])

    for line, start, end in _spans(text):
        source = (text[start:end], str(file), *tag_fields, settings.tag_separator)
        if paper := reuse.take(source):
            contents.papers.append(paper)
            continue
        try:
            records = _records(text, start, end)
            if end == len(text) and "ER" not in records[-1]:
                contents.cut_short = True
                report(line, "the last record has no ER line, so it may be incomplete.")
            for record in records:
                if "TY" not in record:
                    report(line, "the record after this one has no TY line, so it has no type.")
                paper = _paper(record, str(file), tag_fields, settings.tag_separator)
                contents.papers.append(paper)
            if len(records) == 1 and "ER" in records[0]:
                reuse.keep(source, paper)
        except BrokenEntryError as error:
            report(line, f"a record was left out, because {error}.")
    return contents


def _spans(text: str) -> Iterator[tuple[int, int, int]]:
    """The line, start and end of each stretch that a TY line opens."""
    starts = [found.start() for found in _START.finditer(text)]
    line, counted = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        line += text.count("\n", counted, start)
        counted = start
        yield line, start, end


def _records(text: str, start: int, end: int) -> list[Record]:
    """One record, and any after it that lack their TY line."""
    pattern = _STRICT if _STRICT.match(text, start) else _LOOSE
    pieces = pattern.split(text[start:end], maxsplit=limits.MAX_FIELDS + 1)
    limits.check_fields(len(pieces) // 2)
    records: list[Record] = [{}]
    for tag, value in zip(pieces[1::2], pieces[2::2], strict=True):
        if "ER" in records[-1] and tag != "ER":
            records.append({})
        records[-1].setdefault(tag, []).append(value.strip())
    return records


def _paper(record: Record, library: str, tag_fields: list[str], separator: str) -> Paper:
    fields = defaultdict(list, {tag: list(filter(None, values)) for tag, values in record.items()})

    def every(*tags: str) -> list[str]:
        """The values of the first of these tags that has any."""
        for tag in tags:
            if fields[tag]:
                limits.check_field(f"{tag} field", sum(map(len, fields[tag])))
                return fields[tag]
        return []

    def first(*tags: str) -> str:
        return next(iter(every(*tags)), "")

    def listed(tag: str) -> Iterator[str]:
        lines = [line for value in every(tag) for line in value.split("\n")]
        # One tag to a line is the rule, so a comma is part of it unless one line lists them all.
        one_list = len(lines) == 1 and lines[0].count(",") > 1
        splitter = TagSplitter((), separator or ("" if one_list else ";"))
        return (html_to_text(name) for line in lines for name in splitter.split(line))

    kind = _KINDS.get(first("TY").upper(), "other")
    places = ("JF", "T2", "BT", "JO", "JA", "J2")
    if kind == "conference":
        # Zotero puts the proceedings in C3 and the conference in T2.
        venue, short = first("C3", "BT", *places), first("T2", "J2")
    else:
        venue, short = first(*places), first("J2", "JA", "J1", "JO")
    people = (name for value in every("AU", "A1", "ED", "A2") for name in value.split("\n"))
    paper = Paper(
        key=html_to_text(first("ID")),
        title=field_text(first("TI", "T1", "CT") or (first("BT") if kind == "book" else "")),
        abstract=field_text(" ".join(every("AB", "N2"))),
        authors=tuple(html_to_text(name).strip(",") for name in people),
        year=year_of(first("PY"), first("Y1"), first("DA")),
        kind=kind,
        venue="" if kind in ("book", "thesis") else html_to_text(venue),
        venue_short=html_to_text(short),
        issn=issns_of(", ".join(every("SN"))),
        doi=first("DO", "DI") or (first("M3") if first("M3").startswith(("10.", "doi")) else ""),
        url=first("UR").partition("\n")[0],
        tags=distinct(name for tag in tag_fields for name in listed(tag)),
        keywords=() if "KW" in tag_fields else distinct(listed("KW")),
        library=library,
    )
    return identified(paper, " ".join(fields["N1"])[:1000], first("AN"))
