"""Names the usual ways in which JSON or YAML is spoilt by copying or typing, which a parser's error does not."""

import re

from jiaodui.errors import JiaoduiError, with_detail
from jiaodui.messages import tr

_LOOKALIKES = "，：“”‘’｛｝【】［］"
_ODD_SPACE = re.compile("^[ \t]*[\u00a0\u3000]|:[\u00a0\u3000]", re.MULTILINE)


def syntax_error(message: str, english: object, source: str, offset: int) -> JiaoduiError:
    """`offset` is where the parser gave up."""
    if source.startswith("```", offset):
        cause = tr("delete the code fence (```) that was copied with it")
    elif (char := source[offset : offset + 1]) and char in _LOOKALIKES:
        cause = tr("it has a full-width {mark} there", mark=char)
    elif char in ("\u00a0", "\u3000") or _ODD_SPACE.search(source, max(0, offset - 200), offset + 1):
        cause = tr("replace the no-break or full-width space near there with an ordinary one")
    else:
        return JiaoduiError(with_detail(message, english))
    return JiaoduiError(tr("{problem}; {hint}", problem=message, hint=cause))
