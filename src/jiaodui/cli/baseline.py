"""The findings that a project has put up with so far. docs/ci.md describes the file."""

import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from jiaodui.cli.sketch import likeness, sketch_of
from jiaodui.documents.document import Document, Finding
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.reports.identity import identity
from jiaodui.text.files import read_text
from jiaodui.text.patterns import plain_absolute
from jiaodui.text.saving import real_path, replacing

FORMAT_VERSION = 1
_RENAMED_LIKENESS = 0.5


class _Stored(BaseModel):
    version: int
    files: dict[str, list[str]]
    sketches: dict[str, str] = {}


def _read(path: Path) -> _Stored:
    text = read_text(path, "utf-8")
    try:
        stored = json.loads(text) if text.strip() else {"version": FORMAT_VERSION, "files": {}}
        if isinstance(stored, dict) and isinstance(made := stored.get("version"), int) and made > FORMAT_VERSION:
            raise JiaoduiError(f"{path}: {tr('written for a newer jiaodui; upgrade to read it')}")
        return _Stored.model_validate(stored)
    except (ValueError, ValidationError, RecursionError):
        raise JiaoduiError(
            tr("{path}: not a baseline, or a merge left it damaged; mend it, or delete it and write it anew", path=path)
        ) from None


class Baseline:
    """Each entry excuses one finding, so a second copy of a known mistake is new."""

    def __init__(self, path: Path, *, may_be_new: bool = False, is_rewritten: bool = False) -> None:
        self.path, self._is_rewritten = path, is_rewritten
        self._folder = real_path(path.absolute().parent)
        if not (may_be_new or path.exists()):
            raise JiaoduiError(tr("{path}: no such baseline; check --write-baseline makes one", path=path))
        stored = _read(path) if path.exists() else _Stored(version=FORMAT_VERSION, files={})
        self._unmet = {name: Counter(entries) for name, entries in stored.files.items()}
        self._sketches = stored.sketches
        gone = [name for name in self._unmet if name != "-" and not (self._folder / name).exists()]
        self._gone = {name: self._unmet.pop(name) for name in gone}
        self._met: dict[str, Counter[str]] = {}
        self._finished: list[str] = []

    def _name(self, path: Path) -> str:
        if path == Path("-"):
            return "-"
        full = real_path(plain_absolute(path).parent) / path.name
        return Path(os.path.relpath(full, self._folder) if full.drive == self._folder.drive else full).as_posix()

    def begin(self, path: Path, document: Document, findings: Sequence[Finding]) -> frozenset[str]:
        """The file's entries. One that has none takes over those of a file that is gone, if it is that file renamed."""
        name = self._name(path)
        may_be_renamed = self._gone and name not in self._unmet
        if findings and (may_be_renamed or self._is_rewritten):
            sketch = self._sketches[name] = sketch_of(part.text for part in document.parts())
            found = Counter(map(identity, findings))
            scores = {old: self._likeness(old, sketch, found) for old in self._gone if may_be_renamed}
            if scores and scores[old := max(scores, key=scores.__getitem__)] >= _RENAMED_LIKENESS:
                self._unmet[name] = self._gone.pop(old)
        return frozenset(self._unmet.get(name, ()))

    def _likeness(self, old: str, sketch: str, found: Counter[str]) -> float:
        entries = self._gone[old]
        if not (shared := (entries & found).total()):
            return 0
        return likeness(self._sketches[old], sketch) if old in self._sketches else shared / (entries | found).total()

    def excuses(self, path: Path, finding: Finding, *, adding: bool = False) -> bool:
        name, entry = self._name(path), identity(finding)
        entries = self._unmet.get(name, Counter())
        if is_recorded := entries[entry] > 0:
            entries[entry] -= 1
        if is_recorded or adding:
            self._met.setdefault(name, Counter())[entry] += 1
        return is_recorded or adding

    def finish(self, path: Path) -> None:
        """The whole file has been checked, so an entry that nothing met is stale."""
        self._finished.append(self._name(path))

    def drop_stale(self, has_run: Callable[[str], bool]) -> int:
        """Entries of a rule that has not run stay. Returns how many go."""
        dropped, self._gone = sum(entries.total() for entries in self._gone.values()), {}
        for entries in filter(None, map(self._unmet.get, self._finished)):
            dropped += sum(entries.pop(entry) for entry in list(entries) if has_run(entry.partition(" ")[0]))
        return dropped

    def save(self) -> int:
        """Returns how many entries it holds."""
        names = sorted({*self._met, *self._unmet})
        kept = {name: self._met.get(name, Counter()) + self._unmet.get(name, Counter()) for name in names}
        files = {name: sorted(entries.elements()) for name, entries in kept.items() if entries}
        sketches = {name: self._sketches[name] for name in files if name in self._sketches}
        stored = _Stored(version=FORMAT_VERSION, files=files, sketches=sketches)
        text = json.dumps(dict(stored), ensure_ascii=False, indent=2) + "\n"
        try:
            with replacing(self.path) as draft:
                draft.write_bytes(text.encode(errors="backslashreplace"))
        except OSError as error:
            raise JiaoduiError(tr("could not write {path}: {reason}", path=self.path, reason=describe(error))) from None
        return sum(map(len, files.values()))
