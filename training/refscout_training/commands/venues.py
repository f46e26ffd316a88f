"""Commands that score the venue finder, and fit the weights with which it mixes its evidence."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from refscout.errors import InputError
from refscout.paper import Paper
from refscout.service.workspace import Workspace
from refscout_training.commands import evaluate, train
from refscout_training.commands.options import (
    AsJson,
    VenueCorpus,
)
from refscout_training.commands.report import report
from refscout_training.data.venues import read_articles, read_venues
from refscout_training.evaluate import venues as scoring
from refscout_training.evaluate.venues_libraries import as_papers, split_library

Libraries = Annotated[list[Path], typer.Argument(help="Library files.")]
Sample = Annotated[int | None, typer.Option(min=1, help="Use only so many papers of each set.")]


@evaluate.command("venues")
def evaluate_venues(
    corpus: VenueCorpus,
    sample: Sample = None,
    valid: Annotated[bool, typer.Option("--valid", help="Score the validation split.")] = False,
    as_json: AsJson = False,
) -> None:
    """Accuracy of the pack on a corpus: its `complete` venues, all venues, and withheld ones."""
    papers = as_papers(read_articles(corpus, "valid" if valid else "test"))
    if not papers:
        raise InputError(f"{corpus} has no papers to score. Add tables named valid and test.")
    workspace = Workspace()
    complete = {venue.name for venue in read_venues(corpus) if venue.complete}

    def rows() -> Iterator[dict[str, Any]]:
        chosen = _sample([p for p in papers if p.keywords and p.venue in complete], sample)
        yield from scoring.score_catalogue(workspace, chosen, complete).rows("complete")
        yield from scoring.score_catalogue(workspace, _sample(papers, sample)).rows("catalogue")
        samples = as_papers(read_articles(corpus, "train", per_venue=max(scoring.SAMPLES)))
        yield from scoring.score_withheld(workspace, papers, samples).rows("withheld")

    report(rows(), as_json)


@evaluate.command("venue-libraries")
def evaluate_libraries(
    libraries: Libraries,
    conferences: Annotated[
        bool, typer.Option("--conferences", help="Conference papers, not journal articles.")
    ] = False,
    splits: Annotated[int, typer.Option(min=1, help="Pool so many random splits.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Accuracy of the pack on real libraries, with a quarter of their papers as drafts."""
    workspace, kinds = Workspace(), ["conference" if conferences else "journal"]
    tallies = {path: scoring.Tally() for path in libraries}
    for path, tally in tallies.items():
        for seed in range(splits):
            scoring.score_library(workspace, split_library(path, kinds, seed), tally)
    rows = [row for path, tally in tallies.items() for row in tally.rows(path.stem)]
    rows += scoring.mean_rows(rows[:], "mean")
    report([*rows, *scoring.calibration_rows(tallies.values())], as_json)


@train.command("venue-mixture")
def train_mixture(corpus: VenueCorpus, libraries: Libraries, sample: Sample = 1500) -> None:
    """Fit the finder's weights for the pack in the settings, and print them as JSON.

    Uses the corpus's validation split, and of each library the part that is not drafts.
    """
    from refscout_training.simcpsr.mixture import fit_mixture
    from refscout_training.simcpsr.mixture_cases import collect_cases

    valid = _sample(as_papers(read_articles(corpus, "valid")), sample)
    print(json.dumps(fit_mixture(collect_cases(Workspace(), valid, libraries)), indent=2))


def _sample(papers: Sequence[Paper], size: int | None) -> list[Paper]:
    """A smaller sample is the start of a larger one, so their vectors share the cache."""
    return [papers[row] for row in np.random.default_rng(0).permutation(len(papers))[:size]]
