"""Europe PMC: biomedical articles, and the preprints of bioRxiv, medRxiv and others."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

from refscout.identity import normal_doi
from refscout.library.values import issns_of, person
from refscout.markup import field_text
from refscout.paper import Paper
from refscout.sources.http import Client, Pace
from refscout.sources.source import Found, OutsideSource

PAGE = 200
PAGES_PER_PHRASE = 5  # so that a broad phrase does not crowd out the others

_PACE = Pace(0.2)
_INDEXED_WITHIN = timedelta(days=7)


class EuropePmc(OutsideSource):
    name, title, follows = "europepmc", "Europe PMC", "phrases"

    def sends(self) -> str:
        return (
            f"The phrases that you follow and a range of dates go to {self.services.europepmc_url}."
        )

    def fetch(self, topics: Sequence[str], since: datetime) -> Iterator[list[Found]]:
        days = f"[{since - _INDEXED_WITHIN:%Y-%m-%d} TO {datetime.now(UTC):%Y-%m-%d}]"
        with Client(self.title, self.services.europepmc_url, _PACE, stop=self.stop) as client:
            for phrase in topics:
                mark = "*"
                for _ in range(PAGES_PER_PHRASE):
                    page = _search(
                        client, f'TITLE_ABS:"{phrase}" AND FIRST_PDATE:{days}', mark, PAGE
                    )
                    results = self.part(page, "resultList", "result")
                    yield self.read(results, _found)
                    previous, mark = mark, str(page.get("nextCursorMark") or "")
                    if not results or mark in ("", previous):
                        break

    def check(self, topics: Sequence[str]) -> None:
        with Client(self.title, self.services.europepmc_url, _PACE, retry=False) as client:
            page = _search(client, f'TITLE_ABS:"{topics[0]}"', "*", 1)
        self.read(self.part(page, "resultList", "result"), _found)


def _search(client: Client, query: str, mark: str, size: int) -> Any:
    params = {"query": query, "format": "json", "resultType": "core", "cursorMark": mark}
    return client.get("/search", {**params, "pageSize": size}).json()


def _found(result: dict[str, Any]) -> Found:
    record = f"{quote(result['source'], safe='')}/{quote(result['id'], safe='')}"
    doi = normal_doi(result.get("doi") or "")
    journal = (result.get("journalInfo") or {}).get("journal") or {}
    server = (result.get("bookOrReportDetails") or {}).get("publisher")
    paper = Paper(
        key=f"doi:{doi}" if doi else f"europepmc:{record}",
        title=field_text(result.get("title") or "").removesuffix("."),
        abstract=field_text(result.get("abstractText") or ""),
        authors=tuple(map(_name, (result.get("authorList") or {}).get("author") or ())),
        kind="preprint" if result["source"] == "PPR" else "journal" if journal else "other",
        venue=field_text(journal.get("title") or server or ""),
        issn=issns_of(f"{journal.get('issn')} {journal.get('essn')}"),
        doi=doi,
        url=f"https://doi.org/{doi}" if doi else f"https://europepmc.org/article/{record}",
    )
    return Found(paper, result.get("firstPublicationDate") or "")


def _name(author: dict[str, Any]) -> str:
    family = author.get("lastName") or author.get("collectiveName") or author.get("fullName") or ""
    return field_text(person(family, author.get("firstName") or ""))
