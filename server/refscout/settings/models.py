"""Which models to run, and where."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from refscout.settings.section import Section


class ModelSettings(Section):
    pack: Path | None = Field(default=None, description="A model pack. Unset: the shipped one.")
    encoder: Path | None = Field(
        default=None, description="Another encoder for the library, from `refscout-export`."
    )
    device: Literal["auto", "cpu"] = Field(
        default="auto", description="`auto` uses CUDA where it works; `cpu` never tries it."
    )
