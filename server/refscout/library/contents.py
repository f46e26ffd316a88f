"""What reading a library gives."""

from dataclasses import dataclass, field

from refscout.errors import LibraryError
from refscout.paper import Paper


class EmptyLibraryError(LibraryError):
    """The library was read without fault, and has no papers."""

    def __init__(self, message: str, contents: "Contents") -> None:
        super().__init__(message)
        self.contents = contents


class BrokenEntryError(Exception):
    """One entry cannot be read. The message says why, and becomes a `Problem`."""


@dataclass(frozen=True)
class Problem:
    """An entry that was left out or only partly read."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.message}"


@dataclass
class Contents:
    papers: list[Paper] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # `Paper.library` -> the name people see
    feed_items: list[Paper] = field(default_factory=list)  # from Zotero's feeds; not the library's
    cut_short: bool = False  # the file is blank or ends inside an entry, as a half-written one
