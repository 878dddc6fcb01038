"""Decides which edits may be written unseen: those whose rule is sure, where the typed text cannot be right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from jiaodui.checks.registry import all_rules
from jiaodui.checks.rule import Encoder, Rule
from jiaodui.checks.rules.exemptions import is_mentioned
from jiaodui.checks.safety.marks import ends_a_clause
from jiaodui.checks.safety.mentions import is_an_example, is_in_a_label
from jiaodui.checks.safety.names import may_be_in_a_name
from jiaodui.checks.safety.syntax import may_be_code
from jiaodui.checks.safety.words import Readings
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit, Verdict, is_note

_MODELS_TESTS = {
    "spelling.character": Readings.is_misspelt,
    "spelling.particle": Readings.has_wrong_particle,
    "grammar.extra": Readings.is_doubled,
    "grammar.order": Readings.is_misspelt,
}
"""Its other rules offer one wording for another, or guess at what is missing."""


def may_be_safe(rule: Rule) -> bool:
    """Whether plain `fix` writes any of its edits."""
    return rule.safe and (not _is_models(rule) or rule.name in _MODELS_TESTS)


def _is_models(rule: Rule) -> bool:
    return not rule.find and rule.family in ("spelling", "grammar", "style")


@dataclass(frozen=True)
class Safety:
    text: str
    lexicon: Lexicon
    encoder: Encoder | None
    trusted: bool
    """The model's edits need not be shown right, though names, quotations and code are still left."""

    def judged(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """With `safe` settled on every edit. The model has set it where it is sure."""
        return [v._replace(edits=[replace(edit, safe=self._holds(edit)) for edit in v.edits]) for v in verdicts]

    def _holds(self, edit: Edit) -> bool:
        rule, text = all_rules().get(edit.rule), self.text
        if not rule or not rule.safe or is_note(edit) or may_be_code(text, edit):
            return False
        if rule.family == "glossary":
            return not is_an_example(text, edit)
        if rule.name == "punctuation.width":
            return ends_a_clause(text, edit) and not is_an_example(text, edit)
        if rule.name == "spelling.miswritten" or _is_models(rule):
            return self._is_wrong_word(rule, edit)
        return not (is_mentioned(text, edit.start, edit.end) or is_an_example(text, edit))

    def _is_wrong_word(self, rule: Rule, edit: Edit) -> bool:
        text, readings = self.text, Readings(self.text, edit, self.lexicon, self.encoder)
        if is_in_a_label(text, edit) or is_an_example(text, edit) or may_be_in_a_name(text, edit):
            return False
        if rule.find:
            return readings.has_no_other()
        test = _MODELS_TESTS.get(rule.name)
        return self.trusted or (test is not None and edit.safe and test(readings))
