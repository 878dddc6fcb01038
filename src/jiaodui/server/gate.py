"""Admits a check before its body is read, and sees that no request keeps its place for ever."""

import asyncio
from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jiaodui.messages import tr
from jiaodui.server.service import Service

# A body may pause for a while, but may not trickle.
_SLOWEST_BYTES_A_SECOND = 1024


def refusal(path: str, status: int, reason: str, headers: Mapping[str, str] | None = None) -> Response:
    if path.startswith("/v2"):
        return PlainTextResponse(f"Error: {reason}".encode(errors="replace"), status, headers)
    return JSONResponse({"detail": reason.encode(errors="replace").decode()}, status, headers)


def _too_large(limit: int) -> str:
    return tr("the request is over the limit of {limit} bytes", limit=limit)


class _Body:
    """Receives a body within its limits of size and of time."""

    def __init__(self, receive: Receive, limit: int, patience: float) -> None:
        self._receive, self._limit, self._patience = receive, limit, patience
        self._clock = asyncio.get_running_loop().time
        self._deadline: float | None = self._clock() + patience
        self._received = 0

    async def __call__(self) -> Message:
        try:
            async with asyncio.timeout_at(self._deadline):
                message = await self._receive()
        except TimeoutError:
            raise HTTPException(408, tr("the request came too slowly"), {"Connection": "close"}) from None
        size = len(message.get("body", b""))
        self._received += size
        if self._received > self._limit:
            raise HTTPException(413, _too_large(self._limit))
        if self._deadline is not None and message.get("more_body"):
            self._deadline = min(self._deadline + size / _SLOWEST_BYTES_A_SECOND, self._clock() + self._patience)
        else:
            self._deadline = None
        return message


class Gate:
    def __init__(self, app: ASGIApp, service: Service, body_limits: Mapping[str, int]) -> None:
        """`body_limits` names the routes that do work, each with its most bytes."""
        self._app, self._service, self._body_limits = app, service, body_limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if path not in self._body_limits:
            await self._app(scope, receive, send)
            return
        limit, service, answering = self._body_limits[path], self._service, False

        async def send_counted(message: Message) -> None:
            nonlocal answering
            if message["type"] == "http.response.start":
                answering = True
                service.metrics.requests.labels(path, message["status"]).inc()
            async with asyncio.timeout(service.policy.patience_seconds):
                await send(message)

        async def refuse(status: int, reason: str) -> None:
            await refusal(path, status, reason, {"Retry-After": "1"} if status == 503 else None)(
                scope, receive, send_counted
            )

        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            await refuse(413, _too_large(limit))
        elif service.is_full:
            await refuse(503, tr("the server is busy"))
        else:
            try:
                async with service.admitted(path):
                    await self._app(scope, _Body(receive, limit, service.policy.patience_seconds), send_counted)
            except* TimeoutError:
                # The server is stopping, or the client has stopped reading. An answer that has begun is cut short.
                if not answering:
                    await refuse(503, tr("the server is stopping"))
