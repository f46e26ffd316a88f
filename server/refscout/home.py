"""The folder that holds all settings and state, and safe writing of the small files in it."""

import os
import tempfile
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    chosen = os.environ.get("REFSCOUT_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("refscout", appauthor=False)


def write_private(path: Path, text: str) -> None:
    """Write a file that only the user can read. A crash leaves the old content or the new."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
