"""Writes `--help` in the user's language. Typer's own has English headings, and breaks lines only at spaces."""

import re
import shutil
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len, set_cell_size
from typer import Typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from jiaodui.messages import tr, translated

_WIDEST = 110
_NAME_COLUMN = 26
# A line may break between two Han characters, but not before a closing mark.
_WORD = re.compile(r"[“（]*(?:[!-~]+|\S)[，。；：、”）]*\s*")


def _wrapped(text: str, indent: int) -> str:
    room = max(min(shutil.get_terminal_size().columns, _WIDEST) - indent - 1, 20)
    lines = [""]
    for word in _WORD.findall(" ".join(text.split())):
        if lines[-1] and cell_len(lines[-1] + word.rstrip()) > room:
            lines.append("")
        lines[-1] += word
    return ("\n" + " " * indent).join(line.rstrip() for line in lines)


def _row(name: str, text: str, column: int = _NAME_COLUMN) -> str:
    lead = set_cell_size(f"  {name}", column) if cell_len(name) + 4 <= column else f"  {name}\n{' ' * column}"
    return lead + _wrapped(text, column)


def _explained(parameter: Any) -> Iterator[str]:
    yield tr("Show this help.") if parameter.name == "help" else translated(parameter.help or "")
    if parameter.default is not None and not getattr(parameter, "is_flag", False):
        yield tr("(default: {value})", value=parameter.default)
    if parameter.envvar:
        yield tr("(or set {name})", name=parameter.envvar)


def _help_of(command: Any, context: Any) -> str:
    usage = tr("Usage: {line}", line=" ".join([context.command_path, *command.collect_usage_pieces(context)]))
    sections: dict[str, list[str]] = {}
    for name, each in getattr(command, "commands", {}).items():
        sections.setdefault(tr("Commands"), []).append(_row(name, translated(each.help).partition("\n\n")[0], 12))
    for parameter in (each for each in command.get_params(context) if not each.hidden):
        usual = tr("Arguments") if isinstance(parameter, TyperArgument) else tr("Options")
        heading = translated(getattr(parameter, "rich_help_panel", None) or "") or usual
        row = _row(parameter.get_help_record(context)[0], " ".join(_explained(parameter)))
        sections.setdefault(heading, []).append(row)
    about = (_wrapped(paragraph, 0) for paragraph in translated(command.help).split("\n\n"))
    return "\n\n".join([usage, *about, *("\n".join([heading, *rows]) for heading, rows in sections.items())])


class _Helpful:
    def format_help(self, ctx: Any, formatter: Any) -> None:
        print(_help_of(self, ctx))


class _Command(_Helpful, TyperCommand):
    pass


class _Group(_Helpful, TyperGroup):
    pass


def use_our_help(app: Typer) -> None:
    app.info.cls = _Group
    for command in app.registered_commands:
        command.cls = _Command
