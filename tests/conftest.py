import shutil
from pathlib import Path

import pytest

from support import SAMPLE, SHARED, running_server


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the developer's own settings or Zotero library."""
    monkeypatch.setenv("REFSCOUT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("refscout.service.workspace.find_zotero", lambda: None)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the ../shared folder beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def _sample_cache(tmp_path_factory):
    from refscout.service.workspace import Workspace

    workspace = Workspace([SAMPLE], tmp_path_factory.mktemp("indexed"))
    workspace.snapshot()
    return workspace.home / "cache"


@pytest.fixture
def library(tmp_path, home, _sample_cache) -> Path:
    """A copy of the sample library that a test may edit. Its vectors are in the cache already."""
    shutil.copytree(_sample_cache, home / "cache", dirs_exist_ok=True)
    folder = tmp_path / "Mes études 论文"
    folder.mkdir()
    return Path(shutil.copy(SAMPLE, folder / "my library.bib"))


@pytest.fixture
def workspace(library):
    from refscout.service.workspace import Workspace

    return Workspace([library])


@pytest.fixture
def client(library):
    """An HTTP client for /api/v1 of a real server that has indexed `library`."""
    with running_server([library]) as http:
        yield http
