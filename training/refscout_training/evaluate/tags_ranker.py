"""The product's tagger on a benchmark library."""

from dataclasses import dataclass

from refscout.identity import copy_groups
from refscout.paper import Paper
from refscout.service.workspace import Workspace
from refscout.suggest.tags.lessons import Lessons
from refscout.suggest.tags.names import name_text
from refscout.suggest.tags.tagger import Tagger
from refscout.suggest.views import Views
from refscout_training.data.tagging import TaggedLibrary
from refscout_training.evaluate.encoding import library_snapshot


@dataclass(frozen=True)
class Prepared:
    """A library with its vectors ready."""

    lessons: Lessons
    views: Views
    name_views: Views

    @classmethod
    def of(cls, library: TaggedLibrary, workspace: Workspace) -> "Prepared":
        papers = library.papers
        snapshot = library_snapshot(papers, workspace)
        lessons = Lessons.plain(papers, copy_groups(papers), "tag")
        names = [Paper(title=name_text(label)) for label in lessons.vocabulary.labels]
        return cls(lessons, snapshot.views, workspace.views_of(names, snapshot))

    def fit(self) -> Tagger:
        tagger = Tagger(self.lessons, self.views, self.name_views)
        tagger.calibrate()
        return tagger
