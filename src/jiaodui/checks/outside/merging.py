"""Adds corrections from outside to a report."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Literal

from jiaodui.checks.outside.corrections import Correction
from jiaodui.checks.outside.vetting import may_be_made, smallest_changes
from jiaodui.hanzi.similarity import is_slip_for
from jiaodui.messages import tr
from jiaodui.text.alignment import Change, differences
from jiaodui.text.edit import Edit, Report, Spans, clash, splice
from jiaodui.text.kinds import kind_of_change
from jiaodui.text.script import traditional_lead

CONFIDENCE = 0.7
"""Nothing is known of how often an outside reader is right."""
_LONGEST_REASON = 400
_REPEAT_REACH = 8
"""Deleting either half of a repeated phrase is the same correction."""
_UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str, longest: int = _LONGEST_REASON) -> str:
    """Outside text as it may stand in a message, a terminal or XML."""
    text = _UNSHOWABLE.sub(" ", text).strip()
    return text[:longest] + "…" * (len(text) > longest)


def _span(edit: Edit) -> tuple[int, int]:
    return edit.start, edit.end


def _change(edit: Edit) -> Change:
    return Change(edit.start, edit.end, edit.replacement)


class Merger:
    """The report's own findings stand. A correction that agrees with one adds nothing."""

    def __init__(
        self,
        report: Report,
        protected: Iterable[tuple[int, int]],
        family: Literal["llm", "given"],
        wants: Callable[[Edit], bool] = lambda _: True,
        *,
        notes_only: bool = False,
    ) -> None:
        self._first, self._text, self._protected = report, report.text, Spans(protected)
        self._family, self._wants, self._notes_only = family, wants, notes_only
        self._edits, self._notes = list(report.edits), list(report.notes)

    @property
    def report(self) -> Report:
        return replace(self._first, edits=self._edits, notes=sorted(dict.fromkeys(self._notes), key=_span))

    @cached_property
    def _is_traditional(self) -> bool:
        return traditional_lead(self._text) > 0

    def add(self, start: int, correction: Correction) -> bool:
        """`start` is where its quotation stands. False if it is dropped, being about protected text alone."""
        quoted = start, start + len(correction.original)
        reason = one_line(correction.reason or "") or tr("no reason was given")
        if not (changes := smallest_changes(correction.original, correction.corrected, start)):
            if is_free := not self._protected.cover(*quoted):
                self._note(quoted, quoted, "word_choice", reason)
            return is_free
        touched = [self._protected.touch(change.start, change.end) for change in changes]
        if all(touched):
            return False
        edits = [self._edit(change, reason) for change in changes if not self._is_known(change)]
        if not (edits := list(filter(self._wants, edits))):
            return True
        changes = list(map(_change, edits))
        is_sound = not any(touched) and may_be_made(self._text, changes, traditional=self._is_traditional)
        if is_sound and not self._notes_only and all(map(self._has_room, edits)):
            for edit in edits:
                self._put(edit)
        else:
            advice = tr("{reason} (suggested: {text})", reason=reason, text=one_line(correction.corrected) or "−")
            self._note(quoted, (edits[0].start, edits[-1].end), edits[0].kind, advice)
        return True

    def _edit(self, change: Change, reason: str) -> Edit:
        start, end, new = change
        old = self._text[start:end]
        kind = kind_of_change(old, new, misspelt=is_slip_for(old, new))
        rule = f"llm.{kind}" if self._family == "llm" else "given.correction"
        return Edit(start, end, old, new, kind, CONFIDENCE, (), reason, rule)

    def _note(self, quoted: tuple[int, int], focus: tuple[int, int], kind: str, message: str) -> None:
        start, end = focus
        # One of our notes that takes up much of the place is about the same thing.
        if not any(
            3 * (min(end, note.end) - max(start, note.start)) >= max(end - start, 1) for note in self._first.notes
        ):
            text = self._text[slice(*quoted)]
            note = Edit(*quoted, text, text, kind, CONFIDENCE, (), message, f"{self._family}.note")
            self._notes += filter(self._wants, [note])

    def _near(self, start: int, end: int, reach: int) -> list[Edit]:
        first = bisect_left(self._edits, start - reach, key=lambda edit: edit.end)
        return self._edits[first : bisect_right(self._edits, end + reach, key=lambda edit: edit.start)]

    def _is_known(self, change: Change) -> bool:
        """Whether an edit, a part of one, or several together give the same text."""
        if self._text[change.start : change.end] == change.new:
            return True
        near = self._near(change.start, change.end, _REPEAT_REACH)
        lead = min([change.start, *(edit.start for edit in near)])
        window = self._text[lead : max([change.end, *(edit.end for edit in near)])]

        def outcome(changes: Iterable[Change], offset: int = 0) -> str:
            return splice(window, ((offset + start - lead, offset + end - lead, new) for start, end, new in changes))

        inside = (edit for edit in near if change.start <= edit.start and edit.end <= change.end)
        outcomes = {outcome(map(_change, inside))}
        for edit in near:
            outcomes.add(outcome([_change(edit)]))
            outcomes.update(outcome([part], edit.start) for part in differences(edit.original, edit.replacement))
        return outcome([change]) in outcomes

    def _rivals(self, edit: Edit) -> list[Edit]:
        return [other for other in self._near(edit.start, edit.end, 1) if clash(*sorted((edit, other), key=_span))]

    def _has_room(self, edit: Edit) -> bool:
        """On its own, or as an alternative to one of our edits that spans it."""
        match self._rivals(edit):
            case []:
                return True
            case [rival] if not rival.rule.startswith(f"{self._family}."):
                return rival.start <= edit.start and edit.end <= rival.end
        return False

    def _put(self, edit: Edit) -> None:
        if not (rivals := [rival for rival in self._rivals(edit) if not rival.rule.startswith(f"{self._family}.")]):
            insort(self._edits, edit, key=_span)
            return
        [rival] = rivals
        other = splice(rival.original, [(edit.start - rival.start, edit.end - rival.start, edit.replacement)])
        place = bisect_left(self._edits, _span(rival), key=_span)
        self._edits[place] = replace(rival, alternatives=tuple(dict.fromkeys((other, *rival.alternatives))))
