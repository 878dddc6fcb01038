"""Starts and stops the server."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import speak, tr
from jiaodui.reports.progress import say
from jiaodui.server.app import create_app
from jiaodui.server.service import Policy, Service
from jiaodui.settings import Settings

_SECONDS_TO_REFUSE = 2
# Its slips make the model and the rules load the tables that they open only on suspicion.
_WARM_UP = "他们按照统一布署，把今天的天汽记了下来。"


class Server(uvicorn.Server):
    def __init__(self, service: Service, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            # httptools refuses the offer of HTTP/2 that Java's client makes with every request.
            http="h11",
            ws="none",
            # LanguageTool's clients may put the text in the URL.
            access_log=False,
            log_level="error",
            timeout_graceful_shutdown=int(service.policy.grace_seconds) + _SECONDS_TO_REFUSE,
        )
        super().__init__(config)
        self._service = service

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Left to uvicorn, a request that outlasts the grace would get 500.
        asyncio.get_running_loop().call_later(self._service.policy.grace_seconds, self._service.give_up)
        await super().shutdown(sockets)

    def stop(self) -> None:
        self.should_exit = True

    def run_until_stopped(self, listener: socket.socket, announce: Callable[[], object]) -> None:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # After its clean stop uvicorn passes the signal on to these, and the default ones would end in failure.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self.handle_exit)
        announce()
        self.run([listener])


def ready_service(settings: Settings, policy: Policy) -> Service:
    speak(settings.language)
    service = Service(settings.proofreader(), policy)
    list(service.pipeline.check_many([_WARM_UP]))
    return service


def run_server(settings: Settings, host: str, port: int, policy: Policy) -> None:
    service = ready_service(settings, policy)
    server = Server(service, create_app(service))
    is_v6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except OSError as error:
        problem = tr(
            "cannot listen on {host}:{port} ({reason}); try another --port",
            host=host,
            port=port,
            reason=describe(error),
        )
        raise JiaoduiError(problem) from None
    address = f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}"

    def announce() -> None:
        say(tr("serving on {address} (Ctrl+C stops)", address=address))
        if service.llm:
            say(tr("at the page's button, and only then, {notice}", notice=service.llm.notice()))

    server.run_until_stopped(listener, announce)
