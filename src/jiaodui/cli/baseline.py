"""The findings that a project has put up with so far. docs/ci.md describes the file."""

import json
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from jiaodui.documents.document import Finding
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import tr
from jiaodui.reports.identity import identity
from jiaodui.text.files import read_text
from jiaodui.text.patterns import plain_absolute
from jiaodui.text.saving import real_path, replacing

FORMAT_VERSION = 1


class _Stored(BaseModel):
    version: int
    files: dict[str, list[str]]


def _read(path: Path) -> dict[str, Counter[str]]:
    text = read_text(path, "utf-8")
    try:
        stored = json.loads(text) if text.strip() else {"version": FORMAT_VERSION, "files": {}}
        if isinstance(stored, dict) and isinstance(made := stored.get("version"), int) and made > FORMAT_VERSION:
            raise JiaoduiError(f"{path}: {tr('written for a newer jiaodui; upgrade to read it')}")
        return {name: Counter(entries) for name, entries in _Stored.model_validate(stored).files.items()}
    except (ValueError, ValidationError, RecursionError):
        raise JiaoduiError(
            tr("{path}: not a baseline, or a merge left it damaged; mend it, or delete it and write it anew", path=path)
        ) from None


class Baseline:
    """Each entry excuses one finding, so a second copy of a known mistake is new."""

    def __init__(self, path: Path, *, may_be_new: bool = False) -> None:
        self.path = path
        self._folder = real_path(path.absolute().parent)
        if not (may_be_new or path.exists()):
            raise JiaoduiError(tr("{path}: no such baseline; check --write-baseline makes one", path=path))
        self._unmet = _read(path) if path.exists() else {}
        # A file that is gone may have been renamed, so its entries excuse findings anywhere.
        self._homeless: Counter[str] = Counter()
        for name in [name for name in self._unmet if name != "-" and not (self._folder / name).exists()]:
            self._homeless += self._unmet.pop(name)
        self._met: dict[str, Counter[str]] = {}
        self._finished: list[str] = []

    def _name(self, path: Path) -> str:
        if path == Path("-"):
            return "-"
        full = real_path(plain_absolute(path).parent) / path.name
        return Path(os.path.relpath(full, self._folder) if full.drive == self._folder.drive else full).as_posix()

    def excuses(self, path: Path, finding: Finding, *, adding: bool = False) -> bool:
        name, entry = self._name(path), identity(finding)
        holders = (entries for entries in (self._unmet.get(name), self._homeless) if entries and entries[entry])
        holder = next(holders, None)
        if holder:
            holder[entry] -= 1
        if holder or adding:
            self._met.setdefault(name, Counter())[entry] += 1
        return bool(holder) or adding

    def finish(self, path: Path) -> None:
        """The whole file has been checked, so an entry that nothing met is stale."""
        self._finished.append(self._name(path))

    def drop_stale(self, has_run: Callable[[str], bool]) -> int:
        """Entries of a rule that has not run stay. Returns how many go."""
        dropped, self._homeless = self._homeless.total(), Counter()
        for entries in filter(None, map(self._unmet.get, self._finished)):
            dropped += sum(entries.pop(entry) for entry in list(entries) if has_run(entry.partition(" ")[0]))
        return dropped

    def save(self) -> int:
        """Returns how many entries it holds."""
        names = sorted({*self._met, *self._unmet})
        kept = {name: self._met.get(name, Counter()) + self._unmet.get(name, Counter()) for name in names}
        files = {name: sorted(entries.elements()) for name, entries in kept.items() if entries}
        text = json.dumps({"version": FORMAT_VERSION, "files": files}, ensure_ascii=False, indent=2) + "\n"
        try:
            with replacing(self.path) as draft:
                draft.write_bytes(text.encode(errors="backslashreplace"))
        except OSError as error:
            raise JiaoduiError(tr("could not write {path}: {reason}", path=self.path, reason=describe(error))) from None
        return sum(map(len, files.values()))
