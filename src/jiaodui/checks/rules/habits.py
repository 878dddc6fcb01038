"""Tells a writer's habit from a slip."""

from jiaodui.checks.rule import Context

_SLIPS_TO_RIGHT_USES = 1 / 5


def is_habit(context: Context, wrong: int, right: int) -> bool:
    """Given how often the document has each form. Only the `general` profile allows habits."""
    return not context.strict and wrong > max(1, right * _SLIPS_TO_RIGHT_USES)
