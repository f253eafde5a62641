"""One request's work, as it passes between the event loop and a worker thread."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field

from connote.batch.answers import Verb
from connote.datasets.records import Fields


@dataclass(eq=False)
class Job:
    fields: Fields
    # Runs in the worker, since it may take long. A batch uses the verb of its first job.
    verb: Callable[["Job"], Verb]
    # Jobs with equal options can share a batch. With none, a job runs alone.
    options: Hashable = None
    # What the library has to tell this client, such as a title that it left out.
    notices: list[str] = field(default_factory=list)
    is_abandoned: bool = False
    events: asyncio.Queue[Fields] = field(default_factory=asyncio.Queue)
    _loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)

    def tell(self, event: str, /, **details: object) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self.events.put_nowait, {"event": event, **details})


class AbandonedError(Exception):
    """Ends work whose clients have all left."""


def stop_if_abandoned(*jobs: Job) -> None:
    if all(job.is_abandoned for job in jobs):
        raise AbandonedError
