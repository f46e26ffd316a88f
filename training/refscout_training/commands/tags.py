"""Commands that measure the tagger on real libraries, and fit the weights that it starts from."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table

from refscout.console import stderr, stdout
from refscout_training.commands import evaluate, train
from refscout_training.commands.options import (
    TaggedLibraries,
    Validation,
)

if TYPE_CHECKING:
    from refscout.service.workspace import Workspace
    from refscout_training.data.tagging import TaggedLibrary
    from refscout_training.evaluate.tags import Outcome

SIZES = (20, 50, 200)
SEEDS = 3  # draws of the tagged papers, for each size
_COLUMNS = ("P@1", "R@5", "R@P80", "precision", "recall", "applied")


@evaluate.command("tags")
def evaluate_tags(
    folder: TaggedLibraries,
    validation: Validation = False,
    plots: Annotated[
        Path | None, typer.Option(help="Also score 20, 50 and 200 tagged papers, and plot here.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="A JSON line per row, the product's mean last.")
    ] = False,
) -> None:
    """P@1, R@5 and R@P80 beside the baselines, and the tags that would be applied unasked."""
    from refscout.service.workspace import Workspace
    from refscout_training.data.tagging import read_benchmark
    from refscout_training.evaluate.tags import PRODUCT, evaluate_library, mean_figures, pooled

    workspace = Workspace()
    libraries = read_benchmark(folder, validation)
    outcomes = {}
    for library in libraries:
        stderr.print(f"Scoring {library.name}")
        outcomes[library.name] = evaluate_library(library, library.labels, workspace)
    rows: list[dict[str, Any]] = [
        {"library": name, "method": method, **figures}
        | (outcome.unasked.figures() if method == PRODUCT else {})
        for name, outcome in outcomes.items()
        for method, figures in list(outcome.methods.items())[-2:]
    ]
    if plots:
        rows += _plot(libraries, outcomes, workspace, plots)
    everything = list(outcomes.values())
    for method in everything[0].methods:
        rows.append({"library": "mean", "method": method, **mean_figures(everything, method)})
    rows[-1] |= pooled(everything)
    _print(rows, as_json)


def _plot(
    libraries: "list[TaggedLibrary]",
    outcomes: "dict[str, Outcome]",
    workspace: "Workspace",
    folder: Path,
) -> list[dict[str, Any]]:
    from refscout_training.evaluate.tags import PRODUCT, evaluate_library, mean_figures, pooled
    from refscout_training.evaluate.tags_plots import plot_calibration, plot_sizes

    by_size = {
        str(size): [
            evaluate_library(library.with_tagged(size, seed), library.labels, workspace)
            for library in libraries
            for seed in range(SEEDS)
        ]
        for size in SIZES
    }
    folder.mkdir(parents=True, exist_ok=True)
    plot_sizes(by_size | {"all": list(outcomes.values())}, folder / "tags-by-size.png")
    plot_calibration(outcomes, folder / "tags-calibration.png")
    return [
        {"library": f"{size} tagged", "method": PRODUCT}
        | mean_figures(each, PRODUCT)
        | pooled(each)
        for size, each in by_size.items()
    ]


def _print(rows: list[dict[str, Any]], as_json: bool) -> None:
    table = Table("Library", "Method", *_COLUMNS[:3], "Unasked: precision", *_COLUMNS[4:])
    for row in rows:
        row = {name: round(v, 4) if isinstance(v, float) else v for name, v in row.items()}
        figures = (row.get(name, "") for name in _COLUMNS)
        cells = (f"{v:.3f}" if isinstance(v, float) else str(v) for v in figures)
        table.add_row(row["library"], row["method"], *cells)
        if as_json:
            print(json.dumps(row))
    if not as_json:
        stdout.print(table)


@evaluate.command("tags-speed")
def time_tags(
    papers: Annotated[int, typer.Option(min=100, max=200_000)] = 2000,
    tags: Annotated[int, typer.Option(min=2, max=10_000)] = 200,
    memory: Annotated[bool, typer.Option("--memory", help="Fit again, to trace memory.")] = False,
) -> None:
    """Time the tagger's fit and its answers on an invented library, and print a JSON line."""
    from refscout_training.evaluate.tags_speed import measure

    print(json.dumps(measure(papers, tags, memory)))


@train.command("tags")
def train_tags(folder: TaggedLibraries) -> None:
    """Print the weights of `refscout.suggest.tags.prior`, fitted on the training parts."""
    from refscout.service.workspace import Workspace
    from refscout_training.data.tagging import read_tagging
    from refscout_training.evaluate.tags_prior import fit_prior

    weights, context_weights = fit_prior(read_tagging(folder), Workspace())
    print(f"WEIGHTS = {json.dumps(weights, indent=4)}")
    print(f"CONTEXT_WEIGHTS = {json.dumps(context_weights, indent=4)}")
