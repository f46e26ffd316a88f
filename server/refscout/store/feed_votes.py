"""The owner's votes. Each keeps its whole paper, so it outlives the backlog and the cache."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from refscout.paper import Paper
from refscout.store.database import DatabaseFile
from refscout.store.records import dump_paper, load_paper

FILE = "feed-votes.sqlite"

Vote = Literal["save", "more", "less"]


@dataclass(frozen=True)
class Voted:
    number: int
    paper: Paper
    date: str  # of publication
    vote: Vote


def _create(database: Database) -> None:
    database.conn.execute(
        "CREATE TABLE votes (number INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL,"
        " date TEXT NOT NULL, vote TEXT NOT NULL, time TEXT NOT NULL)"
    )


class VoteStore:
    def __init__(self, home: Path) -> None:
        self._file = DatabaseFile(home / FILE, [_create])

    def all(self) -> list[Voted]:
        """Newest first."""
        if not self._file.path.exists():
            return []
        with self._file.reading() as database:
            query = "SELECT number, record, date, vote FROM votes ORDER BY number DESC"
            rows = database.conn.execute(query).fetchall()
        return [
            Voted(number, load_paper(record), date, vote) for number, record, date, vote in rows
        ]

    def replace(self, earlier: list[int], paper: Paper, date: str, vote: Vote | None) -> None:
        """Take back the votes with these numbers, and record the new one if there is one."""
        record = dump_paper(paper)
        with self._file.writing() as database:
            database.conn.execute(
                "DELETE FROM votes WHERE record = ? OR number IN (SELECT value FROM json_each(?))",
                (record, json.dumps(earlier)),
            )
            if vote:
                database.conn.execute(
                    "INSERT INTO votes (record, date, vote, time) VALUES (?, ?, ?, ?)",
                    (record, date, vote, datetime.now(UTC).isoformat(timespec="seconds")),
                )
