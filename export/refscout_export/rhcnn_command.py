"""The `refscout-export rhcnn` command."""

from pathlib import Path
from typing import Annotated

import typer

from refscout.console import stderr
from refscout.errors import InputError
from refscout.models.pack import MANIFEST, SHIPPED
from refscout.text import paper_text


def rhcnn(
    run: Annotated[Path, typer.Argument(help="The folder of a finished `train rhcnn` run.")],
    out: Annotated[
        Path, typer.Option(help="The pack to write. A new one takes its other parts from ours.")
    ],
) -> None:
    """Put an RHCNN run into a model pack, after checking it against PyTorch."""
    from refscout_export.pack import add_shipped_parts
    from refscout_export.rhcnn import export
    from refscout_training.rhcnn.weights import Weights

    weights = Weights.load(run)
    is_new = not (out / MANIFEST).exists()
    if is_new and out.exists() and any(out.iterdir()):
        raise InputError(f"{out} holds other files and no pack. Name a new folder with --out.")
    export(weights, out, _real_texts())
    if is_new:
        add_shipped_parts(out)
    stderr.print(f'Wrote {out}. To use it: refscout settings models.pack "{out.resolve()}"')


def _real_texts() -> list[str]:
    """The sample library's papers, and one text longer than any model reads."""
    from refscout.library import read_library
    from refscout.settings.library import LibrarySettings

    papers = read_library(SHIPPED.with_name("sample.bib"), LibrarySettings()).papers
    texts = [paper_text(paper.title, paper.abstract) for paper in papers]
    return [*texts[::4], " ".join(texts)]
