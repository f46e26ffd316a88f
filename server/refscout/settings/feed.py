"""Where the feed's new papers come from. An outside source is asked only once it is named here."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from refscout.settings.section import Section

MAX_TOPICS = 50

SourceName = Literal["arxiv", "crossref", "europepmc", "openalex", "zotero"]


def _category(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z-]{2,8}(\.[A-Za-z-]{2,9})?", text.strip()):
        raise ValueError(f"{text[:40]!r} is not an arXiv category, such as cs.LG or q-bio.NC")
    archive, dot, subject = text.strip().partition(".")
    return archive.lower() + dot + (subject.upper() if len(subject) == 2 else subject.lower())


def _issn(text: str) -> str:
    found = re.fullmatch(r"([0-9]{4})[-–]?([0-9]{3}[0-9X])", text.strip().upper())
    if not found:
        raise ValueError(f"{text[:40]!r} is not an ISSN, such as 1097-6256")
    return f"{found[1]}-{found[2]}"


def _phrase(text: str) -> str:
    """Words only, since the services would read the rest as search syntax."""
    phrase = " ".join(re.findall(r"[^\W_]+", text.lower()))
    if not 1 < len(phrase) <= 100:
        raise ValueError("a phrase has between 2 and 100 letters")
    return phrase


Categories = Annotated[
    list[Annotated[str, AfterValidator(_category)]], Field(max_length=MAX_TOPICS)
]
Journals = Annotated[list[Annotated[str, AfterValidator(_issn)]], Field(max_length=MAX_TOPICS)]
Phrases = Annotated[list[Annotated[str, AfterValidator(_phrase)]], Field(max_length=MAX_TOPICS)]


class FeedSettings(Section):
    sources: list[SourceName] = Field(
        default=["zotero"], description="The sources that are on. See `refscout feed sources`."
    )
    arxiv: Categories = Field(default=[], description="The categories to follow on arXiv.")
    crossref: Journals = Field(default=[], description="The ISSNs to follow on Crossref.")
    europepmc: Phrases = Field(default=[], description="The phrases to follow on Europe PMC.")
    openalex: Phrases = Field(default=[], description="The phrases to follow on OpenAlex.")
    group_libraries: bool = Field(
        default=False, description="Whether Zotero's group libraries shape the feed."
    )

    def topics(self, source: str) -> list[str]:
        return list(dict.fromkeys(getattr(self, source, ())))
