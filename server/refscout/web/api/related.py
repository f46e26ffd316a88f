"""Related papers within the library."""

from refscout.service.queries import Papers, RankingLength, Request
from refscout.service.related import Related, related
from refscout.web.api import Results, provisional, route, workspace


class RelatedRequest(Request):
    papers: Papers
    n: RankingLength = 10


@route("POST", "/related")
def find_related(json: RelatedRequest) -> Results[Related]:
    """The library's closest papers to each of the given ones."""
    return Results[Related](
        provisional=provisional(), results=list(related(workspace(), json.papers, json.n))
    )
