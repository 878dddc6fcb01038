"""A team's settings, from `jiaodui.toml` or `pyproject.toml`. docs/command-line.md describes the keys."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.proofreader import Proofreader
from jiaodui.text.files import read_text

FORMAT_VERSION = 1
USUAL_GLOSSARY = "jiaodui.glossary"


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: int = FORMAT_VERSION
    checks: list[str] | None = None
    sensitivity: Literal["low", "normal", "high"] | None = None
    glossary: Path | None = None
    model: Path | list[Path] | None = None
    fast: bool = False
    device: str = "auto"
    language: Literal["auto", "zh", "en"] = "auto"
    encoding: str | None = None
    fields: list[str] = []
    exclude: list[str] = []

    def overruled(self, **flags: Any) -> "Settings":
        return self.model_copy(update={key: value for key, value in flags.items() if value is not None})

    def proofreader(self, sensitivity: str = "normal") -> Proofreader:
        """`sensitivity` applies if the settings name none."""
        return Proofreader(
            checks=self.checks,
            sensitivity=self.sensitivity or sensitivity,
            glossary=self.glossary,
            model=self.model,
            fast=self.fast,
            device=self.device,
            language=self.language,
        )


def _table(path: Path) -> dict[str, Any] | None:
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise JiaoduiError(f"{path}: {error}") from None
    if path.name != "pyproject.toml":
        return table
    return tools.get("jiaodui") if isinstance(tools := table.get("tool"), dict) else None


def load_settings(start: Path, named: Path | None = None) -> tuple[Settings, Path]:
    """The `named` file's settings or else the nearest at or above `start`, and the folder that they are in."""
    names = ("jiaodui.toml", "pyproject.toml", USUAL_GLOSSARY)
    near = (folder / name for folder in (start, *start.parents) for name in names)
    for path in [named] if named else filter(Path.is_file, near):
        if (table := {} if path.name == USUAL_GLOSSARY else _table(path)) is None:
            continue
        if isinstance(table, dict) and isinstance(made := table.get("version"), int) and made > FORMAT_VERSION:
            raise JiaoduiError(f"{path}: written for a newer jiaodui; upgrade to read it")
        try:
            settings = Settings.model_validate(table)
        except ValidationError as error:
            raise JiaoduiError(f"{path}: {describe_invalid(error)}") from None
        root = path.resolve().parent
        models = [settings.model] if isinstance(settings.model, Path) else settings.model
        usual = root / USUAL_GLOSSARY
        glossary = root / settings.glossary if settings.glossary else usual if usual.is_file() else None
        return settings.overruled(glossary=glossary, model=models and [root / model for model in models]), root
    return Settings(), start
