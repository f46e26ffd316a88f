"""The errors that both fronts show as one-line messages. Each states its cause and its remedy."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class RefscoutError(Exception):
    """A problem that the user can act on."""

    status = 500  # the HTTP status that the API gives it


class InputError(RefscoutError):
    """A request, an option or a data file is wrong."""

    status = 400


class NotFoundError(RefscoutError):
    """No paper, tag, collection or venue goes by that name."""

    status = 404


class LibraryError(RefscoutError):
    """A library is missing, empty, too large or unreadable."""

    status = 409


class NotReadyError(RefscoutError):
    """The server is still reading the library. The same request will work later."""

    status = 503


class SettingsError(RefscoutError):
    """The settings file, or a value for it, is wrong."""

    status = 400


class StoreError(RefscoutError):
    """The cache or the user's data cannot be read or written."""


class ModelError(RefscoutError):
    """The model pack is missing or damaged, or cannot run here."""


class SourceError(RefscoutError):
    """An outside service did not give a usable answer."""

    status = 502


class RuntimeMissingError(ModelError):
    """ONNX Runtime does not load on this machine. Suggestions can still come from words."""


def describe_invalid(error: "ValidationError") -> str:
    """The first fault that pydantic found, as `place: reason`."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    reason = "no such name" if first["type"] == "extra_forbidden" else first["msg"]
    reason = reason.removeprefix("Value error, ").removesuffix(".")
    return f"{place}: {reason}" if place else reason
