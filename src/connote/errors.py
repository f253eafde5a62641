"""The errors that Connote raises on purpose. Each message is one line that names the cause."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class ConnoteError(Exception):
    """Base of the errors below."""


class InputError(ConnoteError, ValueError):
    """A text, file or option that Connote cannot use."""


class ModelError(ConnoteError):
    """A model that cannot be found, downloaded or loaded."""


def first_problem(error: "ValidationError") -> str:
    """Put a validation error in one line."""
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        return f'"{field}" is missing'
    if problem["type"] == "extra_forbidden":
        return f'"{field}" is not a known key'
    return f'"{field}": {message}' if field else message
