"""Reads the TOML that users write, and names its faults in their language."""

import re
import tomllib
from typing import Any

from jiaodui.errors import JiaoduiError
from jiaodui.messages import spoken, tr

_PLACE = r"(?s)(.*) \(at (?:line (\d+), column \d+|end of document)\)"


def parse_toml(text: str, name: object) -> dict[str, Any]:
    """`name` stands for the file in an error."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place, rows = re.fullmatch(_PLACE, str(error)), text.rstrip("\n").split("\n")
        reason, line = (place[1], int(place[2] or len(rows))) if place else (str(error), 1)
    # Outside strings and comments, where these marks are at home.
    bare = re.sub(r"""\"[^"]*"|'[^']*'|#.*""", "", "".join(rows[line - 1 : line]))
    if marks := re.findall("[“”‘’，＝【】［］\u3000]", bare):
        reason = tr("{mark!r} must be typed half-width", mark=marks[0])
    elif "\\" in reason or "hex" in reason:
        reason = tr("put a pattern that has a backslash in single quotes")
    elif "overwrite" in reason or "twice" in reason:
        reason = tr("the same name is given twice")
    elif spoken() != "en":
        reason = tr("check its quotes, brackets and commas")
    raise JiaoduiError(tr("{path}: not valid TOML: {reason}", path=f"{name}:{line}", reason=reason))
