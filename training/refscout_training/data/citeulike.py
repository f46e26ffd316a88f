"""The CiteULike sets: who saved which article, with the articles' text, tags and citations."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
import numpy as np
from scipy import sparse

from refscout.errors import InputError
from refscout.markup import plain_text
from refscout.text import paper_text

SOURCES = "github.com/js05212/citeulike-a or github.com/js05212/citeulike-t"


@dataclass(frozen=True)
class CiteULike:
    texts: list[str]  # one per article
    saves: sparse.csr_array  # users x articles, 0 or 1
    tags: sparse.csr_array  # tags x articles, 0 or 1
    tag_names: list[str]
    citations: sparse.csr_array  # articles x articles, both directions, no self-links
    has_word_order: bool = True  # false where the texts were rebuilt from word counts


def load(folder: Path) -> CiteULike:
    """Read either set as its authors publish it, taking the fullest text that the folder has."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name a copy of {SOURCES}.")
    text_file = _first_of(folder, "raw-data.csv", "rawtext.dat", "mult.dat")
    readers = {"raw-data.csv": _csv_texts, "rawtext.dat": _raw_texts, "mult.dat": _counted_texts}
    texts = readers[text_file.name](text_file)
    tag_names = _lines(folder / "tags.dat")
    tag_file = _first_of(folder, "item-tag.dat", "tag-item.dat")
    if tag_file.name == "item-tag.dat":
        tags = _matrix(tag_file, len(tag_names), rows=len(texts)).T.tocsr()
    else:
        tags = _matrix(tag_file, len(texts), rows=len(tag_names))
    links = _matrix(folder / "citations.dat", len(texts), rows=len(texts))
    links = links.maximum(links.T)
    citations = sparse.csr_array(sparse.triu(links, 1) + sparse.tril(links, -1))
    saves = _matrix(folder / "users.dat", len(texts))
    return CiteULike(texts, saves, tags, tag_names, citations, text_file.name != "mult.dat")


def merge(sets: list[CiteULike]) -> CiteULike:
    """One set from several: users and articles side by side, and tags of one name united."""
    names = sorted({name for data in sets for name in data.tag_names})
    row_of = {name: row for row, name in enumerate(names)}
    blocks = []
    for data in sets:
        used = data.tags.tocoo()
        rows = np.array([row_of[name] for name in data.tag_names], dtype=np.int64)[used.row]
        block = sparse.csr_array((used.data, (rows, used.col)), (len(names), len(data.texts)))
        blocks.append(block.sign())
    return CiteULike(
        [text for data in sets for text in data.texts],
        sparse.csr_array(sparse.block_diag([data.saves for data in sets])),
        sparse.csr_array(sparse.hstack(blocks)),
        names,
        sparse.csr_array(sparse.block_diag([data.citations for data in sets])),
        all(data.has_word_order for data in sets),
    )


def indicator(lists: list[list[int]], columns: int) -> sparse.csr_array:
    """A row per list, with a one in each column that the list names."""
    distinct = [sorted(set(members)) for members in lists]
    starts = np.cumsum([0, *map(len, distinct)], dtype=np.int32)
    members = np.array([member for row in distinct for member in row], dtype=np.int32)
    ones = np.ones(len(members), dtype=np.float32)
    return sparse.csr_array((ones, members, starts), shape=(len(lists), columns))


def _first_of(folder: Path, *names: str) -> Path:
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"{folder} has no {' or '.join(names)}. Get the set from {SOURCES}.")


def _malformed(path: Path, line: int, problem: str) -> InputError:
    return InputError(f"{path}, line {line}: {problem}. Get the file again from {SOURCES}.")


def _text(path: Path) -> str:
    content = _first_of(path.parent, path.name).read_bytes()
    # The published raw-data.csv is Latin-1, and copies of it are often UTF-8.
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "latin_1"], threshold=9)
    if not content.strip() or b"\0" in content[:1000]:
        raise _malformed(path, 1, "the file is empty, or is not UTF-8 or Latin-1 text")
    return str(text.best())


def _lines(path: Path) -> list[str]:
    # Not splitlines(): Latin-1 text holds characters that it would take for line ends.
    return [line.strip() for line in _text(path).rstrip().split("\n")]


def _lists(path: Path) -> list[list[str]]:
    """The lines of a file in which each line is a length and that many entries."""
    lists = []
    for number, line in enumerate(_lines(path), 1):
        length, *entries = line.split() or [""]
        if length != str(len(entries)):
            problem = f"it should start with its number of entries, {len(entries)}"
            raise _malformed(path, number, f"{problem}, and starts with {length[:20]!r}")
        lists.append(entries)
    return lists


def _index(entry: str, limit: int, path: Path, line: int) -> int:
    if not entry.isdecimal() or len(entry) > 12 or int(entry) >= limit:
        raise _malformed(path, line, f"{entry[:20]!r} is not a number from 0 to {limit - 1}")
    return int(entry)


def _matrix(path: Path, columns: int, rows: int | None = None) -> sparse.csr_array:
    lists = _lists(path)
    if rows is not None and len(lists) != rows:
        problem = f"the file has {len(lists)} lines where the other files call for {rows}"
        raise _malformed(path, min(len(lists), rows) + 1, problem)
    numbered = enumerate(lists, 1)
    return indicator([[_index(e, columns, path, n) for e in row] for n, row in numbered], columns)


def _csv_texts(path: Path) -> list[str]:
    rows = csv.reader(io.StringIO(_text(path), newline=""))
    texts: list[str] = []
    try:
        header = next(rows)
        if not {"doc.id", "raw.title", "raw.abstract"} <= set(header):
            raise _malformed(path, 1, "the header should name doc.id, raw.title and raw.abstract")
        for row in filter(None, rows):
            fields = dict(zip(header, row, strict=False))
            if len(row) != len(header) or fields["doc.id"] != str(len(texts) + 1):
                problem = f"expected {len(header)} columns with doc.id {len(texts) + 1}"
                raise _malformed(path, rows.line_num, problem)
            title, abstract = plain_text(fields["raw.title"]), plain_text(fields["raw.abstract"])
            texts.append(paper_text(title, abstract))
    except csv.Error as error:
        raise _malformed(path, rows.line_num, str(error)) from error
    return texts


def _raw_texts(path: Path) -> list[str]:
    """Each article is a line that starts with `#`, then a line of text."""
    lines = _lines(path)
    for number in range(0, len(lines), 2):
        if not lines[number].startswith("#"):
            raise _malformed(path, number + 1, "every other line should start with #")
    # The last article's text may be blank, and blank lines at the end were dropped.
    return [paper_text(plain_text(line)) for line in [*lines, ""][1::2]]


def _counted_texts(path: Path) -> list[str]:
    """Word counts as text: every word once, the most used first, and then the repeats."""
    vocabulary = _lines(path.with_name("vocabulary.dat"))
    texts = []
    for line, entries in enumerate(_lists(path), 1):
        counts = {}
        for entry in entries:
            word, _, count = entry.partition(":")
            counts[vocabulary[_index(word, len(vocabulary), path, line)]] = _index(
                count, 10_000, path, line
            )
        words = sorted(counts, key=counts.__getitem__, reverse=True)
        rounds = range(max(counts.values(), default=0))
        texts.append(" ".join(word for turn in rounds for word in words if counts[word] > turn))
    return texts
