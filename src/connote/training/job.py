"""A recipe bound to its data and its output folder."""

import json
import logging
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from connote.datasets.rows import Row, read_rows
from connote.errors import InputError
from connote.runtime.cache import check_base
from connote.runtime.hub import fetch
from connote.runtime.manifest import Base
from connote.runtime.vocabulary import Vocabulary
from connote.storage import replacing, sha256
from connote.training.recipe import DataFile, Recipe

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
_CHUNK = 32
_SECONDS_BETWEEN_REPORTS = 60


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    data: Path
    output: Path

    @property
    def work(self) -> Path:
        """Holds what only training needs: the checkpoint, the log and prepared data."""
        return self.output / "training"

    @cached_property
    def base_folder(self) -> Path:
        local = self.data / self.recipe.base
        name = str(local.resolve()) if local.is_dir() else self.recipe.base
        folder = fetch(Base(name=name, revision=self.recipe.revision))
        check_base(folder, self.recipe.method.task, self.recipe.base)
        return folder

    @property
    def base(self) -> Base:
        if (self.data / self.recipe.base).is_dir():
            return Base(name=str(self.base_folder))
        # The hub's cache names each folder by its commit, which pins an unpinned recipe.
        return Base(name=self.recipe.base, revision=self.base_folder.name)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of_base(self.base_folder)

    @cached_property
    def identity(self) -> dict[str, Any]:
        data = self.recipe.data
        names = [file.path for file in (*data.train, *data.validation)] + data.held_out
        paths = [self.data / name for name in names] + self.corpus_files()
        if missing := [path for path in paths if not path.is_file()]:
            raise InputError(f"cannot read {missing[0]}: no such file; is --data right?")
        return {
            "recipe": self.recipe.model_dump(mode="json"),
            "data_sha256": {
                str(path).removeprefix(f"{self.data}/"): sha256(path) for path in paths
            },
        }

    def claim_output(self) -> None:
        """Start in an empty folder, or go on in one that this same job began."""
        record, identity = self.work / "job.json", self.identity
        if record.is_file():
            if json.loads(record.read_bytes()) != identity:
                raise InputError(f"{self.output} holds a run of another recipe or other data")
        elif self.output.exists() and set(self.output.iterdir()) - {self.work}:
            raise InputError(f"{self.output} is not empty; choose another --output")
        else:
            with replacing(record) as scratch:
                scratch.write_text(json.dumps(identity, indent=2), encoding="utf-8")

    def random(self, purpose: str) -> random.Random:
        return random.Random(f"{self.recipe.seed} {purpose}")

    def rows(self, files: Sequence[DataFile], kind: type[Row]) -> list[Row]:
        chosen = []
        for file in files:
            rows = read_rows(self.data / file.path, kind)
            if file.rows and file.rows < len(rows):
                rows = self.random(file.path).sample(rows, file.rows)
            chosen += rows
        return chosen

    def corpus_files(self) -> list[Path]:
        paths = [self.data / name for name in self.recipe.data.corpus]
        return [
            file
            for path in paths
            for file in (sorted(path.glob("*.txt*")) if path.is_dir() else [path])
        ]

    def model(self, name: str) -> str | Path:
        """A model named in the recipe: a folder under the data folder, or any usual name."""
        return self.data / name if "/" in name and (self.data / name).is_dir() else name

    def prepared(
        self, name: str, items: Sequence[Item], prepare: Callable[[Sequence[Item]], list[Any]]
    ) -> list[Any]:
        """Map slow work over items, keeping its JSON results so that a kill loses little."""
        path = self.work / f"{name}.jsonl"
        with FileLock(path.with_suffix(".lock")), path.open("a+b") as file:
            file.seek(0)
            lines = [line for line in file if line.endswith(b"\n")]
            file.truncate(sum(map(len, lines)))
            reported = time.monotonic()
            while len(lines) < len(items):
                results = prepare(items[len(lines) : len(lines) + _CHUNK])
                new = [json.dumps(result).encode() + b"\n" for result in results]
                file.writelines(new)
                file.flush()
                lines += new
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    logger.info("Preparing %s: %d of %d", name, len(lines), len(items))
        return [json.loads(line) for line in lines]
