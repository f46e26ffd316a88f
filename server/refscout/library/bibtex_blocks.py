"""Cutting a .bib file into blocks that bibtexparser can read, so that a fault costs one block.

bibtexparser stops at things that reference managers accept: an `@` that starts a line of an
abstract, a commented field, a missing key or comma, a path that ends in a backslash. Here each
block is found and mended, and its values are set aside, so that nothing in them is taken for
syntax.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from refscout.library.contents import BrokenEntryError
from refscout.library.limits import (
    MAX_FIELD_CHARACTERS,
    MAX_FIELDS,
    MAX_NESTING,
    check_field,
    check_fields,
)

_START = re.compile(r"%[^\r\n]*+|@(?<!\w@)[ \t]*+([a-zA-Z][\w-]*+)\s*+([{(])")
# Outside the blocks, a line that ends in a key and is followed by a field was meant as an entry.
_STRAY_ENTRY = re.compile(
    r"^[ \t]*+(?:@[a-zA-Z]++[ \[]|[a-zA-Z]++\{)([^\s,{}=]++),\s*+[\w-]++\s*+=", re.MULTILINE
)
_NEXT = r"[\r\n]\ufeff?[ \t]*+@[ \t]*+[a-zA-Z][\w-]*+\s*+[{(]"
_NEXT_BLOCK = re.compile(_NEXT)
# Inside a value, only a key and a field, or a macro's definition, show that an entry starts.
_NEXT_ENTRY = rf"{_NEXT}\s*+(?:[^\s,{{}}=]*+\s*+,(?:\s++|%.*+)*+)?[\w-]++\s*+="
_IN_VALUE = {
    True: re.compile(rf'\\[\\{{}}"]|[{{}}"]|{_NEXT_ENTRY}'),
    False: re.compile(rf'[{{}}"]|{_NEXT_ENTRY}'),
}
# Most fields need no care: no escaped brace, nothing like an entry, and little nesting.
_PLAIN = r"[^{}\\@]++|\\[^{}@]|@(?![ \t]*+[\w-]++\s*+[{(])"
_PLAIN_FIELD = re.compile(
    rf"\s*+,?\s*+([\w-]++)\s*+=\s*+(\{{(?:{_PLAIN}|\{{(?:{_PLAIN})*+\}})*+\}})(?=\s*+[,}}])"
)
_BETWEEN_VALUES = re.compile('[{}")@%\ufdd0]')
_KEY = re.compile(r"((?:[^,{}=\r\n]|\{[^,{}=\r\n]*+\})*+)(?:,|(?=\})|(?=[\r\n]\s*+[\w-]++\s*+=))")
_SPACE = re.compile(r"\s*+")
_LINE = re.compile(r"[^\r\n]*+")
_MISSING_COMMA = re.compile(r"(\A\s*+|[\r\n])(?=[^\S\r\n]*+[\w:.+-]++\s*+=)")
_OTHER_COMMENT = re.compile(r"(?<!\S)//[^=\r\n]*+(?=[\r\n])(?<!,)")
_STRAY_FIELD = re.compile(r"\s*+,?\s*+[\w-]++\s*+=\s*+[{\"\d]")
_ENDS_WELL = re.compile(r'(?:[\r\n},"][ \t]*+[})])\s*+\Z')
_MOST_QUOTED_ENTRIES = 5  # in one value; this bounds the search for a brace that never comes

# With a number after it, this stands for a value. Unicode keeps it for a program's own use.
VALUE = "\ufdd0"


@dataclass
class Block:
    type: str  # in lower case
    start: int
    line: int = 0
    end: int = 0  # after the closing delimiter
    key: str = ""
    source: str = ""  # for bibtexparser, with `VALUE` and a number in place of each value
    values: list[tuple[int, int]] = field(default_factory=list)  # spans, delimiters included
    fault: str = ""  # why it cannot be read
    warning: str = ""
    closed: bool = True  # False where the next block starts before this one's delimiter
    cut_short: bool = False


def split_blocks(text: str, recall: Callable[[Block], None] | None = None) -> Iterator[Block]:
    """`recall` sees each block before it is scanned, and spares that by setting its end."""
    line, counted = 1, 0
    for block in _blocks(text, recall):
        line += text.count("\n", counted, block.start)
        block.line, counted = line, block.start
        yield block


def _blocks(text: str, recall: Callable[[Block], None] | None) -> Iterator[Block]:
    position = 0
    while True:
        found = _START.search(text, position)
        for stray in _STRAY_ENTRY.finditer(text, position, found.start() if found else len(text)):
            yield Block("entry", stray.start(), key=stray[1], fault="it does not start with @type{")
        if not found:
            return
        position = found.end()
        if not found[1]:
            continue
        block = Block(found[1].lower(), found.start())
        if recall:
            recall(block)
        if block.type in ("comment", "preamble"):
            block.end = _comment_end(text, position)
        elif not block.end:
            block = _read_block(text, block, position, "}" if found[2] == "{" else ")")
        position = max(position, block.end)
        yield block


def _comment_end(text: str, body: int) -> int:
    if text[body - 1] == "{":
        try:
            return _value_end(text, body - 1, escapes=False, in_comment=True)[0]
        except BrokenEntryError:
            pass
    return _next_block(text, body)


def _next_block(text: str, position: int) -> int:
    found = _NEXT_BLOCK.search(text, position)
    return found.start() if found else len(text)


def _read_block(text: str, start: Block, body: int, closer: str) -> Block:
    # Most programs take \{ for a character. BibTeX itself counts it as a brace.
    attempts = []
    for escapes in (True, False):
        block = Block(start.type, start.start)
        attempts.append(block)
        try:
            _scan(text, block, body, closer, escapes)
        except BrokenEntryError as error:
            block.fault, block.end = str(error), _next_block(text, body)
            block.cut_short = block.end == len(text) and not _ENDS_WELL.search(text[-80:])
        if not (block.fault or block.warning):
            return block
    return min(attempts, key=lambda attempt: bool(attempt.fault))


def _scan(text: str, block: Block, position: int, closer: str, escapes: bool) -> None:
    position = _skip(_SPACE, text, position)
    if block.type != "string" and (key := _KEY.match(text, position)):
        block.key, position = key[1].strip(), key.end()
    parts = ["@string{" if block.type == "string" else "@entry{key,"]
    values = block.values
    between = ""
    for _ in range(MAX_FIELDS):
        if not between and (plain := _PLAIN_FIELD.match(text, position)):
            parts.append(f"{',' if values else ''}{plain[1]}={VALUE}{len(values)}")
            values.append(plain.span(2))
            position = plain.end()
            continue
        mark = _BETWEEN_VALUES.search(text, position)
        if not mark:
            raise BrokenEntryError("the file ends before it is closed")
        between += text[position : mark.start()]
        check_field("text between fields", len(between))
        position = mark.end()
        if mark[0] == "%":
            position = _skip(_LINE, text, position)
        elif mark[0] in '{"':
            position, quotes_entry = _value_end(text, mark.start(), escapes)
            if quotes_entry:
                block.warning = "holds another entry inside a field. Check its braces"
            parts.append(f"{_mended(between, block, before_value=True)}{VALUE}{len(values)} ")
            values.append((mark.start(), position))
            between = ""
        elif mark[0] == closer or (mark[0] == "@" and _START.match(text, mark.start())):
            if mark[0] == "@":
                block.warning = "is not closed, and may be misread. Check its braces"
                position, block.closed = mark.start(), False
            elif _STRAY_FIELD.match(text, position):
                raise BrokenEntryError("it has a closing brace too many")
            block.end = position
            block.source = "".join([*parts, _mended(between, block, before_value=False), "}"])
            return
        elif mark[0] == "}":
            raise BrokenEntryError("it has a closing brace too many")
        elif mark[0] != VALUE:
            between += mark[0]
    check_fields(MAX_FIELDS + 1)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _value_end(text: str, start: int, escapes: bool, in_comment: bool = False) -> tuple[int, bool]:
    """Where the value that opens at `start` ends, and whether it holds what looks like an entry."""
    quoted = text[start] == '"'
    depth = entries = 0
    for mark in islice(_IN_VALUE[escapes].finditer(text, start + 1), MAX_FIELD_CHARACTERS):
        sign = mark[0]
        if sign == "{":
            depth += 1
        elif sign == "}" and depth:
            depth -= 1
        elif sign == "}" and quoted:
            raise BrokenEntryError("a quotation mark is not closed")
        elif depth == 0 and sign == ('"' if quoted else "}"):
            return mark.end(), entries > 0
        elif len(sign) > 2:
            entries += 1
            depth += "{" in sign
            if quoted or (entries > _MOST_QUOTED_ENTRIES and not in_comment):
                break
        if depth > MAX_NESTING:
            raise BrokenEntryError(f"its braces nest deeper than the limit of {MAX_NESTING}")
    raise BrokenEntryError("a quotation mark is not closed" if quoted else "a brace is not closed")


def _mended(between: str, block: Block, before_value: bool) -> str:
    """The text between two values, with one comma before each field, and without stray words."""
    pieces = _MISSING_COMMA.sub(r",\1", _OTHER_COMMENT.sub("", between)).split(",")
    kept = [pieces.pop(0)] if block.values else []  # the end of a value such as {a} # b
    for position, piece in enumerate(pieces, 1):
        if "=" in piece or (before_value and position == len(pieces)):
            kept.append(piece)
        elif piece.strip():
            block.warning = f'has text outside its fields, which is ignored: "{piece.strip()[:40]}"'
    return ",".join(kept)
