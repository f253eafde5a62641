"""From a job's events to an HTTP response. The job lasts only as long as its client stays."""

import asyncio
from collections.abc import AsyncIterator, Mapping

from starlette.datastructures import Headers
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from connote.datasets.records import Fields
from connote.server.jobs import Job
from connote.server.lanes import Lane
from connote.text.json_text import to_json

NDJSON = "application/x-ndjson"
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def refusal(status: int, error: str, headers: Mapping[str, str] | None = None) -> Response:
    return _json({"error": error}, status, headers)


class Reply(Response):
    def __init__(self, lane: Lane, job: Job) -> None:
        super().__init__()
        self._lane, self._job = lane, job

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._lane.is_full:
            busy = refusal(503, "the server has all the long jobs it can hold: try again later")
            return await busy(scope, receive, send)
        self._lane.add(self._job)
        try:
            async with asyncio.TaskGroup() as tasks:
                answering = tasks.create_task(self._answer(scope, receive, send))
                # This also comes once the whole answer is sent.
                while (await receive())["type"] != "http.disconnect":
                    pass
                answering.cancel()
        finally:
            self._lane.drop(self._job)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        if NDJSON in Headers(scope=scope).get("accept", ""):
            lines = (to_json(event) + "\n" async for event in self._events())
            return await StreamingResponse(lines, media_type=NDJSON).stream_response(send)
        *_, last = [event async for event in self._events()]
        if last.pop("event") == "result":
            return await _json(last["result"], 200)(scope, receive, send)
        status = last.pop("status")
        return await _json(last, status)(scope, receive, send)

    async def _events(self) -> AsyncIterator[Fields]:
        while (event := await self._job.events.get())["event"] not in ("result", "error"):
            yield event
        yield event


def _json(body: Fields, status: int, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(body), status, headers or _HEADERS.get(status), "application/json")
