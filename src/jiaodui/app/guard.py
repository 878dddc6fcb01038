"""Keeps other sites, and other users of the machine, from the app's own routes and from the user's LLM."""

import os
import secrets
import sys
from pathlib import Path

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from jiaodui.messages import tr
from jiaodui.server.gate import refusal

_GUARDED = ("/app/", "/page/llm")


def _is_another_users(client_port: int, server_port: int) -> bool:
    """On Linux the key is not enough: every user can read it in the command line that opens the browser."""
    if sys.platform != "linux":
        return False
    rows = (line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:])
    ends = f":{client_port:04X}", f":{server_port:04X}"
    # A socket that its process has closed has no inode, and is listed as root's.
    owners = [int(row[7]) if row[9] != "0" else None for row in rows if (row[1][-5:], row[2][-5:]) == ends]
    # WSL relays a Windows browser as root, or lists no socket for it.
    return any(owner not in (os.getuid(), 0) for owner in owners)


class Guard:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._authorization = app, f"Bearer {key}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(_GUARDED) and not self._is_own_page(scope):
            reason = tr("this page is not the one that jiaodui opened; start jiaodui again")
            await refusal(scope["path"], 403, reason)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _is_own_page(self, scope: Scope) -> bool:
        given = Headers(scope=scope).get("authorization", "").encode("latin-1")
        has_key = secrets.compare_digest(given, self._authorization)
        return has_key and not _is_another_users(scope["client"][1], scope["server"][1])
