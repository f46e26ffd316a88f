from typing import get_args

import pytest

from refscout.errors import InputError
from refscout_training.rhcnn import settings as rhcnn
from refscout_training.runs.presets import with_changes
from refscout_training.simcpsr import config as simcpsr


@pytest.mark.parametrize("model", [rhcnn, simcpsr])
def test_every_preset_is_valid_and_offered(model):
    assert {name: with_changes(model.PRESETS[name], []) for name in get_args(model.Preset)} == (
        model.PRESETS
    )


def test_lists_are_written_with_commas():
    assert with_changes(rhcnn.PRESETS["cpu"], ["dropout=0.5,0,0"]).dropout == (0.5, 0, 0)
    assert with_changes(simcpsr.PRESETS["gpu"], ["teachers="]).teachers == ()


@pytest.mark.parametrize(
    ("model", "change", "message"),
    [
        (rhcnn, "epoch=3", "The names are"),
        (rhcnn, "epochs", "NAME=VALUE"),
        (rhcnn, "rate=fast", "--set rate: "),
        (simcpsr, "teachers", "NAME=VALUE"),
        (simcpsr, "features=X", "--set features: "),
    ],
)
def test_a_wrong_setting_is_explained(model, change, message):
    with pytest.raises(InputError, match=message):
        with_changes(model.PRESETS["cpu"], [change])
