"""What every source of new papers offers, and the cleaning that all their records get."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal, TypeVar

from refscout.errors import SourceError
from refscout.library.values import day_of, identified, person, year_of
from refscout.paper import Paper
from refscout.settings.services import ServiceSettings
from refscout.text import MAX_CHARACTERS

MAX_PER_REFRESH = 10_000
MAX_AUTHORS = 100
_MAX_FIELD = 1000
_PARTICLES = frozenset(
    ("da", "de", "del", "della", "den", "der", "di", "dos", "du", "la", "le", "van", "von")
)
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can hold half a character, and a file cannot

Follows = Literal["categories", "journals", "phrases", "nothing"]
Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class Found:
    paper: Paper
    date: str = ""  # of publication, in ISO form


class Source(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    follows: ClassVar[Follows] = "nothing"
    credit: ClassVar[str] = ""

    @abstractmethod
    def sends(self) -> str:
        """All that leaves the machine, in words."""


class LocalSource(Source):
    """Its papers are on this machine already, so they stay out of the backlog."""

    def sends(self) -> str:
        return "Nothing is sent. These papers are already on this computer."

    @abstractmethod
    def papers(self) -> list[Found]: ...


class OutsideSource(Source):
    every: ClassVar[timedelta] = timedelta(hours=23)

    def __init__(self, services: ServiceSettings, stop: threading.Event | None = None) -> None:
        self.services, self.stop = services, stop

    @abstractmethod
    def fetch(self, topics: Sequence[str], since: datetime) -> Iterator[list[Found]]:
        """Pages of the papers that are new since then. Some older ones may come again."""

    @abstractmethod
    def check(self, topics: Sequence[str]) -> None:
        """Make one small request, and raise `SourceError` if the reply is of no use."""

    def unknown_form(self) -> SourceError:
        return SourceError(
            f"{self.title}'s reply has an unknown form. Try later, or update refscout."
        )

    def part(self, reply: Any, *path: str) -> list[Any]:
        """The list at a place in a JSON reply."""
        for name in path:
            reply = reply.get(name) if isinstance(reply, dict) else None
        if not isinstance(reply, list):
            raise self.unknown_form()
        return reply

    def read(self, records: Sequence[Record], parse: Callable[[Record], Found]) -> list[Found]:
        """One odd record is skipped. A page of nothing else means that the format has changed."""
        parsed = []
        for record in records:
            try:
                parsed.append(tidy(parse(record)))
            except (LookupError, TypeError, ValueError, AttributeError):
                continue
        if records and not parsed:
            raise self.unknown_form()
        return [found for found in parsed if found.paper.title]


def tidy(found: Found) -> Found:
    """Bounded in size, with its identifiers in normal form and no link but http(s)."""

    def cut(text: str, length: int = _MAX_FIELD) -> str:
        return _SURROGATE.sub("", text[:length])

    paper = identified(found.paper)
    paper = replace(
        paper,
        key=cut(paper.key),
        title=cut(paper.title),
        abstract=cut(paper.abstract, MAX_CHARACTERS),
        authors=tuple(cut(name, 200) for name in paper.authors[:MAX_AUTHORS] if name),
        year=paper.year or year_of(found.date),
        venue=cut(paper.venue),
        issn=paper.issn[:4],
        doi=cut(paper.doi),
        url=cut(paper.url) if re.match(r"https?://\S+$", paper.url) else "",
    )
    return Found(paper, day_of(found.date))


def family_first(names: Iterable[str]) -> tuple[str, ...]:
    """ "Ada van Dijk" as "van Dijk, Ada", for the services that do not part names."""
    people = []
    for name in names:
        parts = name.split()
        start = next((i for i, part in enumerate(parts) if i and part in _PARTICLES), -1)
        whole = "," in name or re.search(r"\b(?:Collaboration|Consortium|Team|Group)\b", name)
        people.append(
            name.strip() if whole else person(" ".join(parts[start:]), " ".join(parts[:start]))
        )
    return tuple(people)
