"""Indexes and saves without end, and says what it has saved, until it is killed."""

import itertools
import threading

from refscout.service.workspace import Workspace
from refscout.settings import change_settings
from refscout.store.database import DatabaseFile


def votes(home):
    """A file of the user's, kept in the way that feedback and applied tags are."""
    return DatabaseFile(home / "votes.sqlite", [lambda db: db.table("votes").create({"mark": str})])


def write_library(path, name):
    draft = path.with_suffix(".tmp")
    draft.write_text(
        "".join(f"@misc{{k{n}, title={{Moth {n} {name * (n < 2)}}}}}\n" for n in range(8))
    )
    draft.replace(path)


def work(home, path, run, pipe):
    workspace = Workspace([path], home)
    models, indexer = workspace.models, workspace.indexer

    def index(name):
        write_library(path, name)
        contents = indexer.read(path, workspace.settings.library)
        list(indexer.encode(indexer.unencoded(contents.papers, models), models))
        indexer.snapshot(contents, models)

    def save():
        for step in itertools.count():
            mark = f"{run}.{step}"
            change_settings(home, {"library.paths": [mark, mark]})
            with votes(home).writing() as database:
                database.table("votes").insert_all([{"mark": mark}] * 2)
            pipe.send(mark)

    index("")
    threading.Thread(target=save, daemon=True).start()
    for step in itertools.count():
        index(f"{run}.{step}")
