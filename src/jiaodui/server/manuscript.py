"""A file that the page reviews. Nothing is kept, so each request brings the file and opens it anew."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import accumulate, chain, groupby, pairwise, repeat
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple

from fastapi import HTTPException

from jiaodui.checks.registry import all_rules, is_own
from jiaodui.documents.document import Finding, Part, ReadOptions
from jiaodui.documents.findings import placed
from jiaodui.documents.formats import extension_of, open_document
from jiaodui.documents.office.revisions import gets_comment
from jiaodui.errors import JiaoduiError
from jiaodui.lexicon.words import Lexicon
from jiaodui.messages import spoken, tr
from jiaodui.pipeline import Pipeline
from jiaodui.reports.errata import errata_sheet
from jiaodui.reports.totals import Coverage
from jiaodui.server.api import Found
from jiaodui.server.pieces import PIECE_SIZES, TOO_SHORT_FOR_PIECES, check_start
from jiaodui.server.service import Advance
from jiaodui.text.edit import Edit, Report, in_short, is_note, shifted

_NEAR = 2_000
_PLACES_NAMED = 20
# Pieces cost little only while the model still remembers their sentences at the last pass.
_EARLY_CHARACTERS = 300_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Batch(NamedTuple):
    """All the findings that start within a span. Its offsets are the manuscript's, and theirs are their part's."""

    span: tuple[int, int]
    part_start: int
    findings: list[Finding]
    is_final: bool


def require_length(characters: int, most: int) -> None:
    if characters > most:
        raise HTTPException(413, tr("its text is over the limit of {limit:,} characters; split it", limit=most))


class Manuscript:
    def __init__(self, name: str, content: bytes, most_characters: int) -> None:
        self.name, self._extension = name, extension_of(Path(name))
        self.warnings: list[str] = []
        options = ReadOptions(warn=self.warnings.append)
        self.document = open_document(content, self._extension, options)
        self._parts: list[Part] = []
        self.length = 0
        for part in self.document.parts():
            self._parts.append(part)
            self.length += len(part.text)
            require_length(self.length, most_characters)
        self._starts = [0, *accumulate(len(part.text) for part in self._parts)]
        self._checked = 0

    @property
    def share(self) -> float:
        """How far the check has come."""
        return self._checked / max(self.length, 1)

    @property
    def text(self) -> str:
        return "".join(part.text for part in self._parts)

    @property
    def marking(self) -> Literal["tracked", "highlighted", "written"]:
        """How a download shows its corrections."""
        return "highlighted" if self._extension == "pdf" else "tracked" if self.document.tracks_changes else "written"

    def shown(self, batch: Batch) -> Iterator[dict[str, Any]]:
        """For the page. A string that a workbook stores once is one finding, however many cells show it."""
        stuck = {finding.edit.start for finding in batch.findings if finding.edit.partner and not finding.writable}
        for edit, group in groupby(sorted(batch.findings, key=_span), attrgetter("edit")):
            finding, *_ = places = list(group)
            has_stuck_partner = edit.partner and edit.start + edit.partner in stuck
            yield Found.of(shifted(edit, batch.part_start), finding.term).model_dump() | {
                "alternatives": [other.edit.replacement for other in finding.alternatives],
                "writable": all(one.writable for one in places) and not has_stuck_partner,
                "commented": self.marking == "tracked" and gets_comment(finding),
                "count": len(places),
                "where": ", ".join(one.place.section for one in places[:_PLACES_NAMED])
                + f" (+{len(places) - _PLACES_NAMED})" * (len(places) > _PLACES_NAMED),
                "page": finding.place.page,
                "heading": finding.place.heading,
            }

    def check(self, pipeline: Pipeline, advance: Advance, *, early: bool) -> Iterator[Batch]:
        """Each part's findings. If `early`, those of its growing pieces come first, to be overruled."""
        survey = cache(lambda: pipeline.survey(part.text for part in self._parts))
        sizes = chain(PIECE_SIZES, repeat(PIECE_SIZES[-1]))
        for part, offset in zip(self._parts, self._starts, strict=False):
            text, start = part.text, 0
            while early and start < min(len(text) - TOO_SHORT_FOR_PIECES, _EARLY_CHARACTERS):
                seconds, most, context = next(sizes)
                lead, end = _border(text, start - context, start), _border(text, start + most, len(text))
                following = self._following(offset + lead, advance)
                report = check_start(pipeline, text[lead:end], start - lead + 1, seconds, following)
                edits = (shifted(edit, lead) for edit in _found(report) if lead + edit.start >= start)
                end = lead + len(report.text)
                yield Batch((offset + start, offset + end), offset, placed(part, edits, pipeline.lexicon), False)
                start = end
            report = pipeline.check_passage(text, part.layout, survey(), self._following(offset, advance))
            findings = placed(part, _found(report), pipeline.lexicon)
            yield Batch((offset, offset + len(text) + 1), offset, findings, True)

    def _following(self, offset: int, advance: Advance) -> Advance:
        def follow(characters: float) -> None:
            nonlocal offset
            offset += int(characters)
            self._checked = max(self._checked, offset)
            advance(0)

        return follow

    def findings_of(self, edits: Sequence[Edit], lexicon: Lexicon) -> list[Finding]:
        """Puts edits that the page sends back, at the manuscript's offsets, in their places."""
        by_part: dict[int, list[Edit]] = defaultdict(list)
        for edit in sorted(edits, key=attrgetter("start", "end")):
            number = bisect_right(self._starts, edit.start, hi=len(self._parts)) - 1
            if number < 0 or not _fits(own := shifted(edit, -self._starts[number]), self._parts[number].text):
                raise _misfit()
            by_part[number].append(own)
        findings = []
        for number, own_edits in by_part.items():
            found = placed(self._parts[number], own_edits, lexicon)
            if len({finding.edit for finding in found}) < len(own_edits):
                raise _misfit()
            findings += found
        changes = sorted((edit.start, edit.end) for edit in edits if not is_note(edit))
        if any(later[0] < earlier[1] for earlier, later in pairwise(changes)):
            raise _misfit()
        return findings

    def write(self, output: BinaryIO, findings: list[Finding]) -> None:
        """All of the findings or nothing: one left out in silence would pass for corrected."""
        tracked = self.document.tracks_changes
        for finding in findings:
            if not (finding.writable or tracked):
                raise JiaoduiError(
                    tr(
                        "{change} cannot be written here safely; reopen it and download again",
                        change=in_short(finding.edit.original, finding.edit.replacement),
                    )
                )
        self.document.write(output, findings, tracked=tracked)

    def write_errata(self, output: BinaryIO, findings: list[Finding]) -> None:
        coverage = Coverage(files=1)
        for part in self._parts:
            coverage.add(part.characters())
        for warning in self.warnings:
            coverage.pass_over(self.name, warning)
        output.write(errata_sheet(((self.name, finding) for finding in findings), coverage, spoken()))


def _span(finding: Finding) -> tuple[int, int, str]:
    return finding.edit.start, finding.edit.end, finding.edit.rule


def _fits(edit: Edit, text: str) -> bool:
    is_there = edit.start <= edit.end <= len(text) and text[edit.start : edit.end] == edit.original
    new = edit.message if is_note(edit) else edit.message + edit.replacement
    return (
        is_there
        and bool(edit.original or edit.replacement)
        and (edit.rule in all_rules() or is_own(edit.rule))
        and not _NOT_IN_XML.search(new)
    )


def _misfit() -> JiaoduiError:
    return JiaoduiError(tr("the decisions do not fit this file; close it and open it again"))


def _found(report: Report) -> Iterator[Edit]:
    return merge(report.edits, report.notes, key=attrgetter("start"))


def _border(text: str, offset: int, limit: int) -> int:
    """Where the next paragraph begins or, if that is far, the next sentence."""
    if offset <= 0:
        return 0
    stop = min(offset + _NEAR, limit)
    return text.find("\n", offset, stop) + 1 or text.find("。", offset, stop) + 1 or min(offset, limit)
