"""Splits the difference between a sentence and its correction into spelling and the tagger's tags."""

from collections.abc import Callable
from typing import NamedTuple

from jiaodui.checks.model.candidate import BLANK
from jiaodui.checks.model.tags import Action, Gap
from jiaodui.hanzi.similarity import is_slip_for
from jiaodui.runtime.folder import Tagger
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import Change, align, swap_point
from jiaodui.text.edit import splice
from jiaodui.training.recipe import Writer


class Tags(NamedTuple):
    """By position in the source; what is left out is Action.KEEP and Gap.NOTHING."""

    actions: dict[int, int]
    gaps: dict[int, int]

    def near(self, place: int) -> bool:
        return any(other in self.actions or other in self.gaps for other in (place - 1, place, place + 1))


def label(pair: Pair, tagger: Tagger, vocabulary: Vocabulary, writer: Writer = "native") -> tuple[Pair, Tags]:
    """The source beside itself with only its spelling corrected, and tags for the rest."""
    respelt: list[Change] = []
    tags = Tags({}, {})
    for change in align(*pair):
        start, end, new = change
        old = pair.source[start:end]
        if not old:
            listed = new in tagger.insertions
            tags.gaps[start] = len(Gap) + tagger.insertions.index(new) if listed else min(len(new), Gap.MORE)
        elif all(map(vocabulary.is_correctable, old + new)) and _is_typo(old, new, writer):
            respelt.append(change)
        else:
            tags.actions.update(enumerate(_actions(old, new, tagger), start))
    return Pair(pair.source, splice(pair.source, respelt)), tags


def _is_typo(old: str, new: str, writer: Writer) -> bool:
    """One unlike character is a native writer's missed key, but a learner's choice of word."""
    if writer == "native" and len(old) == len(new) == 1:
        return True
    return is_slip_for(old, new) and not swap_point(old, new)


def matcher(pair: Pair) -> Callable[[tuple[int, int, str]], bool]:
    """Tells whether a change has the same effect as one that corrects the pair; or can have, once it is filled."""
    results = {splice(pair.source, [change]) for change in align(*pair)} | {pair.target} - {pair.source}

    def is_right(change: tuple[int, int, str]) -> bool:
        made = splice(pair.source, [change])
        fitting = (result for result in results if len(result) == len(made))
        return any(all(ours in (BLANK, theirs) for ours, theirs in zip(made, r, strict=True)) for r in fitting)

    return is_right


def _actions(old: str, new: str, tagger: Tagger) -> list[int]:
    if not new:
        return [Action.DELETE] * len(old)
    if cut := swap_point(old, new):
        return [Action.MOVE_LATER if place < cut else Action.MOVE_EARLIER for place in range(len(old))]
    if new in tagger.marks:
        return [len(Action) + tagger.marks.index(new)] * len(old)
    return [min(Action.REPLACE_WITH_ONE + len(new) - 1, Action.REPLACE_WITH_MORE)] * len(old)
