"""Keeping what one reading of a library worked out, so that the next redoes only what changed."""

from collections.abc import Hashable
from typing import Any


class Reuse:
    """Results by the input that gave them. What a reading does not ask for is forgotten.

    Only the 64-bit hash of an input is kept, so that the library's text is not held twice.
    """

    def __init__(self) -> None:
        self._earlier: dict[int, Any] = {}
        self._current: dict[int, Any] = {}

    def start_reading(self) -> None:
        self._earlier, self._current = self._current, {}

    def take(self, source: Hashable) -> Any:
        """The last reading's result, or None. Each is given once, so the taker may change it."""
        key = hash(source)
        result = self._earlier.pop(key, None)
        if result is not None:
            self._current[key] = result
        return result

    def keep(self, source: Hashable, result: object) -> None:
        self._current[hash(source)] = result
