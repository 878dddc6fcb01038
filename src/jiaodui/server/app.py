"""Puts the routes, the page and the guards together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Scope

from jiaodui.errors import JiaoduiError
from jiaodui.server.api import api_routes
from jiaodui.server.gate import Gate, refusal
from jiaodui.server.languagetool import languagetool_routes
from jiaodui.server.page import BODY_LIMITS, page_routes
from jiaodui.server.second_reading import second_reading_routes
from jiaodui.server.service import Service

_STATIC = Path(__file__).with_name("static")
_PAGE_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# After an upgrade, a browser must not mix old scripts with new.
_ASK_AGAIN = {"Cache-Control": "no-cache"}


class _FreshFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_ASK_AGAIN)
        return response


async def _refuse(request: Request, error: Exception) -> Response:
    path = request.url.path
    if isinstance(error, HTTPException):
        return refusal(path, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        # FastAPI's own answer would repeat the text.
        return refusal(path, 422, "; ".join(f"{'.'.join(map(str, p['loc']))}: {p['msg']}" for p in error.errors()))
    return refusal(path, 400, error.plain if isinstance(error, JiaoduiError) else str(error))


def create_app(service: Service) -> FastAPI:
    # FastAPI's documentation pages load their scripts from elsewhere.
    app = FastAPI(title="jiaodui", version=version("jiaodui"), docs_url=None, redoc_url=None)
    app.include_router(api_routes(service))
    app.include_router(languagetool_routes(service))
    app.include_router(page_routes(service))
    app.include_router(second_reading_routes(service))
    app.mount("/static", _FreshFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY, **_ASK_AGAIN})

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however busy the server is."""
        return {"status": "ok"}

    @app.get("/metrics", include_in_schema=False)
    async def metrics() -> Response:
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    for kind in (HTTPException, RequestValidationError, JiaoduiError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    limits = dict.fromkeys(("/v1/check", "/v1/check-many", "/v2/check", "/page/piece"), service.policy.max_body_bytes)
    app.add_middleware(Gate, service=service, body_limits=limits | BODY_LIMITS)
    if service.policy.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=service.policy.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
        )
    return app
