"""The app's private folder, through which a later start finds the one that runs and hands it files."""

import os
import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_state_path
from pydantic import BaseModel, Field, ValidationError

from jiaodui.text.saving import replacing

# Below the ports that systems give to outgoing connections.
_PORTS = range(20_000, 30_000)


class Address(BaseModel):
    version: int = 1
    usual_port: int = Field(ge=1, le=65535)
    """A browser keeps what a page has stored by its port."""
    port: int = 0
    key: str = ""
    """New at each start. It shows that a request is from this user's own page."""


class Home:
    def __init__(self) -> None:
        self.folder = user_state_path("jiaodui", appauthor=False) / "app"
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        self.starting = FileLock(self.folder / "starting.lock")
        """Held until the address is that of the app which runs."""
        self.running = FileLock(self.folder / "running.lock")
        self.second_reader = self.folder / "llm.json"
        self._address = self.folder / "address.json"

    def claim(self, seconds: float = 0) -> bool:
        """Whether no other app runs, or none does within that time. This one then counts as running."""
        with suppress(Timeout):
            self.running.acquire(seconds)
        return self.running.is_locked

    def address(self) -> Address:
        try:
            return Address.model_validate_json(self._address.read_bytes())
        except (FileNotFoundError, ValidationError):
            # Users of one machine get different ports, and each gets the same after reinstalling.
            return Address(usual_port=_PORTS[zlib.crc32(bytes(Path.home())) % len(_PORTS)])

    def publish(self, address: Address) -> None:
        with replacing(self._address) as draft:
            draft.write_text(address.model_dump_json(), encoding="utf-8")

    def offer(self, paths: Sequence[Path]) -> list[str]:
        """A ticket for each file. The page can open no file without one."""
        tickets = [secrets.token_hex(8) for _ in paths]
        for ticket, path in zip(tickets, paths, strict=True):
            (self.folder / f"{ticket}.ticket").write_bytes(bytes(path.absolute()))
        return tickets

    def redeem(self, ticket: str) -> Path | None:
        for offered in self.folder.glob("*.ticket"):
            if offered.stem == ticket:
                path = Path(os.fsdecode(offered.read_bytes()))
                offered.unlink()
                return path
        return None

    def drop_tickets(self) -> None:
        for offered in self.folder.glob("*.ticket"):
            offered.unlink()
