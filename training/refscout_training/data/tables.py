"""Tables as people save them: JSON Lines, CSV or TSV, each plain or compressed with xz."""

import csv
import io
import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refscout.errors import InputError
from refscout.library.text_file import decode

_SUFFIXES = [kind + packing for kind in (".jsonl", ".csv", ".tsv") for packing in ("", ".xz")]


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, Any]  # by the column's name in lower case

    def text(self, *columns: str) -> str:
        """From the first of these columns that is filled."""
        return next(filter(None, (str(self.cells.get(c) or "").strip() for c in columns)), "")

    def items(self, column: str) -> tuple[str, ...]:
        value = self.cells.get(column)
        if not isinstance(value, list):
            text = self.text(column)
            value = text.split(";" if ";" in text else ",")
        return tuple(item for entry in value if (item := str(entry).strip()))

    def lacks(self, what: str) -> InputError:
        return InputError(
            f"{self.path}, line {self.line}: a row needs {what}. "
            f"Its columns are: {', '.join(self.cells)}."
        )


def find_table(folder: Path, name: str) -> Path | None:
    return next((path for end in _SUFFIXES if (path := folder / (name + end)).is_file()), None)


def read_rows(path: Path) -> Iterator[Row]:
    """The rows that are not blank."""
    read = _json_rows if ".jsonl" in path.suffixes else _csv_rows
    try:
        content = path.read_bytes()
        for line, cells in read(lzma.decompress(content) if path.suffix == ".xz" else content):
            named = {name.strip().lower(): value for name, value in cells.items() if name}
            if any(str(value or "").strip() for value in named.values()):
                yield Row(path, line, named)
    except (ValueError, lzma.LZMAError, csv.Error) as error:
        raise InputError(f"{path} cannot be read as a table ({error}). Save it again.") from error


def _json_rows(content: bytes) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, text in enumerate(content.splitlines(), 1):
        try:
            cells = json.loads(text.strip() or b"{}")
        except ValueError:
            cells = None
        if not isinstance(cells, dict):
            raise ValueError(f"line {line} is not a JSON object in UTF-8")
        yield line, cells


def _csv_rows(content: bytes) -> Iterator[tuple[int, dict[str, Any]]]:
    match = decode(content)
    if match is None:
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")
    text = str(match)
    # Spreadsheets in much of Europe separate columns with semicolons.
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter)
    for cells in reader:
        yield reader.line_num, cells
