"""A .bib file's entries, with macros expanded and cross-references followed."""

import logging
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import bibtexparser
from bibtexparser import model

from refscout.errors import LibraryError
from refscout.library import limits
from refscout.library.bibtex_blocks import VALUE, Block, split_blocks
from refscout.library.contents import BrokenEntryError, Problem
from refscout.library.reuse import Reuse
from refscout.paper import Paper

# Its warnings count lines from the start of a block. Ours name the file's own line.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_ENTRY = re.compile(r"@(?!string|comment|preamble)[a-z][\w-]*+\s*+[{(]", re.IGNORECASE)
_MACRO_NAME = re.compile(r"[^\W\d][\w:.+/&'-]*")
_VALUE = re.compile(rf"{VALUE}[0-9]++")
# A name that starts with a sign is a field that its owner has commented out.
_FIELD_NAME = re.compile(r"[\w:.+/()-]++\Z|[/*!;#]")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NOT_PAPERS = ("xdata", "set")
_INHERITED = (
    "year", "date", "booktitle", "journal", "journaltitle", "shortjournal", "eventtitle", "issn",
    "author", "editor",
)  # fmt: skip
_LONGEST_REUSED = 2**14  # characters of an entry
_LONGEST_CHAIN = 10  # of cross-references


@dataclass(slots=True)
class Entry:
    type: str
    key: str
    line: int
    start: int
    fields: dict[str, list[str]]  # still in LaTeX; a field may be repeated
    length: int
    paper: Paper | None = None  # what was made of it in an earlier reading
    tagged_by: int = 0  # a hash of what else that paper's tags and collections depended on

    def first(self, *names: str) -> str:
        """The value of the first of these fields that has one."""
        for name in names:
            if name in self.fields:
                return self.fields[name][0]
        return ""

    def keep_only(self, names: Collection[str]) -> None:
        """Free the fields that neither the caller nor a cross-reference will ask for again."""
        kept = self.fields.keys() & (*names, *_INHERITED, "title")
        self.fields = {sys.intern(name): self.fields[name] for name in kept}


class BibFile:
    """Reads `text` at once. Only the `wanted` fields are kept, and only they are held to limits."""

    def __init__(self, text: str, file: Path, wanted: Collection[str], reuse: Reuse) -> None:
        self.comments: list[str] = []
        self.problems: list[Problem] = []
        self.cut_short = False
        self._text = text
        self._file = file
        self._wanted = {*wanted, *_INHERITED, "title", "crossref", "xdata"}
        self._macros = {month: month for month in _MONTHS}
        self._undefined: dict[str, int] = {}  # name -> line of its first use
        self._found: dict[int, Entry] = {}  # by position in the file
        self._expanded = 0
        self._reuse = reuse
        self._context = hash((file, *sorted(self._wanted)))  # each macro is added to it

        limits.check_count(_ENTRY.finditer(text), file)
        early = [block for block in split_blocks(text, self._recall) if self._read(block)]
        # Whatever used a macro before its definition is read again, now that all are known.
        self._undefined.clear()
        for block in sorted(early, key=lambda block: block.type != "string"):
            self._read(block)
        for name, line in self._undefined.items():
            self._report(line, f'no @string defines "{name[:60]}", so it is read as text.')
        self._inherit()
        self.entries = [entry for entry in self._found.values() if entry.type not in _NOT_PAPERS]
        self.problems = sorted(set(self.problems), key=lambda found: (found.line, found.message))

    def _source(self, block: Block) -> tuple[int, str]:
        """All that an entry's meaning depends on. It ends before the next line with an @."""
        start = block.start
        end = self._text.find("\n@", start, start + _LONGEST_REUSED)
        return self._context, self._text[
            start : end if end > 0 else start + _LONGEST_REUSED
        ].rstrip()

    def _recall(self, block: Block) -> None:
        if entry := self._reuse.take(self._source(block)):
            self._found[block.start] = entry
            block.end = block.start + entry.length

    def _read(self, block: Block) -> bool:
        """Take in one block, and say whether it used a macro that is not defined yet."""
        self._used_undefined = False
        name = f'entry "{block.key[:60]}"' if block.key else f"an @{block.type[:20]}"
        try:
            if block.type == "comment":
                self.comments.append(self._text[block.start : block.end])
            elif block.type == "string":
                self._define(block)
            elif block.source or block.fault:
                self._found[block.start] = entry = self._entry(block)
                source = self._source(block)
                stands_alone = not (block.warning or self._used_undefined or _parents(entry))
                if stands_alone and entry.length <= len(source[1]):
                    self._reuse.keep(source, entry)
            elif block.start in self._found:  # recalled
                self._found[block.start].start = block.start
                self._found[block.start].line = block.line
        except BrokenEntryError as error:
            self._found.pop(block.start, None)
            self._report(block.line, f"{name} was left out, because {error}.")
            self.cut_short |= block.cut_short
            return False
        if block.warning:
            self._report(block.line, f"{name} {block.warning}.")
        return self._used_undefined

    def _define(self, block: Block) -> None:
        macro = _parse(block)
        if isinstance(macro, model.String):
            value = macro.value.rstrip(", \t\n")
            self._macros[macro.key.lower()] = text = self._expand("text", value, block)
            self._context = hash((self._context, macro.key, text))

    def _entry(self, block: Block) -> Entry:
        parsed = _parse(block)
        fields: dict[str, list[str]] = {}
        for field in parsed.fields if isinstance(parsed, model.Entry) else ():
            name = field.key.lower()
            if name in self._wanted and (value := self._expand(name, field.value, block)):
                fields.setdefault(name, []).append(value)
            elif name not in self._wanted and not _FIELD_NAME.match(name):
                block.warning = f'has a field with the odd name "{name[:40]}", which is ignored'
        for name, values in fields.items():
            limits.check_field(name, sum(map(len, values)))
        return Entry(
            block.type, block.key, block.line, block.start, fields, block.end - block.start
        )

    def _expand(self, name: str, value: str, block: Block) -> str:
        """Join the parts of a value: texts, numbers and macros."""
        parts = []
        length = 0
        for part in map(str.strip, value.split("#")):
            if _VALUE.fullmatch(part):
                start, end = block.values[int(part[1:])]
                limits.check_field(name, end - start - 2)
                part = self._text[start + 1 : end - 1]
            elif part.lower() in self._macros:
                part = self._macros[part.lower()]
                self._grow(len(part))
            elif _MACRO_NAME.fullmatch(part):
                self._undefined.setdefault(part, block.line)
                self._used_undefined = True
            else:  # typed without delimiters, or with a word processor's
                part = _VALUE.sub(
                    lambda found: self._expand(name, found[0], block), part.strip("“”")
                )
            limits.check_field(name, length := length + len(part))
            parts.append(part)
        text = "".join(parts)
        return "" if text.isspace() else text

    def _inherit(self) -> None:
        by_key = {entry.key.lower(): entry for entry in reversed(self._found.values())}
        for entry in self._found.values():
            parents = _parents(entry)
            for key in parents:
                if parent := by_key.get(key.lower()):
                    self._copy(parent, entry)
                    parents += _parents(parent)[: _LONGEST_CHAIN - len(parents)]
                elif not entry.first("booktitle", "journal", "journaltitle"):
                    missing = f'refers to "{key[:60]}", which is not in the file'
                    self._report(entry.line, f'entry "{entry.key[:60]}" {missing}.')

    def _copy(self, parent: Entry, child: Entry) -> None:
        offered = {name: parent.fields[name] for name in _INHERITED if name in parent.fields}
        if "title" in parent.fields and parent.type != child.type:
            name = "journaltitle" if parent.type == "periodical" else "booktitle"
            offered.setdefault(name, parent.fields["title"])
        if child.first("year", "date"):
            offered = {name: offered[name] for name in offered.keys() - {"year", "date"}}
        for name in offered.keys() - child.fields.keys():
            child.fields[name] = offered[name]
            self._grow(len(offered[name][0]))

    def _grow(self, characters: int) -> None:
        self._expanded += characters
        if self._expanded > limits.MAX_EXPANSION:
            raise LibraryError(
                f"The macros and cross-references in {self._file} expand to more than "
                f"{limits.MAX_EXPANSION // 2**20} MB, which is the limit. Check its @string lines."
            )

    def _report(self, line: int, message: str) -> None:
        message = "".join(letter if letter.isprintable() else " " for letter in message)
        self.problems.append(Problem(str(self._file), line, message))
        limits.check_broken(len(self.problems), self.problems[0])


def _parents(entry: Entry) -> list[str]:
    keys = [*entry.first("xdata").split(","), entry.first("crossref")]
    return [key.strip() for key in keys if key.strip()][:_LONGEST_CHAIN]


def _parse(block: Block) -> model.Block:
    if block.fault:
        raise BrokenEntryError(block.fault)
    parsed = bibtexparser.parse_string(block.source, parse_stack=[]).blocks[0]
    if isinstance(parsed, model.DuplicateFieldKeyBlock) and parsed.ignore_error_block:
        return parsed.ignore_error_block
    if isinstance(parsed, model.ParsingFailedBlock):
        raise BrokenEntryError("one of its fields is not written as name = {value}")
    return parsed
