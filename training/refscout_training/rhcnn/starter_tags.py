"""Which of CiteULike's tags are fit to offer to a stranger, and how they are spelled.

Most are not: besides `no-tag` and `bibtex-import` there are years, people, courses and notes to
self, and no pattern tells them from subjects. So the subjects are listed, and the rest left out.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from refscout.text import title_key

_SUBJECTS = Path(__file__).with_name("subjects.txt")


def starter_names(tags: list[str], popularity: NDArray[np.float64]) -> dict[int, str]:
    """Row -> the name to show, for the most popular spelling of each listed subject."""
    subject_of: dict[str, str] = {}
    for line in _SUBJECTS.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            spellings = line.split(" = ")
            subject_of |= dict.fromkeys(map(spelling_key, spellings), spellings[0])
    row_of: dict[str, int] = {}
    for row in np.argsort(-popularity):
        if subject := subject_of.get(spelling_key(tags[row])):
            row_of.setdefault(subject, int(row))
    return {row: subject for subject, row in sorted(row_of.items())}


def spelling_key(tag: str) -> str:
    return title_key(tag).removesuffix("s")
