"""Starts and stops the server."""

import signal
import socket

import uvicorn

from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.server.app import create_app
from jiaodui.server.service import Policy, Service
from jiaodui.settings import Settings

_SECONDS_TO_FINISH = 20


def run_server(settings: Settings, host: str, port: int, policy: Policy) -> None:
    app = create_app(Service(settings.proofreader(), policy))
    is_v6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except OSError as error:
        raise JiaoduiError(f"cannot listen on {host}:{port} ({error.strerror}); try another --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # No access log: LanguageTool's clients may put the text in the URL.
    config = uvicorn.Config(app, access_log=False, log_level="warning", timeout_graceful_shutdown=_SECONDS_TO_FINISH)
    server = uvicorn.Server(config)
    # After its clean stop uvicorn passes the signal on to these, and the default ones would end in failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    say(f"serving on http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]} (Ctrl+C stops)")
    server.run([listener])
