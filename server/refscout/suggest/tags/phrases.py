"""Key phrases, as first tags for an owner who has none."""

import re
from collections import Counter
from collections.abc import Iterator

from refscout.paper import Paper
from refscout.text import MAX_CHARACTERS, STOP_WORDS, fold

MAX_PHRASES = 5
MAX_WORDS = 3

_FILLER_TEXT = """
    able achieve achieves allow allows analysis approach approaches article author authors based
    best better called case chapter compared consider demonstrate describe describes different
    discuss effect effects evidence existing find findings first found framework function given
    high important improve improves including introduce introduction investigate large low made
    make makes method methods need new novel number overview paper performance possible present
    presents problem problems process propose proposes provide provides recent related research
    result results review role second set show shown shows significant simple small state studies
    reflect reflects reveal reveals
    study suggest suggests survey type types use used uses using various way work works
"""
_BREAKS = STOP_WORDS | frozenset(_FILLER_TEXT.split())
_TOKEN = re.compile(r"[^\W_](?:[-'’]?[^\W_]|[\u0300-\u036f])*|[^\w\s]")


def key_phrases(paper: Paper) -> list[tuple[str, float]]:
    """The paper's own keywords and the phrases that it stresses, with strengths from 0 to 1."""
    spellings: dict[tuple[str, ...], str] = {}
    weights = Counter[tuple[str, ...]]()
    whole_title = set()
    for text, weight in ((paper.abstract, 1), (paper.title, 2)):
        for run in _runs(text[:MAX_CHARACTERS]):
            stems = tuple(fold(word).removesuffix("s") for word in run)
            whole_title |= {stems} if weight == 2 else set()
            for size in range(1, min(MAX_WORDS, len(run)) + 1):
                for start in range(len(run) - size + 1):
                    phrase = stems[start : start + size]
                    weights[phrase] += weight
                    spellings.setdefault(phrase, " ".join(map(_cased, run[start : start + size])))
    scores = {}
    for phrase, weight in weights.items():
        name = spellings[phrase]
        specific = len(phrase) > 1 or name != name.lower()  # several words, or an acronym
        stressed = weight >= 3 or phrase in whole_title
        verbal = name.endswith(("ed", "ly") if specific else ("ed", "ly", "ing"))
        if stressed and len(name) > (2 if specific else 3) and not verbal:
            scores[phrase] = weight * (min(len(phrase), 2) + 0.1 * len(phrase) if specific else 0.5)
    chosen: list[tuple[str, ...]] = []
    for phrase in sorted(scores, key=lambda phrase: -scores[phrase]):
        if all(
            2 * len(set(phrase) & set(other)) <= min(len(phrase), len(other)) for other in chosen
        ):
            chosen.append(phrase)
    keywords = [(keyword, 0.7) for keyword in paper.keywords[:MAX_PHRASES]]
    return keywords + [(spellings[p], scores[p] / (scores[p] + 6)) for p in chosen[:MAX_PHRASES]]


def _runs(text: str) -> Iterator[list[str]]:
    """Stretches of words with no stop word, number or punctuation between them."""
    run: list[str] = []
    for token in [*_TOKEN.findall(text), "."]:
        if token[0].isalpha() and 1 < len(token) <= 30 and fold(token) not in _BREAKS:
            run.append(token)
        elif run:
            yield run
            run = []


def _cased(word: str) -> str:
    """Lower case, but for names such as "fMRI" and "BERT"."""
    named = any(part[1:] != part[1:].lower() for part in word.split("-"))
    return word if named and len(word) < 12 else word.lower()
