"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from jiaodui.settings import Settings

_CHECKING, _FILES = "Checking", "Files"


def _checking(help: str, **more: Any) -> Any:
    return Option(help=help, rich_help_panel=_CHECKING, show_default=False, **more)


def _files(name: str, help: str, **more: Any) -> Any:
    return Option(name, help=help, rich_help_panel=_FILES, show_default=False, **more)


Checks = Annotated[str | None, _checking("spelling, grammar, both (with a comma), or '' for only the glossary.")]
Sensitivity = Annotated[
    Literal["low", "normal", "high"] | None,
    _checking("low is safe to apply unseen, normal suits edited documents, high learners' text."),
]
Glossary = Annotated[Path | None, _checking("A file of 'wrong right' lines and protected words.")]
Model = Annotated[list[Path] | None, _checking("A model folder, instead of the package's; several form an ensemble.")]
Fast = Annotated[bool | None, _checking("Let a screen pass what looks clean, which misses a few errors.")]
Device = Annotated[str | None, _checking("auto, cpu or cuda.")]
Language = Annotated[Literal["auto", "zh", "en"] | None, _checking("Of the messages; auto follows the locale.")]
Config = Annotated[Path | None, _checking("A settings file, instead of the nearest jiaodui.toml or pyproject.toml.")]

Paths = Annotated[list[Path], Argument(help="Files and folders; - is standard input.", readable=False)]
Encoding = Annotated[str | None, _files("--encoding", "Of text files, instead of detecting it.")]
Fields = Annotated[list[str] | None, _files("--field", "A column or JSON key to check; may be repeated.")]
Exclude = Annotated[list[str] | None, _files("--exclude", "A pattern, as in .gitignore; may be repeated.")]
Type = Annotated[str | None, _files("--type", "Read as if the name ended in this: txt, md, docx...")]

_SETTINGS = ("sensitivity", "glossary", "model", "fast", "device", "language", "encoding", "fields")


def overrule(settings: "Settings", given: dict[str, Any]) -> "Settings":
    """`given` holds a command's arguments by name."""
    checks = given.get("checks")
    named = None if checks is None else [check.strip() for check in checks.split(",") if check.strip()]
    return settings.overruled(checks=named, **{name: given.get(name) for name in _SETTINGS})
