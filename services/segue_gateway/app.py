"""The routes of all three APIs, and the replies to errors."""

import logging
from importlib.metadata import version
from urllib.parse import urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException

from segue.contracts.replies import Failure, Problem
from segue.errors import BadRequest, SegueError
from segue_gateway import native, page, rates
from segue_gateway.backend import Backend
from segue_gateway.finishing import Finishing
from segue_gateway.lastfm import methods
from segue_gateway.listenbrainz import feedback, listens, submission
from segue_gateway.refusals import NotFound, TooLarge, message_of, status_of
from segue_gateway.schemas import add_schemas, reply

log = logging.getLogger("segue")


def build_app(backend: Backend, public_url: str | None) -> FastAPI:
    app = FastAPI(
        title="Segue",
        version=version("segue"),
        root_path=urlsplit(public_url or "").path,
        # Both would load scripts from a CDN, on the origin where the page keeps its token.
        docs_url=None,
        redoc_url=None,
        # Behind a proxy, a redirect could send a token to a plain HTTP address.
        redirect_slashes=False,
    )
    app.state.backend = backend
    for part in (submission, listens, feedback):
        app.include_router(part.router, prefix="/1", tags=["ListenBrainz"])
    app.include_router(methods.router, tags=["Last.fm"])
    app.include_router(native.router, prefix="/v1", tags=["Segue"])
    app.include_router(page.router)

    @app.get("/healthz", include_in_schema=False)
    async def alive() -> Response:
        return PlainTextResponse("ok\n")

    @app.get("/readyz", include_in_schema=False)
    async def ready() -> Response:
        problem = await backend.health.problem()
        return PlainTextResponse("not ready\n" if problem else "ok\n", 503 if problem else 200)

    add_schemas(app)
    for kind in (SegueError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(GZipMiddleware, minimum_size=1000, compresslevel=5)
    app.add_middleware(Finishing)
    # No cookie carries a token, so a foreign page gains nothing that it was not given.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Content-Type"],
        expose_headers=rates.HEADERS,
    )
    return app


async def _refuse(request: Request, cause: Exception) -> Response:
    error = _as_error(cause)
    status = cause.status_code if isinstance(cause, HTTPException) else status_of(error)
    if status == 503:
        log.warning("%s", error)
    if not request.url.path.removeprefix(request.app.root_path).startswith("/v1/"):
        status = 400 if isinstance(error, TooLarge) else status  # as ListenBrainz has it
        return reply({"code": status, "error": message_of(error)}, status)
    return reply(Failure(error=Problem(code=error.code, message=message_of(error))), status)


def _as_error(cause: Exception) -> SegueError:
    if isinstance(cause, SegueError):
        return cause
    if isinstance(cause, RequestValidationError):
        fault = cause.errors()[0]
        return BadRequest(f"{fault['loc'][-1]}: {fault['msg']}")
    return NotFound("There is no such route, or not for this method. /openapi.json lists them.")
