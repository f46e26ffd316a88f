import pytest

from refscout.library import read_library
from refscout.settings.library import LibrarySettings


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it as a library."""

    def read(content, name="library.bib", **settings):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_library(path, LibrarySettings(**settings))

    return read


@pytest.fixture
def one(read):
    """The only paper of a file that is read without a complaint."""

    def one(content, **settings):
        contents = read(content, **settings)
        assert contents.problems == []
        (paper,) = contents.papers
        return paper

    return one
