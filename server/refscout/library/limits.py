"""How large a library may be. Every limit is far above what people really bring."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from refscout.errors import LibraryError
from refscout.library.contents import BrokenEntryError

MAX_PAPERS = 200_000
MAX_FILE_BYTES = 512 * 2**20  # of a text file; a Zotero database may have any size
MAX_FIELD_CHARACTERS = 2**20
MAX_FIELDS = 20_000  # in one entry; RIS gives each of thousands of authors a field
MAX_NESTING = 100  # braces within braces
MAX_EXPANSION = 64 * 2**20  # characters that macros and cross-references add to one file
MAX_BROKEN = 10_000  # entries of one file


def check_count(entries: Iterable[object], file: Path) -> None:
    """Refuse a library with too many entries, without looking at more than that many."""
    if any(True for _ in islice(entries, MAX_PAPERS, None)):
        raise LibraryError(
            f"{file} has more than {MAX_PAPERS:,} entries, which is the limit. "
            "Export the part that you work with, and name that file."
        )


def check_broken(count: int, first: object) -> None:
    if count > MAX_BROKEN:
        raise LibraryError(
            f"More than {MAX_BROKEN:,} entries are faulty, which is the limit. "
            f"Export the library again. The first: {first}"
        )


def check_field(name: str, length: int) -> None:
    if length > MAX_FIELD_CHARACTERS:
        raise BrokenEntryError(f"its {name} is longer than the limit of 1 MB")


def check_fields(count: int) -> None:
    if count > MAX_FIELDS:
        raise BrokenEntryError(f"it has more than the limit of {MAX_FIELDS:,} fields")
