"""What a run learns from and is scored on: a fold of CiteULike, all of it, or authors' keywords."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from refscout.errors import InputError
from refscout_training.data import citeulike
from refscout_training.data.citeulike_splits import Start, everything, hold_out, without_articles
from refscout_training.data.venues import SPLITS, read_articles
from refscout_training.rhcnn.train import Task

# Small, because the model is not trained again with the validation part put back.
_VALIDATION_PARTS = {"warm": 25, "cold": 15}


def citeulike_task(folders: list[Path], start: Start | None, fold: int) -> Task:
    sets = [citeulike.load(folder) for folder in folders]
    data = sets[0] if len(sets) == 1 else citeulike.merge(sets)
    known = everything(data)
    if not known.saves.nnz:
        raise InputError(f"{folders[0] / 'users.dat'} lists no saves. Get the file again.")
    name = f"CiteULike ({len(data.texts):,} articles, {data.saves.nnz:,} saves)"
    if start is None:
        return Task(name, data.texts, known, None, None)
    test = hold_out(known, start, fold)
    validation = hold_out(test.known, start, folds=_VALIDATION_PARTS[start], seed=1)
    return Task(f"{name} less {start} fold {fold}", data.texts, test.known, validation, test)


def keyword_task(folder: Path) -> Task:
    """A venue corpus as a set with keywords for tags and nobody's saves, on its own splits."""
    parts = [[a for a in read_articles(folder, split) if a.keywords] for split in SPLITS]
    if not all(parts):
        raise InputError(f"{folder} needs papers with keywords in each of {', '.join(SPLITS)}.")
    papers = [paper for part in parts for paper in part]
    row_of: dict[str, int] = {}
    lists = [[row_of.setdefault(k.casefold(), len(row_of)) for k in p.keywords] for p in papers]
    data = citeulike.CiteULike(
        [paper.text("TA") for paper in papers],
        sparse.csr_array((1, len(papers)), dtype=np.float32),
        citeulike.indicator(lists, len(row_of)).T.tocsr(),
        list(row_of),
        sparse.csr_array((len(papers), len(papers)), dtype=np.float32),
    )
    known = everything(data)
    _, valid_rows, test_rows = np.split(np.arange(len(papers)), np.cumsum([*map(len, parts)])[:2])
    test = without_articles(known, test_rows)
    validation = without_articles(test.known, valid_rows)
    # A paper whose keywords are all rare has nothing to teach.
    taught = np.flatnonzero(validation.known.tags.sum(axis=0))
    validation = replace(validation, known=replace(validation.known, articles=taught))
    return Task(f"keywords of {len(taught):,} papers", data.texts, test.known, validation, test)
