"""Surveys a document, runs a list of checkers over it, and settles what they find. Every front end runs this."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee
from typing import Any

from jiaodui.checks.checker import Checker, FirstReading, Passage, SecondReader, Survey
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.registry import is_under
from jiaodui.checks.rule import Encoder, Rule, Tally
from jiaodui.checks.safety.judge import Safety
from jiaodui.checks.vetting import vetted
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.edit import Report, Verdict, is_note, settle, settle_notes
from jiaodui.text.layout import Layout

Advance = Callable[[int], object]
"""Is told of each further stretch of characters that is done. It may raise, to stop the check."""

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Pipeline:
    checkers: Sequence[Checker]
    """Where two disagree, the earlier one holds."""
    lexicon: Lexicon
    preferences: Preferences
    encoder: Encoder | None = None
    second_reader: SecondReader | None = None

    @property
    def rules(self) -> list[Rule]:
        """Those that these checkers can find, whether on or off."""
        return [rule for reader in (*self.checkers, self.second_reader) if reader for rule in reader.rules]

    def varied(self, *, select: Sequence[str] = (), ignore: Sequence[str] = (), **changes: Any) -> "Pipeline":
        """The same checkers with other `Preferences`, of which one that is None stays as it is.

        `select` and `ignore` go on top of the present ones.
        """

        def with_earlier(earlier: Sequence[str], later: Sequence[str]) -> tuple[str, ...]:
            return *(name for name in earlier if not any(is_under(name, new) for new in (*select, *ignore))), *later

        now = self.preferences
        given = {name: value for name, value in changes.items() if value is not None}
        given |= {"select": with_earlier(now.select, select), "ignore": with_earlier(now.ignore, ignore)}
        return replace(self, preferences=replace(now, **given))

    def check_many(self, texts: Iterable[str], advance: Advance = int) -> Iterator[Report]:
        """Each text is a document of its own."""
        tallies = self._tallies()
        return self._check(((text, Survey(tallies, [_readable(text)]), Layout()) for text in texts), advance)

    def survey(self, texts: Iterable[str]) -> Survey:
        """Of one document, given as its passages. They are read only if a checker needs it."""
        return Survey(self._tallies(), map(_readable, texts))

    def check_passage(self, text: str, layout: Layout, survey: Survey, advance: Advance = int) -> Report:
        """Give a document's passages in order, each with the same survey."""
        [report] = self._check([(text, survey, layout)], advance)
        return report

    def protected(self, text: str) -> list[tuple[int, int]]:
        """The spans that no correction may change."""
        [first] = self._read([(text, self.survey([text]), Layout())], int)
        return first.protected

    def _tallies(self) -> list[Tally]:
        return [*dict.fromkeys(tally for checker in self.checkers for tally in checker.tallies(self.preferences))]

    def _check(self, texts: Iterable[tuple[str, Survey, Layout]], advance: Advance) -> Iterator[Report]:
        if not self.second_reader:
            return (first.report for first in self._read(texts, advance))
        # It is much the slower, so the progress shown is its own.
        readings = (
            first._replace(passage=first.passage._replace(reach=_reaching(advance)))
            for first in self._read(texts, lambda _: advance(0))
        )
        return self.second_reader.reread(readings, self.preferences)

    def _read(self, texts: Iterable[tuple[str, Survey, Layout]], advance: Advance) -> Iterator[FirstReading]:
        passages = (
            (text, Passage(_readable(text), survey, _reaching(advance), layout)) for text, survey, layout in texts
        )
        own, *copies = tee(passages, 1 + len(self.checkers))
        runs = [
            checker.check((passage for _, passage in copy), self.preferences)
            for checker, copy in zip(self.checkers, copies, strict=True)
        ]
        for text, passage in own:
            verdicts = self._chosen(passage.text, [next(run) for run in runs])
            passage.reach(len(text))
            protected = [span for verdict in verdicts for span in verdict.protected]
            yield FirstReading(passage, Report(text, settle(*verdicts), settle_notes(*verdicts)), protected)

    def _chosen(self, text: str, verdicts: Sequence[Verdict]) -> list[Verdict]:
        preferences = self.preferences
        safety = Safety(text, self.lexicon, self.encoder, preferences.trusted)
        verdicts = safety.judged([vetted(text, verdict.keeping(preferences.wants)) for verdict in verdicts])
        if preferences.unseen or preferences.sensitivity == "low":
            return [verdict.keeping(lambda edit: edit.safe or is_note(edit)) for verdict in verdicts]
        return verdicts


def _readable(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    return _SURROGATE.sub("\0", text)


def _reaching(advance: Advance) -> Callable[[int], None]:
    reached = 0

    def reach(offset: int) -> None:
        nonlocal reached
        advance(max(0, offset - reached))
        reached = max(reached, offset)

    return reach
