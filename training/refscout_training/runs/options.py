"""The command-line options of every `train` command. Importing this does not load torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

Out = Annotated[Path, typer.Option(help="The run's folder. A run that is already there goes on.")]
Seed = Annotated[int, typer.Option(min=0, help="Seeds the weights, the batches and dropout.")]
Device = Annotated[
    Literal["auto", "cpu", "cuda"], typer.Option(help="auto: CUDA where there is a GPU.")
]
Precision = Annotated[
    Literal["auto", "float32", "bfloat16", "float16"],
    typer.Option(help="auto: mixed precision on CUDA, float32 on the CPU."),
]
Minutes = Annotated[
    float | None, typer.Option(min=0, help="Save and stop after this long. Run again to go on.")
]


@dataclass(frozen=True)
class RunOptions:
    seed: int = 0
    device: str = "auto"
    precision: str = "auto"
    minutes: float | None = None
    checkpoint_seconds: float = 120
