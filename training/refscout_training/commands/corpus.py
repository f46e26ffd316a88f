"""The command that builds a venue corpus that anyone may use."""

from pathlib import Path
from typing import Annotated

import typer

from refscout.console import progress_bars, stderr
from refscout.errors import SourceError
from refscout.home import home_folder
from refscout.settings import load_settings
from refscout.sources.openalex_api import MOST_VENUES, OpenAlex
from refscout_training.commands import prepare
from refscout_training.data.openalex_corpus import FEWEST_PAPERS, fetch_venues, write_tables


@prepare.command("openalex")
def prepare_openalex(
    out: Annotated[Path, typer.Option(help="The corpus's folder. Use it again to go on or widen.")],
    field: Annotated[
        list[str] | None,
        typer.Option(help="An OpenAlex field or subfield; may be repeated. Default: all fields."),
    ] = None,
    venues: Annotated[int, typer.Option(min=1, max=MOST_VENUES, help="Venues a field.")] = 100,
    papers: Annotated[
        int, typer.Option(min=FEWEST_PAPERS, max=10_000, help="Papers a venue.")
    ] = 200,
) -> None:
    """Build a venue corpus from OpenAlex, within its free daily budget."""
    fault = None
    with OpenAlex(load_settings(home_folder()).services) as api, progress_bars() as bars:
        task = bars.add_task("Fetching", total=None)
        try:
            for done, total in fetch_venues(api, out, field or (), venues, papers):
                bars.update(task, completed=done, total=total)
        except SourceError as error:
            fault = error
    venue_count, paper_count = write_tables(out)
    summary = f"{out} holds {paper_count:,} papers of {venue_count:,} venues."
    if fault:
        raise SourceError(f"{fault} {summary} The same command goes on from there.")
    stderr.print(summary)
