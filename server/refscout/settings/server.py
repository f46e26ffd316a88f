"""How the server listens."""

from pydantic import Field

from refscout.settings.section import Section


class ServerSettings(Section):
    port: int = Field(
        default=23129, ge=0, le=65535, description="The loopback port. 0: any free one."
    )
