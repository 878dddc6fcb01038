"""A team's settings, from `jiaodui.toml` or `pyproject.toml`. docs/command-line.md describes the keys."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jiaodui.checks.registry import is_under, rules_under
from jiaodui.checks.rule import Profile
from jiaodui.documents.discovery import find_files
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import FORMATS, ON_REQUEST, extension_of, open_document
from jiaodui.errors import JiaoduiError, describe, describe_invalid
from jiaodui.messages import tr
from jiaodui.proofreader import Proofreader
from jiaodui.text.files import read_text
from jiaodui.text.patterns import Patterns, matches
from jiaodui.text.toml import parse_toml

FORMAT_VERSION = 1
USUAL_GLOSSARY = "jiaodui.glossary"
SETTINGS_FILES = ("jiaodui.toml", "pyproject.toml", USUAL_GLOSSARY)
CORPUS_CHARACTERS = 20_000_000


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True)

    version: int = FORMAT_VERSION
    checks: list[str] | None = None
    sensitivity: Literal["low", "normal", "thorough", "high"] | None = None
    glossary: Path | None = None
    rules: Path | None = None
    model: Path | list[Path] | None = None
    fast: bool = False
    device: str = "auto"
    language: Literal["auto", "zh", "en"] = "auto"
    profile: Profile = "general"
    select: list[str] = []
    ignore: list[str] = []
    warn: list[str] = []
    corpus: Path | list[Path] | None = None
    baseline: Path | None = None
    cache: bool = True
    encoding: str | None = None
    fields: list[str] = []
    exclude: list[str] = []
    include: list[str] = []
    formats: dict[str, str] = {}
    ignore_by_path: dict[str, list[str]] = Field(default={}, alias="ignore-by-path")

    _root: Path = Path()
    """Where the patterns start."""
    _llm: tuple[str | None, str | None] = ("", None)
    """Its URL and its model, as `Proofreader` takes them. They are no fields, so that no file can set them."""

    def overruled(self, **flags: Any) -> "Settings":
        return self.model_copy(update={key: value for key, value in flags.items() if value is not None})

    def with_llm(self, url: str | None, model: str | None) -> "Settings":
        """What is None comes from the environment or the user's own configuration. Without this, there is no LLM."""
        settings = self.model_copy()
        settings._llm = url, model
        return settings

    def only_warns(self, rule: str) -> bool:
        return any(is_under(rule, prefix) for prefix in self.warn)

    def by_path(self, exclude: Sequence[str] = (), include: Sequence[str] = ()) -> "PathSettings":
        """The further patterns start from the working folder."""
        return PathSettings(self, self._root, exclude, include)

    def corpus_texts(self) -> list[str]:
        texts, characters = [], 0
        for text in _prose_of(_listed(self.corpus), self.by_path(), ReadOptions(self.encoding)) if self.corpus else ():
            texts.append(text)
            if (characters := characters + len(text)) > CORPUS_CHARACTERS:
                raise JiaoduiError(
                    tr("the corpus is over the limit of {limit:,} characters; name less", limit=CORPUS_CHARACTERS)
                )
        return texts

    def proofreader(self, sensitivity: str = "normal", corpus: list[str] | None = None) -> Proofreader:
        """`sensitivity` applies if the settings name none. `corpus` is `corpus_texts()`, if that is at hand."""
        return Proofreader(
            checks=self.checks,
            sensitivity=self.sensitivity or sensitivity,
            glossary=self.glossary,
            rules=self.rules,
            model=self.model,
            fast=self.fast,
            device=self.device,
            language=self.language,
            profile=self.profile,
            select=self.select,
            ignore=self.ignore,
            corpus=self.corpus_texts() if corpus is None else corpus,
            llm=self._llm[0],
            llm_model=self._llm[1],
        )


class PathSettings:
    """What the settings' patterns say of one file."""

    def __init__(self, settings: Settings, root: Path, exclude: Sequence[str], include: Sequence[str]) -> None:
        self._excluded = [Patterns(root, settings.exclude), Patterns(Path.cwd(), exclude)]
        self._included = [Patterns(root, settings.include), Patterns(Path.cwd(), include)]
        self._endings = [(Patterns(root, [line]), _ending(name)) for line, name in settings.formats.items()]
        self._ignored = [(Patterns(root, [line]), rules) for line, rules in settings.ignore_by_path.items()]

    def is_excluded(self, path: Path) -> bool:
        return matches(path, self._excluded)

    def mapped_ending(self, path: Path) -> str | None:
        """The last pattern that matches holds."""
        return next((ending for pattern, ending in reversed(self._endings) if pattern.verdict(path)), None)

    def ending_of(self, path: Path) -> str:
        return self.mapped_ending(path) or extension_of(path)

    def is_document(self, path: Path) -> bool:
        """Whether a folder yields it."""
        if self.mapped_ending(path):
            return True
        return matches(path, self._included) if extension_of(path) in ON_REQUEST else extension_of(path) in FORMATS

    def ignored_rules(self, path: Path) -> list[str]:
        return [rule for pattern, rules in self._ignored if pattern.verdict(path) for rule in rules]


def _ending(name: str) -> str:
    """A format goes by any of its endings, or by its name."""
    ending = name.lower().removeprefix(".")
    named = (other for other, format in FORMATS.items() if format == ending)
    if known := ending if ending in FORMATS else next(named, None):
        return known
    raise JiaoduiError(tr("no format is named {name!r}; give one of {endings}", name=name, endings=", ".join(FORMATS)))


def _listed(paths: Path | list[Path] | None) -> list[Path]:
    return [paths] if isinstance(paths, Path) else paths or []


def _prose_of(corpus: Sequence[Path], by_path: PathSettings, options: ReadOptions) -> Iterator[str]:
    def go_without(path: Path, error: Exception) -> None:
        warnings.warn(tr("{path}: left out of the corpus: {reason}", path=path, reason=describe(error)), stacklevel=1)

    for named in corpus:
        found = filter(by_path.is_document, find_files(named, by_path.is_excluded, go_without))
        for path in found if named.is_dir() else [named]:
            try:
                yield from (part.text for part in open_document(path, by_path.ending_of(path), options).parts())
            except (JiaoduiError, OSError) as error:
                if path == named:
                    raise JiaoduiError(tr("corpus {path}: {reason}", path=path, reason=describe(error))) from None
                go_without(path, error)


def _table(path: Path) -> dict[str, Any] | None:
    table = parse_toml(read_text(path), path)
    if path.name != "pyproject.toml":
        return table
    return tools.get("jiaodui") if isinstance(tools := table.get("tool"), dict) else None


def _validated(table: dict[str, Any], root: Path) -> Settings:
    if isinstance(table, dict) and isinstance(made := table.get("version"), int) and made > FORMAT_VERSION:
        raise JiaoduiError(tr("written for a newer jiaodui; upgrade to read it"))
    if isinstance(table, dict) and any(key.startswith("llm") for key in table):
        raise JiaoduiError(
            tr("a project's settings cannot name an LLM, which would get your text and key; use --llm or JIAODUI_LLM")
        )
    try:
        settings = Settings.model_validate(table)
    except ValidationError as error:
        raise JiaoduiError(describe_invalid(error)) from None
    settings._root = root
    for prefix in chain(settings.select, settings.ignore, settings.warn, *settings.ignore_by_path.values()):
        rules_under(prefix)
    for name in settings.formats.values():
        _ending(name)
    usual = root / USUAL_GLOSSARY
    return settings.overruled(
        glossary=root / settings.glossary if settings.glossary else usual if usual.is_file() else None,
        rules=settings.rules and root / settings.rules,
        baseline=settings.baseline and root / settings.baseline,
        model=[root / model for model in _listed(settings.model)] or None,
        corpus=[root / path for path in _listed(settings.corpus)] or None,
    )


def load_settings(start: Path, named: Path | None = None) -> tuple[Settings, Path]:
    """The `named` file's settings or else the nearest at or above `start`, and the folder that they are in."""
    near = (folder / name for folder in (start, *start.parents) for name in SETTINGS_FILES)
    for path in [named] if named else filter(Path.is_file, near):
        if (table := {} if path.name == USUAL_GLOSSARY else _table(path)) is None:
            continue
        root = path.resolve().parent
        try:
            return _validated(table, root), root
        except JiaoduiError as error:
            raise JiaoduiError(f"{path}: {error}") from None
    return Settings(), start
