"""Lets a checker of simplified script check a traditional sentence."""

from collections.abc import Callable
from dataclasses import replace

from jiaodui.text.alignment import swap_point
from jiaodui.text.edit import Edit
from jiaodui.text.script import to_simplified, to_traditional


def check_as_simplified(check: Callable[[str], list[Edit]], sentence: str) -> list[Edit]:
    """Only replacements are converted back, each in its context, since 发 may be 發 or 髮."""
    simplified = to_simplified(sentence)

    def in_own_script(edit: Edit, new: str) -> str:
        if cut := swap_point(edit.original, new):
            return sentence[edit.start + cut : edit.end] + sentence[edit.start : edit.start + cut]
        converted = to_traditional(simplified[: edit.start] + new + simplified[edit.end :])
        return converted[edit.start : edit.start + len(new)]

    edits = []
    for edit in check(simplified):
        original, replacement = sentence[edit.start : edit.end], in_own_script(edit, edit.replacement)
        if replacement != original:
            others = (in_own_script(edit, other) for other in edit.alternatives)
            offered = tuple(other for other in dict.fromkeys(others) if other not in (original, replacement))
            message = edit.message.replace(f"“{edit.original}”", f"“{original}”")
            message = message.replace(f"“{edit.replacement}”", f"“{replacement}”")
            edits.append(
                replace(edit, original=original, replacement=replacement, alternatives=offered, message=message)
            )
    return edits
