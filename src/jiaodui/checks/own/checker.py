"""Runs the user's own rules. What they protect is the guard's business, since it holds against every checker."""

from collections.abc import Iterable, Iterator, Sequence

from jiaodui.checks.checker import Passage
from jiaodui.checks.glossary.boundaries import cuts_a_word
from jiaodui.checks.own.searches import Budget, Found, Words
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule, Tally
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Edit, Verdict


class OwnRulesChecker:
    rules: Sequence[Rule] = ()
    """They come with the preferences."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        return ()

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        return (Verdict([*self._edits(passage.text, preferences)], []) for passage in passages)

    def _edits(self, text: str, preferences: Preferences) -> Iterator[Edit]:
        budget = Budget(text)
        for rule, clause in (pair for own in preferences.own for pair in own.flagging):
            if rule.name not in preferences.rules:
                continue
            message = rule.title.said_in(preferences.language)
            for found in clause.find(text, budget.tick_for(clause.where)):
                start, end, old = found.start, found.end, text[found.start : found.end]
                new = old if found.replacement is None else found.replacement
                by_chance = isinstance(clause.search, Words) and cuts_a_word(text, start, end, new, self._lexicon)
                if not by_chance and not _is_already_right(text, found):
                    yield Edit(start, end, old, new, "glossary", 1.0, (), message, rule.name)


def _is_already_right(text: str, found: Found) -> bool:
    """Where 市长张三 is to become 副市长张三, a second run must not write 副副市长."""
    start, end, new = found
    return new is not None and len(new) >= end - start and new in text[max(0, end - len(new)) : start + len(new)]
