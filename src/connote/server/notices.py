"""The library's notices may quote a user's text, so they go to that user and to no log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# These speak only of models and of the server itself.
_SAFE_TO_LOG = ("connote.runtime.", "connote.server.")
_notices: ContextVar[list[str]] = ContextVar("notices")


@contextmanager
def noting(notices: list[str]) -> Iterator[None]:
    earlier = _notices.set(notices)
    try:
        yield
    finally:
        _notices.reset(earlier)


class _Divider(logging.Handler):
    def __init__(self, log: list[logging.Handler]) -> None:
        super().__init__()
        self._log = log

    def emit(self, record: logging.LogRecord) -> None:
        if record.name.startswith(_SAFE_TO_LOG):
            for handler in self._log:
                handler.handle(record)
        else:
            _notices.get([]).append(record.getMessage())


@contextmanager
def kept_from_the_log() -> Iterator[None]:
    logger = logging.getLogger("connote")
    handlers, propagate, level = logger.handlers, logger.propagate, logger.level
    logger.handlers, logger.propagate = [_Divider(handlers or logging.root.handlers)], False
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)
