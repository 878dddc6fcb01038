"""Keeps edits from changing a document's structure, by reading the edited text as its format would."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from jiaodui.text.edit import Edit
from jiaodui.text.script import is_all_han

Item = TypeVar("Item")

_LEAST_READINGS = 32
_CHARACTERS_READ = 1_000_000


def is_inert(edit: Edit) -> bool:
    """No format tells one Han character from another."""
    return len(edit.original) == len(edit.replacement) and is_all_han(edit.original + edit.replacement)


def harmless(items: Sequence[Item], holds: Callable[[list[Item]], bool], size: int) -> list[Item]:
    """Those of `items` with which `holds` stays true, found by halving.

    Each trial reads `size` characters. Their number is capped to keep time linear; what is then untried is left out.
    """
    kept: list[Item] = []
    waiting = [list(items)] if items else []
    for _ in range(max(_LEAST_READINGS, _CHARACTERS_READ // max(size, 1000))):
        if not waiting:
            break
        group = waiting.pop()
        if holds(kept + group):
            kept += group
        elif half := len(group) // 2:
            waiting += [group[half:], group[:half]]
    return kept
