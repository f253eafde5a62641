"""Answering chunks on Ray Data. Actors only compute; the command alone writes the journal.

So a chunk that Ray runs again, after an actor's death, is still stored once.
"""

import json
import logging
import os
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from connote.batch.answers import Verb
from connote.batch.chunks import Answered, Chunk, answer_chunk
from connote.batch.ray_session import ray_session, require_ray
from connote.datasets.records import Record
from connote.errors import ConnoteError, InputError
from connote.runtime import engine
from connote.text.files import MEGABYTE

# Ray Data cannot stream from this process, so it gets the rows a round at a time. Each round has
# new actors, and so must be long beside loading a model.
_ROUND_CHUNKS_AN_ACTOR = 64
_ROUND_BYTES = 256 * MEGABYTE
# Without a limit, a row that kills its actor would be tried for ever. A limit on the tries
# themselves would run out while a lost node's actor waits for a core.
_RESTARTS = 3


@dataclass(frozen=True)
class RayJob:
    """A `Spread`. Each actor calls `load` once; `actors` is by default all that fit."""

    load: Callable[[], Verb]
    source: Path
    address: str
    actors: int | None = None
    working_folder: Path = field(default_factory=Path.cwd)

    def __post_init__(self) -> None:
        require_ray()
        if self.actors is not None and self.actors < 1:
            raise InputError(f"--actors must be 1 or more, not {self.actors}")

    def __call__(self, chunks: Iterator[Chunk]) -> Generator[Answered, None, None]:
        # As JSON, since Ray Data would force the rows' own keys into one table's types.
        texts = (json.dumps(chunk, default=vars) for chunk in chunks)
        with ray_session(self.address, self.actors):
            _configure()
            for first in texts:
                yield from self._round(chain([first], texts))

    def _round(self, texts: Iterator[str]) -> Iterator[Answered]:
        import ray

        # Asked every round, so that nodes that have joined are used.
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0))
        actors = self.actors or gpus or int(resources.get("CPU", 0)) or 1
        items = [{"chunk": text} for text in _one_round(texts, actors)]
        actors = min(actors, len(items))
        replies = ray.data.from_items(items, override_num_blocks=len(items)).map_batches(
            _Actor,
            fn_constructor_args=[self],
            batch_size=None,
            # A chunk that queues behind a slow one could have gone to an idle actor.
            compute=ray.data.ActorPoolStrategy(size=actors, max_tasks_in_flight_per_actor=1),
            num_cpus=1,
            num_gpus=min(gpus, 1),
            max_restarts=_RESTARTS,
        )
        try:
            for batch in replies.iter_batches(batch_size=None, prefetch_batches=0):
                yield from map(_opened, batch["reply"])
        except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError) as error:
            raise ConnoteError(
                "Ray's actors keep dying, perhaps for lack of memory; "
                "run the command again with fewer --actors to resume"
            ) from error


class _Actor:
    def __init__(self, job: RayJob) -> None:
        self._job = job
        # Ray counts the core that it gives an actor, but does not hold the actor to it.
        engine.most_cores = 1
        # Another node needs the folder only where the command names a relative path.
        with suppress(OSError):
            os.chdir(job.working_folder)

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        return {"reply": [json.dumps(self._reply(text)) for text in batch["chunk"]]}

    def _reply(self, text: str) -> dict[str, Any]:
        chunk, source = [Record(**record) for record in json.loads(text)], self._job.source
        try:
            # Or each file would be stored as a failed row, which no later run would redo.
            if "file" in chunk[0].place and not source.is_dir():
                raise InputError(f"it has no folder {source}")
            return vars(answer_chunk(self._verb, source, chunk))
        except (ConnoteError, OSError) as error:
            # If it were raised, Ray would bury it in tracebacks.
            return {"problem": str(error)}

    @cached_property
    def _verb(self) -> Verb:
        return self._job.load()


def _opened(reply: str) -> Answered:
    fields = json.loads(reply)
    if "problem" in fields:
        raise ConnoteError(f"on a Ray node: {fields['problem']}")
    return Answered(**fields)


def _one_round(texts: Iterator[str], actors: int) -> Iterator[str]:
    size = 0
    for count, text in enumerate(islice(texts, actors * _ROUND_CHUNKS_AN_ACTOR), 1):
        yield text
        size += len(text)
        if size >= _ROUND_BYTES and count % actors == 0:
            return


def _configure() -> None:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.max_consecutive_actor_init_deaths = _RESTARTS
    # A first download, or a chunk of long meetings, can outlast Ray's half an hour.
    context.execution_no_progress_timeout_s = -1
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    # `max_restarts` has no other way in yet.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
