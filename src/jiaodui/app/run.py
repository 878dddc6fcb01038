"""Starts the app or finds the one that runs, and opens its page in the browser."""

import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from jiaodui.app.guard import Guard
from jiaodui.app.home import Address, Home
from jiaodui.app.routes import app_routes
from jiaodui.app.second_reader import SecondReader
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.reports.progress import say
from jiaodui.server.app import create_app
from jiaodui.server.run import Server, ready_service
from jiaodui.server.service import Policy
from jiaodui.settings import Settings

_HOST = "127.0.0.1"
_NEARBY_PORTS = 20
_SECONDS_TO_QUIT = 60
# Whoever quits has given up the check that is at work.
_POLICY = Policy(grace_seconds=1)


def run_app(paths: Sequence[Path], language: str) -> None:
    for path in paths:
        # Said here, where the user is looking, and not after the browser has opened.
        path.open("rb").close()
    paths, home = [path.absolute() for path in paths], Home()
    # On Windows the folder that a program starts in cannot be moved while it runs.
    os.chdir(home.folder.anchor)
    with home.starting:
        listener = _listen(home) if home.claim() else None
        address = home.address()
    if listener:
        with listener:
            _serve(home, address, listener, paths, language)
    else:
        _open_page(address, home.offer(paths))


def quit_app() -> None:
    home = Home()
    with home.starting:
        if home.claim():
            return
        address = home.address()
    # It may be on its way out already.
    with suppress(OSError), closing(HTTPConnection(_HOST, address.port, timeout=_SECONDS_TO_QUIT)) as connection:
        connection.request("POST", "/app/quit", headers={"Authorization": f"Bearer {address.key}"})
        connection.getresponse()
    if not home.claim(_SECONDS_TO_QUIT):
        raise JiaoduiError(tr("the app did not quit when it was asked to"))


def _listen(home: Home) -> socket.socket:
    usual = home.address().usual_port
    # In order, so that the port is the same each time even where another program has the usual one for good.
    for port in range(usual, min(usual + _NEARBY_PORTS, 65536)):
        with suppress(OSError):
            listener = socket.create_server((_HOST, port))
            break
    else:
        listener = socket.create_server((_HOST, 0))
    port = listener.getsockname()[1]
    home.drop_tickets()
    # Before the first start, the browser has stored nothing at the usual port.
    home.publish(Address(usual_port=usual if home.address().port else port, port=port, key=secrets.token_urlsafe(24)))
    return listener


def _serve(home: Home, address: Address, listener: socket.socket, paths: Sequence[Path], language: str) -> None:
    # No project's settings: the app outlasts the folder that it was started in.
    service = ready_service(Settings().overruled(language=language), _POLICY)
    service.llm = SecondReader.read(home.second_reader).llm()
    app = create_app(service)
    server = Server(service, app)
    app.include_router(app_routes(service, home, address, server.stop))
    app.add_middleware(Guard, key=address.key)

    def announce() -> None:
        say(tr("to stop it, press Quit on the page, or Ctrl+C here"))
        # Some browsers' commands return only when the browser is closed.
        threading.Thread(target=_open_page, args=(address, home.offer(paths)), daemon=True).start()

    server.run_until_stopped(listener, announce)


def _open_page(address: Address, tickets: Sequence[str]) -> None:
    # A browser sends a fragment to no server.
    url = f"http://{_HOST}:{address.port}/#{urlencode({'key': address.key, 'file': tickets}, doseq=True)}"
    say(tr("the page is at {address}", address=url))
    webbrowser.open(url)
