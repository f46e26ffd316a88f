import json

import pytest

from refscout.library import read_library


@pytest.fixture
def tagged(library, tmp_path):
    """The sample library, as a benchmark library."""
    lines = (
        {"id": p.key, "title": p.title, "abstract": p.abstract, "labels": p.tags}
        | {"split": "train" if row % 4 else "test"}
        for row, p in enumerate(read_library(library).papers)
    )
    (tmp_path / "sample.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    return tmp_path / "sample.jsonl"
