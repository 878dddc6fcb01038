"""`jiaodui evaluate`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.proofreader import model_checks
from jiaodui.reports.progress import ProgressBar
from jiaodui.reports.scores import scores_as_data, scores_as_table
from jiaodui.scoring.gold import read_gold, read_hypothesis
from jiaodui.scoring.sighan import official_report
from jiaodui.scoring.spelling import changes_between, score_spelling
from jiaodui.settings import Settings

_SENSITIVITY = "high"


@dataclass(frozen=True)
class Evaluation:
    gold: Path
    metric: str
    hypothesis: Path | None
    segmented: bool
    input: Path | None
    format: str

    def run(self, settings: Settings) -> None:
        if self.segmented and not self.hypothesis:
            raise JiaoduiError("--segmented describes a --hypothesis")
        if self.metric == "spelling":
            self._spelling(settings.overruled(checks=["spelling"]) if settings.checks is None else settings)
        elif self.format == "official":
            raise JiaoduiError("--format official is SIGHAN's report, for --metric spelling")
        else:
            self._grammar(settings)

    def _system(self, settings: Settings) -> str:
        given = settings.overruled(sensitivity=settings.sensitivity or _SENSITIVITY)
        signature = " ".join(f"{k}={v}" for k, v in given.model_dump(mode="json", exclude_defaults=True).items())
        return str(self.hypothesis or f"jiaodui {version('jiaodui')} {signature}")

    def _spelling(self, settings: Settings) -> None:
        gold = read_gold(self.gold, self.input)
        if self.hypothesis:
            made = read_hypothesis(self.hypothesis, gold)
        else:
            made = [*map(changes_between, gold.sentences(), _corrected(gold.sentences(), settings))]
        if self.format == "official":
            print(official_report(gold.changes, made), end="")
            return
        scored = score_spelling(list(gold.changes.values()), made), gold.skipped, self._system(settings)
        if self.format == "json":
            print(json.dumps(scores_as_data(*scored), indent=2))
        else:
            print(scores_as_table(*scored), end="")

    def _grammar(self, settings: Settings) -> None:
        from jiaodui.reports.grammar_scores import grammar_data, grammar_table
        from jiaodui.scoring.grammar.testset import GrammarSet

        gold = GrammarSet(self.gold, self.metric)
        if self.hypothesis:
            outcomes = gold.score_file(self.hypothesis, segmented=self.segmented)
        else:
            outcomes = gold.score(_corrected(gold.lines_of(self.input) if self.input else gold.sentences, settings))
        if self.format == "json":
            print(json.dumps(grammar_data(outcomes, self.metric, self._system(settings)), indent=2))
        else:
            print(grammar_table(outcomes, self.metric, self._system(settings)), end="")


def _corrected(sentences: Sequence[str], settings: Settings) -> list[str]:
    if settings.checks is None:
        settings = settings.overruled(checks=model_checks(settings.model))
    reports, corrected = settings.proofreader(_SENSITIVITY).check_many(sentences), []
    with ProgressBar("checking", len(sentences), logged=True) as bar:
        for report in reports:
            corrected.append(report.corrected)
            bar.advance(1)
    return corrected
