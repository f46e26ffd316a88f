"""Whether a library is in English, which is all that the shipped encoder was trained on."""

import re
from collections.abc import Sequence

from refscout.paper import Paper

_SAMPLE = 500
_ENGLISH = re.compile(r"\b(?:the|of|and|for|with|from|to|on|by|is|are|we|this|that)\b")
_OTHER = re.compile(
    r"\b(?:der|die|das|des|dem|und|von|zur?|zum|im|aus|eine?|für|le|la|les|du|et|une?|dans|sur|de"
    r"|el|los|las|del|y|en|para|por|da|dos|em|di|il|della|het|een|van|och|og|av|ve|bir|ile|w|na|z)\b"
    r"|\w*[^\W\x00-\xffͰ-Ͽ]\w*|[Ͱ-Ͽ]{3,}"  # Greek letters alone are symbols
)


def foreign_share(papers: Sequence[Paper]) -> float:
    """The share of papers that show more signs of another language than of English."""
    sample = papers[:: 1 + len(papers) // _SAMPLE]
    texts = [f"{paper.title} {paper.abstract}"[:400].lower() for paper in sample]
    foreign = sum(len(_OTHER.findall(text)) > len(_ENGLISH.findall(text)) for text in texts)
    return foreign / max(len(texts), 1)
