"""A run's state, in a hidden folder beside its output. A kill at any moment leaves it usable.

Rows are appended to `rows.jsonl`, and count only once `run.json` gives their size.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from connote.batch.identity import Identity, first_change
from connote.batch.outputs import write_output
from connote.errors import InputError
from connote.storage import sha256


class Tally(BaseModel):
    rows: int = 0
    failed: int = 0
    first_error: str = ""


class _Run(BaseModel):
    format: Literal[1] = 1
    identity: Identity
    tally: Tally = Tally()
    size: int = 0
    output_sha256: str = ""


@contextmanager
def open_journal(output: Path, identity: Identity, overwrite: bool) -> Iterator["Journal"]:
    """The system drops the lock when its holder dies, so a killed run blocks nothing."""
    real = output.resolve()
    folder = real.with_name(f".{real.name}.connote")
    folder.mkdir(exist_ok=True)
    try:
        held = FileLock(folder / "lock").acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"another run is writing {output}") from error
    with held:
        yield Journal(folder, output, identity, overwrite)


class Journal:
    def __init__(self, folder: Path, output: Path, identity: Identity, overwrite: bool) -> None:
        self._folder, self._output, self._overwrite = folder, output, overwrite
        self._rows, self._state = folder / "rows.jsonl", folder / "run.json"
        self._run = _Run(identity=identity)
        self.finished = False
        self._take_over(self._earlier_run())

    @property
    def tally(self) -> Tally:
        return self._run.tally

    def append(self, lines: bytes) -> None:
        """Store more rows, which the tally already counts."""
        with self._rows.open("ab") as file:
            file.write(lines)
        _sync(self._rows)
        self._run.size += len(lines)
        self._save()

    def publish(self) -> None:
        scratch = self._folder / f"new-{self._output.name}"
        write_output(self._rows, scratch)
        _sync(scratch)
        self._run.output_sha256 = sha256(scratch)
        self._save()
        # Something else may have written there since the run began.
        self._protect_output()
        scratch.replace(self._output.resolve())
        self._rows.unlink()

    def _earlier_run(self) -> _Run | None:
        if not self._state.exists():
            return None
        try:
            return _Run.model_validate(json.loads(self._state.read_bytes()))
        except ValueError:
            self._refuse(f"{self._state} is damaged, or from another version of Connote")
            return None

    def _take_over(self, earlier: _Run | None) -> None:
        stored = self._rows.stat().st_size if self._rows.exists() else 0
        if earlier:
            published = self._output.exists() and sha256(self._output) == earlier.output_sha256
            resumable = not published and stored >= earlier.size
            changed = first_change(self._run.identity, earlier.identity)
            if changed and (published or resumable):
                made = "was made" if published else "has an unfinished run"
                self._refuse(f"{self._output} {made} with other {changed}")
            elif published or resumable:
                self._run, self.finished = earlier, published
        if self.finished:
            self._rows.unlink(missing_ok=True)
            return
        self._protect_output()
        if not self._run.size:
            # First, so that the earlier run can never claim this one's rows.
            self._state.unlink(missing_ok=True)
        with self._rows.open("ab") as file:
            file.truncate(self._run.size)

    def _protect_output(self) -> None:
        if self._output.exists() and self._output.stat().st_size:
            self._refuse(f"{self._output} exists, and is not this command's output")

    def _refuse(self, problem: str) -> None:
        if not self._overwrite:
            raise InputError(f"{problem}; name another output, or pass --overwrite to replace it")

    def _save(self) -> None:
        # One name for the scratch file, so that kills do not heap them up.
        scratch = self._state.with_suffix(".new")
        # Unlike pydantic's writer, this one takes file names that are not Unicode.
        scratch.write_text(json.dumps(self._run.model_dump()), encoding="ascii")
        _sync(scratch)
        scratch.replace(self._state)


def _sync(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
