"""The unit of a batch's work: some rows in, and their output lines and failures out."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from connote.batch.answers import Verb, answer
from connote.datasets.records import Record
from connote.text.json_text import to_json

_ROWS = 64

Chunk = list[Record]


@dataclass(frozen=True)
class Answered:
    lines: str
    rows: int
    # One for each failed row, with its place.
    errors: list[str]


# Answers every chunk, in order, somewhere other than in this process.
Spread = Callable[[Iterator[Chunk]], Generator[Answered, None, None]]


def chunked(records: Iterator[Record]) -> Iterator[Chunk]:
    while chunk := list(islice(records, _ROWS)):
        yield chunk


def answer_chunk(verb: Verb, source: Path, chunk: Chunk) -> Answered:
    answers = answer(verb, source, chunk)
    errors = [
        f"{record.where(source)}: {one.error}"
        for record, one in zip(chunk, answers, strict=True)
        if one.error
    ]
    return Answered("".join(to_json(one.row) + "\n" for one in answers), len(chunk), errors)
