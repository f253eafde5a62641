"""The routes."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect

from connote import __version__
from connote.errors import first_problem
from connote.runtime.preparations import under_way
from connote.server import schemas
from connote.server.guard import Guard, too_large
from connote.server.notices import kept_from_the_log
from connote.server.replies import NDJSON, refusal
from connote.server.service import Service
from connote.server.settings import Access, Models
from connote.text.files import MEGABYTE

_STATIC = Path(__file__).with_name("static")
_REFUSALS = {
    400: "The body cannot be read",
    401: "The token is missing or wrong",
    403: "A foreign Host or Origin",
    408: "The body took too long to arrive",
    413: "The body is too large",
    422: "Input that Connote cannot use",
    503: "The queue is full, or a model cannot be loaded",
}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"description": f"The result, or events with `Accept: {NDJSON}`", "content": {NDJSON: {}}},
    **{code: {"description": text, "model": schemas.Refusal} for code, text in _REFUSALS.items()},
}
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def create_app(models: Models, access: Access) -> Guard:
    app = FastAPI(
        title="Connote",
        version=__version__,
        lifespan=_lifespan,
        # These two pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        # It would record users' text, if the environment had set it up.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )
    service = Service(models, access)
    app.include_router(_verbs(service, access), prefix="/api")

    @app.get("/api/health")
    async def health() -> schemas.Health:
        return schemas.Health("ok", __version__, service.jobs, under_way())

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    # Some Windows registries call scripts plain text, which a browser then refuses.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))
    _refuse_in_one_sentence(app, access)
    # The guard sees a stated length. This counts a body that comes in chunks.
    app.add_middleware(RequestBodyLimitMiddleware, access.max_megabytes * MEGABYTE)
    return Guard(app, access)


def _verbs(service: Service, access: Access) -> APIRouter:
    # This only describes the token. The guard checks it, before a body is read.
    token = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    router = APIRouter(responses=_RESPONSES, dependencies=token)

    @router.post("/summarize", response_model=schemas.SummarizeAnswer)
    async def summarize(body: schemas.SummarizeRequest) -> Response:
        """Summarise a conversation, and guess at what it leaves unsaid."""
        return service.summarize(body)

    @router.post("/infer", response_model=schemas.InferAnswer)
    async def infer(body: schemas.InferRequest) -> Response:
        """Give commonsense guesses about an event or an utterance."""
        return service.infer(body)

    @router.post("/explain", response_model=schemas.ExplainAnswer)
    async def explain(body: schemas.ExplainRequest) -> Response:
        """Write different sentences on how two concepts relate."""
        return service.explain(body)

    @router.post("/read", response_model=schemas.ReadAnswer)
    async def read(body: schemas.ReadRequest) -> Response:
        """Give the turns of a conversation's text."""
        return service.read(body)

    # The body is the file itself: a form's parser would spool it to disk.
    file_body = {"requestBody": {"required": True, "content": _FILE}}

    @router.post("/upload", response_model=schemas.ReadAnswer, openapi_extra=file_body)
    async def upload(request: Request, reading: Annotated[schemas.Reading, Query()]) -> Response:
        """Give the turns of a chat export, a transcript or a zip."""
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            return refusal(422, "send the file as the whole body, and not in a form")
        return service.upload(await request.body(), reading)

    return router


def _refuse_in_one_sentence(app: FastAPI, access: Access) -> None:
    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        if problem["type"] == "json_invalid":
            return refusal(400, f"the body is not valid JSON: {problem['ctx']['error']}")
        # A place starts with "body" or "query", which says nothing new.
        problem["loc"] = problem["loc"][1:]
        if not problem["loc"] and problem["type"] != "string_unicode":
            return refusal(422, "the body must be a JSON object, sent as application/json")
        return refusal(422, first_problem(error))

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        text = too_large(access) if error.status_code == 413 else error.detail
        return refusal(error.status_code, text, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def cut_short(request: Request, error: ClientDisconnect) -> Response:
        return refusal(400, "the body was cut short")


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with kept_from_the_log():
        yield
