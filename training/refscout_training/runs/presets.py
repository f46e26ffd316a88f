"""Changing a preset from the command line. Importing this does not load torch."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from refscout.errors import InputError, describe_invalid

Preset = TypeVar("Preset")


def with_changes(preset: Preset, changes: Iterable[str]) -> Preset:
    """Each change is NAME=VALUE. The items of a list are separated by commas."""
    adapter = TypeAdapter(type(preset))
    values = adapter.dump_python(preset)
    for change in changes:
        name, equals, value = (part.strip() for part in change.partition("="))
        name = name.replace("-", "_")
        if not equals or name not in values:
            names = ", ".join(values)
            raise InputError(f"--set takes NAME=VALUE, not {change!r}. The names are {names}.")
        is_list = isinstance(values[name], tuple)
        values[name] = tuple(filter(None, value.split(","))) if is_list else value
    try:
        return adapter.validate_python(values)
    except ValidationError as error:
        raise InputError(f"--set {describe_invalid(error)}.") from error
