"""Where to submit a paper: the pack's venues and the library's own, in one ranking."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from refscout.library.contents import Contents
from refscout.models.venue_model import load_venue_model
from refscout.service.queries import PaperQuery, find
from refscout.service.snapshot import Snapshot
from refscout.service.workspace import Workspace
from refscout.suggest.venues import VenueFinder
from refscout.suggest.views import Views
from refscout.text import paper_text, term_ids, title_key


class Venue(BaseModel):
    name: str
    issn: list[str]
    score: float
    aliases: list[str] = Field(description="The library's own spellings of this venue.")


class Venues(BaseModel):
    key: str
    title: str
    venues: list[Venue]


class _Finder:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        model = load_venue_model(workspace.models.pack)
        self.venues = [(venue.name, list(venue.issn)) for venue in model.venues]
        self.aliases: dict[int, set[str]] = defaultdict(set)
        rows = {title_key(name): row for row, (name, _) in enumerate(self.venues)}
        published_in = []
        for paper in snapshot.papers:
            row = -1
            if paper.venue and paper.kind in ("journal", "conference"):
                row = rows.setdefault(title_key(paper.venue), len(self.venues))
                if row == len(self.venues):
                    self.venues.append((paper.venue, list(paper.issn)))
                self.aliases[row].add(paper.venue)
            published_in.append(row)
        self.ranker = VenueFinder(model, snapshot.views, published_in)


def venues(workspace: Workspace, queries: Sequence[PaperQuery], n: int) -> Iterator[Venues]:
    if workspace.library_paths() or not all(query.has_text for query in queries):
        snapshot = workspace.snapshot()
    else:
        snapshot = workspace.indexer.snapshot(Contents(), workspace.models)
    finder = snapshot.memo(_Finder, lambda: _Finder(workspace, snapshot))
    for paper, row in [find(query, snapshot) for query in queries]:
        text = paper_text(paper.title, paper.abstract, ", ".join(paper.keywords))
        draft = Views(snapshot.space.transform([term_ids(text)]), **workspace.models.encode([text]))
        ranking = finder.ranker.rank(text, draft, n, hide=[row] if row >= 0 else [])
        ranked = [
            Venue(
                name=finder.venues[found.row][0],
                issn=finder.venues[found.row][1],
                score=round(found.score, 4),
                aliases=sorted(finder.aliases.get(found.row, ())),
            )
            for found in ranking.suggestions
        ]
        yield Venues(key=paper.key, title=paper.title, venues=ranked)
