"""The lines that have changed since a git revision, for `check --since`."""

import os
import re
import subprocess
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


class Changes:
    """From where the present branch left `revision` to the files as they are now, committed or not."""

    def __init__(self, revision: str, within: Path) -> None:
        """`within` is any path in the repository."""
        self._top = real_path(within) if within.is_dir() else real_path(within).parent
        self._top = real_path(Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").removesuffix(b"\n"))))
        commit = self._commit("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        if not commit:
            raise JiaoduiError(
                tr("git knows no revision {revision}; in a shallow clone, fetch it first", revision=revision)
            )
        # A shallow clone may lack the commit that the two have in common.
        self._base = self._commit("merge-base", commit, "HEAD") or commit
        self._tracked = set(self._names("ls-files", "-z"))
        self._old_names: dict[str, str] = {}
        listed = iter(self._names(*_DIFF, "--name-status", "-z", self._base, "--"))
        for status in listed:
            old = next(listed)
            self._old_names[next(listed) if status.startswith("R") else old] = old

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(["git", "--literal-pathspecs", *arguments], cwd=self._top, capture_output=True)
        except FileNotFoundError:
            raise JiaoduiError(tr("--since needs git, which is not installed")) from None

    def _git(self, *arguments: str) -> bytes:
        done = self._run(*arguments)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise JiaoduiError(tr("--since needs a git repository, and git says: {cause}", cause=cause))
        return done.stdout

    def _commit(self, *arguments: str) -> str:
        done = self._run(*arguments)
        return "" if done.returncode else done.stdout.decode().strip()

    def _names(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(*arguments)).split("\0")[:-1]

    def _tracked_name(self, path: Path) -> str | None:
        full = real_path(path)
        name = full.relative_to(self._top).as_posix() if full.is_relative_to(self._top) else None
        return name if name in self._tracked else None

    def has_changed(self, path: Path) -> bool:
        name = self._tracked_name(path)
        return name is None or name in self._old_names

    def lines_of(self, path: Path) -> Spans | None:
        """None if all of it counts: git does not track it, takes it for binary, or numbers its lines otherwise."""
        if (name := self._tracked_name(path)) is None:
            return None
        bare = ("--unified=0", "--inter-hunk-context=0", "--ignore-cr-at-eol")
        diff = self._git(*_DIFF, *bare, self._base, "--", self._old_names.get(name, name), name)
        if _BINARY.search(diff) or _LONE_RETURN.search(path.read_bytes()):
            return None
        hunks = ((int(first), int(count or 1)) for first, count in _HUNK.findall(diff))
        return Spans((first, first + count) for first, count in hunks if count)


def is_on(lines: Spans | None, place: Place) -> bool:
    return lines is None or lines.touch(place.line, place.line + len(_LINE_END.findall(place.marked)) + 1)
