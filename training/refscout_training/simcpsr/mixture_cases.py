"""The papers that the finder's weights are fitted on: real libraries', and the corpus's."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from refscout.catalog.directory import Mention
from refscout.errors import InputError
from refscout.paper import Paper
from refscout.service.workspace import Workspace
from refscout_training.evaluate.venues_libraries import (
    TooFewPapersError,
    as_drafts,
    index_of,
    split_library,
)
from refscout_training.simcpsr.mixture import Case

_FROM_A_LIBRARY = 500
# Beside the real libraries' weight: corpus papers with no library, and with an unrelated one.
_CORPUS_SHARE = 0.4
_STRANGERS = 0.2


def collect_cases(
    workspace: Workspace, valid: Sequence[Paper], libraries: Sequence[Path]
) -> list[Case]:
    real: list[Case] = []
    beside: list[list[Paper]] = []
    for path in libraries:
        for kind in ("journal", "conference"):
            with suppress(TooFewPapersError):
                beside.append(split_library(path, [kind]).library)
                real += _library_cases(workspace, beside[-1])
    if not real or not valid:
        raise InputError("This needs validation papers, and libraries with abstracts and venues.")
    weight = sum(case.weight for case in real)
    cases = [*real, *_outside_cases(workspace, [], valid, _CORPUS_SHARE * weight)]
    for number, library in enumerate(beside):
        strangers = valid[number :: 2 * len(beside)]
        cases += _outside_cases(workspace, library, strangers, _STRANGERS * weight / len(beside))
    return cases


def _library_cases(workspace: Workspace, library: Sequence[Paper]) -> list[Case]:
    """Each paper as a draft: beside the rest of its library, beside a few of them, and alone."""
    index, papers = index_of(library, workspace), library[:_FROM_A_LIBRARY]
    finder, rng, cases = index.finder, np.random.default_rng(0), []
    for row, draft in enumerate(as_drafts(papers, index)):
        copies = index.copies_of(papers[row], row)
        few = rng.permutation(len(library))[int(3 * 40 ** rng.random()) :]
        for hidden, weight in ((copies, 1), (few if row % 2 else np.arange(len(library)), 0.3)):
            hide = np.union1d(hidden, copies).tolist()
            case = Case.of(finder.evidence(draft, hide), finder.published_in[row])
            # The root lets a large library count for more, without drowning the small ones.
            cases.append(replace(case, weight=weight / len(papers) ** 0.5))
    return cases


def _outside_cases(
    workspace: Workspace, library: Sequence[Paper], drafts: Sequence[Paper], weight: float
) -> Iterator[Case]:
    """Drafts that have nothing to do with the library, which may be empty."""
    index = index_of(library, workspace)
    for paper, draft in zip(drafts, as_drafts(drafts, index), strict=True):
        venue = index.directory.find(Mention(paper.venue))
        case = Case.of(index.finder.evidence(draft), -1 if venue is None else venue)
        yield replace(case, weight=weight / len(drafts))
