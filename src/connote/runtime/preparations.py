"""The models that this process is getting ready for their first use, for a page to show."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal


@dataclass(eq=False)
class Preparation:
    model: str
    step: Literal["downloading", "converting"] = "downloading"
    # Of the file that is being downloaded.
    bytes_done: int = 0
    bytes_total: int | None = None

    def downloaded(self, done: int, total: int | None) -> None:
        self.bytes_done, self.bytes_total = done, total


_under_way: list[Preparation] = []


def under_way() -> list[Preparation]:
    return _under_way.copy()


@contextmanager
def preparing(model: str) -> Iterator[Preparation]:
    preparation = Preparation(model)
    _under_way.append(preparation)
    try:
        yield preparation
    finally:
        _under_way.remove(preparation)
