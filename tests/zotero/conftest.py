import os
from pathlib import Path

import pytest

from support import SAMPLE
from zotero.driver import Zotero

PROGRAM = "REFSCOUT_TEST_ZOTERO"


@pytest.fixture(scope="session")
def program():
    if not os.environ.get(PROGRAM):
        pytest.skip(f"needs Zotero: set {PROGRAM} to the path of its program")
    return Path(os.environ[PROGRAM])


@pytest.fixture(scope="module")
def empty_zotero(program, tmp_path_factory):
    """Zotero with a new profile, and neither papers nor the plugin. One for each test file."""
    with Zotero(program, tmp_path_factory.mktemp("zotero")) as running:
        yield running


@pytest.fixture(scope="module")
def sample_zotero(empty_zotero):
    empty_zotero("await importFile(path)", path=SAMPLE)
    empty_zotero.install_plugin()
    return empty_zotero


@pytest.fixture
def zotero(sample_zotero):
    """Zotero with the sample library, the plugin and its server. A logged error fails the test."""
    sample_zotero("await until(() => Zotero.Refscout, 30); await ready(); await selectRow('L1')")
    yield sample_zotero
    sample_zotero("for (const window of plugin?.windows.values() ?? []) window.close()")
    assert sample_zotero("return pluginErrors()") == []
