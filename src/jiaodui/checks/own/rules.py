"""A file of the user's rules, ready to run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from jiaodui.checks.glossary.boundaries import inside_latin_word
from jiaodui.checks.own.searches import Budget, Found, Search, Tick, Words
from jiaodui.checks.rule import Rule
from jiaodui.text.edit import Spans


class Clause(NamedTuple):
    """One table of the file."""

    where: str
    """The file and the line."""
    search: Search
    exceptions: Words | None

    def find(self, text: str, tick: Tick) -> Iterator[Found]:
        excepted = Spans(found[:2] for found in self.exceptions.find(text, tick)) if self.exceptions else Spans(())
        for found in self.search.find(text, tick):
            is_cut = isinstance(self.search, Words) and inside_latin_word(text, found.start, found.end)
            if not is_cut and not excepted.touch(found.start, found.end):
                yield found


@dataclass(frozen=True)
class OwnRules:
    digest: str
    """Of the file. It is the whole `repr`, which keys what is remembered of a check."""
    flagging: Sequence[tuple[Rule, Clause]] = field(repr=False, compare=False)
    protecting: Sequence[Clause] = field(repr=False, compare=False)

    @property
    def rules(self) -> list[Rule]:
        """One for each name."""
        return [*{rule.name: rule for rule, _ in self.flagging}.values()]

    def protected(self, text: str) -> list[tuple[int, int]]:
        budget = Budget(text)
        return [found[:2] for clause in self.protecting for found in clause.find(text, budget.tick_for(clause.where))]
