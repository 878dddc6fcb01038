"""Runs the user's glossaries."""

from collections.abc import Iterable, Iterator, Sequence

from jiaodui.checks.checker import Passage
from jiaodui.checks.glossary.rules import RULES
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule, Tally
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Verdict, settle


class GlossaryChecker:
    rules: Sequence[Rule] = RULES

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        return ()

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        for passage in passages:
            verdicts = [
                glossary.match(passage.text, self._lexicon, preferences.language) for glossary in preferences.glossaries
            ]
            edits = settle(*(verdict.keeping(preferences.wants) for verdict in verdicts))
            yield Verdict(edits, [span for verdict in verdicts for span in verdict.protected])
