"""Time and memory of the product's own processes, beside sentence-transformers."""

import random
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from refscout.errors import InputError
from refscout.service.workspace import Workspace
from refscout.text import paper_text
from refscout_training.data.venues import Article, read_articles
from refscout_training.evaluate.speed_library import (
    bibtex_entry,
    stand_in_for_encoding,
    write_library,
)
from refscout_training.evaluate.speed_server import Served, command, seconds_until, served

PEER = "sentence-transformers/all-MiniLM-L6-v2"
FIRST_INDEX = 1000
CLIENTS = 8
REQUESTS = 100
IDLE = 0.01  # of a core

Figure = tuple[str, float]


def measure_speed(corpus: Path, sizes: Sequence[int]) -> Iterator[tuple[int, str, float]]:
    """Each figure, after the size of the library that it was measured on."""
    needed = max(FIRST_INDEX, *sizes) + 1
    articles = [a for a in read_articles(corpus, "train", per_venue=60) if a.abstract]
    if len(articles) < needed:
        raise InputError(f"{corpus} gives {len(articles):,} papers, and {needed:,} are needed.")
    random.Random(0).shuffle(articles)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        library = write_library(folder / "first.bib", articles[:FIRST_INDEX])
        first = Workspace([library], folder / "first")
        yield from ((FIRST_INDEX, *figure) for figure in _first_index(library, first))
        for size in sizes:
            library, home = (
                write_library(folder / f"{size}.bib", articles[:size]),
                folder / f"{size}",
            )
            yield from ((size, *figure) for figure in _new_library(library, home))
            stand_in_for_encoding(library, home, first)
            yield from ((size, *figure) for figure in _indexed(library, home, size, articles[-1]))


def _first_index(library: Path, workspace: Workspace) -> Iterator[Figure]:
    from sentence_transformers import SentenceTransformer

    start = time.perf_counter()
    index = command(workspace.home, "related", "p0", "-l", str(library))
    subprocess.run(**index, check=True, stdout=subprocess.DEVNULL)
    ours = FIRST_INDEX / (time.perf_counter() - start)

    texts = [paper_text(paper.title, paper.abstract) for paper in workspace.contents().papers]
    peer = SentenceTransformer(PEER)
    peer.encode(texts[:8])
    start = time.perf_counter()
    peer.encode(texts, batch_size=32)
    theirs = FIRST_INDEX / (time.perf_counter() - start)
    yield "First index, whole process (papers/s)", ours
    yield "sentence-transformers, encoding alone (papers/s)", theirs
    yield "Ratio", ours / theirs


def _new_library(library: Path, home: Path) -> Iterator[Figure]:
    with served(library, home) as server:
        answered = seconds_until(lambda: server.ask("/related", "p0").is_success, server.started)
        yield "First answer on a new library (s)", answered
        yield (
            "First tags on a new library (s)",
            seconds_until(lambda: server.answers("p0"), server.started),
        )
        asked = [(route, f"p{n}") for n in range(40) for route in ("/related", "/tags", "/venues")]
        with ThreadPoolExecutor(CLIENTS) as clients:
            replies = list(clients.map(lambda request: server.ask(*request), asked))
        yield f"Errors, {CLIENTS} clients during indexing", sum(r.is_error for r in replies)
        yield "Peak memory during indexing (MB)", server.peak_megabytes()


def _indexed(library: Path, home: Path, size: int, extra: Article) -> Iterator[Figure]:
    # A server that had done the encoding itself would have left the tags' names encoded too.
    with served(library, home) as server:
        seconds_until(lambda: server.answers("p0"), server.started)
    with served(library, home) as server:
        answered = seconds_until(lambda: server.ask("/related", "p0").is_success, server.started)
        yield "Restart, first answer (s)", answered
        yield "Restart, first tags (s)", seconds_until(lambda: server.answers("p0"), server.started)
        _settle(server)
        keys = [f"p{n}" for n in random.Random(0).sample(range(size), REQUESTS)]
        for route in ("/related", "/tags", "/venues"):
            server.ask(route, "p0")
            taken = [server.ask(route, key).raise_for_status().elapsed for key in keys]
            p95 = np.percentile([each.total_seconds() for each in taken], 95)
            yield f"Warm {route[1:]}, p95 (ms)", 1000 * float(p95)
        yield "First paper saved after a restart (s)", _save(server, library, "new", extra)
        _settle(server)
        second = Article(f"More on: {extra.title}", extra.abstract, (), extra.venue)
        yield "Next paper saved (s)", _save(server, library, "newer", second)
        _settle(server)
        yield "Idle (% of a core)", 100 * server.cpu_share(10)
        yield "Peak memory, indexed (MB)", server.peak_megabytes()


def _save(server: Served, library: Path, key: str, article: Article) -> float:
    start = time.perf_counter()
    with library.open("a", encoding="utf-8") as file:
        file.write(bibtex_entry(key, article))
    return seconds_until(lambda: server.answers(key), start)


def _settle(server: Served) -> None:
    """Some work starts a few seconds after a save, so a short lull is not the end."""
    seconds_until(lambda: server.cpu_share(4) <= IDLE, time.perf_counter())
