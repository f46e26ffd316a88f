"""Labels that seem to mean the same."""

import re
from collections import defaultdict
from typing import Literal

from scipy import sparse

from refscout.suggest.tags.vocabulary import Label, Vocabulary, written
from refscout.text import fold, words

Likeness = Literal["case", "spelling", "initials", "papers"]

SAME_PAPERS = 0.85  # Jaccard's index
MIN_USES = 5

_VARIANTS = ((r"our", "or"), (r"(?<=[iy])s(?=[eai])", "z"), (r"ies$", "y"), (r"(?<=..)s$", ""))


def lookalikes(
    vocabulary: Vocabulary, truth: sparse.csr_array
) -> list[tuple[list[Label], Likeness]]:
    """Groups of labels, those of the most used first. `truth` is [papers, labels]."""
    labels = vocabulary.labels
    spelt, initials = defaultdict(list), defaultdict(list)
    for column, label in enumerate(labels):
        spelt[_skeleton(label)].append(column)
        if len(parts := words(label[-1])) > 2:
            initials["".join(part[0] for part in parts)].append(column)
    groups: dict[tuple[int, ...], Likeness] = {
        tuple(columns): "spelling" for columns in spelt.values() if len(columns) > 1
    }
    for column, label in enumerate(labels):
        for other in initials.get(fold(label[-1].removesuffix("s")), ()):
            groups.setdefault((min(column, other), max(column, other)), "initials")
    uses, shared = truth.sum(axis=0), sparse.triu(truth.T @ truth, k=1).tocoo()
    either = uses[shared.row] + uses[shared.col] - shared.data
    alike = (shared.data >= MIN_USES) & (shared.data >= SAME_PAPERS * either)
    for first, second in zip(shared.row[alike], shared.col[alike], strict=True):
        groups.setdefault((int(first), int(second)), "papers")
    found = [(columns[0], [labels[c] for c in columns], why) for columns, why in groups.items()]
    found += [
        (column, vocabulary.spellings[label], "case")
        for column, label in enumerate(labels)
        if label in vocabulary.spellings
    ]
    return [(group, why) for _, group, why in sorted(found)]


def _skeleton(label: Label) -> str:
    """Without punctuation, plurals and the differences between British and American spelling."""
    parts = re.findall(r"[^\W_]+(?:\+\+|#$)?", fold(written(label)))
    for pattern, replacement in _VARIANTS:
        parts = [re.sub(pattern, replacement, part) for part in parts]
    return "".join(parts).replace("ll", "l")
