import os
import queue
import shutil
import time

import pytest

from library.zotero_fixture import Zotero
from refscout.library.watch import Watcher
from support import wait_for


@pytest.fixture
def watch():
    """Start watching, and return the queue of what `look` saw at each change."""
    watchers = []

    def watch(path, look, poll_seconds=600):
        seen = queue.Queue()
        watchers.append(Watcher([path], lambda: seen.put(look()), poll_seconds))
        watchers[-1].start()
        return lambda expected: wait_for(lambda: seen.get(timeout=30) == expected)

    yield watch
    for watcher in watchers:
        watcher.stop()


def text_of(path):
    return lambda: path.read_text() if path.exists() else None


def test_edits_renames_and_deletions_arrive_as_events(tmp_path, watch):
    path = tmp_path / "library.bib"
    path.write_text("one")
    sees = watch(path, text_of(path))
    path.write_text("edited")
    assert sees("edited")
    # A sync client swaps in a file of the same size and sets its time.
    saved = tmp_path / ".syncing"
    saved.write_text("synced")
    os.utime(saved, ns=(0, path.stat().st_mtime_ns))
    saved.replace(path)
    assert sees("synced")
    path.unlink()
    assert sees(None)
    path.write_text("back")
    assert sees("back")


def test_a_folder_that_goes_and_returns_is_found_by_the_timer(tmp_path, watch):
    path = tmp_path / "drive/library.bib"
    sees = watch(path, text_of(path), poll_seconds=0.05)
    for text in ("mounted", "again"):
        path.parent.mkdir()
        path.write_text(text)
        assert sees(text)
        shutil.rmtree(path.parent)
        assert sees(None)


def test_a_commit_to_zoteros_log(tmp_path, watch):
    zotero = Zotero(tmp_path / "Zotero")
    zotero.add("ONE")
    sees = watch(zotero.path.parent, lambda: "changed")
    zotero.add("TWO")
    assert sees("changed")
    zotero.link.close()


def test_a_failing_handler_does_not_end_the_watch(tmp_path, watch, caplog):
    path = tmp_path / "library.bib"
    sees = watch(path, lambda: int(path.read_text()))
    path.write_text("no number")
    wait_for(lambda: "could not be handled" in caplog.text)
    path.write_text("2")
    assert sees(2)


def test_a_long_run_of_saves_is_not_read_after_each(tmp_path, watch, monkeypatch):
    # Wide margins, so that a busy machine gives the same result.
    monkeypatch.setattr("refscout.library.watch._SOON_SECONDS", 60)
    monkeypatch.setattr("refscout.library.watch._IMPORT_QUIET_SECONDS", 3)
    path = tmp_path / "library.bib"
    read = []
    sees = watch(path, lambda: read.append(len(path.read_text())) or read[-1])
    for size in range(1, 9):
        path.write_text("x" * size)
        assert sees(size)
    for size in range(9, 13):
        path.write_text("x" * size)
        time.sleep(0.6)
    assert sees(12)
    assert not {9, 10, 11} & set(read)
