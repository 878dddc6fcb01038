"""Runs the rules that are on."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from jiaodui.checks.checker import Passage, Survey
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.registry import all_rules
from jiaodui.checks.rule import Context, Encoder, Hit, Rule, Tally, Wording
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit, Verdict
from jiaodui.text.kinds import kind_of_change
from jiaodui.text.language import Language
from jiaodui.text.script import has_han, traditional_lead

_FULL_WIDTH = re.compile("[、。！-～]")
_SAFE_CONFIDENCE, _CONFIDENCE = 1.0, 0.9


def _script(text: str) -> dict[str, int]:
    return {"traditional": traditional_lead(text), "chinese": has_han(text) or bool(_FULL_WIDTH.search(text))}


class RuleChecker:
    def __init__(self, lexicon: Lexicon, encoder: Encoder | None, corpus: tuple[str, ...]) -> None:
        self._lexicon, self._encoder = lexicon, encoder
        self.rules: Sequence[Rule] = [r for r in all_rules().values() if r.find and (encoder or not r.needs_encoder)]

        @cache
        def corpus_counts(tally: Tally) -> Counter[Any]:
            return Survey([tally], corpus).counts[tally]

        self._corpus_counts = corpus_counts

    def _chosen(self, preferences: Preferences) -> list[Rule]:
        return [rule for rule in self.rules if rule.name in preferences.rules]

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        return [_script, *(tally for rule in self._chosen(preferences) for tally in rule.tallies)]

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        rules = self._chosen(preferences)
        for text, survey, _, layout in passages:
            script = survey.counts[_script]
            context = Context(
                text=text,
                layout=layout,
                strict=preferences.profile != "general",
                traditional=script["traditional"] > 0,
                counts=survey.counts.__getitem__,
                corpus_counts=self._corpus_counts,
                memory=survey.memory,
                lexicon=self._lexicon,
                encoder=self._encoder,
            )
            hits = [
                (rule, hit)
                for rule in (rules if script["chinese"] else ())
                if rule.find and not (rule.simplified_only and context.traditional)
                for hit in rule.find(context)
                if hit.replacement != text[hit.start : hit.end]
            ]
            claimed = [span for _, hit in hits if hit.replacement is not None for span in hit.claims]
            yield Verdict([_edit(rule, hit, text, preferences.language) for rule, hit in hits], [], claimed)


def _edit(rule: Rule, hit: Hit, text: str, language: Language) -> Edit:
    old = text[hit.start : hit.end]
    new = old if hit.replacement is None else hit.replacement
    details = {name: d.said_in(language) if isinstance(d, Wording) else d for name, d in hit.details.items()}
    message = (rule.message or rule.title).said_in(language).format_map({"old": old, "new": new} | details)
    kind = rule.kind or ("word_choice" if new == old else kind_of_change(old, new))
    confidence = _SAFE_CONFIDENCE if rule.safe else _CONFIDENCE
    return Edit(
        hit.start, hit.end, old, new, kind, confidence, hit.alternatives, message, rule.name, partner=hit.partner
    )
