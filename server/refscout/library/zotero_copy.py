"""A private copy of Zotero's database.

SQLite must never open the live file: Zotero holds a lock on it, a reader can make Zotero hang,
and reading around the lock gives stale or corrupt rows.
"""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock

from refscout.errors import LibraryError
from refscout.library.files import JOURNALS, stamp

_PREFIX = "refscout-zotero-"
_PATIENCE_SECONDS = 10.0
_LEAST_ATTEMPTS = 3
_WAL_HEADER_BYTES = 32


@contextmanager
def private_copy(database: Path, scratch: Path | None) -> Iterator[sqlite3.Connection]:
    with _folder(scratch or Path(tempfile.gettempdir()), database) as folder:
        copy = folder / "copy.sqlite"
        _copy_at_rest(database, copy)
        # Writable, so that SQLite can replay or roll back the journal.
        with closing(sqlite3.connect(copy)) as connection:
            connection.text_factory = partial(str, encoding="utf-8", errors="replace")
            yield connection


@contextmanager
def _folder(scratch: Path, database: Path) -> Iterator[Path]:
    try:
        scratch.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(scratch)
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=scratch))
    except OSError as error:
        raise _no_room(database, scratch, error) from error
    try:
        with FileLock(folder / "lock"):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned(scratch: Path) -> None:
    """A process that was killed leaves its copy, which may be gigabytes, but not its lock."""
    for copy in scratch.glob(f"{_PREFIX}*/copy.sqlite"):
        with suppress(OSError):  # in use, or another user's
            with FileLock(copy.with_name("lock"), timeout=0):
                pass
            shutil.rmtree(copy.parent)


def _copy_at_rest(database: Path, copy: Path) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    attempts = 0
    while attempts < _LEAST_ATTEMPTS or time.monotonic() < deadline:
        before = _state(database)
        for suffix in ("", *JOURNALS):
            source, target = Path(f"{database}{suffix}"), Path(f"{copy}{suffix}")
            try:
                shutil.copyfile(source, target)
            except FileNotFoundError:
                target.unlink(missing_ok=True)
            except PermissionError:
                raise
            except OSError as error:
                raise _no_room(database, copy.parent.parent, error) from error
        if before == _state(database) and copy.exists():
            return
        attempts += 1
        time.sleep(min(0.02 * attempts, 0.5))
    raise LibraryError(f"Zotero keeps writing to {database}. Try again when it has finished.")


def _state(database: Path) -> tuple[str, str, bytes]:
    """What must not change during a copy.

    The write-ahead log may grow, since SQLite ignores a torn end. It must not start again, which
    changes its header.
    """
    try:
        with Path(f"{database}-wal").open("rb") as log:
            header = log.read(_WAL_HEADER_BYTES)
    except FileNotFoundError:
        header = b""
    return stamp(database), stamp(Path(f"{database}-journal")), header


def _no_room(database: Path, scratch: Path, error: OSError) -> LibraryError:
    return LibraryError(
        f"{database} is read from a copy, which could not be made in {scratch} "
        f"({error.strerror}). Check that the folder is writable, and free some space on its disk."
    )
