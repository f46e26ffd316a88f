"""arXiv: today's listing of some categories, and its API for the days that were missed."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from refscout.errors import SourceError
from refscout.identity import normal_arxiv_id
from refscout.markup import plain_text
from refscout.paper import Paper
from refscout.sources.http import Client, Pace
from refscout.sources.source import MAX_PER_REFRESH, Found, OutsideSource, family_first

PAGE = 500
LISTING_LIMIT = 2000
EMPTY_PAGE_TRIES = 4

_PACE = Pace(3)  # for the listing and the API together
_ANNOUNCED_WITHIN = timedelta(days=5)  # of submission, over a weekend and a holiday
_NAMES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "dc": "http://purl.org/dc/elements/1.1/",
    "search": "http://a9.com/-/spec/opensearch/1.1/",
}
_PREAMBLE = re.compile(r"^\s*arXiv:\S+\s+Announce Type:\s*\S+\s+Abstract:")
_AFFILIATION = re.compile(r"\([^()]*(?:\([^()]*\)[^()]*)*\)")


def categories() -> dict[str, tuple[str, str]]:
    """Each category's name, and some words for its subject."""
    text = files(__package__).joinpath("arxiv_categories.txt").read_text(encoding="utf-8")
    rows = (line.split("|") for line in text.splitlines())
    return {category: (name, subject) for category, name, subject in rows}


class Arxiv(OutsideSource):
    name, title, follows = "arxiv", "arXiv", "categories"
    credit = "Thank you to arXiv for use of its open access interoperability."
    every = timedelta(hours=6)

    def sends(self) -> str:
        return (
            f"The categories that you follow go to {self.services.arxiv_listing_url}. To catch up "
            f"on missed days, they go to {self.services.arxiv_url} with a range of dates."
        )

    def fetch(self, topics: Sequence[str], since: datetime) -> Iterator[list[Found]]:
        with Client(self.title, self.services.arxiv_listing_url, _PACE, stop=self.stop) as client:
            entries, _ = self._parse(client.get("/atom/" + "+".join(topics)).content)
        new = [e for e in entries if not _text(e, "arxiv:announce_type").startswith("replace")]
        yield self.read(new, _found)
        # The listing is rebuilt daily, so within a day none can have been missed.
        if datetime.now(UTC) - since >= timedelta(hours=23) or len(entries) >= LISTING_LIMIT:
            yield from self._catch_up(topics, since - _ANNOUNCED_WITHIN)

    def check(self, topics: Sequence[str]) -> None:
        with Client(self.title, self.services.arxiv_listing_url, _PACE, retry=False) as client:
            self._parse(client.get(f"/atom/{topics[0]}").content)

    def _catch_up(self, topics: Sequence[str], since: datetime) -> Iterator[list[Found]]:
        archives = {category.partition(".")[0] for category in categories() if "." in category}
        wanted = " OR ".join(f"cat:{t}.*" if t in archives else f"cat:{t}" for t in topics)
        days = f"[{since:%Y%m%d}0000 TO {datetime.now(UTC):%Y%m%d}2359]"
        params = {
            "search_query": f"({wanted}) AND submittedDate:{days}",
            "sortBy": "submittedDate",
            "sortOrder": "descending",
        }
        start, total = 0, 0
        with Client(self.title, self.services.arxiv_url, _PACE, stop=self.stop) as client:
            for _ in range(3 * MAX_PER_REFRESH // PAGE):  # pages may be short
                for _ in range(EMPTY_PAGE_TRIES):
                    reply = client.get("/query", {**params, "start": start, "max_results": PAGE})
                    entries, promised = self._parse(reply.content)
                    total = max(total, promised)  # an empty page may also say that there are none
                    if entries or start >= total:
                        break
                else:
                    raise SourceError("arXiv keeps sending an empty page. Try again later.")
                yield self.read(entries, _found)
                start += len(entries)
                if start >= min(total, MAX_PER_REFRESH):
                    return

    def _parse(self, content: bytes) -> tuple[list[Element], int]:
        """A feed's entries, and how many there are on all pages."""
        try:
            feed = ElementTree.fromstring(content, forbid_dtd=True)
            total = int(_text(feed, "search:totalResults") or 0)
        except (ParseError, ValueError, LookupError) as error:  # defusedxml's are ValueErrors
            raise self.unknown_form() from error
        if feed.tag != f"{{{_NAMES['']}}}feed":
            raise self.unknown_form()
        return feed.findall("entry", _NAMES), total


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "", _NAMES).strip()


def _found(entry: Element) -> Found:
    if not (arxiv_id := normal_arxiv_id(_text(entry, "id"))):
        raise ValueError("not a paper")
    names = [_text(author, "name") for author in entry.findall("author", _NAMES)]
    names = names or re.split(r",| and ", _AFFILIATION.sub("", _text(entry, "dc:creator")[:10_000]))
    paper = Paper(
        key=f"arxiv:{arxiv_id}",
        title=plain_text(_text(entry, "title")),
        abstract=plain_text(_PREAMBLE.sub("", _text(entry, "summary"))),
        authors=family_first(map(plain_text, names)),
        kind="preprint",
        venue="arXiv",
        doi=_text(entry, "arxiv:doi") or _text(entry, "arxiv:DOI"),
        arxiv_id=arxiv_id,
        url=f"https://arxiv.org/abs/{arxiv_id}",
    )
    return Found(paper, _text(entry, "published"))
