"""Which of CiteULike's tags are fit to offer to a stranger, and how they are spelled."""

import re

import numpy as np
from numpy.typing import NDArray

from refscout.text import STOP_WORDS, title_key

_JUNK_PATTERN = re.compile(r"import|^no.?tag|^to.?(read|print|do|get)|^\d|\d{2}$|^.{0,2}$")


def starter_names(names: list[str], popularity: NDArray[np.float64]) -> dict[int, str]:
    """Row -> name, for one spelling of each tag that names a subject."""
    chosen: dict[str, int] = {}
    for row in np.argsort(-popularity):
        if not _JUNK_PATTERN.search(names[row]) and names[row] not in STOP_WORDS:
            chosen.setdefault(title_key(names[row]).removesuffix("s"), int(row))
    return {row: re.sub("[-_]+", " ", names[row]) for row in sorted(chosen.values())}
