"""Any file that could be a library, as the new papers of one call."""

from collections.abc import Sequence
from dataclasses import replace

from refscout.paper import Paper
from refscout.sources.source import Found, LocalSource, tidy


class File(LocalSource):
    name, title = "file", "A file"

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = papers

    def papers(self) -> list[Found]:
        # Its tags and collections are somebody else's, and must not pass for the owner's.
        return [tidy(Found(replace(paper, tags=(), collections=()))) for paper in self._papers]
