"""Queues with threads of their own, in which waiting jobs share a batch."""

import logging
import re
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from dataclasses import replace
from functools import partial
from pathlib import Path

from connote.batch.answers import answer
from connote.datasets.records import Fields, Record
from connote.errors import InputError, ModelError
from connote.runtime.engine import before_batch
from connote.server.jobs import AbandonedError, Job, stop_if_abandoned
from connote.server.notices import noting

logger = logging.getLogger(__name__)

_FLAG = re.compile(r"(?<!\S)--(chat|date-order|format|last|rename|since|until)\b")


class Lane:
    def __init__(self, threads: int = 1, batch: int = 1, places: int | None = None) -> None:
        self._pool, self._batch, self._places = ThreadPoolExecutor(threads), batch, places
        self._waiting: list[Job] = []
        self._running = 0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return len(self._waiting) + self._running

    @property
    def is_full(self) -> bool:
        return self._places is not None and len(self) >= self._places

    def add(self, job: Job) -> None:
        job.tell("waiting")
        with self._lock:
            self._waiting.append(job)
        # A fresh context, so that an idle thread holds on to no job.
        self._pool.submit(Context().run, self._work)

    def drop(self, job: Job) -> None:
        job.is_abandoned = True
        with self._lock:
            if job in self._waiting:
                self._waiting.remove(job)

    def _work(self) -> None:
        jobs = self._take()
        try:
            for job in jobs:
                job.tell("started")
            _run(jobs)
        finally:
            with self._lock:
                self._running -= len(jobs)

    def _take(self) -> list[Job]:
        """The oldest job, and those that can run with it."""
        with self._lock:
            jobs = self._waiting[:1]
            if jobs and (options := jobs[0].options) is not None:
                jobs = [job for job in self._waiting if job.options == options][: self._batch]
            self._waiting = [job for job in self._waiting if job not in jobs]
            self._running += len(jobs)
            return jobs


def _run(jobs: list[Job]) -> None:
    before_batch.set(partial(stop_if_abandoned, *jobs))
    try:
        stop_if_abandoned(*jobs)
        for job, row in zip(jobs, _rows(jobs), strict=True):
            if "error" in row:
                job.tell("error", status=422, **row | {"error": _in_http_terms(row["error"])})
            else:
                job.tell("result", result=row | ({"notices": job.notices} if job.notices else {}))
    except AbandonedError:
        pass
    except (InputError, ModelError, OSError) as error:
        status = 422 if isinstance(error, InputError) else 503
        for job in jobs:
            job.tell("error", status=status, error=_in_http_terms(str(error)))
    except Exception as error:
        _recover(jobs, error)


def _rows(jobs: list[Job]) -> list[Fields]:
    verb = jobs[0].verb(jobs[0])

    def check(fields: Fields) -> object:
        with noting(fields["job"].notices):
            return verb.check(fields)

    records = [Record({}, job.fields | {"job": job}) for job in jobs]
    # What is said during a shared run cannot be told apart, and must not reach a stranger.
    with noting(jobs[0].notices if len(jobs) == 1 else []):
        return [one.row for one in answer(replace(verb, check=check), Path(), records)]


def _recover(jobs: list[Job], error: Exception) -> None:
    """A fault in one request must not cost its neighbours their answers."""
    if len(jobs) > 1:
        for job in jobs:
            job.notices.clear()
            _run([job])
        return
    # The error's own message may quote the user's text.
    place = traceback.extract_tb(error.__traceback__)[-1]
    logger.error("A request failed: %s at %s:%s", type(error).__name__, *place[:2])
    jobs[0].tell("error", status=500, error="Connote failed on this request, which is a bug")


def _in_http_terms(message: str) -> str:
    """The readers name their options as the command line does."""
    return _FLAG.sub(lambda flag: f'"{flag[1].replace("-", "_")}"', message)
