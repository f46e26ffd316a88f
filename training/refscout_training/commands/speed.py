"""`refscout-train evaluate speed`."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from refscout.errors import InputError
from refscout_training.commands import evaluate

SIZES = (5000, 10_000, 50_000)


@evaluate.command()
def speed(
    corpus: Annotated[Path, typer.Argument(help="A venue corpus, for its abstracts.")],
    papers: Annotated[
        list[int] | None,
        typer.Option(min=100, help="A library's size; may be repeated. Default: 5k, 10k and 50k."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Time indexing beside sentence-transformers, and a server's answers and memory."""
    if sys.platform != "linux" or not find_spec("sentence_transformers"):
        raise InputError("This benchmark needs Linux, and the `dev` extra for its peer.")
    from refscout_training.evaluate.speed import measure_speed

    for size, figure, value in measure_speed(corpus, papers or SIZES):
        line = {"papers": size, "figure": figure, "value": round(value, 2)}
        print(json.dumps(line) if as_json else f"{size:>7,}  {figure:<50} {value:8.1f}", flush=True)
