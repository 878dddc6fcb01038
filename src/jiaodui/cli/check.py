"""`jiaodui check`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from jiaodui.cli.baseline import Baseline
from jiaodui.cli.files import FileRun, save
from jiaodui.cli.options import settings_of
from jiaodui.cli.selection import STANDARD, Selection
from jiaodui.cli.since import Changes, is_on
from jiaodui.documents.document import Document, Finding
from jiaodui.documents.formats import FORMATS, extension_of
from jiaodui.documents.textfile import TextFile
from jiaodui.errors import JiaoduiError
from jiaodui.messages import spoken, tr
from jiaodui.reports.closing import say_closing
from jiaodui.reports.findings import WRITERS, Reporting
from jiaodui.reports.progress import say
from jiaodui.reports.terminal import printable
from jiaodui.settings import Settings
from jiaodui.text.edit import Spans
from jiaodui.text.saving import real_path

_FORMAT_OF_ENDING = {"json": "json", "jsonl": "json", "sarif": "sarif", "html": "html", "htm": "html", "xlsx": "xlsx"}
_PACKAGES = ("word", "excel", "powerpoint", "epub", "pdf")


@dataclass(frozen=True)
class Checking:
    format: str | None
    output: Path | None
    since: str | None
    no_baseline: bool
    write_baseline: Path | None
    prune_baseline: bool

    @property
    def report_format(self) -> str:
        return self.format or _FORMAT_OF_ENDING.get(extension_of(self.output or STANDARD), "text")

    def require_sense(self, paths: Iterable[Path], settings: Settings) -> None:
        if self.report_format == "xlsx" and not self.output:
            raise JiaoduiError(tr("an errata sheet is a file, so --format xlsx needs --output FILE"))
        if self.output and self.output != STANDARD:
            others = (*paths, settings.glossary, settings.rules, settings.baseline, self.write_baseline)
            inputs = {real_path(path) for path in others if path}
            is_package = FORMATS.get(extension_of(self.output)) in _PACKAGES and self.report_format != "xlsx"
            if real_path(self.output) in inputs or is_package:
                raise JiaoduiError(
                    tr("the report would be written to {path}; give it a name of its own", path=self.output)
                )
        if self.write_baseline and self.since is not None:
            raise JiaoduiError(tr("a baseline records whole files, so --write-baseline does not go with --since"))
        if self.prune_baseline and (self.no_baseline or not settings.baseline):
            raise JiaoduiError(tr("--prune-baseline needs --baseline FILE or the baseline setting"))

    def baseline(self, settings: Settings) -> Baseline | None:
        if self.write_baseline:
            return Baseline(self.write_baseline, may_be_new=True, is_rewritten=True)
        if settings.baseline and not self.no_baseline:
            return Baseline(settings.baseline, is_rewritten=self.prune_baseline)
        return None


class _Sieve:
    """Lets through the findings that are new, and counts them all."""

    def __init__(self, baseline: Baseline | None, *, recording: bool) -> None:
        self._baseline, self._recording = baseline, recording
        self.reported: Counter[str] = Counter()
        self.excused: Counter[str] = Counter()
        self.on_old_lines = 0

    def sift(
        self, path: Path, document: Document, findings: Iterable[Finding], lines: Spans | None
    ) -> Iterator[Finding]:
        if self._baseline:
            self._baseline.begin(path, document, findings := list(findings))
        if lines is not None:
            # Of two like findings, the baseline should excuse the old one.
            findings = sorted(findings, key=lambda finding: is_on(lines, finding.place))
        for finding in findings:
            if self._baseline and self._baseline.excuses(path, finding, adding=self._recording):
                self.excused[finding.edit.rule] += 1
            elif not is_on(lines, finding.place):
                self.on_old_lines += 1
            else:
                self.reported[finding.edit.rule] += 1
                yield finding
        if self._baseline:
            self._baseline.finish(path)


def run_check(given: dict[str, Any], checking: Checking) -> int:
    """`given` holds the command's arguments by name."""
    settings = settings_of(given)
    checking.require_sense(given["paths"], settings)
    baseline = checking.baseline(settings)
    chosen = Selection(settings, given, own=(checking.output, checking.write_baseline))
    changes = None if checking.since is None else _keep_changed(chosen, checking.since)
    sieve = _Sieve(baseline, recording=bool(checking.write_baseline))

    def findings() -> Iterator[tuple[str, Finding]]:
        for path in chosen.paths:
            with chosen.guarding(path), run.opened(path) as document:
                # Only a text file's lines are those that git counts.
                lines = changes.lines_of(path) if changes and isinstance(document, TextFile) else None
                yield from ((str(path), new) for new in sieve.sift(path, document, run.findings(path, document), lines))

    def report(output: BinaryIO) -> None:
        WRITERS[checking.report_format](findings(), Reporting(output, spoken(), chosen.coverage, settings.only_warns))

    with FileRun(chosen, settings) as run:
        if checking.output and checking.output != STANDARD:
            save(checking.output, report)
        else:
            report(sys.stdout.buffer)
    say_closing(chosen.coverage, sieve.excused if checking.write_baseline else sieve.reported, settings.only_warns)
    if sieve.on_old_lines:
        say(tr("findings on unchanged lines, not shown: {count}", count=sieve.on_old_lines))
    if baseline:
        _finish_baseline(baseline, checking, run, sieve.excused.total())
    return 2 if chosen.failed else int(not all(map(settings.only_warns, sieve.reported)))


def _keep_changed(chosen: Selection, revision: str) -> Changes:
    changes = Changes(revision, chosen.paths)
    changed = {path: changes.has_changed(path) for path in chosen.paths}
    chosen.paths = [path for path in changed if changed[path]]
    for path in (path for path in changed if not changed[path]):
        chosen.coverage.leave_out(str(path), tr("unchanged since {revision}", revision=revision))
    return changes


def _finish_baseline(baseline: Baseline, checking: Checking, run: FileRun, excused: int) -> None:
    stale = baseline.drop_stale(run.has_looked_for)
    if excused and not checking.write_baseline:
        say(tr("findings in the baseline, not shown: {count}", count=excused))
    if checking.write_baseline or checking.prune_baseline:
        kept = baseline.save()
        say(
            printable(
                tr("{path}: entries: {kept}; stale ones dropped: {stale}", path=baseline.path, kept=kept, stale=stale)
            )
        )
    elif stale:
        say(tr("stale entries in the baseline: {count}; --prune-baseline drops them", count=stale))
