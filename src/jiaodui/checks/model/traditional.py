"""Lets a checker of simplified script check a traditional sentence."""

from dataclasses import replace

from jiaodui.text.alignment import swap_point
from jiaodui.text.edit import Edit
from jiaodui.text.script import to_traditional


def in_own_script(edit: Edit, sentence: str, simplified: str, *, hong_kong: bool) -> Edit | None:
    """An edit of `simplified` as one of `sentence`, or None if that has it already.

    Only replacements are converted back, each in its context, since 发 may be 發 or 髮.
    """

    def converted(new: str) -> str:
        if cut := swap_point(edit.original, new):
            return sentence[edit.start + cut : edit.end] + sentence[edit.start : edit.start + cut]
        whole = to_traditional(simplified[: edit.start] + new + simplified[edit.end :], hong_kong=hong_kong)
        return whole[edit.start : edit.start + len(new)]

    original, replacement = sentence[edit.start : edit.end], converted(edit.replacement)
    if replacement == original:
        return None
    offered = tuple(o for o in dict.fromkeys(map(converted, edit.alternatives)) if o not in (original, replacement))
    message = edit.message.replace(f"“{edit.original}”", f"“{original}”")
    message = message.replace(f"“{edit.replacement}”", f"“{replacement}”")
    return replace(edit, original=original, replacement=replacement, alternatives=offered, message=message)
