"""Venue suggestions."""

from refscout.service.queries import Papers, RankingLength, Request
from refscout.service.venues import Venues, venues
from refscout.web.api import Results, route, workspace


class VenuesRequest(Request):
    papers: Papers
    n: RankingLength = 10


@route("POST", "/venues")
def suggest_venues(json: VenuesRequest) -> Results[Venues]:
    """Journals and conferences for each of the given papers, best first."""
    return Results[Venues](
        provisional=workspace().status().state in ("reading", "indexing"),
        results=list(venues(workspace(), json.papers, json.n)),
    )
