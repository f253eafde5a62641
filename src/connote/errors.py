"""The errors that Connote raises on purpose. Each message is one line that names the cause."""

from collections.abc import Sequence
from typing import Any, Protocol


class ConnoteError(Exception):
    """Base of the errors below."""


class InputError(ConnoteError, ValueError):
    """A text, file or option that Connote cannot use."""


class SeveralChatsError(InputError):
    """An export from which one of `chats` must be chosen."""

    chats: tuple[str, ...] = ()


class ModelError(ConnoteError):
    """A model that cannot be found, downloaded or loaded."""


class _Invalid(Protocol):
    """As pydantic and FastAPI raise."""

    def errors(self) -> Sequence[Any]: ...


def first_problem(error: _Invalid) -> str:
    """Put a validation error in one line."""
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    message: str = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing":
        return f'"{field}" is missing'
    if problem["type"] == "extra_forbidden":
        return f'"{field}" is not a known key'
    return f'"{field}": {message}' if field else message
