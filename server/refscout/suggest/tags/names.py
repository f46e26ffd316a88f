"""How far a paper mentions a tag's own name, which is most of what is known of a rare tag."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from refscout.suggest.tags.profiles import (
    SHORT_TERMS,
    WORD_TERMS,
    Profiles,
    Space,
    count_terms,
    stem_id,
)
from refscout.suggest.tags.vocabulary import Label
from refscout.suggest.views import Views
from refscout.text import words

MENTIONS = ("in_title", "in_text", "in_meaning")

_NUMBERING = re.compile(r"^\W*\d{1,2}(?:[.-]\d{1,2})*[.):_ -]+(?=\w)")
_SAMPLE = 2000  # papers that show what a name's usual cosine is


def name_text(label: Label) -> str:
    """A label as words: "03-05 Finds" and "[few_shot]" become "Finds" and "few shot"."""
    return " ".join(re.sub(r"[_#\[\]/]", " ", _NUMBERING.sub("", label[-1])).split())


class Names:
    def __init__(
        self, labels: Sequence[Label], views: Views, space: Space, papers: Profiles
    ) -> None:
        """`views` are those of each label's `name_text`."""
        stems = [sorted({stem_id(word) for word in words(name_text(name))}) for name in labels]
        self._stems = np.unique(np.concatenate([np.empty(0, np.int64), *map(_ids, stems)]))
        rarity = space.idf["words"][self._stems % WORD_TERMS] - np.float32(0.9)
        places = (np.searchsorted(self._stems, ids) for ids in stems)
        shares = count_terms(places, max(1, len(self._stems)))[:, : len(self._stems)] * rarity
        self._shares = sparse.csr_array((shares / np.maximum(shares.sum(axis=1), 1e-9)[:, None]).T)
        self._vectors = space.meaning(views)
        cosines = papers.meaning[:: 1 + len(papers) // _SAMPLE] @ self._vectors.T
        self._usual = cosines.mean(axis=0)
        self._spread = np.sqrt((cosines.var(axis=0) * len(cosines) + 0.05) / (len(cosines) + 5))

    def mentions(self, papers: Profiles) -> dict[str, np.ndarray]:
        """Each of `MENTIONS`, [papers, labels], from 0 for none."""
        standard = (papers.meaning @ self._vectors.T - self._usual) / self._spread
        return {
            "in_title": self._share_found(papers.title[:, self._stems % SHORT_TERMS]),
            "in_text": self._share_found(papers.words[:, self._stems % WORD_TERMS]),
            "in_meaning": np.clip(standard - 1, 0, 4),
        }

    def _share_found(self, found: sparse.csr_array) -> np.ndarray:
        # Squared, since half of a name says much less than half of what the whole says.
        return (found.sign() @ self._shares).toarray().astype(np.float32) ** 2


def _ids(stems: list[int]) -> np.ndarray:
    return np.array(stems, dtype=np.int64)
