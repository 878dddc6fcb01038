"""Reads a grammar test set: an M2 file, or TSV with one or more corrections."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.pairs import read_rows
from jiaodui.text.alignment import align
from jiaodui.text.files import read_lines

Tokens = tuple[str, ...]

_TITLE_ROWS = 6


class GoldEdit(NamedTuple):
    start: int
    end: int
    corrections: tuple[Tokens, ...]
    """Any one of them is right."""


class Annotated(NamedTuple):
    tokens: Tokens
    references: dict[int, list[GoldEdit]]
    """By annotator. Empty if the sentence was marked as impossible to correct."""

    @property
    def text(self) -> str:
        return "".join(self.tokens)

    def corrected(self, annotator: int) -> str:
        pieces, done = [], 0
        for start, end, corrections in sorted(self.references[annotator], key=lambda edit: edit[:2]):
            # Some files list an edit twice, or two alignments of one correction.
            if start >= done and (start, end, corrections[0]) not in pieces:
                pieces.append((start, end, corrections[0]))
                done = end
        tokens = list(self.tokens)
        for start, end, new in reversed(pieces):
            tokens[start:end] = new
        return "".join(tokens)


def squeezed(text: str) -> str:
    return "".join(text.replace("\ufeff", "").split())


def character_edits(source: str, target: str) -> list[GoldEdit]:
    return [GoldEdit(start, end, (tuple(new),)) for start, end, new in align(source, target)]


def is_m2(lines: Sequence[str]) -> bool:
    return any(line.startswith("S ") for line in [line for line in lines if line.strip()][:_TITLE_ROWS])


def parse_m2(lines: Sequence[str], path: Path) -> list[Annotated]:
    sentences: list[Annotated] = []
    hopeless = set()
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("S ") or line == "S":
            sentences.append(Annotated(tuple(line[1:].split()), {}))
        elif line.startswith("A ") and sentences:
            try:
                span, kind, corrections, *_, annotator = line[2:].split("|||")
                (start, end), edits = map(int, span.split()), sentences[-1].references.setdefault(int(annotator), [])
            except ValueError:
                raise JiaoduiError(
                    f"{path}:{number}: expected A start end|||type|||correction|||...|||annotator"
                ) from None
            if kind == "NA":
                hopeless.add((len(sentences) - 1, int(annotator)))
            # The official scorer drops an edit that lies beyond its sentence.
            elif kind != "noop" and 0 <= start <= end <= len(sentences[-1].tokens):
                options = (tuple(option.replace("-NONE-", "").split()) for option in corrections.split("||"))
                edits.append(GoldEdit(start, end, tuple(options)))
        elif line and sentences and not line.startswith("T"):
            raise JiaoduiError(f"{path}:{number}: a line of an M2 file starts with S or A")
    for sentence in sentences:
        if not sentence.references:
            sentence.references[0] = []
    for index, annotator_id in hopeless:
        del sentences[index].references[annotator_id]
    return sentences


def read_words(path: Path) -> list[Annotated]:
    if not is_m2(lines := read_lines(path)):
        raise JiaoduiError(f"{path}: not an M2 file; for sentence pairs, use --metric char")
    return parse_m2(lines, path)


def read_characters(path: Path) -> list[Annotated]:
    """Every correction is aligned anew, so that the gold's edits and a system's are cut by one rule."""
    if is_m2(lines := read_lines(path)):
        rows = [[s.text, *map(s.corrected, s.references)] for s in parse_m2(lines, path)]
    else:
        rows = [[*map(squeezed, row)] for row in read_rows(path)]
    return [
        Annotated(tuple(source), {n: character_edits(source, target) for n, target in enumerate(targets)})
        for source, *targets in rows
    ]
