"""Tensors and their description in one safetensors file. Nothing is ever unpickled."""

import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from refscout.errors import InputError

FORMAT = 1


def save_tensors(path: Path, tensors: Mapping[str, torch.Tensor], about: Mapping[str, Any]) -> None:
    """Write by rename, so that an interruption leaves the last whole file."""
    # Copies, because safetensors refuses tensors that share memory, as a GRU's do on CUDA.
    copies = {name: t.detach().to("cpu", copy=True).contiguous() for name, t in tensors.items()}
    partial = path.with_suffix(".partial")
    save_file(copies, partial, {"format": str(FORMAT), "about": json.dumps(about)})
    partial.replace(path)


def load_tensors(path: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    if not path.is_file():
        raise InputError(f"There is no {path}. Give the folder of a finished `refscout-train` run.")
    try:
        with safe_open(path, "pt") as file:
            header = file.metadata()
            if int(header["format"]) > FORMAT:
                raise InputError(f"{path} was written by a newer refscout. Update refscout.")
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, json.loads(header["about"])
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged. Delete it and train again.") from error


def checksum(texts: Iterable[str]) -> int:
    """Tells whether what was saved was made from these very texts."""
    value = 0
    for text in texts:
        value = zlib.crc32(f"{text}\n".encode(errors="replace"), value)
    return value


def with_prefix(prefix: str, tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {prefix + name: tensor for name, tensor in tensors.items()}


def under_prefix(prefix: str, tensors: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {k.removeprefix(prefix): t for k, t in tensors.items() if k.startswith(prefix)}


def optimizer_tensors(optimizer: torch.optim.Optimizer) -> dict[str, torch.Tensor]:
    return {
        f"{parameter}.{name}": tensor
        for parameter, state in optimizer.state_dict()["state"].items()
        for name, tensor in state.items()
    }


def restore_optimizer(optimizer: torch.optim.Optimizer, tensors: dict[str, torch.Tensor]) -> None:
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        parameter, name = key.split(".", 1)
        state.setdefault(int(parameter), {})[name] = tensor
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
