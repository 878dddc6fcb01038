"""SIGHAN's own files: test input, truth and results, and the official tool's report."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.spelling import Changes, score_spelling

_INPUT = re.compile(r"\((?:pid|NID)=([^)]+)\)[\t ](.*)")
_ANSWER = re.compile(r"([!-+\--~]+)\s*,\s*(0|\d+\s*,\s*[^,\s]+(?:\s*,\s*\d+\s*,\s*[^,\s]+)*)[\s,]*")
_RULE = "=" * 58


def is_answers(lines: Sequence[str]) -> bool:
    return bool(_ANSWER.fullmatch(next(filter(str.strip, lines), "").strip()))


def _matches(pattern: re.Pattern[str], lines: Sequence[str], path: Path, form: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if not (match := pattern.fullmatch(line.strip())):
            raise JiaoduiError(f"{path}:{number}: expected {form}")
        if found.setdefault(match[1], match[2]) != match[2]:
            raise JiaoduiError(f"{path}:{number}: {match[1]} is given twice")
    return found


def parse_input(lines: Sequence[str], path: Path) -> dict[str, str]:
    return _matches(_INPUT, lines, path, "(pid=ID), a tab and the sentence")


def parse_answers(lines: Sequence[str], path: Path) -> dict[str, Changes]:
    """A truth or result file, with its positions counted from 0."""
    answers: dict[str, Changes] = {}
    for name, answer in _matches(_ANSWER, lines, path, "'ID, 0' or 'ID, position, character, ...'").items():
        cells = [cell.strip() for cell in answer.split(",")]
        answers[name] = {int(place) - 1: char for place, char in zip(cells[::2], cells[1::2], strict=False)}
    return answers


def _rounded(value: float) -> str:
    return f"{round(value, 4):g}"


def official_report(gold: Mapping[str, Changes], system: Sequence[Changes]) -> str:
    """In the layout of the SIGHAN 2015 tool."""
    scores = score_spelling(list(gold.values()), system)
    rate = f"{_rounded(scores.false_positive_rate)} ({scores.clean_changed}/{scores.clean})"
    overall, details = f"False Positive Rate = {rate}\n\n", ""
    for level in ("detection", "correction"):
        score = scores.metrics[f"sentence_official_{level}"]
        precision, recall = _rounded(score.precision), _rounded(score.recall)
        right = score.correct + scores.clean - scores.clean_changed
        overall += (
            f"{level.title()} Level\n"
            f"\tAccuracy = {_rounded(scores.accuracy(level))} ({right}/{scores.sentences})\n"
            f"\tPrecision = {precision} ({score.correct}/{score.proposed})\n"
            f"\tRecall = {recall} ({score.correct}/{score.gold})\n"
            f"\tF1-Score = {_rounded(score.f1)} ((2*{precision}*{recall})/({precision}+{recall}))\n\n"
        )
        outcomes: dict[str, list[str]] = {"TP": [], "FP": [], "TN": [], "FN": []}
        for (name, wanted), made in zip(gold.items(), system, strict=True):
            hit = wanted.keys() == made.keys() if level == "detection" else wanted == made
            shown = [f"{at + 1}" if level == "detection" else f"{at + 1}, {made[at]}" for at in sorted(made)]
            outcome = ("TP" if hit else "FN") if wanted else ("TN" if hit else "FP")
            outcomes[outcome].append(f"({name}, {', '.join(shown) or 0})")
        details += f"\n{level.title()} Level\n\n"
        details += "".join(f"\t#{outcome}:\n\t{' | '.join(found)}\n\n" for outcome, found in outcomes.items())
    return (
        "SIGHAN 2015 Bakeoff: Chinese Spelling Check Task\n\n"
        f"{_RULE}\nPart 1: Overall Performance\n{_RULE}\n\n{overall}\n"
        f"{_RULE}\nPart 2: Details\n{_RULE}\n{details}"
    )
