"""Proofreads a document."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from heapq import merge
from itertools import chain, islice

from jiaodui.checks.checker import Survey
from jiaodui.checks.terms import term_around
from jiaodui.documents.document import Document, Finding, Part
from jiaodui.lexicon.words import Lexicon
from jiaodui.pipeline import Pipeline
from jiaodui.text.edit import Edit


def find_in(
    document: Document,
    pipeline: Pipeline,
    advance: Callable[[float], object] = float,
    count: Callable[[int], object] = int,
) -> Iterator[Finding]:
    """Edits and notes, in reading order.

    `advance` is told of each further share of the document that is done, and `count` of its characters.
    """
    for part, edits in checked_parts(document, pipeline, advance):
        yield from placed(part, edits, pipeline.lexicon)
        count(part.characters())


def checked_parts(
    document: Document, pipeline: Pipeline, advance: Callable[[float], object]
) -> Iterator[tuple[Part, list[Edit]]]:
    """Each with its edits and notes, in order."""
    parts = document.parts()
    first = list(islice(parts, 2))
    # A streamed document is read twice, so that it need not be held.
    survey = pipeline.survey(part.text for part in (first if len(first) < 2 else document.parts()))
    for part in chain(first, parts):
        yield part, _edits_in(part, pipeline, survey, advance)


def _edits_in(part: Part, pipeline: Pipeline, survey: Survey, advance: Callable[[float], object]) -> list[Edit]:
    each = part.share / max(len(part.text), 1)
    report = pipeline.check_passage(part.text, part.layout, survey, lambda characters: advance(characters * each))
    return list(merge(report.edits, report.notes, key=lambda edit: edit.start))


def placed(part: Part, edits: Iterable[Edit], lexicon: Lexicon) -> list[Finding]:
    """A part's edits and notes as findings, less those that fall where nothing is checked."""
    findings = []
    for finding in filter(None, map(part.finding, edits)):
        others = (part.finding(replace(finding.edit, replacement=other)) for other in finding.edit.alternatives)
        alternatives = tuple(other for other in others if other and other.writable)
        term = term_around(part.text, finding.edit, lexicon)
        findings.append(finding._replace(term=term, alternatives=alternatives))
    # A space that cannot go is the markup's, as in `*好，* 他说`, or was put there by a PDF's reader.
    return [finding for finding in part.vetted(findings) if finding.writable or not _only_deletes_space(finding.edit)]


def _only_deletes_space(edit: Edit) -> bool:
    return edit.original.isspace() and not edit.replacement
