"""LaTeX and HTML to plain text, shared by training and serving."""

import html
import re

from pylatexenc.latex2text import LatexNodes2Text

_TAG = re.compile(r"</?[a-zA-Z][\w:]*(?:\s+[\w:-]+=\"[^\"]*\")*\s*/?>")
_BARE_SIGN = re.compile(r"(?<!\\)([%&#])")
_LATEX = LatexNodes2Text()


def html_to_text(markup: str) -> str:
    """For text that may hold HTML or JATS, and no LaTeX."""
    return " ".join(html.unescape(_TAG.sub("", markup)).split())


def plain_text(markup: str) -> str:
    """For text that may hold LaTeX, HTML or both."""
    text = html_to_text(markup)
    if "\\" in text:
        return " ".join(_LATEX.latex_to_text(_BARE_SIGN.sub(r"\\\1", text)).split())
    return text.replace("{", "").replace("}", "")
