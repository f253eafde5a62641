"""Running a verb over rows, a chunk at a time, in input order."""

import logging
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path

from connote.batch.answers import Verb
from connote.batch.chunks import Answered, Chunk, Spread, answer_chunk, chunked
from connote.batch.identity import Identity
from connote.batch.inputs import input_records, snapshot
from connote.batch.journal import Tally, open_journal
from connote.batch.outputs import check_output
from connote.datasets.records import Record
from connote.text.files import STDIN, opener_for

logger = logging.getLogger(__name__)

# Is told the rows done so far, and how many there are if that is known.
Report = Callable[[int, int | None], None]


def run_batch(
    verb: Verb,
    source: Path,
    output: Path,
    identity: Identity,
    overwrite: bool,
    report: Report,
    spread: Spread | None = None,
) -> Tally:
    """The tally covers the whole output, with the rows of earlier attempts."""

    def here(chunks: Iterator[Chunk]) -> Generator[Answered, None, None]:
        return (answer_chunk(verb, source, chunk) for chunk in chunks)

    check_output(source, output)
    records, spread = input_records(verb, source), spread or here
    # A rename would destroy a pipe or a device, and what went into one cannot be resumed.
    if output == STDIN or (output.exists() and not output.is_file()):
        return _stream(spread, records, output, report)
    output.parent.mkdir(parents=True, exist_ok=True)
    with (
        snapshot(records, output.parent) as given,
        open_journal(output, {"input": given.sha256, **identity}, overwrite) as journal,
    ):
        tally = journal.tally
        if journal.finished:
            logger.info("%s is already complete; nothing was done", output)
            return tally
        if tally.rows:
            logger.info("Resuming after row %d of %d", tally.rows, given.rows)
        report(tally.rows, given.rows)
        for lines in _lines(spread, islice(given.records, tally.rows, None), tally):
            journal.append(lines)
            report(tally.rows, given.rows)
        journal.publish()
    return tally


def _stream(spread: Spread, records: Iterator[Record], output: Path, report: Report) -> Tally:
    tally, opener = Tally(), opener_for(output)
    with nullcontext(sys.stdout.buffer) if output == STDIN else opener(output, "wb") as file:
        for lines in _lines(spread, records, tally):
            file.write(lines)
            file.flush()
            report(tally.rows, None)
    return tally


def _lines(spread: Spread, records: Iterator[Record], tally: Tally) -> Iterator[bytes]:
    """Each chunk's output as JSON Lines, once `tally` has counted it."""
    with closing(spread(chunked(records))) as chunks:
        for answered in chunks:
            tally.rows += answered.rows
            tally.failed += len(answered.errors)
            tally.first_error = tally.first_error or next(iter(answered.errors), "")
            yield answered.lines.encode()
