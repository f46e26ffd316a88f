"""Which venues to suggest."""

from pydantic import Field

from refscout.settings.section import Section


class VenueSettings(Section):
    exclude: list[str] = Field(default=[], description="Venues never to suggest: names or ISSNs.")
