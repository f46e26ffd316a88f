"""The cache: libraries as last read, and vectors by text and model. All of it can be rebuilt."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from sqlite_utils import Database

from refscout.library.contents import Contents, Problem
from refscout.store.database import DatabaseFile
from refscout.store.records import dump_paper, load_paper

_LOOKUP_SIZE = 500


def text_hash(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=12).digest()


def _create(database: Database) -> None:
    database.table("libraries").create(
        {"path": str, "fingerprint": str, "problems": str, "names": str}, pk="path"
    )
    papers = database.table("papers")
    papers.create({"path": str, "from_feed": bool, "record": str})
    papers.create_index(["path"])
    database.table("vectors").create(
        {"model": str, "text_hash": bytes, "data": bytes}, pk=("model", "text_hash")
    )


class Cache:
    def __init__(self, folder: Path) -> None:
        self._file = DatabaseFile(folder / "cache.sqlite", [_create])

    def library(self, path: Path, fingerprint: str | None = None) -> Contents | None:
        """The library as last read, unless that was under another fingerprint."""
        with self._file.reading() as database:
            saved = next(database.table("libraries").rows_where("path = ?", [str(path)]), None)
            if saved is None or fingerprint not in (None, saved["fingerprint"]):
                return None
            contents = Contents(
                problems=[Problem(**problem) for problem in json.loads(saved["problems"])],
                names=json.loads(saved["names"]),
            )
            query = "SELECT from_feed, record FROM papers WHERE path = ? ORDER BY rowid"
            for from_feed, record in database.execute(query, [str(path)]):
                (contents.feed_items if from_feed else contents.papers).append(load_paper(record))
            return contents

    def save_library(self, path: Path, fingerprint: str, contents: Contents) -> None:
        with self._file.writing() as database:
            database.table("libraries").insert(
                {
                    "path": str(path),
                    "fingerprint": fingerprint,
                    "problems": json.dumps([asdict(problem) for problem in contents.problems]),
                    "names": json.dumps(contents.names),
                },
                replace=True,
            )
            database.table("papers").delete_where("path = ?", [str(path)])
            for from_feed, papers in ((False, contents.papers), (True, contents.feed_items)):
                database.conn.executemany(
                    "INSERT INTO papers VALUES (?, ?, ?)",
                    ((str(path), from_feed, dump_paper(paper)) for paper in papers),
                )

    def known(self, model: str, hashes: Sequence[bytes]) -> set[bytes]:
        return {found for (found,) in self._select("text_hash", model, hashes)}

    def vectors(self, model: str, hashes: Sequence[bytes]) -> dict[bytes, bytes]:
        return dict(self._select("text_hash, data", model, hashes))

    def save_vectors(self, rows: Iterable[tuple[str, bytes, bytes]]) -> None:
        """Save (model, text hash, data) rows, all or none."""
        with self._file.writing() as database:
            database.conn.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def _select(self, columns: str, model: str, hashes: Sequence[bytes]) -> Iterator[tuple]:
        with self._file.reading() as database:
            for start in range(0, len(hashes), _LOOKUP_SIZE):
                chunk = hashes[start : start + _LOOKUP_SIZE]
                marks = ",".join("?" * len(chunk))
                yield from database.execute(
                    f"SELECT {columns} FROM vectors WHERE model = ? AND text_hash IN ({marks})",
                    [model, *chunk],
                )
