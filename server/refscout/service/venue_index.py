"""The venues of the pack and of one snapshot of the libraries, ready for ranking."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from refscout.catalog.directory import NONE, Directory, Mention
from refscout.identity import PaperIndex, copy_groups
from refscout.paper import Paper
from refscout.service.snapshot import Memo, Snapshot
from refscout.service.venue_vectors import VenueModels
from refscout.service.workspace import Workspace
from refscout.suggest.venues import OtherVenue, VenueFinder
from refscout.suggest.venues_model import Profiles
from refscout.suggest.views import Views
from refscout.text import title_key

_DISTINCTIVE = 25  # letters in a title or an abstract that two different papers hardly share


class VenueIndex:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.models = venue_models(workspace)
        model = self.models.model
        self.directory = Directory(Mention(v.name, v.issn, v.type) for v in model.venues)
        self.entries = self.directory.entries
        self._placed = np.array(self.directory.place_papers(snapshot.papers), dtype=np.intp)
        self._groups = np.array(copy_groups(snapshot.papers), dtype=np.intp)
        self._copies = PaperIndex(snapshot.papers)
        self._by_text: dict[str, list[int]] = defaultdict(list)
        for row, paper in enumerate(snapshot.papers):
            for mark in _text_marks(paper):
                self._by_text[mark].append(row)

        rows = range(self.directory.known, len(self.entries))
        names = [self.entries[row].name for row in rows]
        vectors = self.models.encode(names)
        others = [
            OtherVenue(row, name, Profiles(vectors.embedding[[i]], vectors.venue[[i]]))
            for i, (row, name) in enumerate(zip(rows, names, strict=True))
        ]
        library = _comparable_views(workspace, snapshot)
        self.finder = VenueFinder(model, library, self._once_per_paper(), others)
        self.listed = np.ones(len(self.entries), dtype=bool)
        self.listed[list(self.directory.unlisted)] = False

    def copies_of(self, paper: Paper, row: int) -> np.ndarray:
        """The library's rows that are this paper. Hiding one too many costs little."""
        rows = [found for found in (row, self._copies.find(paper)) if found not in (None, NONE)]
        rows += [found for mark in _text_marks(paper) for found in self._by_text.get(mark, ())]
        return np.flatnonzero(np.isin(self._groups, self._groups[np.array(rows, dtype=np.intp)]))

    def known_only_from(self, papers: np.ndarray) -> list[int]:
        """The venues that would not be listed without these library rows."""
        return [
            venue
            for venue in set(self._placed[papers].tolist())
            if venue >= self.directory.known
            and np.sum(self._placed == venue) == np.sum(self._placed[papers] == venue)
        ]

    def _once_per_paper(self) -> np.ndarray:
        """Each paper's venue. Of its copies at one venue, only the first counts."""
        pairs = np.stack([self._groups, self._placed], axis=1)
        first = np.unique(pairs, axis=0, return_index=True)[1]
        published_in = np.full(len(pairs), NONE, dtype=np.intp)
        published_in[first] = self._placed[first]
        return published_in


def venue_models(workspace: Workspace) -> VenueModels:
    return workspace.service(_memo)(workspace.models, lambda: VenueModels(workspace))


def _memo(_: Workspace) -> Memo:
    return Memo()


def _comparable_views(workspace: Workspace, snapshot: Snapshot) -> Views | None:
    """Under another encoder the library's vectors are in another space, so its words must do."""
    models = workspace.models
    if not snapshot.papers:
        return None
    if models.library_encoder is models.venue_encoder:
        return snapshot.views
    nothing = np.zeros((len(snapshot.papers), 0), dtype=np.float32)
    return replace(snapshot.views, embedding=nothing, venue=nothing)


def _text_marks(paper: Paper) -> list[str]:
    marks = (title_key(paper.title), title_key(paper.abstract[:400]))
    return [
        mark for mark, least in zip(marks, (1, 6), strict=True) if len(mark) >= least * _DISTINCTIVE
    ]
