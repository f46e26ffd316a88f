import json

import numpy as np
import pytest
from typer.testing import CliRunner

from refscout.library import read_library
from refscout_training.cli import app
from refscout_training.data.tagging import read_tagging
from refscout_training.evaluate.feed import average_precision, whole_library, with_votes


@pytest.fixture
def tagged(library, tmp_path):
    lines = (
        {"id": p.key, "title": p.title, "abstract": p.abstract, "labels": p.tags}
        | {"split": "train" if row % 4 else "test"}
        for row, p in enumerate(read_library(library).papers)
    )
    (tmp_path / "sample.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return tmp_path / "sample.jsonl"


def test_average_precision():
    right = np.array([False, True, True])
    assert average_precision(np.array([2, 3, 1]), right) == pytest.approx((1 + 2 / 3) / 2)


@pytest.mark.parametrize("command", ["feed", "related"])
def test_the_product_is_scored_beside_baselines(tagged, command):
    outcome = CliRunner().invoke(app, ["evaluate", command, str(tagged), "--json"])
    rankers = json.loads(outcome.stdout)["rankers"]
    assert len(rankers) > 2 and 0.4 < rankers["refscout"]["mean"] <= 1


def test_the_whole_library_and_votes_are_scored(tagged):
    (library,) = read_tagging(tagged)
    precision, served = whole_library(library.train, library.test)
    assert 0 < precision["refscout"] <= 1 and served.keys() == precision.keys()
    assert set(with_votes(library, [])) == {"No votes", "Ten votes"}
