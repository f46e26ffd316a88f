"""A versioned SQLite file that threads and processes can share."""

import errno
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from refscout.errors import StoreError

BUSY_SECONDS = 60

# Damage to the header, the schema or a text, which SQLite reports without the code for damage.
_DAMAGE = re.compile(r"no such (table|column)|unsupported file format|(not|n't) decode")

Migration = Callable[[Database], None]


class DamagedStoreError(StoreError):
    """The file is not a sound SQLite database."""


class DatabaseFile:
    """Migration n takes the file from format n - 1 to n, so released ones never change.

    Each use has a connection of its own and is one transaction.
    """

    def __init__(self, path: Path, migrations: Sequence[Migration]) -> None:
        self.path = path
        self._migrations = migrations

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with self._transaction("BEGIN") as database:
            yield database

    @contextmanager
    def writing(self) -> Iterator[Database]:
        with self._transaction("BEGIN IMMEDIATE") as database:
            yield database

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Database]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None)) as link:
                database = Database(link, execute_plugins=False)
                self._migrate(database)
                link.execute(begin)
                yield database
                link.commit()
        except (sqlite3.DatabaseError, UnicodeDecodeError, OSError) as error:
            raise self._explain(error) from error

    def _migrate(self, database: Database) -> None:
        if self._format(database) == len(self._migrations):
            return
        database.conn.execute("BEGIN IMMEDIATE")
        # Asked again under the lock, since another process may have got here first.
        for migration in self._migrations[self._format(database) :]:
            migration(database)
        database.conn.execute(f"PRAGMA user_version = {len(self._migrations)}")
        database.conn.commit()

    def _format(self, database: Database) -> int:
        (found,) = database.conn.execute("PRAGMA user_version").fetchone()
        if found > len(self._migrations):
            raise StoreError(f"{self.path} was written by a newer refscout. Update refscout.")
        return found

    def _explain(self, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or _DAMAGE.search(str(error)):
            return DamagedStoreError(f"{self.path} is damaged. Restore it from a backup.")
        if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == errno.ENOSPC:
            return StoreError(f"The disk that holds {self.path} is full. Free some space.")
        if code == sqlite3.SQLITE_BUSY:
            return StoreError(f"Another program keeps {self.path} locked. Close it and try again.")
        return StoreError(
            f"Cannot use {self.path} ({error}). Check its permissions and its disk's free space."
        )
