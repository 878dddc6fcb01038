"""Follows entries whose right form is another entry's wrong one, so that one fix leaves nothing for the next."""

from collections.abc import Mapping


def final_forms(entries: Mapping[str, str]) -> dict[str, str]:
    """Each wrong form with the end of its chain. Forms that lead back to themselves stay as they are."""
    final: dict[str, str] = {}
    for form in entries:
        path: dict[str, None] = {}
        while form in entries and form not in final and form not in path:
            path[form] = None
            form = entries[form]
        steps = list(path)
        circle = steps.index(form) if form in path else len(steps)
        final |= {step: step for step in steps[circle:]}
        final |= dict.fromkeys(steps[:circle], final.get(form, form))
    return final
