import json

import numpy as np
import pytest

from citeulike_fixture import train_command
from refscout.errors import InputError
from refscout_training.data.tagging import read_tagging
from refscout_training.evaluate.feed import average_precision, whole_library, with_votes


def test_average_precision():
    right = np.array([False, True, True])
    assert average_precision(np.array([2, 3, 1]), right) == pytest.approx((1 + 2 / 3) / 2)


@pytest.mark.parametrize("command", ["feed", "related"])
def test_the_product_is_scored_beside_baselines(tagged, command):
    rankers = json.loads(train_command("evaluate", command, tagged, "--json"))["rankers"]
    assert len(rankers) > 2 and 0.4 < rankers["refscout"]["mean"] <= 1


@pytest.mark.parametrize("command", ["feed", "related", "tags"])
def test_a_library_with_nothing_to_score_is_named(tmp_path, command):
    lines = ({"id": s, "title": "Ice", "labels": ["rare"], "split": s} for s in ("train", "test"))
    (tmp_path / "few.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    with pytest.raises(InputError, match="No test paper of few"):
        train_command("evaluate", command, tmp_path)


def test_the_whole_library_and_votes_are_scored(tagged):
    (library,) = read_tagging(tagged)
    precision, served = whole_library(library.train, library.test)
    assert 0 < precision["refscout"] <= 1 and served.keys() == precision.keys()
    assert set(with_votes(library, [])) == {"No votes", "Ten votes"}
