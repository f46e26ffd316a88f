"""Where to submit a paper: the pack's venues and the library's own, in one ranking."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel, Field

from refscout.catalog.names import presentable
from refscout.errors import LibraryError, NotReadyError
from refscout.library.contents import Contents, EmptyLibraryError
from refscout.paper import Paper
from refscout.service.live import LiveWorkspace
from refscout.service.queries import PaperQuery, find
from refscout.service.snapshot import Snapshot
from refscout.service.venue_index import VenueIndex
from refscout.service.workspace import Workspace
from refscout.suggest.venues import Basis, Suggestion
from refscout.suggest.views import Views
from refscout.text import paper_text, term_ids

_DRAFTS_AT_ONCE = 256


class PaperThere(BaseModel):
    key: str
    library: str
    title: str
    year: int | None


class Venue(BaseModel):
    name: str
    issn: list[str]
    score: float = Field(description="The chance that a paper like this one appears there.")
    aliases: list[str] = Field(description="The library's own spellings of this venue.")
    type: str | None = Field(description='"journal" or "conference"; null where unknown.')
    basis: Basis = Field(
        description="What the score rests on: the venue's papers, the library's, or only a scope."
    )
    similar: list[PaperThere] = Field(description="Similar library papers that appeared there.")
    terms: list[str] = Field(description="The draft's terms that speak most for this venue.")


class Venues(BaseModel):
    key: str
    title: str
    venues: list[Venue]
    familiar: bool = Field(description="False where the draft is unlike all that the models know.")


def venues(workspace: Workspace, queries: Sequence[PaperQuery], n: int) -> Iterator[Venues]:
    """Rankings for papers that are given by key, by their fields, or both."""
    needs_library = not all(query.has_text for query in queries)
    index = venue_index(workspace, needs_library)
    return _rank(index, [find(query, index.snapshot) for query in queries], n)


def venues_for_drafts(workspace: Workspace, drafts: Sequence[Paper], n: int) -> Iterator[Venues]:
    """Rankings for papers from outside, whose keys say nothing about the library's."""
    return _rank(venue_index(workspace), [(draft, -1) for draft in drafts], n)


def venue_index(workspace: Workspace, needs_library: bool = False) -> VenueIndex:
    snapshot = workspace.snapshot() if needs_library else _library_if_any(workspace)
    return snapshot.memo((VenueIndex, workspace.models), lambda: VenueIndex(workspace, snapshot))


def _library_if_any(workspace: Workspace) -> Snapshot:
    """A command stops at a library that it cannot read. A server says so in its status."""
    live = isinstance(workspace, LiveWorkspace)
    try:
        if workspace.library_paths():
            return workspace.snapshot()
    except (LibraryError, NotReadyError) as error:
        if not (live or isinstance(error, EmptyLibraryError)):
            raise
    return workspace.service(_no_library)


def _no_library(workspace: Workspace) -> Snapshot:
    return workspace.indexer.snapshot(Contents(), workspace.models)


def _rank(index: VenueIndex, papers: list[tuple[Paper, int]], n: int) -> Iterator[Venues]:
    for start in range(0, len(papers), _DRAFTS_AT_ONCE):
        batch = papers[start : start + _DRAFTS_AT_ONCE]
        texts = [paper_text(p.title, p.abstract, ", ".join(p.keywords)) for p, _ in batch]
        vectors = index.models.encode(texts)
        words = index.snapshot.space.transform([term_ids(text) for text in texts])
        drafts = Views(words, vectors.embedding, vectors.venue, np.zeros((len(batch), 0)))
        for i, (paper, row) in enumerate(batch):
            copies = index.copies_of(paper, row)
            allowed = index.listed.copy()
            allowed[index.known_only_from(copies)] = False
            ranking = index.finder.rank(texts[i], drafts[i : i + 1], n, copies.tolist(), allowed)
            yield Venues(
                key=paper.key,
                title=paper.title,
                venues=[_describe(index, found) for found in ranking.suggestions],
                familiar=ranking.familiar,
            )


def _describe(index: VenueIndex, found: Suggestion) -> Venue:
    entry = index.entries[found.row]
    similar = [index.snapshot.papers[row] for row in found.papers]
    return Venue(
        name=presentable(entry.name),
        issn=entry.issn,
        score=round(found.score, 4),
        aliases=sorted(entry.aliases),
        type=entry.type or None,
        basis=found.basis,
        similar=[
            PaperThere(key=p.key, library=p.library, title=p.title, year=p.year) for p in similar
        ],
        terms=found.terms,
    )
