"""`refscout-train evaluate feed` and `evaluate related`."""

import json
import random
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from rich.table import Table

from refscout.console import stdout
from refscout.errors import InputError
from refscout_training.commands import evaluate
from refscout_training.commands.options import (
    AsJson,
    TaggedLibraries,
    Validation,
)

CORPUS_PAPERS = 500
_LEAST_DATED = 100


@evaluate.command()
def related(
    folder: TaggedLibraries,
    citeulike: Annotated[
        Path | None, typer.Option(help="Also score the citation neighbours of this set.")
    ] = None,
    validation: Validation = False,
    as_json: AsJson = False,
) -> None:
    """Score related papers by the labels that they share, and by citations."""
    from refscout_training.data.citeulike import load
    from refscout_training.data.tagging import read_benchmark
    from refscout_training.evaluate.related import citation_recall, precision_at_ten

    libraries = read_benchmark(folder, validation)
    _report("Related P@10", {each.name: precision_at_ten(each) for each in libraries}, as_json)
    if citeulike:
        recalls = citation_recall(load(citeulike), fold=int(validation))
        _report("Citation neighbours, Recall@10", {citeulike.name: recalls}, as_json)


@evaluate.command()
def feed(
    folder: TaggedLibraries,
    corpus: Annotated[
        Path | None, typer.Option(help="A venue corpus. Adds the trials among unwanted papers.")
    ] = None,
    dates: Annotated[
        list[Path] | None,
        typer.Option(help="A library file that dates the papers; may be repeated. Needs --corpus."),
    ] = None,
    validation: Validation = False,
    as_json: AsJson = False,
) -> None:
    """Score the feed for each label, for whole libraries and after votes."""
    from refscout.library import read_library
    from refscout.paper import Paper
    from refscout.text import title_key
    from refscout_training.data.tagging import read_benchmark
    from refscout_training.data.venues import read_articles
    from refscout_training.evaluate import feed as trials

    if dates and not corpus:
        raise InputError("--dates is for the whole-library trial, which also needs --corpus.")
    dated = {title_key(p.title): p for path in dates or () for p in read_library(path).papers}
    libraries = read_benchmark(folder, validation)
    _report("Feed MAP", {each.name: trials.per_label(each) for each in libraries}, as_json)
    if not corpus:
        return
    articles = read_articles(corpus, "valid")
    sample = random.Random(0).sample(articles, min(CORPUS_PAPERS, len(articles)))
    outside = [Paper(title=article.title, abstract=article.abstract) for article in sample]
    among, votes, precision, served = {}, {}, {}, {}
    for library in libraries:
        strangers = trials.strangers_to(library, libraries, outside)
        among[library.name] = trials.per_label(library, strangers)
        votes[library.name] = trials.with_votes(library, strangers)
        papers = trials.by_age(library, dated)
        if len(papers) >= _LEAST_DATED:
            precision[library.name], served[library.name] = trials.whole_library(papers, strangers)
    _report("Feed MAP among strangers", among, as_json)
    _report("A reader's MAP", votes, as_json)
    if precision:
        _report("Whole library, average precision", precision, as_json)
        _report("Whole library, interests on the first page", served, as_json)


def _report(title: str, by_library: Mapping[str, Mapping[str, float]], as_json: bool) -> None:
    rows = {
        ranker: {name: figures[ranker] for name, figures in by_library.items()}
        for ranker in next(iter(by_library.values()))
    }
    rows = {ranker: row | {"mean": fmean(row.values())} for ranker, row in rows.items()}
    if as_json:
        print(json.dumps({"measure": title, "rankers": rows}), flush=True)
        return
    table = Table(title, *by_library, "Mean")
    for ranker, row in rows.items():
        table.add_row(ranker, *(f"{value:.3f}" for value in row.values()))
    stdout.print(table)
