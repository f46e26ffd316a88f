"""SimCPSR's settings and presets. Importing this does not load torch."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
UNTRAINED = "untrained"  # a very small encoder that needs no download

Cleaning = Literal["none", "stop-words", "paper"]
Preset = Literal["paper", "cpu", "gpu", "tiny"]


class Config(BaseModel):
    """The defaults are the paper's, with the values from its authors' code."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    encoder: str = "distilbert/distilroberta-base"  # a hub name or a folder
    cleaning: Cleaning = "paper"
    max_tokens: int = Field(default=300, ge=8)
    features: str = Field(default="TAKS", pattern="^(T|A|K|TA|TK|AK|TAK)S?$")

    temperature: float = Field(default=0.1, gt=0)
    stage1_epochs: int = Field(default=10, ge=0)
    stage1_batch: int = Field(default=32, ge=2)
    stage1_rate: float = Field(default=5e-6, gt=0)

    hidden: int = Field(default=512, ge=1)
    dropout: float = Field(default=0.1, ge=0, lt=1)
    stage2_epochs: int = Field(default=7, ge=0)
    stage2_batch: int = Field(default=16, ge=2)
    stage2_rate: float = Field(default=5e-5, gt=0)
    head_rate: float = Field(default=5e-5, gt=0)  # of the new layers in stage 2

    # After the stages, the encoder's vectors are cached, and these are trained on them.
    cached_tokens: int | None = Field(default=None, ge=8)  # read less of each text, to cache sooner
    projection_epochs: int = Field(default=0, ge=0)  # stage 1 for an encoder that stays frozen
    head_epochs: int = Field(default=6, ge=1)

    # The rest are additions, for an encoder that also serves tags, related papers and the feed.
    vary_text: bool = False  # drop parts of papers and scopes at random
    scope_tokens: int = Field(default=300, ge=8)
    scope_weight: float = Field(default=0, ge=0)  # of stage 1's loss during stage 2
    teachers: tuple[str, ...] = ()  # sentence encoders that the mean-pooled vector imitates
    teacher_weight: float = Field(default=30, ge=0)
    freeze_words: bool = False  # words that the corpus lacks then keep their place among the rest
    withheld: int = Field(default=0, ge=0)  # venues hidden from the encoder, to test new scopes


_SMALL = Config(
    encoder=MINILM,
    cleaning="stop-words",
    vary_text=True,
    temperature=0.05,
    scope_tokens=64,
    scope_weight=0.5,
    head_rate=2e-3,
    freeze_words=True,
)

PRESETS = {
    "paper": Config(),
    "cpu": _SMALL.model_copy(
        update={
            "cleaning": "none",
            "max_tokens": 256,
            "stage1_epochs": 0,
            "stage2_epochs": 0,
            "cached_tokens": 112,
            "projection_epochs": 6,
            "withheld": 40,
        }
    ),
    "gpu": _SMALL.model_copy(
        update={
            "max_tokens": 160,
            "stage1_epochs": 1,
            "stage1_batch": 256,
            "stage1_rate": 2e-4,
            "stage2_epochs": 6,
            "stage2_batch": 256,
            "stage2_rate": 3e-4,
            "teachers": (MINILM, "sentence-transformers/all-mpnet-base-v2"),
            "withheld": 40,
        }
    ),
    "tiny": _SMALL.model_copy(
        update={
            "encoder": UNTRAINED,
            "max_tokens": 48,
            "scope_tokens": 24,
            "hidden": 32,
            "stage1_epochs": 2,
            "stage1_rate": 5e-3,
            "stage2_epochs": 3,
            "stage2_batch": 8,
            "stage2_rate": 5e-3,
            "head_rate": 1e-2,
            "head_epochs": 8,
            "freeze_words": False,
        }
    ),
}
