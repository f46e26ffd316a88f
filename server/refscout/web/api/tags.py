"""Tag suggestions."""

from refscout.service.queries import Papers, RankingLength, Request
from refscout.service.tags import Tags, tags
from refscout.web.api import Results, provisional, route, workspace


class TagsRequest(Request):
    papers: Papers
    n: RankingLength = 5


@route("POST", "/tags")
def suggest_tags(json: TagsRequest) -> Results[Tags]:
    """The owner's tags that each of the given papers lacks, best first."""
    return Results[Tags](
        provisional=provisional(), results=list(tags(workspace(), json.papers, json.n))
    )
