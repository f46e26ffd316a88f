import os
import subprocess
import sys

import pytest
import torch

from refscout.errors import InputError
from refscout_training.runs.checkpoints import load_tensors
from refscout_training.runs.loop import Stage, fit
from refscout_training.runs.options import RunOptions
from refscout_training.runs.run import start_run


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.linear, self.dropout = torch.nn.Linear(3, 1), torch.nn.Dropout(0.2)

    def forward(self, batch):
        return (self.linear(self.dropout(torch.tensor(batch).float())) - 1).pow(2).mean()


def train(folder, seed=0, minutes=None, precision="auto", **changes):
    with start_run(folder, RunOptions(seed, "cpu", precision, minutes)) as run:
        model = Line()
        optimizer = torch.optim.AdamW(model.parameters(), 0.05)
        stage = Stage("line", model, optimizer, 2, lambda rng: rng.random((3, 4, 3)), **changes)
        return fit(run, stage), model.linear.weight.tolist()


def test_a_run_stopped_after_every_step_ends_with_the_same_weights(tmp_path):
    attempts = [train(tmp_path / "stopped", minutes=0) for _ in range(6)]
    assert [finished for finished, _ in attempts] == [False] * 5 + [True]
    assert attempts[-1] == train(tmp_path / "whole")
    assert attempts[-1] != train(tmp_path / "other", seed=1)


def test_mixed_precision_stays_near_float32(tmp_path):
    (mixed,), (exact,) = train(tmp_path / "a", precision="bfloat16")[1], train(tmp_path / "b")[1]
    assert mixed != exact and mixed == pytest.approx(exact, abs=0.02)


def test_other_settings_do_not_resume(tmp_path):
    train(tmp_path, settings={"width": 3})
    with pytest.raises(InputError, match=r"other settings \(width\)"):
        train(tmp_path, settings={"width": 4})


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "line.checkpoint.safetensors").write_bytes(b"half a file")
    with pytest.raises(InputError, match="is damaged"):
        train(tmp_path)


def test_a_stage_can_end_early(tmp_path):
    assert train(tmp_path / "a", seconds=1e-9) == (True, train(tmp_path / "b", minutes=0)[1])
    assert train(tmp_path / "c", stop=lambda: True)[0]
    assert not (tmp_path / "c" / "log.jsonl").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="gloo's loopback is named differently")
def test_torchrun_deals_out_the_batches_and_keeps_the_weights_equal(tmp_path):
    launch = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launch += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([sys.executable, *launch, __file__, tmp_path], check=True, env=environment)
    assert (tmp_path / "0.txt").read_text() == (tmp_path / "1.txt").read_text()
    assert load_tensors(tmp_path / "line.checkpoint.safetensors")[1]["at"]["epoch"] == 2
    assert (tmp_path / "log.jsonl").read_text().count('"steps": 2') == 2


if __name__ == "__main__":
    from pathlib import Path

    out = Path(sys.argv[1])
    (out / f"{os.environ['RANK']}.txt").write_text(str(train(out)))
