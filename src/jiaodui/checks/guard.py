"""Protects what is not Chinese prose: addresses, sentences in Japanese or Korean, and what the user's rules name."""

from collections.abc import Iterable, Iterator, Sequence

from jiaodui.checks.checker import Passage
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule, Tally
from jiaodui.text.addresses import find_addresses
from jiaodui.text.edit import Verdict
from jiaodui.text.script import is_foreign
from jiaodui.text.sentences import split_sentences


class ProseGuard:
    rules: Sequence[Rule] = ()

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        return ()

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        for text in (passage.text for passage in passages):
            foreign = [(at, at + len(part)) for at, part in split_sentences(text, len(text)) if is_foreign(part)]
            named = [span for own in preferences.own for span in own.protected(text)]
            yield Verdict([], find_addresses(text) + foreign + named)
