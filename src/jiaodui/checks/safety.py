"""Decides which edits may be written unseen: those whose checker is sure, where the typed text cannot be right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from jiaodui.checks.registry import all_rules
from jiaodui.checks.rule import Encoder
from jiaodui.checks.rules.exemptions import is_mentioned
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit, Verdict, is_note


@dataclass(frozen=True)
class Safety:
    text: str
    lexicon: Lexicon
    encoder: Encoder | None
    trusted: bool

    def judged(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """With `safe` settled on every edit."""
        return [v._replace(edits=[replace(edit, safe=self._holds(edit)) for edit in v.edits]) for v in verdicts]

    def _holds(self, edit: Edit) -> bool:
        rule = all_rules().get(edit.rule)
        if not rule or not rule.safe or is_note(edit) or not (edit.safe or self.trusted):
            return False
        return edit.kind == "glossary" or not is_mentioned(self.text, edit.start, edit.end)
