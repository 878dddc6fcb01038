"""What the rest of a text says about a finding: two bounded terms that can only lower its log-odds."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jiaodui.checks.model.candidate import Score
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.lexicon.words import Lexicon
from jiaodui.text.script import is_all_han

_DOUBTED = 0.3
"""A place with this score is no evidence for its own wording, and counts towards a text's errors."""
_MOST_FOR_USAGE, _MOST_FOR_CARE = 2.5, 1.5
_DRAFT_RATE = 18e-4
"""The sum of such scores in a raw manuscript, for each character."""
_PRIOR_ERRORS = 1.5
_COMMON_PAIR = 4.0
"""As a log count in edited text. That the text has such a pair elsewhere says nothing of this place."""


class Finding(NamedTuple):
    sentence: str
    score: Score

    @property
    def old(self) -> str:
        return self.sentence[self.score.change.start : self.score.change.end]


def lowered(chance: float, by: float) -> float:
    """`by` is in log-odds."""
    kept = chance * math.exp(-by)
    return kept / (kept + 1 - chance)


def _wordings(finding: Finding, lexicon: Lexicon) -> set[str]:
    """The runs that the change would break."""
    start, end, _ = finding.score.change
    runs = {finding.sentence[at : at + size] for size in (2, 3) for at in range(max(0, start - size + 1), end)}
    whole = (run for run in runs if len(run) > 1 and is_all_han(run))
    return {run for run in whole if len(run) == 3 or lexicon.run_count(run) < _COMMON_PAIR}


def usage_terms(findings: Sequence[Finding], own: OwnUsage, lexicon: Lexicon) -> list[float]:
    """A wording that the text has elsewhere, where the model sees nothing wrong, is likely meant.

    A typo that is repeated is doubted each time, so it does not excuse itself.
    """
    wordings = [_wordings(finding, lexicon) for finding in findings]
    places = {
        (f.sentence, run)
        for f, runs in zip(findings, wordings, strict=True)
        if f.score.native >= _DOUBTED
        for run in runs
    }
    doubted: Counter[str] = Counter()
    for sentence, run in places:
        doubted[run] += sentence.count(run)
    every_run = sorted(set[str]().union(*wordings))
    uses = dict(zip(every_run, own.counts(every_run).tolist(), strict=True))

    def accepted_share(sentence: str, run: str) -> float:
        here = 0 if (sentence, run) in places else sentence.count(run)
        return float(max(0, uses[run] - doubted[run] - here) / (uses[run] + 1))

    return [
        _MOST_FOR_USAGE * max((accepted_share(finding.sentence, run) for run in runs), default=0)
        for finding, runs in zip(findings, wordings, strict=True)
    ]


def care_term(findings: Sequence[Finding], characters: int) -> float:
    """In a long text with few errors, a doubt is less often one. A habit counts once, and 的 for 地 not at all."""
    habits: dict[str, float] = {}
    for finding in findings:
        (start, end, new), native = finding.score.change, finding.score.native
        if native >= _DOUBTED and not {finding.old, new} <= PARTICLES:
            place = finding.sentence[max(0, start - 1) : end + 1]
            habits[place] = max(native, habits.get(place, 0))
    fewer = math.log((_DRAFT_RATE * characters + _PRIOR_ERRORS) / (sum(habits.values()) + _PRIOR_ERRORS))
    return min(max(fewer, 0), _MOST_FOR_CARE)
