"""Related papers within the library."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel

from refscout.service.queries import PaperQuery, subjects
from refscout.service.workspace import Workspace
from refscout.suggest.related import similarity
from refscout.suggest.views import top_indices


class Match(BaseModel):
    key: str
    title: str
    score: float
    library: str
    authors: list[str]
    year: int | None


class Related(BaseModel):
    key: str
    title: str
    related: list[Match]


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
                )
                for index in top_indices(scores, n)
            ]
            yield Related(key=paper.key, title=paper.title, related=matches)
