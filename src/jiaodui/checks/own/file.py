"""Reads a file of the user's rules. docs/own-rules.md describes the format."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jiaodui.checks.own.rules import Clause, OwnRules
from jiaodui.checks.own.searches import Pattern, Words
from jiaodui.checks.registry import rule_named
from jiaodui.checks.rule import Rule, Wording
from jiaodui.errors import JiaoduiError, describe_problem
from jiaodui.messages import tr
from jiaodui.text.files import BYTE_ORDER_MARK, read_text
from jiaodui.text.toml import parse_toml

FORMAT_VERSION = 1
MOST_CHARACTERS = 1_000_000
_MOST_TABLES = 1000
_LONGEST_VALUE = 1000
_NAME = r"\w[\w-]*(?:\.[\w-]+)*"
_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]"
_OPENING = r"\s*(?:(?P<table>\[\[?)\s*)?[\"']?(?P<key>[\w-]+)[\"']?\s*[\]=]"

_Key = tuple[str | int, ...]


class _Protect(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    words: list[str] | None = None
    pattern: str | None = None
    exceptions: list[str] = Field([], alias="except")


class _Rule(_Protect):
    name: str
    replacement: str | None = None
    message: str = ""


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    version: int = Field(FORMAT_VERSION, ge=1)
    rule: list[_Rule] = Field([], max_length=_MOST_TABLES)
    protect: list[_Protect] = Field([], max_length=_MOST_TABLES)


class _Lines:
    """Where each table and key stands, which tomllib does not tell."""

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._numbers: dict[_Key, int] = {(): 1}
        table: _Key = ()
        counts: dict[str, int] = defaultdict(int)
        for number, line in enumerate(text.split("\n"), 1):
            if opening := re.match(_OPENING, line):
                key = opening["key"]
                if opening["table"]:
                    table, counts[key] = (key, counts[key]), counts[key] + 1
                    self._numbers.setdefault((key,), number)
                self._numbers.setdefault(table if opening["table"] else (*table, key), number)

    def where(self, key: _Key) -> str:
        return f"{self._name}:{self._numbers[key]}" if key in self._numbers else self.where(key[:-1])

    @contextmanager
    def blaming(self, *key: str | int) -> Iterator[None]:
        try:
            yield
        except JiaoduiError as error:
            raise JiaoduiError(f"{self.where(key)}: {error}") from None


def read_rules(path: Path) -> OwnRules:
    return parse_rules(read_text(path), str(path))


def parse_rules(text: str, name: str) -> OwnRules:
    """`name` stands for the file in errors."""
    if len(text) > MOST_CHARACTERS:
        raise JiaoduiError(tr("{path}: over the limit of {limit:,} characters", path=name, limit=MOST_CHARACTERS))
    text = re.sub("\r\n?", "\n", re.sub("[\ud800-\udfff]", "\ufffd", text.removeprefix(BYTE_ORDER_MARK)))
    lines = _Lines(text, name)
    file = _validated(parse_toml(text, name), lines)
    return OwnRules(
        hashlib.sha256(text.encode()).hexdigest(),
        [(_rule(rule, lines, at), _clause(rule, lines, ("rule", at))) for at, rule in enumerate(file.rule)],
        [_clause(protect, lines, ("protect", at)) for at, protect in enumerate(file.protect)],
    )


def _validated(table: dict[str, object], lines: _Lines) -> _File:
    if isinstance(version := table.get("version"), int) and version > FORMAT_VERSION:
        raise JiaoduiError(tr("{path}: made for a newer jiaodui; upgrade to read it", path=lines.where(("version",))))
    try:
        return _File.model_validate(table)
    except ValidationError as error:
        # A misspelt key is also a missing one, and only the former has a line.
        first = min(error.errors(), key=lambda problem: problem["type"] == "missing")
    key = [part for part in first["loc"] if isinstance(part, str)][-1]
    is_lone_table = len(first["loc"]) == 1 and first["type"] == "list_type"
    problem = tr("write each as [[{key}]]", key=key) if is_lone_table else describe_problem(first)
    raise JiaoduiError(f"{lines.where(first['loc'])}: {key}: {problem}")


def _require_plain(value: str, *, may_be_empty: bool = False) -> None:
    if not value.strip() and not may_be_empty:
        raise JiaoduiError(tr("a word is empty"))
    if len(value) > _LONGEST_VALUE:
        raise JiaoduiError(tr("a value is over the limit of {limit:,} characters", limit=_LONGEST_VALUE))
    if re.search(_CONTROL, value):
        raise JiaoduiError(tr("{value!r} holds a line break or a control character", value=value))


def _rule(table: _Rule, lines: _Lines, at: int) -> Rule:
    with lines.blaming("rule", at, "name"):
        if len(table.name) > 80 or not re.fullmatch(_NAME, table.name):
            raise JiaoduiError(tr("a name is up to 80 letters, digits, Chinese characters, dots, _ and -"))
    message = " ".join(table.message.split())
    for key, value in (("message", message), ("replacement", table.replacement or "")):
        with lines.blaming("rule", at, key):
            _require_plain(value, may_be_empty=True)
    rule = rule_named(f"own.{table.name.removeprefix('own.')}")
    return replace(rule, title=Wording(message, message)) if message else rule


def _clause(table: _Protect, lines: _Lines, key: _Key) -> Clause:
    replacement = table.replacement if isinstance(table, _Rule) else None
    for name, words in (("words", table.words or []), ("except", table.exceptions)):
        with lines.blaming(*key, name):
            for word in words:
                _require_plain(word)
    with lines.blaming(*key):
        if bool(table.words) == bool(table.pattern):
            raise JiaoduiError(tr("give either `words` or a `pattern`"))
    with lines.blaming(*key, "pattern"):
        search = Pattern(table.pattern, replacement) if table.pattern else Words(table.words or [], replacement)
    return Clause(lines.where(key), search, Words(table.exceptions) if table.exceptions else None)
