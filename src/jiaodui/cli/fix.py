"""`jiaodui fix`."""

import io
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jiaodui.cli.files import FileRun, save
from jiaodui.cli.options import settings_of
from jiaodui.cli.review import Review
from jiaodui.cli.selection import STANDARD, Selection
from jiaodui.documents.document import Document, Finding
from jiaodui.documents.formats import COPY_ONLY, FORMATS, extension_of
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.reports.closing import say_closing
from jiaodui.reports.diff import unified_diff
from jiaodui.reports.progress import say
from jiaodui.reports.terminal import printable, summary
from jiaodui.text.saving import real_path


@dataclass(frozen=True)
class Fixing:
    output: Path | None
    diff: bool
    interactive: bool
    accept: bool

    def require_sense(self, paths: Sequence[Path]) -> None:
        if self.output and (len(paths) > 1 or paths[0].is_dir()):
            raise JiaoduiError(tr("--output takes one input file"))
        if self.output and len({FORMATS.get(extension_of(p)) for p in (paths[0], self.output)} - {None}) > 1:
            raise JiaoduiError(
                tr(
                    "fix keeps a file's format, so {path} should end in {ending}",
                    path=self.output,
                    ending=paths[0].suffix,
                )
            )
        if self.output and self.diff:
            raise JiaoduiError(tr("--diff writes no file, so it does not go with --output"))
        if self.interactive and STANDARD in paths:
            raise JiaoduiError(tr("--interactive reads your answers from standard input, so give it files"))

    def require_copy(self, path: Path) -> None:
        if not self.output or real_path(self.output) == real_path(path):
            raise JiaoduiError(tr("a PDF cannot be corrected; add -o FILE for a copy with highlights and comments"))


def run_fix(given: dict[str, Any], fixing: Fixing) -> int:
    """`given` holds the command's arguments by name."""
    settings = settings_of(given)
    fixing.require_sense(given["paths"])
    chosen = Selection(settings, given, excluding=not fixing.output)
    for path in [path for path in chosen.paths if chosen.was_found(path) and chosen.ending_of(path) in COPY_ONLY]:
        chosen.skip(path, tr("a PDF cannot be corrected; add -o FILE for a copy with highlights and comments"))
    review = Review() if fixing.interactive else None
    found: Counter[str] = Counter()
    with FileRun(chosen, settings, "low") as run:
        for path in chosen.paths:
            if review and review.quit:
                break
            with chosen.guarding(path):
                found.update(finding.edit.rule for finding in _fix_file(run, fixing, path, review))
    say_closing(chosen.coverage, found)
    return 2 if chosen.failed else 0


def _stamp(path: Path) -> tuple[int, ...] | None:
    if path == STANDARD or not path.is_file():
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _is_pdf(path: Path) -> bool:
    """By its content too, since `--type` can give any name to it."""
    if path == STANDARD or not path.is_file():
        return False
    with path.open("rb") as file:
        return extension_of(path) in COPY_ONLY or file.read(5) == b"%PDF-"


def _fix_file(run: FileRun, fixing: Fixing, path: Path, review: Review | None) -> list[Finding]:
    """Returns all that was found, written or not."""
    stamp = _stamp(path)

    def require_unchanged() -> None:
        if _stamp(path) != stamp:
            raise JiaoduiError(tr("changed while it was being checked, so nothing was written; run again"))

    with run.opened(path) as document:
        if copy_only := _is_pdf(path):
            fixing.require_copy(path)
        tracked = document.tracks_changes and (copy_only or not fixing.accept)
        reviewed = tracked or fixing.diff or fixing.interactive
        commented = tracked and not fixing.diff
        found = list(run.findings(path, document, reviewed=reviewed, unseen=not reviewed, commented=commented))
        changes = [finding for finding in found if finding.writable]
        # Where changes are tracked, what cannot be a change is a comment.
        comments = [finding for finding in found if not finding.writable and commented]
        if not comments:
            _tell_what_is_left(path, found)
        if review:
            changes = review.choose(str(path), changes)
        require_unchanged()
        target, findings = fixing.output or (path if stamp else STANDARD), changes + comments
        if fixing.diff:
            _show_diff(run, path, document, findings)
        elif target == STANDARD:
            document.write(sys.stdout.buffer, findings, tracked=tracked)
        elif findings or target != path:
            save(target, lambda file: document.write(file, findings, tracked=tracked), require_unchanged)
            outcome = _outcome(len(changes), len(comments), tracked=tracked)
            say(printable(f"{target}: {tr('{count} marked', count=len(findings)) if copy_only else outcome}"))
    return found


def _tell_what_is_left(path: Path, findings: list[Finding]) -> None:
    for finding in findings:
        if finding.is_note:
            left = tr("left for you, as it has no one correction: {finding}", finding=summary(finding))
        elif not finding.writable:
            left = tr("left for you, as it cannot be written here safely: {finding}", finding=summary(finding))
        else:
            continue
        say(printable(f"{path}:{finding.place.line}:{finding.place.column}: {left}"))


def _outcome(changes: int, comments: int, *, tracked: bool) -> str:
    if comments:
        return tr("{count} tracked, {comments} left for you in comments", count=changes, comments=comments)
    return tr("{count} tracked", count=changes) if tracked else tr("{count} fixed", count=changes)


def _show_diff(run: FileRun, path: Path, document: Document, findings: list[Finding]) -> None:
    if not findings:
        return
    old, draft = document.lines(), io.BytesIO()
    document.write(draft, findings, tracked=False)
    new = run.open(draft.getvalue(), path).lines()
    for line in unified_diff(str(path), old, new):
        sys.stdout.buffer.write(line.encode(errors="backslashreplace"))
