"""A spelling test set in any of its forms, and a system's answers to it."""

from dataclasses import dataclass
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.pairs import cells_of, read_pairs
from jiaodui.scoring.sighan import is_answers, parse_answers, parse_input
from jiaodui.scoring.spelling import Changes, changes_between
from jiaodui.text.files import read_lines


@dataclass(frozen=True)
class Gold:
    """Keyed by SIGHAN's id, or by the number of the pair."""

    changes: dict[str, Changes]
    """Without the pairs of unequal length, which no spelling metric covers."""
    sources: dict[str, str]
    """Of every pair; empty if only a truth file was given."""

    @property
    def skipped(self) -> int:
        return len(self.sources.keys() - self.changes.keys())

    def sentences(self) -> list[str]:
        if not self.sources:
            raise JiaoduiError("a truth file holds no sentences; name SIGHAN's input file with --input")
        return [self.sources[name] for name in self.changes]


def read_gold(path: Path, sighan_input: Path | None = None) -> Gold:
    if is_answers(lines := read_lines(path)):
        changes = parse_answers(lines, path)
        sources = parse_input(read_lines(sighan_input), sighan_input) if sighan_input else {}
        if sighan_input:
            _require_same_ids(changes, sources, sighan_input)
        return Gold(changes, sources)
    if sighan_input:
        raise JiaoduiError(f"--input goes with a SIGHAN truth file, and {path} is not one")
    pairs = {str(number): pair for number, pair in enumerate(read_pairs(path), 1)}
    changes = {name: changes_between(*pair) for name, pair in pairs.items() if pair.aligned}
    if not changes:
        raise JiaoduiError(f"{path}: no pair has sentences of equal length, as spelling pairs do")
    return Gold(changes, {name: pair.source for name, pair in pairs.items()})


def read_hypothesis(path: Path, gold: Gold) -> list[Changes]:
    """A SIGHAN result file, or a corrected sentence on each line (the last cell, if it has several)."""
    if is_answers(lines := read_lines(path)):
        answers = parse_answers(lines, path)
        _require_same_ids(gold.changes, answers, path)
        return [answers[name] for name in gold.changes]
    sources = dict(zip(gold.changes, gold.sentences(), strict=True))
    if len(lines) not in (len(gold.sources), len(sources)):
        lines = [line for line in lines if line.strip()]
    names = gold.sources if len(lines) == len(gold.sources) else sources
    if len(lines) != len(names):
        raise JiaoduiError(f"{path} has {len(lines)} sentences, but the gold has {len(gold.sources)}")
    outputs = {name: ["", *cells_of(line)][-1] for name, line in zip(names, lines, strict=True)}
    return [changes_between(source, outputs[name]) for name, source in sources.items()]


def _require_same_ids(gold: dict[str, Changes], other: dict[str, Changes] | dict[str, str], path: Path) -> None:
    if missing := [name for name in gold if name not in other]:
        raise JiaoduiError(f"{path} lacks {len(missing)} of the gold's ids, first {missing[0]}")
    if unknown := [name for name in other if name not in gold]:
        raise JiaoduiError(f"{path} has {len(unknown)} ids that the gold lacks, first {unknown[0]}")
