"""Admits a check before its body is read: a full queue gets 503, and too large a body 413."""

from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jiaodui.server.service import Service


def refusal(path: str, status: int, reason: str, headers: Mapping[str, str] | None = None) -> Response:
    if path.startswith("/v2"):
        return PlainTextResponse(f"Error: {reason}".encode(errors="replace"), status, headers)
    return JSONResponse({"detail": reason.encode(errors="replace").decode()}, status, headers)


class Gate:
    def __init__(self, app: ASGIApp, service: Service, body_limits: Mapping[str, int]) -> None:
        """`body_limits` names the routes that do work, each with its most bytes."""
        self._app, self._service, self._body_limits = app, service, body_limits
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if path not in self._body_limits:
            await self._app(scope, receive, send)
            return
        limit, metrics, received = self._body_limits[path], self._service.metrics, 0
        too_large = f"the request is over the limit of {limit} bytes"

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                metrics.requests.labels(path, message["status"]).inc()
            await send(message)

        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            await refusal(path, 413, too_large)(scope, receive, send_counted)
        elif self._admitted >= self._service.policy.max_requests:
            await refusal(path, 503, "the server is busy", {"Retry-After": "1"})(scope, receive, send_counted)
        else:
            self._admitted += 1
            try:
                with metrics.in_progress.track_inprogress(), metrics.seconds.labels(path).time():
                    await self._app(scope, receive_within_limit, send_counted)
            finally:
                self._admitted -= 1
