"""Which files `check` and `fix` take, and why they take no others. One that fails is named, and the rest go on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from jiaodui.documents.backlinks import Backlinks, project_of
from jiaodui.documents.discovery import find_files
from jiaodui.documents.formats import ON_REQUEST, UNREAD, extension_of
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.reports.progress import say
from jiaodui.reports.terminal import printable
from jiaodui.reports.totals import Coverage
from jiaodui.settings import SETTINGS_FILES, Settings
from jiaodui.text.saving import real_path

STANDARD = Path("-")


class Selection:
    def __init__(
        self, settings: Settings, given: dict[str, Any], *, excluding: bool = True, own: Iterable[Path | None] = ()
    ) -> None:
        """`given` holds the command's arguments by name. `own` are the files that it writes, which are no documents."""
        self.coverage, self.failed = Coverage(), False
        self.by_path = settings.by_path(given["exclude"] or (), given["include"] or ())
        self._named: set[Path] = set(given["paths"])
        self._type = (given["type"] or "").lower().removeprefix(".")
        # A glossary's wrong forms are wrong on purpose.
        self._own = {
            real_path(path)
            for path in (settings.glossary, settings.rules, settings.baseline, *own)
            if path and path != STANDARD
        }
        self.warnings: dict[Path, set[str]] = {}
        self.backlinks = Backlinks(project_of(path) for path in given["paths"] if path != STANDARD)
        self._met_unread = False
        found: dict[Path, Path] = {}
        for named in given["paths"]:
            with self.guarding(named):
                if named != STANDARD and named.is_dir():
                    for path in filter(self._is_wanted, find_files(named, self._is_excluded, self.fail)):
                        found.setdefault(real_path(path), path)
                elif named == STANDARD or (named.stat() and not (excluding and self._is_excluded(named))):
                    found[real_path(named)] = named
        self.paths = [path for real, path in found.items() if real not in self._own]
        if not self.paths and not self.failed:
            say(tr("no documents found"))
            self.failed = self._met_unread

    def _is_excluded(self, path: Path) -> bool:
        if excluded := self.by_path.is_excluded(path):
            self.coverage.leave_out(str(path), tr("excluded"))
        return excluded

    def _is_wanted(self, path: Path) -> bool:
        if self.by_path.is_document(path):
            return True
        if path in self._named or path.name in SETTINGS_FILES or real_path(path) in self._own:
            return False
        self._met_unread = True
        if (ending := extension_of(path)) in UNREAD:
            advice = tr(
                "jiaodui does not read .{ending} files; save it as {other}", ending=ending, other=UNREAD[ending]
            )
            self.fail(path, advice)
        elif ending in ON_REQUEST:
            self.coverage.leave_out(str(path), tr("source code, JSON and YAML need --include or the include setting"))
        else:
            self.coverage.leave_out(str(path), tr("no format has this ending; the formats setting can give it one"))
        return False

    def was_found(self, path: Path) -> bool:
        """In a folder, rather than named by the user."""
        return path not in self._named

    def ending_of(self, path: Path) -> str:
        """Files found in a folder keep their own formats, whatever `--type` says."""
        return self._type if self._type and not self.was_found(path) else self.by_path.ending_of(path)

    def skip(self, path: Path, reason: str) -> None:
        self.paths.remove(path)
        self.coverage.pass_over(str(path), reason)

    def warn(self, path: Path, message: str) -> None:
        self._tell(path, message, "warning")

    def fail(self, path: Path, reason: str | Exception) -> None:
        """All or some of the work on this file was not done."""
        self.failed = True
        self._tell(path, reason if isinstance(reason, str) else describe(reason), "error")

    def _tell(self, path: Path, message: str, level: Literal["warning", "error"]) -> None:
        """Once, however often the file is read."""
        if message not in self.warnings.setdefault(path, set()):
            self.warnings[path].add(message)
            self.coverage.pass_over(str(path), message, level)
            say(printable(f"{path}: {message}"))

    @contextmanager
    def guarding(self, path: Path) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (JiaoduiError, OSError) as error:
            self.fail(path, error)
