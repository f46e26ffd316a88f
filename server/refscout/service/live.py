"""A workspace that follows its libraries in the background, for the server."""

import logging
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from refscout import __version__
from refscout.errors import LibraryError, NotReadyError, RefscoutError
from refscout.library.contents import Contents
from refscout.library.watch import Watcher
from refscout.service.indexer import CPU_BATCH
from refscout.service.snapshot import Snapshot
from refscout.service.workspace import Workspace
from refscout.settings import FILE

FIRST_ANSWER_SECONDS = 20
MAX_PROBLEMS = 100

State = Literal["no_library", "reading", "indexing", "ready", "error"]

logger = logging.getLogger(__name__)


class Status(BaseModel):
    version: str = __version__
    state: State
    message: str = Field(description="What is wrong and its remedy, or empty.")
    revision: int = Field(description="Grows whenever the answers may have changed.")
    papers: int
    waiting: int = Field(description="Papers that are still to be encoded.")
    paths: list[str] = Field(description="The files that are watched.")
    libraries: dict[str, str] = Field(description="Each library's name, by its id.")
    problems: list[str] = Field(description="Entries that were left out or partly read.")
    provider: str | None = Field(description="Where the models run, once one has been loaded.")


class LiveWorkspace(Workspace):
    """Answers from the last good snapshot while it reads and encodes."""

    def __init__(self, libraries: Sequence[Path] = (), home: Path | None = None) -> None:
        super().__init__(libraries, home)
        self._state: State = "reading"
        self._message = ""
        self._latest: Snapshot | None = None
        self._revision = 0
        self._waiting = 0
        self._provider: str | None = None
        self._paths: list[Path] = []
        self._watcher: Watcher | None = None
        self._listeners: list[Callable[[Snapshot], None]] = []
        self._changed = threading.Event()
        self._tried = threading.Event()
        self.stopping = threading.Event()  # background work of any kind ends when this is set
        self._thread = threading.Thread(target=self._follow, name="indexer", daemon=True)

    def check_libraries(self) -> None:
        """Raise what a command would about the libraries, with no last good state to hide it."""
        Workspace(self._libraries, self.home).contents()

    def start(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._changed.set()
        self._thread.start()

    def stop(self) -> None:
        self.stopping.set()
        self._changed.set()
        self._thread.join()

    def refresh(self) -> None:
        """Look at the settings and the libraries again."""
        self._changed.set()

    def subscribe(self, listener: Callable[[Snapshot], None]) -> None:
        """Call `listener` on the indexing thread after each new snapshot, to warm a model."""
        self._listeners.append(listener)

    def contents(self) -> Contents:
        return self.snapshot().contents

    def snapshot(self) -> Snapshot:
        self._tried.wait(FIRST_ANSWER_SECONDS)
        if self._latest is not None:
            return self._latest
        if self._message:
            raise LibraryError(self._message)
        raise NotReadyError("The library is still being read. Try again in a moment.")

    def status(self) -> Status:
        contents = self._latest.contents if self._latest else Contents()
        return Status(
            state=self._state,
            message=self._message,
            revision=self._revision,
            papers=len(contents.papers),
            waiting=self._waiting,
            paths=[str(path) for path in self._paths],
            libraries=contents.names,
            problems=[str(problem) for problem in contents.problems[:MAX_PROBLEMS]],
            provider=self._provider,
        )

    def _follow(self) -> None:
        while self._changed.wait() and not self.stopping.is_set():
            self._changed.clear()
            self._state, self._message = "reading", ""
            try:
                self._sync()
            except (RefscoutError, OSError) as error:
                self._fail(str(error))
            except Exception as error:  # this thread must outlive a fault of ours
                logger.exception("Indexing failed.")
                self._fail(f"Indexing failed ({error!r}). Please report this.")
            self._tried.set()
        if self._watcher:
            self._watcher.stop()

    def _fail(self, message: str) -> None:
        self._message = message
        self._state = "error" if self._paths else "no_library"
        logger.warning("%s", message)

    def _sync(self) -> None:
        self._watch(self.library_paths())
        contents, models = self._read(), self.models
        waiting = self.indexer.unencoded(contents.papers, models)
        self._state, self._waiting = "indexing", len(waiting)
        if len(waiting) > CPU_BATCH:
            self._publish(contents)  # from words, so that nobody waits for the encoder
        try:
            for done in self.indexer.encode(waiting, models):
                self._waiting = len(waiting) - done
                self._provider = models.library_encoder.provider
                if self._changed.is_set() and self._waiting:
                    return
        except RefscoutError:
            self._publish(contents)
            raise
        self._publish(contents)
        self._state = "error" if self._message else "ready"

    def _read_one(self, path: Path) -> Contents:
        try:
            return super()._read_one(path)
        except LibraryError as error:
            last_good = self.indexer.last_read(path)
            if last_good is None:
                raise
            self._message = f"{error} Answers come from the library as it was last read."
            logger.warning("%s", self._message)
            return last_good

    def _watch(self, paths: list[Path]) -> None:
        if self._watcher and paths == self._paths:
            return
        if self._watcher:
            self._watcher.stop()
        self._paths = paths
        self._watcher = Watcher([*paths, self.home / FILE], self.refresh)
        self._watcher.start()

    def _publish(self, contents: Contents) -> None:
        self._latest = snapshot = self.indexer.snapshot(contents, self.models)
        self._revision += 1
        self._tried.set()
        for listener in self._listeners:
            listener(snapshot)
