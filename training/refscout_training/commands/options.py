"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

import typer

VenueCorpus = Annotated[
    Path, typer.Argument(metavar="CORPUS", help="A venue corpus: a folder of papers and scopes.")
]
TaggedLibraries = Annotated[
    Path, typer.Argument(help="A folder of tagged libraries, as .jsonl files.")
]
Validation = Annotated[
    bool, typer.Option("--validation", help="Score data cut from the training part, not the test.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines, not a table.")]

Changes = Annotated[
    list[str] | None, typer.Option("--set", help="Change one setting of the preset: NAME=VALUE.")
]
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
