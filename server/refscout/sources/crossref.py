"""Crossref: the new articles of the owner's journals."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from refscout.identity import normal_doi
from refscout.library.values import issns_of, person
from refscout.markup import field_text
from refscout.paper import Paper
from refscout.sources.http import Client, Pace, Params, Reply
from refscout.sources.source import MAX_PER_REFRESH, Found, OutsideSource

PAGE = 500

_PACE = Pace(1)
_FIELDS = "DOI,title,abstract,author,container-title,ISSN,issued,created"
_HEADING = re.compile(r"^\s*<jats:title>\s*(?:abstract|summary)\s*</jats:title>", re.IGNORECASE)


class Crossref(OutsideSource):
    name, title, follows = "crossref", "Crossref", "journals"

    def sends(self) -> str:
        email = self.services.crossref_email
        return (
            f"The ISSNs of the journals that you follow{f', your address {email}' if email else ''}"
            f" and a range of dates go to {self.services.crossref_url}."
        )

    def fetch(self, topics: Sequence[str], since: datetime) -> Iterator[list[Found]]:
        conditions = [
            *(f"issn:{issn}" for issn in topics),
            "type:journal-article",
            f"from-created-date:{since - timedelta(days=2):%Y-%m-%d}",
            # Publishers also register old volumes, which are no news.
            f"from-pub-date:{since - timedelta(days=366):%Y-%m-%d}",
        ]
        params: Params = {
            "filter": ",".join(conditions),
            "select": _FIELDS,
            "sort": "created",
            "order": "desc",
            "rows": PAGE,
        }
        cursor = "*"
        with Client(self.title, self.services.crossref_url, _PACE, stop=self.stop) as client:
            for _ in range(MAX_PER_REFRESH // PAGE):
                page = self._get(client, {**params, "cursor": cursor})
                items = self.part(page, "message", "items")
                yield self.read(items, _found)
                cursor = str(page["message"].get("next-cursor") or "")
                if len(items) < PAGE or not cursor:  # a cursor is offered even at the end
                    return

    def check(self, topics: Sequence[str]) -> None:
        with Client(self.title, self.services.crossref_url, _PACE, retry=False) as client:
            page = self._get(client, {"filter": f"issn:{topics[0]}", "select": _FIELDS, "rows": 1})
        self.read(self.part(page, "message", "items"), _found)

    def _get(self, client: Client, params: Params) -> Any:
        email = self.services.crossref_email
        reply = client.get("/works", {**params, "mailto": email} if email else params)
        _follow_limit(reply)
        return reply.json()


def _follow_limit(reply: Reply) -> None:
    limit = reply.headers.get("x-rate-limit-limit", "")
    interval = reply.headers.get("x-rate-limit-interval", "").removesuffix("s")
    if re.fullmatch(r"[1-9][0-9]{0,5} [0-9]{1,5}", f"{limit} {interval}"):
        _PACE.seconds = min(int(interval) / int(limit), 60)


def _found(item: dict[str, Any]) -> Found:
    doi = normal_doi(item["DOI"])
    if not doi:
        raise ValueError("no DOI")
    issued = ((item.get("issued") or {}).get("date-parts") or [[]])[0]
    whole_date = len(issued) == 3 and "{:04}-{:02}-{:02}".format(*issued)
    paper = Paper(
        key=f"doi:{doi}",
        title=field_text((item.get("title") or [""])[0]),
        abstract=field_text(_HEADING.sub("", item.get("abstract") or "")),
        authors=tuple(
            field_text(
                person(author.get("family") or author.get("name") or "", author.get("given") or "")
            )
            for author in item.get("author") or ()
        ),
        year=int(issued[0]) if issued and issued[0] else None,
        kind="journal",
        venue=field_text((item.get("container-title") or [""])[0]),
        issn=issns_of(" ".join(item.get("ISSN") or ())),
        doi=doi,
        url=f"https://doi.org/{doi}",
    )
    return Found(paper, whole_date or (item.get("created") or {}).get("date-time", ""))
