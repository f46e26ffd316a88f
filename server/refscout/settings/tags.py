"""How tags are suggested."""

from pydantic import Field

from refscout.settings.section import Section


class TagSettings(Section):
    precision: float = Field(
        default=0.8, ge=0.5, le=1, description="The share of unasked tags that must be right."
    )
