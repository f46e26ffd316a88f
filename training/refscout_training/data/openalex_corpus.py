"""A venue corpus from OpenAlex, whose data are CC0, in the form that `venues.read_corpus` reads."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from refscout.catalog.names import find_issns, is_venue
from refscout.errors import InputError
from refscout.home import write_private
from refscout.sources.openalex_api import OpenAlex
from refscout.text import title_key

FORMAT = 1
FETCHED = "openalex"  # the folder with a file for each venue, which is what lets a run go on
FEWEST_PAPERS = 10  # fewer teach a classifier nothing, and leave none to test with


def fetch_venues(
    api: OpenAlex, folder: Path, fields: Sequence[str], venues: int, papers: int
) -> Iterator[tuple[int, int]]:
    """Fetch what the folder lacks, and yield how many venues are done, of how many."""
    if not (folder / FETCHED).is_dir() and any(folder.glob("*")):
        raise InputError(f"{folder} holds other files. Name a new folder for the corpus.")
    subjects = [api.subject(name) for name in fields] or api.subjects("field")
    field_of: dict[str, str] = {}
    for subject in subjects:
        for source_id in api.busiest_sources(subject, venues):
            field_of.setdefault(source_id, subject.name.lower())
    for done, (source_id, field) in enumerate(field_of.items()):
        yield done, len(field_of)
        path = folder / FETCHED / f"{source_id}.json"
        if path.exists() and _read(path)["asked"] >= papers:
            continue
        source = api.source(source_id)
        if source and source.kind and is_venue(source.name):
            issn = find_issns(" ".join(source.issn or ()))
            venue = {"name": source.name, "issn": issn, "type": source.kind, "field": field}
            found = api.recent_papers(source_id, papers)
            content = {"format": FORMAT, "asked": papers, "venue": venue, "papers": found}
            write_private(path, json.dumps(content))
    yield len(field_of), len(field_of)


def write_tables(folder: Path) -> tuple[int, int]:
    """Write `venues` and `papers` from all that was ever fetched here, and count their rows."""
    parts = sorted((folder / FETCHED).glob("S*.json"))
    if not parts:
        return 0, 0
    names: Counter[str] = Counter()
    titles: set[str] = set()
    with (
        (folder / "venues.jsonl").open("w", encoding="utf-8") as venue_table,
        (folder / "papers.jsonl").open("w", encoding="utf-8") as paper_table,
    ):
        for path in parts:
            part = _read(path)
            papers = [paper for paper in part["papers"] if title_key(paper[0]) not in titles]
            if len(papers) < FEWEST_PAPERS:
                continue
            venue = part["venue"]
            names[key := title_key(venue["name"])] += 1
            if names[key] > 1:  # the name is the label, and different journals do share one
                venue["name"] += f" ({next(iter(venue['issn']), path.stem)})"
            venue_table.write(json.dumps(venue) + "\n")
            for title, abstract in papers:
                titles.add(title_key(title))
                row = {"title": title, "abstract": abstract, "venue": venue["name"]}
                paper_table.write(json.dumps(row) + "\n")
    return names.total(), len(titles)


def _read(path: Path) -> dict:
    try:
        part = json.loads(path.read_bytes())
        if part["format"] == FORMAT:
            return part
    except (ValueError, LookupError, TypeError):
        pass
    raise InputError(f"{path} is damaged, or from a newer refscout. Delete it to fetch it again.")
