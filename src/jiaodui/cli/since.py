"""The lines that have changed since a git revision, for `check --since`."""

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from jiaodui.documents.document import Place
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import Spans
from jiaodui.text.saving import real_path

_HUNK = re.compile(rb"^@@ \S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_BINARY = re.compile(rb"^Binary files ", re.MULTILINE)
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_LINE_END = re.compile(r"\r\n?|\n")
# Each overrules something that a user's git settings could ask for.
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--find-renames")


def _run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", "--literal-pathspecs", *arguments], cwd=folder, capture_output=True)
    except FileNotFoundError:
        raise JiaoduiError(tr("--since needs git, which is not installed")) from None


def _git(folder: Path, *arguments: str) -> bytes:
    done = _run(folder, *arguments)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise JiaoduiError(tr("--since needs a git repository, and git says: {cause}", cause=cause))
    return done.stdout


def _named(folder: Path, *arguments: str) -> str:
    """Not through `os.fsdecode`, which on Windows fails on a name that is not UTF-8."""
    return _git(folder, *arguments).decode(sys.getfilesystemencoding(), "surrogateescape").removesuffix("\n")


def _commit(folder: Path, name: str) -> str:
    """Empty if git does not know it."""
    return _run(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", name).stdout.decode().strip()


class _Repository:
    def __init__(self, top: Path, base: str) -> None:
        """Without a `base` commit, every file is new."""
        self.top, self.base = top, base
        self._tracked = set(self._names("ls-files", "-z"))
        self._old_names: dict[str, str] = {}
        listed = iter(self._names(*_DIFF, "--name-status", "-z", base, "--"))
        for status in listed:
            old = next(listed)
            self._old_names[next(listed) if status.startswith("R") else old] = old

    def _names(self, *arguments: str) -> list[str]:
        return _named(self.top, *arguments).split("\0")[:-1] if self.base else []

    def name_of(self, path: Path) -> str:
        return real_path(path).relative_to(self.top).as_posix()

    def has_changed(self, path: Path) -> bool:
        name = self.name_of(path)
        return name not in self._tracked or name in self._old_names

    def lines_of(self, path: Path) -> Spans | None:
        if (name := self.name_of(path)) not in self._tracked:
            return None
        bare = ("--unified=0", "--inter-hunk-context=0", "--ignore-cr-at-eol")
        diff = _git(self.top, *_DIFF, *bare, self.base, "--", self._old_names.get(name, name), name)
        if _BINARY.search(diff) or _LONE_RETURN.search(path.read_bytes()):
            return None
        hunks = ((int(first), int(count or 1)) for first, count in _HUNK.findall(diff))
        return Spans((first, first + count) for first, count in hunks if count)


def _top_above(path: Path) -> Path | None:
    return next((folder for folder in real_path(path).parents if (folder / ".git").exists()), None)


class Changes:
    """From where the present branch left `revision` to the files as they are now, committed or not."""

    def __init__(self, revision: str, paths: Sequence[Path]) -> None:
        self._revision = revision
        self._repositories: dict[Path, _Repository] = {}
        tops = {path: _top_above(path) for path in paths if path.is_file()}
        self._homes = {path: self._repository(top) for path, top in tops.items() if top}
        if not self._homes:
            # Only git knows a work tree that GIT_DIR names, and it says why there is none.
            own = self._repository(real_path(Path(_named(Path.cwd(), "rev-parse", "--show-toplevel"))))
            self._homes = {path: own for path in tops if real_path(path).is_relative_to(own.top)}

    def _repository(self, top: Path) -> _Repository:
        if top not in self._repositories:
            self._repositories[top] = _Repository(top, self._base_of(top))
        return self._repositories[top]

    def _base_of(self, top: Path) -> str:
        above = _named(top, "rev-parse", "--show-superproject-working-tree")
        # The revision is the project's, unless the user works inside the submodule.
        if above and not real_path(Path.cwd()).is_relative_to(top):
            project = self._repository(real_path(Path(above)))
            recorded = project.base and _commit(project.top, f"{project.base}:{project.name_of(top)}")
            return recorded and _commit(top, f"{recorded}^{{commit}}")
        if not (commit := _commit(top, f"{self._revision}^{{commit}}")):
            problem = tr(
                "git knows no revision {revision}; in a shallow clone, fetch it first", revision=self._revision
            )
            raise JiaoduiError(f"{top}: {problem}")
        # A shallow clone may lack the commit that the two have in common.
        return _run(top, "merge-base", commit, "HEAD").stdout.decode().strip() or commit

    def has_changed(self, path: Path) -> bool:
        return path not in self._homes or self._homes[path].has_changed(path)

    def lines_of(self, path: Path) -> Spans | None:
        """None if all of it counts: git does not track it, takes it for binary, or numbers its lines otherwise."""
        return self._homes[path].lines_of(path) if path in self._homes else None


def is_on(lines: Spans | None, place: Place) -> bool:
    return lines is None or lines.touch(place.line, place.line + len(_LINE_END.findall(place.marked)) + 1)
