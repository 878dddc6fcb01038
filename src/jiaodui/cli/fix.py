"""`jiaodui fix`."""

import io
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jiaodui.checks.outside.corrections import Correction
from jiaodui.checks.registry import is_under
from jiaodui.cli.baseline import Baseline
from jiaodui.cli.files import FileRun, save
from jiaodui.cli.options import held_back, settings_of
from jiaodui.cli.review import Review
from jiaodui.cli.selection import STANDARD, Selection
from jiaodui.documents.document import Document, Finding
from jiaodui.documents.formats import COPY_ONLY, FORMATS, extension_of
from jiaodui.documents.given import parse_corrections, read_corrections
from jiaodui.documents.pairs import is_writable, paired
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.reports.closing import say_closing
from jiaodui.reports.diff import unified_diff
from jiaodui.reports.identity import identity
from jiaodui.reports.progress import say
from jiaodui.reports.terminal import printable, summary
from jiaodui.settings import Settings
from jiaodui.text.files import decoded
from jiaodui.text.saving import real_path


@dataclass(frozen=True)
class Fixing:
    output: Path | None
    diff: bool
    interactive: bool
    accept: bool
    no_baseline: bool
    apply: Sequence[str]
    """Rules or prefixes whose corrections the user wants written, though they are not safe or only warn."""
    corrections: Path | None

    def asks_for(self, rule: str) -> bool:
        return any(is_under(rule, prefix) for prefix in (*self.apply, "given"))

    def read_corrections(self) -> list[Correction] | None:
        if self.corrections == STANDARD:
            return parse_corrections(decoded(sys.stdin.buffer.read(), STANDARD))
        return read_corrections(self.corrections) if self.corrections else None

    def require_sense(self, paths: Sequence[Path]) -> None:
        if self.output and (len(paths) > 1 or paths[0].is_dir()):
            raise JiaoduiError(tr("--output takes one input file"))
        if self.corrections and (len(paths) > 1 or paths[0].is_dir()):
            raise JiaoduiError(tr("--from takes one input file"))
        if self.corrections == STANDARD and (self.interactive or STANDARD in paths):
            raise JiaoduiError(tr("standard input is needed for something else, so give --from a file"))
        if (
            self.corrections
            and self.output
            and self.output != STANDARD
            and real_path(self.output) == real_path(self.corrections)
        ):
            raise JiaoduiError(tr("{path} holds the corrections; give --output a name of its own", path=self.output))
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
    if (corrections := fixing.read_corrections()) is not None:
        if given["llm"]:
            raise JiaoduiError(tr("--from looks for no errors, so it does not go with --llm"))
        # Only what is protected matters, which takes no model.
        settings = settings.with_llm("", None).model_copy(update={"checks": [], "corpus": None, "baseline": None})
    chosen = Selection(settings, given, excluding=not (fixing.output or fixing.corrections))
    for path in [path for path in chosen.paths if chosen.was_found(path) and chosen.ending_of(path) in COPY_ONLY]:
        chosen.skip(path, tr("a PDF cannot be corrected; add -o FILE for a copy with highlights and comments"))
    baseline = Baseline(settings.baseline) if settings.baseline and not fixing.no_baseline else None
    # Only the flag lowers the bar for writing unseen, never the setting.
    with FileRun(chosen, settings, trusted=given["sensitivity"] not in (None, "low")) as run:
        fixer = _Fixer(run, fixing, settings, baseline, corrections, held_back(settings, given))
        for path in chosen.paths:
            if fixer.review and fixer.review.quit:
                chosen.coverage.leave_out(str(path), tr("you quit before it"))
                continue
            with chosen.guarding(path):
                fixer.fix(path)
    say_closing(chosen.coverage, fixer.found)
    fixer.say_what_is_left()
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


class _Fixer:
    """Starts from what `check` would report. `--diff` changes only the last step, so it shows what is written."""

    def __init__(
        self,
        run: FileRun,
        fixing: Fixing,
        settings: Settings,
        baseline: Baseline | None,
        corrections: Sequence[Correction] | None,
        held_back: Sequence[str],
    ) -> None:
        self._run, self._fixing, self._settings, self._baseline = run, fixing, settings, baseline
        self._corrections, self._held_back = corrections, held_back
        self.review = Review() if fixing.interactive else None
        self.found: Counter[str] = Counter()
        self._left = self._accepted = self._only_warning = 0

    def fix(self, path: Path) -> None:
        fixing, stamp = self._fixing, _stamp(path)

        def require_unchanged() -> None:
            if _stamp(path) != stamp:
                raise JiaoduiError(tr("changed while it was being checked, so nothing was written; run again"))

        with self._run.opened(path) as document:
            if copy_only := _is_pdf(path):
                fixing.require_copy(path)
            tracked = document.tracks_changes and (copy_only or not fixing.accept)
            changes, comments = self._choose(path, document, tracked=tracked)
            require_unchanged()
            target, findings = fixing.output or (path if stamp else STANDARD), changes + comments
            if fixing.diff:
                _tell_what_is_left(path, comments)
                _show_diff(self._run, path, document, changes)
            elif target == STANDARD:
                document.write(sys.stdout.buffer, findings, tracked=tracked)
            elif findings or target != path:
                save(target, lambda file: document.write(file, findings, tracked=tracked), require_unchanged)
                outcome = _outcome(len(changes), len(comments), tracked=tracked)
                say(printable(f"{target}: {tr('{count} marked', count=len(findings)) if copy_only else outcome}"))

    def _choose(self, path: Path, document: Document, *, tracked: bool) -> tuple[list[Finding], list[Finding]]:
        """The changes and the comments to write."""
        if self._corrections is None:
            found = list(self._run.findings(path, document, commented=tracked))
        else:
            found = self._run.given(path, document, self._corrections, commented=tracked)
        wanted = self._wanted(path, document, found)
        groups: Sequence[Sequence[Finding]] = [group for group in wanted if is_writable(group)]
        others = [finding.unwritable() for group in wanted if not is_writable(group) for finding in group]
        # Where changes are tracked, what cannot be a change is a comment.
        comments = others if tracked else []
        if not tracked:
            _tell_what_is_left(path, others)
        if self.review:
            groups = self.review.choose(str(path), groups)
        elif not tracked:
            groups = self._written_unseen(document, groups)
        order = {id(option): n for n, finding in enumerate(found) for option in (finding, *finding.alternatives)}
        changes = sorted((finding for group in groups for finding in group), key=lambda finding: order[id(finding)])
        self._left += sum(map(len, wanted)) - len(changes) - len(comments)
        return changes, comments

    def _written_unseen(self, document: Document, groups: Sequence[Sequence[Finding]]) -> list[Sequence[Finding]]:
        is_safe = self._run.safety_in(document)
        return [
            group
            for group in groups
            if self._fixing.asks_for(rule := group[0].edit.rule)
            or (rule not in self._held_back and all(map(is_safe, group)))
        ]

    def _wanted(self, path: Path, document: Document, found: list[Finding]) -> list[list[Finding]]:
        """Without those that the project has put up with."""
        baseline, wanted = self._baseline, []
        recorded = baseline.begin(path, document, found) if baseline else frozenset()
        for group in paired(found):
            new = [finding for finding in group if not (baseline and baseline.excuses(path, finding))]
            self.found.update(finding.edit.rule for finding in new)
            self._accepted += len(group) - len(new)
            rule = group[0].edit.rule
            # Of two like findings, nothing tells which one the baseline accepts.
            is_doubtful = not self.review and any(identity(finding) in recorded for finding in group)
            if not new or is_doubtful:
                self._left += len(new)
            elif self._settings.only_warns(rule) and not (self.review or self._fixing.asks_for(rule)):
                self._only_warning += len(group)
            else:
                wanted.append(group)
        return wanted

    def say_what_is_left(self) -> None:
        if self._left and self._corrections is not None:
            say(tr("left for you: {count}", count=self._left))
        elif self._left:
            say(
                tr(
                    "left for you: {count}; jiaodui check shows them, and fix --interactive asks about each",
                    count=self._left,
                )
            )
        if self._only_warning:
            say(tr("left, as their rules only warn: {count}; --apply RULES writes them", count=self._only_warning))
        if self._accepted:
            say(tr("left, as the baseline accepts them: {count}; --no-baseline takes them too", count=self._accepted))


def _tell_what_is_left(path: Path, findings: list[Finding]) -> None:
    for finding in findings:
        if finding.is_note:
            left = tr("left for you, as it has no one correction: {finding}", finding=summary(finding))
        elif finding.obstacle:
            left = tr("left for you, as {reason}: {finding}", reason=finding.obstacle, finding=summary(finding))
        else:
            left = tr("left for you, as it cannot be written here safely: {finding}", finding=summary(finding))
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
    for line in unified_diff(path.as_posix(), old, new):
        sys.stdout.buffer.write(line.encode(errors="backslashreplace"))
