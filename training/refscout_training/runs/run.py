"""One process of a training run: its device, its precision and its place under torchrun."""

import json
import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import distributed

from refscout.console import stderr
from refscout.errors import InputError
from refscout_training.runs.options import RunOptions


@dataclass(frozen=True)
class Run:
    folder: Path
    options: RunOptions
    device: torch.device
    dtype: torch.dtype
    rank: int = 0
    world: int = 1
    started: float = field(default_factory=time.monotonic)

    @property
    def leads(self) -> bool:
        """Under torchrun, only the first process writes files and messages."""
        return self.rank == 0

    @property
    def out_of_time(self) -> bool:
        minutes = self.options.minutes
        return minutes is not None and time.monotonic() - self.started >= 60 * minutes

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def agree(self, *values: float) -> list[float]:
        """The first process's values, so that all processes act alike on a clock or a score."""
        if self.world == 1:
            return list(values)
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.broadcast(shared, src=0)
        return shared.tolist()

    def log(self, **record: Any) -> None:
        """Show a record, and add it to the run's `log.jsonl`."""
        if not self.leads:
            return
        record["seconds"] = round(time.monotonic() - self.started)
        shown = {k: f"{v:.4g}" if isinstance(v, float) else v for k, v in record.items()}
        stderr.print("  ".join(f"{name} {value}" for name, value in shown.items()))
        with (self.folder / "log.jsonl").open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")


def seed_everything(*parts: int) -> None:
    seed = int(np.random.SeedSequence(parts).generate_state(1)[0])
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)


@contextmanager
def start_run(folder: Path, options: RunOptions) -> Iterator[Run]:
    """Seed this process and pick its device. Under torchrun, join the other processes."""
    device = pick_device(options.device)
    rank, world = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    folder.mkdir(parents=True, exist_ok=True)
    seed_everything(options.seed)
    if world > 1:
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Run(folder, options, device, _pick_dtype(options.precision, device), rank, world)
    finally:
        if world > 1:
            distributed.destroy_process_group()


def pick_device(name: str = "auto") -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("PyTorch finds no GPU. Install a CUDA build of it, or pass --device cpu.")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    torch.cuda.set_device(device)
    torch.set_float32_matmul_precision("high")
    return device


def _pick_dtype(name: str, device: torch.device) -> torch.dtype:
    if name != "auto":
        return getattr(torch, name)
    if device.type == "cpu":
        return torch.float32
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float16
