"""Related papers within the library."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel, Field

from refscout.service.queries import PaperQuery, subjects
from refscout.service.workspace import Workspace
from refscout.suggest.related import similarity
from refscout.suggest.views import top_indices


class PaperLink(BaseModel):
    key: str
    title: str
    library: str


class Match(PaperLink):
    score: float
    authors: list[str]
    year: int | None
    reason: str = Field(description="One short line, fit to show to a user.")
    copies: list[PaperLink] = Field(description="Its other copies, which are not listed apart.")


class Related(BaseModel):
    key: str = Field(description="Empty for several papers, a collection or a text.")
    title: str
    related: list[Match]
    copies: list[PaperLink] = Field(description="Copies of the paper that was asked about.")


def related(workspace: Workspace, queries: Sequence[PaperQuery], n: int) -> Iterator[Related]:
    snapshot = workspace.snapshot()
    for group in subjects(workspace, snapshot, queries):
        all_scores = similarity(group.views, snapshot.views)
        for paper, row, scores in zip(group.papers, group.rows, all_scores, strict=True):
            if row >= 0:
                scores[row] = -np.inf
            matches = [
                Match(
                    key=(match := snapshot.papers[index]).key,
                    title=match.title,
                    score=round(float(scores[index]), 4),
                    library=match.library,
                    authors=list(match.authors),
                    year=match.year,
                    reason="",
                    copies=[],
                )
                for index in top_indices(scores, n)
            ]
            yield Related(key=paper.key, title=paper.title, related=matches, copies=[])
