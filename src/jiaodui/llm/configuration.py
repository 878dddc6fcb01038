"""Which LLM the user has named, if any. A project's files have no say: they could send text and key anywhere."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from platformdirs import user_config_path
from pydantic import BaseModel, ConfigDict, ValidationError

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.messages import tr
from jiaodui.text.files import read_text
from jiaodui.text.toml import parse_toml

FORMAT_VERSION = 1
_ROUTE = "/chat/completions"


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    """Of the chat completions route."""
    model: str
    key: str = field(repr=False)
    seconds: int
    """To wait for one reply."""
    at_once: int

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"


def user_file() -> Path:
    return user_config_path("jiaodui", appauthor=False) / "config.toml"


class _UserFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int = FORMAT_VERSION
    llm: str = ""
    llm_model: str = ""


def _read_user_file() -> _UserFile:
    if not os.path.isfile(path := user_file()):  # noqa: PTH113 (Path.is_file raises in a home that may not be entered)
        return _UserFile()
    try:
        table = parse_toml(read_text(path), path)
        if isinstance(made := table.get("version"), int) and made > FORMAT_VERSION:
            raise JiaoduiError(f"{path}: {tr('written for a newer jiaodui; upgrade to read it')}")
        return _UserFile.model_validate(table)
    except ValidationError as error:
        raise JiaoduiError(f"{path}: {describe_invalid(error)}") from None


def _route_of(base: str) -> str:
    """The URL is never quoted in an error, since it may hold a secret."""
    try:
        parts = urlsplit(base.strip())
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"\s", base.strip()) or not base.strip().isprintable():
        raise JiaoduiError(tr("llm must be the URL of an API, such as http://localhost:11434/v1"))
    if "@" in parts.netloc:
        raise JiaoduiError(
            tr("the LLM's URL may not hold a user or a password"), hint=tr("put the key in JIAODUI_LLM_KEY")
        )
    return urlunsplit(parts._replace(path=parts.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE, fragment=""))


def is_same_service(one: str, other: str) -> bool:
    return urlsplit(_route_of(one))[:2] == urlsplit(_route_of(other))[:2]


def _number(name: str, usual: int) -> int:
    value = os.environ.get(name) or str(usual)
    if not (value.isdecimal() and 0 < int(value) < 100_000):
        raise JiaoduiError(tr("{name} must be a whole number above 0, not {value!r}", name=name, value=value))
    return int(value)


def endpoint_at(base: str, model: str, key: str) -> Endpoint:
    route = _route_of(base)
    if not model:
        raise JiaoduiError(tr("name the LLM's model too"), hint=tr("give llm_model, --llm-model or JIAODUI_LLM_MODEL"))
    if not re.fullmatch("[!-~]*", key := key.strip()):
        raise JiaoduiError(tr("the LLM's key holds a space or a character that no key has; copy it again"))
    return Endpoint(route, model, key, _number("JIAODUI_LLM_TIMEOUT", 180), _number("JIAODUI_LLM_REQUESTS", 3))


def named_endpoint(url: str | None, model: str | None) -> Endpoint | None:
    """Each of the two is as given, or else the environment's, or else the user's file's. An empty URL is none."""
    for name, value in (("llm", url), ("llm_model", model)):
        if not isinstance(value, str | None):
            raise JiaoduiError(tr("{name} takes strings, not {type}", name=name, type=type(value).__name__))
    base = os.environ.get("JIAODUI_LLM") if url is None else url
    if not (base := _read_user_file().llm if base is None else base):
        if model and url is None:
            raise JiaoduiError(tr("the LLM's model is named, but not its URL: give llm, --llm or JIAODUI_LLM"))
        return None
    model = model or os.environ.get("JIAODUI_LLM_MODEL") or _read_user_file().llm_model
    return endpoint_at(base, model, os.environ.get("JIAODUI_LLM_KEY", ""))
