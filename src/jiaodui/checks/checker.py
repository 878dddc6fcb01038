"""What the pipeline asks of the glossary, the rules and the model alike."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule, Tally
from jiaodui.text.edit import Report, Verdict
from jiaodui.text.layout import Layout


class Survey:
    """What is known of a whole document, of which only a passage may be in memory."""

    def __init__(self, tallies: Iterable[Tally], texts: Iterable[str]) -> None:
        self.counts: dict[Tally, Counter[Any]] = {tally: Counter() for tally in tallies}
        self.memory: dict[str, Any] = {}
        """What checkers carry from one passage to the next."""
        for text in texts if self.counts else ():
            for tally, counts in self.counts.items():
                counts.update(tally(text))


class Passage(NamedTuple):
    """A whole text, or one stretch of a document that is streamed."""

    text: str
    """Half of a surrogate pair is replaced with NUL, so that it has a UTF-8 form."""
    survey: Survey
    reach: Callable[[int], None]
    """A slow checker tells it the offset that it has come to. It raises if the caller has given up."""
    layout: Layout = Layout()


class Checker(Protocol):
    rules: Sequence[Rule]
    """Those that its findings may have."""

    def tallies(self, preferences: Preferences) -> Iterable[Tally]:
        """What it needs counted in the survey."""

    def check(self, passages: Iterable[Passage], preferences: Preferences) -> Iterator[Verdict]:
        """A verdict for each passage, in order. It may read a little ahead, to keep every core at work."""


class FirstReading(NamedTuple):
    passage: Passage
    report: Report
    protected: list[tuple[int, int]]


class SecondReader(Protocol):
    """It comes after the checkers, and adds to what they have settled."""

    rules: Sequence[Rule]

    def reread(self, readings: Iterable[FirstReading], preferences: Preferences) -> Iterator[Report]:
        """A report for each, in order. It may read a little ahead."""
