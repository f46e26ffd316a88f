"""Telling the tags that say what a paper is about from those that track the owner's work.

Only names decide, never how often a tag is used: an owner's main subject can be on every paper.
A leading sign proves nothing either, since people write "#method/cnn", "_theory" and "[mnist]".
"""

import re
from collections.abc import Iterable

from refscout.text import fold

_TO_DO = (
    "read|reread|re read|skim|review|check|cite|print|get|find|buy|order|download|request|sort"
    "|file|tag|annotate|summari[sz]e|process|watch|do|delete|fix|discuss|revisit|scan"
)
_PARTS = "doi|pdf|file|attachment|source|full ?text|abstract|metadata|tags?|notes?|isbn|url"
_LEVEL = r"(?:very |most |top |high |low |medium |mid |not |less )?"
_STATUS = re.compile(
    "|".join(
        (
            rf"(?:(?:need|want|still|have) )?(?:to|2) ?(?:be )?(?:{_TO_DO})(?:e?d)?"
            r"(?: (?:later|next|soon|first|again|asap|list|\d+))?",
            r"(?:un|not |not yet |already |have |partly |partially |half |must ?)read",
            r"read(?: it)?(?: ?(?:later|next|soon|again|me|\d+))?|currently reading|reading list",
            r"(?:un|not )(?:filed|sorted|tagged|processed|reviewed|checked|cited|started)",
            r"done|finished|skimmed|annotated|summari[sz]ed|printed|downloaded|starred|flagged",
            r"in ?progress|wip|tbr|tbd|inbox|on hold|fixme|check me|favou?rites?|favs?|liked",
            rf"{_LEVEL}(?:important|interesting|relevant|urgent|useful|prio(?:rity)?(?: ?\d)?)",
            r"priority (?:high|medium|low)|irrelevant|\d stars?|(?:stars?|rating) ?\d",
            rf"(?:no|has|have|needs?|missing|invalid|broken|without) ?(?:{_PARTS})"
            r"(?: found)?",
            rf"(?:{_PARTS}) (?:missing|needed|not found|available)|broken ?link|multiple dois?",
            r"tablet modified|duplicates|retracted|mas ?import\w*|zotero import|file import.*",
            r"(?:no|imported from|added by) (?:citation data|mendeley|endnote|citavi|zotero).*",
            # German, French, Spanish and Portuguese, Italian, Dutch, Turkish, Polish
            r"(?:un|nicht )?gelesen|(?:noch )?zu lesen|noch lesen|(?:sehr )?wichtig|erledigt",
            r"a (?:re)?lire|(?:non|deja) lu|(?:por|para|sin|a) le(?:e)?r|(?:no |nao )?le?ido",
            r"importante|favoritos?|da leggere|(?:non )?letto|te lezen|(?:on)?gelezen|belangrijk",
            r"okunacak|okundu|okunmadı|onemli|do przeczytania|(?:nie)?przeczytane",
            # Russian, Chinese, Japanese
            r"(?:не ?)?прочитано|прочитать|важно",
            r"[未已待在精略泛必]读|[未已待]讀|[未既必]読|重要|待办",
        )
    )
)
_STATUS_GROUP = re.compile(r"\W*(?:(?:read(?:ing)?[ _-]?)?status|todo|prio(?:rity)?|rating)\s?[:/]")
_COMMAND = re.compile(r"/\w+")  # the form that tagging rules in Zotero plugins use: /unread
# Each of these is somebody's subject, and then their papers say so.
_DOUBTFUL = re.compile(
    r"reading|new|later|next|now|key|star|stars|queue|pending|archived?|tablet|duplicate|broken"
    r"|cited|checked|reviewed|processed|imported|included?|excluded?|maybe|pdf|paywall(?:ed)?"
    r"|lesen|lu|(?:19|20)\d\d(?: \d\d){0,2}"
)
_SHARE_THAT_SAY_SO = 0.2


def is_status(tag: str, texts: Iterable[str] = ()) -> bool:
    """Whether a tag is no subject. `texts` are those of its papers, and are read only in doubt."""
    name = fold(tag).strip()
    plain = " ".join(re.findall(r"[^\W_]+", name))
    unnumbered = re.sub(r"^\d{1,2} ", "", plain)  # people number their collections to sort them
    if not plain or _STATUS.fullmatch(plain) or _STATUS.fullmatch(unnumbered):
        return True
    if _STATUS_GROUP.match(name) or _COMMAND.fullmatch(name):
        return True
    if not _DOUBTFUL.fullmatch(plain):
        return False
    word = re.compile(rf"\b{plain.removesuffix('s')}s?\b")
    says_so = [bool(word.search(fold(text))) for text in texts]
    return sum(says_so) <= _SHARE_THAT_SAY_SO * len(says_so)
