"""The server's state and the papers that it has read."""

from pydantic import BaseModel, Field

from refscout.service.live import Status
from refscout.service.papers import PaperRecord, search
from refscout.service.queries import Name, RankingLength, Request
from refscout.web.api import route, workspace


class PaperSearch(Request):
    q: Name = Field(default="", description="Words of a title, author, venue, tag or key.")
    offset: int = Field(default=0, ge=0)
    n: RankingLength = 100


class PaperPage(BaseModel):
    total: int
    results: list[PaperRecord]


@route("GET", "/status")
def get_status() -> Status:
    """What the server is doing, and what is wrong, if anything."""
    return workspace().status()


@route("GET", "/papers")
def list_papers(query: PaperSearch) -> PaperPage:
    """The papers as they were read, newest first."""
    found = search(workspace().snapshot(), query.q)
    page = found[query.offset : query.offset + query.n]
    return PaperPage(total=len(found), results=[PaperRecord.of(paper) for paper in page])
