"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of the settings file. A misspelt name is an error, never silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)
