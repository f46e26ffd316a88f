"""The options and the output that the commands share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from pydantic import BaseModel
from rich import box
from rich.table import Table

from refscout import __version__
from refscout.console import new_app, progress_bars, stdout
from refscout.service.workspace import Workspace

Result = TypeVar("Result", bound=BaseModel)

Libraries = Annotated[
    list[Path] | None,
    typer.Option(
        "--library",
        "-l",
        help="A library, for this call; may be repeated. Default: the configured one, or Zotero's.",
    ),
]
Keys = Annotated[list[str] | None, typer.Argument(help="Keys, as `refscout list` shows them.")]
Length = Annotated[int, typer.Option("-n", min=1, help="The length of each ranking.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines, not a table.")]

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a title must not drive the terminal

app = new_app("Venues, tags and related papers, learned from your own library.")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"refscout {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@contextmanager
def open_workspace(
    libraries: Sequence[Path] | None, home: Path | None = None
) -> Iterator[Workspace]:
    """A workspace that shows a progress bar while it encodes."""
    bars = progress_bars()
    task = bars.add_task("Indexing")

    def show_progress(done: int, total: int) -> None:
        bars.update(task, completed=done, total=total)
        if bars.disable:
            return
        if done < total:
            bars.start()
        else:
            bars.stop()

    try:
        yield Workspace(libraries or (), home, show_progress)
    finally:
        if not bars.disable:
            bars.stop()


def print_table(heading: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(column, overflow="fold")
    for row in rows:
        table.add_row(*(_cell(value) for value in row))
    if heading:
        stdout.print(_cell(heading), style="bold")
    stdout.print(table)
    stdout.print()


def show(results: Iterable[Result], as_json: bool, for_people: Callable[[Result], None]) -> None:
    for result in results:
        if as_json:
            print(result.model_dump_json())
        else:
            for_people(result)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else _CONTROL.sub(" ", str(value))
