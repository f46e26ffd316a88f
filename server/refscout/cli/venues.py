"""`refscout venues`."""

from dataclasses import replace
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
from refscout.console import stdout
from refscout.errors import InputError
from refscout.markup import field_text
from refscout.paper import Paper
from refscout.service.queries import by_key
from refscout.service.venues import Venue, Venues, venues, venues_for_drafts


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
    with open_workspace(libraries) as workspace:
        if keys:
            results = venues(workspace, by_key(keys), n)
        elif source:
            # A draft's `keywords` field is read as tags, but holds its author's keywords.
            drafts = [
                replace(p, keywords=p.keywords or p.tags) for p in workspace.read_outside(source)
            ]
            results = venues_for_drafts(workspace, drafts, n)
        else:
            draft = Paper(
                "", field_text(title), field_text(abstract), keywords=(field_text(keywords),)
            )
            results = venues_for_drafts(workspace, [draft], n)
        show(results, as_json, print_venues)


def print_venues(result: Venues) -> None:
    rows = ((venue.score, venue.name, _reasons(venue)) for venue in result.venues)
    print_table(f"Venues for: {result.title or 'your draft'}", ("Score", "Venue", "Why"), rows)
    if not result.familiar:
        stdout.print(
            "This is unlike what the models and your library know. Treat these as guesses.\n"
        )


def _reasons(venue: Venue) -> str:
    reasons = [", ".join(venue.terms[:3])] if venue.terms else []
    if venue.similar:
        reasons.append(f"Yours there: {venue.similar[0].title}")
    if venue.basis == "scope":
        reasons.append("By its name and scope only")
    return "\n".join(reasons)
