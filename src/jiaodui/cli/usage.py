"""Words the parser's complaints, which Typer gives only in English."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

from jiaodui.errors import JiaoduiError, with_detail
from jiaodui.messages import tr


def run_with_our_complaints(run: Callable[..., int | None]) -> NoReturn:
    try:
        sys.exit(run(standalone_mode=False) or 0)
    except Exception as error:
        # Their classes are Click's in some releases of Typer, and private in others.
        kinds = {kind.__name__ for kind in type(error).__mro__}
        if "NoArgsIsHelpError" in kinds:
            sys.exit(2)
        if "UsageError" not in kinds:
            raise
        command = getattr(getattr(error, "ctx", None), "command_path", "jiaodui")
        raise JiaoduiError(_complaint(error, kinds), hint=tr("see {command} --help", command=command)) from None


def _complaint(error: Any, kinds: set[str]) -> str:
    if "NoSuchOption" in kinds:
        if error.possibilities:
            return tr(
                "no such option: {flag} (close to {others})",
                flag=error.option_name,
                others=", ".join(error.possibilities),
            )
        return tr("no such option: {flag}", flag=error.option_name)
    if "BadOptionUsage" in kinds:
        return tr("{flag} lacks its value, or takes none", flag=error.option_name)
    if "BadParameter" not in kinds or error.param is None:
        return with_detail(tr("no such command, or the wrong arguments for it"), error.message)
    name = error.param.opts[0]
    if "MissingParameter" in kinds:
        return tr("{name} is missing", name=name)
    # Typer's releases keep them under either name.
    kind = getattr(error.param, "type", None) or getattr(error.param, "type_descriptor", None)
    if choices := getattr(kind, "choices", None):
        return tr("{name} takes one of {choices}", name=name, choices=", ".join(map(str, choices)))
    return with_detail(tr("{name} has a wrong value", name=name), error.message)
