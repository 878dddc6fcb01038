"""Proofreads a document."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from jiaodui.checks.model.own_terms import term_around
from jiaodui.documents.document import Document, Finding, Part
from jiaodui.pipeline import Pipeline, Preferences


def find_in(
    document: Document, pipeline: Pipeline, preferences: Preferences, advance: Callable[[float], object] = float
) -> Iterator[Finding]:
    """`advance` is told of each further share of the document that is done."""
    for part in document.parts():
        yield from _find_in_part(part, pipeline, preferences, advance)


def _find_in_part(
    part: Part, pipeline: Pipeline, preferences: Preferences, advance: Callable[[float], object]
) -> Iterator[Finding]:
    each = part.share / max(len(part.text), 1)
    [report] = pipeline.check_many([part.text], preferences, lambda characters: advance(characters * each))
    for finding in filter(None, map(part.finding, report.edits)):
        others = (part.finding(replace(finding.edit, replacement=other)) for other in finding.edit.alternatives)
        yield finding._replace(
            term=term_around(part.text, finding.edit, pipeline.lexicon),
            alternatives=tuple(other for other in others if other and other.writable),
        )
