"""`jiaodui evaluate`."""

import json
from importlib.metadata import version
from pathlib import Path

from jiaodui.reports.progress import ProgressBar
from jiaodui.reports.scores import scores_as_data, scores_as_table
from jiaodui.scoring.gold import Gold, read_gold, read_hypothesis
from jiaodui.scoring.sighan import official_report
from jiaodui.scoring.spelling import Changes, changes_between, score_spelling
from jiaodui.settings import Settings

_SENSITIVITY = "high"


def run_evaluate(path: Path, input: Path | None, hypothesis: Path | None, format: str, settings: Settings) -> None:
    gold = read_gold(path, input)
    made = read_hypothesis(hypothesis, gold) if hypothesis else _proofread(gold, settings)
    if format == "official":
        print(official_report(gold.changes, made), end="")
        return
    given = settings.overruled(sensitivity=settings.sensitivity or _SENSITIVITY)
    signature = " ".join(f"{k}={v}" for k, v in given.model_dump(mode="json", exclude_defaults=True).items())
    system = str(hypothesis) if hypothesis else f"jiaodui {version('jiaodui')} {signature}"
    scores = score_spelling(list(gold.changes.values()), made)
    if format == "json":
        print(json.dumps(scores_as_data(scores, gold.skipped, system), indent=2))
    else:
        print(scores_as_table(scores, gold.skipped, system), end="")


def _proofread(gold: Gold, settings: Settings) -> list[Changes]:
    sentences, made = gold.sentences(), []
    reports = settings.proofreader(_SENSITIVITY).check_many(sentences)
    with ProgressBar("checking", len(sentences), logged=True) as bar:
        for report in reports:
            made.append(changes_between(report.text, report.corrected))
            bar.advance(1)
    return made
