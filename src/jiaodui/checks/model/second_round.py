"""Checks a sentence again once it is mended, since one error can hide the next."""

from collections.abc import Callable, Sequence

from jiaodui.text.edit import Edit, Verdict, clash, settle, shifted, splice


def found_after(sentence: str, edits: Sequence[Edit], check: Callable[[str], list[Edit]]) -> list[Edit]:
    """What `check` finds with `edits` made, placed in `sentence`. None of it touches them, so each stands alone."""
    made = settle(Verdict(list(edits), []))
    if not made:
        return []
    found = []
    for edit in check(splice(sentence, ((e.start, e.end, e.replacement) for e in made))):
        for earlier in made:
            if edit.start < earlier.start + len(earlier.replacement):
                if clash(edit, earlier):
                    break
            else:
                edit = shifted(edit, len(earlier.original) - len(earlier.replacement))
                if clash(earlier, edit):
                    break
        else:
            found.append(edit)
    return found
