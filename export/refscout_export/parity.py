"""The texts on which an export is compared with PyTorch."""

from pathlib import Path

from refscout.library import read_library
from refscout.models.pack import SHIPPED
from refscout.text import paper_text


def parity_texts(library: Path | None = None) -> list[str]:
    """Whole papers, titles, and one text past any encoder's length. Default: the sample's."""
    papers = read_library(library or SHIPPED.with_name("sample.bib")).papers[:20]
    whole = [paper_text(paper.title, paper.abstract) for paper in papers]
    return [*whole, *(paper.title for paper in papers[:10]), " ".join(whole)]
