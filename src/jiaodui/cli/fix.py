"""`jiaodui fix`."""

import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from jiaodui.cli.files import STANDARD, FileRun
from jiaodui.cli.review import Review
from jiaodui.documents.document import Document, Finding
from jiaodui.documents.formats import FORMATS, extension_of
from jiaodui.errors import JiaoduiError
from jiaodui.reports.diff import unified_diff
from jiaodui.reports.progress import say
from jiaodui.reports.terminal import printable, summary
from jiaodui.text.saving import replacing


@dataclass(frozen=True)
class Fixing:
    output: Path | None
    diff: bool
    interactive: bool
    accept: bool

    def require_sense(self, paths: Sequence[Path]) -> None:
        if self.output and (len(paths) > 1 or paths[0].is_dir()):
            raise JiaoduiError("--output takes one input file")
        if self.output and len({FORMATS.get(extension_of(p)) for p in (paths[0], self.output)} - {None}) > 1:
            raise JiaoduiError(f"fix keeps a file's format, so {self.output} should end in {paths[0].suffix}")
        if self.output and self.diff:
            raise JiaoduiError("--diff writes no file, so it does not go with --output")
        if self.interactive and STANDARD in paths:
            raise JiaoduiError("--interactive reads your answers from standard input, so give it files")


def run_fix(run: FileRun, fixing: Fixing) -> int:
    review = Review() if fixing.interactive else None
    with run.progress:
        for path in run.paths:
            if review and review.quit:
                break
            with run.guarding(path):
                _fix_file(run, fixing, path, review)
    return 2 if run.failed else 0


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path != STANDARD and path.is_file() else None


def _fix_file(run: FileRun, fixing: Fixing, path: Path, review: Review | None) -> None:
    stamp = _stamp(path)
    with run.opened(path) as document:
        tracked = document.tracks_changes and not fixing.accept
        findings = []
        reviewed = tracked or fixing.diff or fixing.interactive
        for finding in run.findings(path, document, reviewed=reviewed, unseen=not reviewed):
            if finding.writable:
                findings.append(finding)
            else:
                place = f"{path}:{finding.place.line}:{finding.place.column}"
                say(printable(f"{place}: left for you, as it cannot be written here safely: {summary(finding)}"))
        if review:
            findings = review.choose(str(path), findings)
        if _stamp(path) != stamp:
            raise JiaoduiError("changed while it was being checked, so nothing was written; run again")
        target = fixing.output or (path if stamp else STANDARD)
        if fixing.diff:
            _show_diff(run, path, document, findings)
        elif target == STANDARD:
            document.write(sys.stdout.buffer, findings, tracked=tracked)
        elif findings or target != path:
            _save(target, document, findings, tracked=tracked)
            say(printable(f"{target}: {len(findings)} {'tracked' if tracked else 'fixed'}"))


def _save(target: Path, document: Document, findings: list[Finding], *, tracked: bool) -> None:
    try:
        # A device or a pipe, such as /dev/stdout, is written to and must not be renamed over.
        is_stream = target.exists() and (not target.is_file() or str(target.parent) in ("/dev", "/dev/fd"))
        with (
            nullcontext(target) if is_stream else replacing(target) as draft,
            draft.open("ab" if is_stream else "wb") as file,
        ):
            document.write(file, findings, tracked=tracked)
    except OSError as error:
        raise JiaoduiError(f"could not write {target}: {error.strerror or error}") from None


def _show_diff(run: FileRun, path: Path, document: Document, findings: list[Finding]) -> None:
    if not findings:
        return
    old, draft = document.lines(), io.BytesIO()
    document.write(draft, findings, tracked=False)
    new = run.open(draft.getvalue(), path).lines()
    for line in unified_diff(str(path), old, new):
        sys.stdout.buffer.write(line.encode(errors="backslashreplace"))
