"""What the user chooses of any run. Importing this does not load torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunOptions:
    seed: int = 0
    device: str = "auto"
    precision: str = "auto"
    minutes: float | None = None
