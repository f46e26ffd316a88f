"""Tag suggestions, from the vocabulary of the library that a paper is in."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel, Field

from refscout.service.queries import PaperQuery, subjects
from refscout.service.snapshot import Snapshot
from refscout.service.workspace import Workspace
from refscout.suggest.tags import TagModel
from refscout.suggest.tags.status import is_status
from refscout.suggest.views import top_indices


class Tag(BaseModel):
    name: str
    score: float
    auto: bool = Field(description="True where the tag would be applied unasked.")


class Tags(BaseModel):
    key: str
    title: str
    tags: list[Tag]


def tags(workspace: Workspace, queries: Sequence[PaperQuery], n: int) -> Iterator[Tags]:
    snapshot = workspace.snapshot()
    precision = workspace.settings.tags.precision
    for group in subjects(workspace, snapshot, queries):
        for index, paper in enumerate(group.papers):
            model, threshold = _fitted(snapshot, paper.library, precision)
            scores = model.scores(group.views[[index]])[0]
            has = {name.casefold() for name in paper.tags + paper.automatic_tags}
            scores[[name.casefold() in has for name in model.names]] = -np.inf
            ranked = [
                Tag(
                    name=model.names[column],
                    score=round(float(scores[column].clip(0, 1)), 4),
                    auto=bool(scores[column] >= threshold),
                )
                for column in top_indices(scores, n)
            ]
            yield Tags(key=paper.key, title=paper.title, tags=ranked)


def _fitted(snapshot: Snapshot, library: str, precision: float) -> tuple[TagModel, float]:
    def fit() -> tuple[TagModel, float]:
        own = [paper.tags if paper.library == library else () for paper in snapshot.papers]
        texts: dict[str, list[str]] = {}
        for paper, names in zip(snapshot.papers, own, strict=True):
            for name in names:
                texts.setdefault(name, []).append(f"{paper.title} {paper.abstract}")
        spelling: dict[str, str] = {}
        for name in sorted(texts, key=lambda name: -len(texts[name])):
            if not is_status(name, texts[name]):
                spelling.setdefault(name.casefold(), name)
        own = [
            tuple(spelling[name.casefold()] for name in names if name.casefold() in spelling)
            for names in own
        ]
        model = TagModel(snapshot.views, own)
        return model, model.threshold(precision)

    return snapshot.memo((TagModel, library, precision), fit)
