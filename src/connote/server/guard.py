"""Who may ask, and how much. A request is refused here before its body is read."""

import asyncio
from secrets import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from connote.server.replies import refusal
from connote.server.settings import Access
from connote.text.files import MEGABYTE

BODY_SECONDS = 120
BUSY = "the server is busy: try again in a moment"
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def too_large(access: Access) -> str:
    return f"the request is over this server's limit of {access.max_megabytes:,} MB"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access, self._held = app, access, 0
        self._names = {*_LOOPBACK_NAMES, *map(str.lower, access.host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if objection := self._objection(scope):
            return await refusal(*objection)(scope, receive, send_with_headers)
        is_work = scope["method"] == "POST"
        self._held += is_work
        try:
            return await self._app(scope, _with_deadline(receive), send_with_headers)
        finally:
            self._held -= is_work

    def _objection(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # A site that points its own name at this machine still sends that name.
        if _host_name(host) not in {*self._names, scope["server"][0]}:
            return 403, "the Host header is not a name of this server: see --allow-host"
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return 403, "requests from the pages of other sites are refused"
        # Every route that takes or gives a user's text is a POST.
        if scope["method"] != "POST":
            return None
        if not self._has_token(headers):
            return 401, "this server needs its token, as `Authorization: Bearer TOKEN`"
        if int(headers.get("content-length", 0)) > self._access.max_megabytes * MEGABYTE:
            return 413, too_large(self._access)
        return (503, BUSY) if self._held >= self._access.queue else None

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        token = self._access.token
        return not token or (
            scheme.lower() == "bearer" and compare_digest(given.encode(), token.encode())
        )


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _with_deadline(receive: Receive) -> Receive:
    """A body that never ends would keep its place in the queue for ever."""
    deadline: float | None = asyncio.get_running_loop().time() + BODY_SECONDS

    async def receive_in_time() -> Message:
        nonlocal deadline
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, "the request's body took too long to arrive") from None
        deadline = deadline if message.get("more_body") else None
        return message

    return receive_in_time
