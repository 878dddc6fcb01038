"""Mends or drops the edits of a checker that reads characters without knowing names or the document's script."""

from collections.abc import Iterator
from dataclasses import replace

from jiaodui.checks.rules.surroundings import after, before
from jiaodui.checks.safety.names import is_in_a_name
from jiaodui.text.edit import Edit, Verdict, is_note
from jiaodui.text.script import to_simplified, traditional_lead

_ABOUT_WORDS = ("spelling.", "grammar.", "script.traditional", "style.")
_REACH = 4


def vetted(text: str, verdict: Verdict) -> Verdict:
    return verdict._replace(edits=[kept for edit in verdict.edits for kept in _vetted(text, edit)])


def _vetted(text: str, edit: Edit) -> Iterator[Edit]:
    if is_note(edit) or edit.kind == "punctuation" or not edit.rule.startswith(_ABOUT_WORDS):
        yield edit
    elif not is_in_a_name(text, edit):
        new = _in_its_script(text, edit, edit.replacement)
        others = dict.fromkeys(_in_its_script(text, edit, other) for other in edit.alternatives)
        offered = tuple(other for other in others if other not in (new, edit.original))
        message = edit.message.replace(edit.replacement, new) if edit.replacement else edit.message
        if new != edit.original:
            yield replace(edit, replacement=new, alternatives=offered, message=message)


def _in_its_script(text: str, edit: Edit, new: str) -> str:
    """饼乾 is traditional, though simplified text has 乾 in 乾隆."""
    lead = before(text, edit.start, _REACH)
    simplified = to_simplified(lead + new + after(text, edit.end, _REACH))[len(lead) : len(lead + new)]
    is_simplified = simplified != new and traditional_lead(text[max(0, edit.start - 200) : edit.end + 200]) < 0
    return simplified if is_simplified else new
