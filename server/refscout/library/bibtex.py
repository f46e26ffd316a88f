"""BibTeX and BibLaTeX entries as papers."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from bibtexparser.middlewares.names import parse_single_name_into_parts

from refscout.library.bibtex_entries import BibFile, Entry
from refscout.library.bibtex_groups import Groups
from refscout.library.contents import Contents
from refscout.library.reuse import Reuse
from refscout.library.tag_lists import TagSplitter
from refscout.library.values import day_of, distinct, identified, issns_of, person, year_of
from refscout.markup import field_text, plain_text
from refscout.paper import Kind, Paper
from refscout.settings.library import LibrarySettings

_KINDS: dict[str, Kind] = {
    "article": "journal", "journal_article": "journal", "inproceedings": "conference",
    "conference": "conference", "conference_paper": "conference", "incollection": "chapter",
    "inbook": "chapter", "book_section": "chapter", "book": "book", "mvbook": "book",
    "collection": "book", "proceedings": "book", "phdthesis": "thesis", "thesis": "thesis",
    "mastersthesis": "thesis", "preprint": "preprint",
}  # fmt: skip
_JOURNAL = ("journaltitle", "journal")
_SHORT = ("shortjournal", "abbrev_source_title", "journal-iso", "eventtitle")
_ADDED = ("date-added", "creationdate", "dateadded", "added-at", "timestamp")
_NOTES = ("note", "howpublished", "annotation")
_KEYWORDS = ("keywords", "keyword", "author_keywords")
_OWN_TAGS = ("tags", "mendeley-tags")
_FIELDS = (
    *_JOURNAL, *_SHORT, *_ADDED, *_NOTES, *_KEYWORDS, *_OWN_TAGS, "subtitle", "titleaddon",
    "abstract", "doi",
    "url", "eissn", "eprint", "arxivid", "volume", "groups", "mendeley-groups",
)  # fmt: skip
_NAME_MARK = re.compile(r"[{}]|\sand(?=\s)", re.IGNORECASE)
_LITERAL_ESCAPE = re.compile(r"\{\\textunderscore\}|\\textunderscore ?|\\(?=[_%&#$~])|[{}]")


def read_bibtex(text: str, file: Path, settings: LibrarySettings, reuse: Reuse) -> Contents:
    bib = read_entries(text, file, settings, reuse)
    return Contents(papers_of(bib, file, settings), bib.problems, cut_short=bib.cut_short)


def papers_of(bib: BibFile, file: Path, settings: LibrarySettings) -> list[Paper]:
    """One paper for each entry. Keys may still be repeated or missing."""
    fields = tag_fields(bib.entries, settings)
    splitters = {
        name: splitter_for(bib.entries, name, settings.tag_separator if name in fields else "")
        for name in (*_KEYWORDS, *fields)
    }
    splitters["groups"] = splitters["mendeley-groups"] = TagSplitter((), ",")
    groups = Groups(bib.comments)

    def listed(entry: Entry, *names: str) -> tuple[str, ...]:
        values = [(name, value) for name in names for value in entry.fields.get(name, ())]
        if not values:
            return ()
        return distinct(
            _short_text(tag) for n, value in values for tag in splitters[n].split(value)
        )

    context = hash((*fields, *bib.comments, *(splitter.rules for splitter in splitters.values())))
    papers = []
    for entry in bib.entries:
        if entry.paper is None or entry.tagged_by != context:
            tags = listed(entry, *fields)
            keywords = listed(entry, *(name for name in _KEYWORDS if name not in fields))
            paths = groups.of(entry.key, listed(entry, "groups"), (*tags, *keywords))
            paths += tuple(tuple(path.split("/")) for path in listed(entry, "mendeley-groups"))
            if entry.paper:
                entry.paper = replace(entry.paper, tags=tags, keywords=keywords, collections=paths)
            else:
                entry.paper = _paper(entry, str(file), tags, keywords, paths)
                entry.keep_only((*splitters, *_OWN_TAGS))
            entry.tagged_by = context
        papers.append(entry.paper)
    return papers


def read_entries(text: str, file: Path, settings: LibrarySettings, reuse: Reuse) -> BibFile:
    wanted = (*_FIELDS, *(name.strip().lower() for name in settings.tag_fields))
    return BibFile(text, file, wanted, reuse)


def tag_fields(entries: list[Entry], settings: LibrarySettings) -> list[str]:
    """The fields that hold this file's tags. Without keywords, the default is what it does have."""
    fields = [name.strip().lower() for name in settings.tag_fields]
    if fields == ["keywords"]:
        for name in ("keywords", "keyword", *_OWN_TAGS):
            if any(name in entry.fields for entry in entries):
                return [name]
    return fields


def splitter_for(entries: list[Entry], name: str, separator: str) -> TagSplitter:
    return TagSplitter((v for entry in entries for v in entry.fields.get(name, ())), separator)


def _paper(
    entry: Entry,
    library: str,
    tags: tuple[str, ...],
    keywords: tuple[str, ...],
    collections: tuple[tuple[str, ...], ...],
) -> Paper:
    kind = _KINDS.get(entry.type, "other")
    in_book = kind in ("conference", "chapter")
    venue = entry.first("booktitle", *_JOURNAL) if in_book else entry.first(*_JOURNAL, "booktitle")
    if entry.type == "online":
        venue = venue or entry.first("titleaddon")  # where Zotero puts the site's name
    if kind == "book" and not entry.first(*_JOURNAL):
        venue = ""  # its booktitle is its own title, repeated for cross-references
    title = entry.first("title") or (entry.first("booktitle") if kind == "book" else "")
    paper = Paper(
        key=entry.key,
        title=": ".join(filter(None, (_prose(title), _prose(entry.first("subtitle"))))),
        abstract=_prose(entry.first("abstract")),
        authors=_people(entry.fields.get("author") or entry.fields.get("editor", [])),
        year=year_of(*(_short_text(entry.first(name)) for name in ("year", "date"))),
        kind=kind,
        venue=_short_text(venue or entry.first("eventtitle", "shortjournal")),
        venue_short=_short_text(entry.first(*_SHORT)),
        issn=issns_of(f"{entry.first('issn')}, {entry.first('eissn')}".replace("--", "-")),
        doi=_literal(entry.first("doi")),
        url=_literal(entry.first("url")),
        tags=tags,
        keywords=keywords,
        collections=collections,
        library=library,
        added=day_of(entry.first(*_ADDED)),
    )
    note = _literal(" ".join(entry.first(name) for name in _NOTES))
    volume = entry.first("volume")  # DBLP: journal = {CoRR}, volume = {abs/2101.00001}
    eprint = volume if volume.startswith("abs/") else entry.first("arxivid", "eprint")
    return identified(paper, note, _literal(eprint))


def _prose(latex: str) -> str:
    text = latex and plain_text(latex)
    # Zotero escapes the LaTeX that an arXiv abstract came with, so it is only now in the open.
    return field_text(text) if "\\$" in latex or "backslash" in latex else text


_short_text = lru_cache(maxsize=2**14)(plain_text)


def _literal(value: str) -> str:
    """A URL or an identifier, in which only the escapes are LaTeX."""
    value = value.replace("\\url", "").strip()
    return _LITERAL_ESCAPE.sub(lambda found: "_" if "under" in found[0] else "", value)


def _people(values: list[str]) -> tuple[str, ...]:
    names = []
    for value in values:
        depth = start = 0
        for mark in _NAME_MARK.finditer(value):
            depth += {"{": 1, "}": -1}.get(mark[0], 0)
            if depth == 0 and len(mark[0]) > 1:
                names.append(value[start : mark.start()])
                start = mark.end()
        names.append(value[start:])
    return tuple(name for name in map(_person, map(str.strip, names)) if name not in ("", "others"))


@lru_cache(maxsize=2**14)
def _person(name: str) -> str:
    if name.startswith("family="):  # biblatex's extended form
        named = dict(part.strip().partition("=")[::2] for part in name.split(","))
        family = f"{named.get('prefix', '')} {named['family']}"
        return person(plain_text(family), plain_text(named.get("given", "")))
    if name.count(",") == 1 and not name.startswith("{"):
        return person(*map(_short_text, name.split(",")))
    parts = parse_single_name_into_parts(name, strict=False)
    family, given = " ".join(parts.von + parts.last), " ".join(parts.first + parts.jr)
    return person(plain_text(family), plain_text(given))
