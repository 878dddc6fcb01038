"""Puts corrections that came from elsewhere in their places in a document."""

import re
from collections.abc import Sequence
from heapq import merge
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from jiaodui.checks.outside.corrections import Correction, Quotable, entries_in
from jiaodui.checks.outside.merging import Merger, one_line
from jiaodui.documents.document import Document, Finding, Part
from jiaodui.documents.findings import placed
from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.messages import speaking, tr
from jiaodui.pipeline import Pipeline
from jiaodui.text.edit import Report
from jiaodui.text.files import read_text

MOST_CORRECTIONS = 10_000
MOST_CHARACTERS = 5_000_000
_FORM = '{"corrections": [{"original": "…", "corrected": "…", "reason": "…"}]}'
_QUOTED_CHARACTERS = 40


def parse_corrections(text: str) -> list[Correction]:
    """A chat's whole answer will do, with its fence and its remarks."""
    if (entries := entries_in(text)) is None:
        raise JiaoduiError(tr("the corrections must be whole and valid JSON of the form {form}", form=_FORM))
    corrections = []
    for number, entry in enumerate(entries, 1):
        try:
            corrections.append(Correction.model_validate(entry))
        except ValidationError as error:
            problem = describe_invalid(error)
            raise JiaoduiError(tr("correction {number}: {problem}", number=number, problem=problem)) from None
    return corrections


def read_corrections(path: Path) -> list[Correction]:
    text = read_text(path)
    try:
        return parse_corrections(text)
    except JiaoduiError as error:
        raise JiaoduiError(f"{path}: {error}") from None


def parts_of(document: Document) -> list[Part]:
    """All at once, since a quotation may stand anywhere."""
    parts, characters = [], 0
    for part in document.parts():
        parts.append(part)
        if (characters := characters + len(part.text)) > MOST_CHARACTERS:
            raise JiaoduiError(
                tr("the text is over the limit of {limit:,} characters; split it", limit=MOST_CHARACTERS)
            )
    return parts


class Paragraph(NamedTuple):
    part: int
    start: int
    end: int


def paragraphs_of(parts: Sequence[Part]) -> list[Paragraph]:
    """Those that are not blank. A correction's `paragraph` counts them from 1."""
    lines = ((number, line) for number, part in enumerate(parts) for line in re.finditer(r"[^\r\n]+", part.text))
    return [Paragraph(number, *line.span()) for number, line in lines if line[0].strip()]


class Given(NamedTuple):
    findings: list[Finding]
    dropped: list[str]
    """Why, for each correction that has no finding."""


def find_given(document: Document, corrections: Sequence[Correction], pipeline: Pipeline) -> Given:
    """`pipeline` says what is protected. Its own findings are not used, so it needs no model."""
    if len(corrections) > MOST_CORRECTIONS:
        raise JiaoduiError(tr("more than {limit:,} corrections; give them in several runs", limit=MOST_CORRECTIONS))
    parts = parts_of(document)
    quotables, paragraphs = [Quotable(part.text) for part in parts], paragraphs_of(parts)
    by_part: dict[int, list[tuple[int, int]]] = {}
    problems: dict[int, str] = {}
    for index, correction in enumerate(corrections):
        match _places(correction, quotables, paragraphs):
            case []:
                problems[index] = tr("the text does not have these words")
            case [(number, start)]:
                by_part.setdefault(number, []).append((index, start))
            case _:
                problems[index] = tr("these words occur more than once; quote more, or give the paragraph")
    findings = []
    for number, own in sorted(by_part.items()):
        part = parts[number]
        merger = Merger(Report(part.text, []), pipeline.protected(part.text), "given")
        with speaking(pipeline.preferences.language):
            refused = [index for index, start in own if not merger.add(start, corrections[index])]
        problems |= dict.fromkeys(refused, tr("this text is protected"))
        edits = list(merge(merger.report.edits, merger.report.notes, key=lambda edit: edit.start))
        found = placed(part, edits, pipeline.lexicon)
        kept = {finding.edit for finding in found}
        for edit in (edit for edit in edits if edit not in kept):
            for index, start in own:
                if start <= edit.start and edit.end <= start + len(corrections[index].original):
                    problems[index] = tr("checking is switched off here, or this text is not to be changed")
        findings += found
    return Given(findings, [_dropped(index, corrections[index], problems[index]) for index in sorted(problems)])


def _places(
    correction: Correction, parts: Sequence[Quotable], paragraphs: Sequence[Paragraph]
) -> list[tuple[int, int]]:
    """The paragraph only chooses among several places, since a reader may count paragraphs in a way of its own."""
    quotation = correction.original
    places = [(number, start) for number, part in enumerate(parts) for start in part.places(quotation)]
    if len(places) > 1 and correction.paragraph and 0 < correction.paragraph <= len(paragraphs):
        number, start, end = paragraphs[correction.paragraph - 1]
        return [(number, place) for place in parts[number].places(quotation, start, end)] or places
    return places


def _dropped(index: int, correction: Correction, problem: str) -> str:
    quotation = one_line(correction.original, _QUOTED_CHARACTERS)
    return tr(
        "correction {number} (“{words}”) is left out: {problem}", number=index + 1, words=quotation, problem=problem
    )
