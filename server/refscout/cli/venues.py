"""`refscout venues`."""

from pathlib import Path
from typing import Annotated

import typer

from refscout.cli.common import (
    AsJson,
    Keys,
    Length,
    Libraries,
    app,
    open_workspace,
    print_table,
    show,
)
from refscout.errors import InputError
from refscout.markup import plain_text
from refscout.service.queries import PaperQuery, by_key
from refscout.service.venues import Venues, venues


@app.command("venues")
def show_venues(
    keys: Keys = None,
    source: Annotated[Path | None, typer.Option("--from", help="A file of drafts.")] = None,
    title: Annotated[str, typer.Option(help="A draft's title.")] = "",
    abstract: Annotated[str, typer.Option(help="A draft's abstract.")] = "",
    keywords: Annotated[str, typer.Option(help="A draft's keywords.")] = "",
    libraries: Libraries = None,
    n: Length = 10,
    as_json: AsJson = False,
) -> None:
    """Suggest journals and conferences for library papers or for a draft."""
    if [bool(keys), bool(source), bool((title + abstract + keywords).strip())].count(True) != 1:
        raise InputError("Give one of: keys, `--from FILE`, or `--title/--abstract/--keywords`.")
    draft = PaperQuery.model_construct
    with open_workspace(libraries) as workspace:
        if keys:
            queries = by_key(keys)
        elif source:
            papers = workspace.read_outside(source)
            queries = [
                draft(key=p.key, library=str(source), title=p.title or p.key, abstract=p.abstract)
                for p in papers
            ]
        else:
            queries = [
                draft(title=plain_text(title), abstract=plain_text(abstract), keywords=[keywords])
            ]
        show(venues(workspace, queries, n), as_json, print_venues)


def print_venues(result: Venues) -> None:
    rows = ((venue.score, venue.name, ", ".join(venue.issn)) for venue in result.venues)
    print_table(f"Venues for: {result.title or 'your draft'}", ("Score", "Venue", "ISSN"), rows)
