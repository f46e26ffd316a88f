"""Keys that are unique, and stay the same when other entries are added, moved or removed."""

import hashlib
from dataclasses import replace

from refscout.errors import LibraryError
from refscout.library import limits
from refscout.library.contents import Contents
from refscout.paper import Paper


def with_unique_keys(papers: list[Paper]) -> list[Paper]:
    """The first paper with a key keeps it. Others get a suffix made from their title and year."""
    taken = {paper.key for paper in papers}
    seen = {""}
    copies: dict[str, int] = {}
    unique = []
    for paper in papers:
        if paper.key not in seen:
            seen.add(paper.key)
            unique.append(paper)
            continue
        digest = hashlib.sha256(f"{paper.title}\n{paper.year}".encode()).hexdigest()
        key = stem = f"{paper.key or 'nokey'}-{digest[:6]}"
        while key in taken:
            copies[stem] = copies.get(stem, 1) + 1
            key = f"{stem}-{copies[stem]}"
        taken.add(key)
        unique.append(replace(paper, key=key))
    return unique


def merge(libraries: list[Contents]) -> Contents:
    """Several libraries as one. Copies of a paper stay; `refscout.identity` recognises them."""
    merged = Contents()
    for position, contents in enumerate(libraries):
        if contents in libraries[:position]:
            continue  # one library, named twice
        merged.papers += contents.papers
        merged.problems += contents.problems
        merged.names |= contents.names
        merged.feed_items += contents.feed_items
    if len(merged.papers) > limits.MAX_PAPERS:
        raise LibraryError(
            f"Together the libraries have more than {limits.MAX_PAPERS:,} papers, which is the "
            "limit. Name fewer of them."
        )
    merged.papers = with_unique_keys(merged.papers)
    return merged
