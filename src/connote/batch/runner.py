"""Running a verb over JSON Lines, a chunk at a time, in input order."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

from connote.datasets.rows import numbered_lines, parse_object
from connote.errors import InputError
from connote.storage import replacing
from connote.text.files import STDIN, label, opener_for
from connote.text.json_text import to_json

FORMAT = 1
_CHUNK_ROWS = 64
Fields = dict[str, Any]


@dataclass(frozen=True)
class Verb:
    """`check` turns one row into a request or raises `InputError`; `run` answers many."""

    check: Callable[[Fields], Any]
    run: Callable[[Sequence[Any]], Sequence[Any]]
    # Input keys that the output repeats, so that a row can be known without an id.
    echoed: tuple[str, ...] = ()


@dataclass
class Tally:
    rows: int = 0
    failed: int = 0
    first_error: str = ""


def run_batch(
    verb: Verb, source: Path, output: Path, overwrite: bool, report: Callable[[int], None]
) -> Tally:
    """A row that cannot be used gets an "error" in its place, and the others still run."""
    tally, lines = Tally(), numbered_lines(source)
    with _writing(source, output, overwrite) as file:
        while chunk := list(islice(lines, _CHUNK_ROWS)):
            for (number, _), row in zip(chunk, _answer(verb, chunk), strict=True):
                file.write(to_json(row).encode() + b"\n")
                if "error" in row:
                    tally.failed += 1
                    where = f"{label(source)}, line {number}"
                    tally.first_error = tally.first_error or f"{where}: {row['error']}"
            file.flush()
            tally.rows += len(chunk)
            report(tally.rows)
    return tally


def _answer(verb: Verb, chunk: Sequence[tuple[int, bytes]]) -> list[Fields]:
    rows, requests = [], []
    for number, line in chunk:
        row: Fields = {}
        try:
            fields = parse_object(line)
            row |= {key: fields[key] for key in ("id", *verb.echoed) if key in fields}
            requests.append(verb.check(fields))
        except InputError as error:
            row |= {"error": str(error), "line": number}
        rows.append(row)
    results = iter(verb.run(requests))
    return [
        row | ({} if "error" in row else vars(next(results))) | {"format": FORMAT} for row in rows
    ]


@contextmanager
def _writing(source: Path, output: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    if output == STDIN:
        yield sys.stdout.buffer
        return
    opener = opener_for(output)
    if output.is_dir():
        raise InputError(f"{output} is a folder; name a file for the output")
    if output.is_file():
        if source.exists() and output.samefile(source):
            raise InputError(f"{output} is the input; name another file for the output")
        if output.stat().st_size and not overwrite:
            raise InputError(f"{output} exists; pass --overwrite to replace it")
    elif output.exists():
        # A pipe or a device, which a rename would destroy.
        with opener(output, "wb") as file:
            yield file
        return
    with replacing(output.resolve()) as scratch, opener(scratch, "wb") as file:
        yield file
