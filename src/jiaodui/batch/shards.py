"""The unit of work: some texts, named by their content and the settings, so that a rerun knows what is done."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from jiaodui.batch.corpus import Edits
from jiaodui.text.saving import replacing

FORMAT_VERSION = 2
SHARD_CHARACTERS = 10_000
_RECORD_COST = 10


class Shards:
    def __init__(self, folder: Path, settings: str) -> None:
        self._folder, self._settings = folder.resolve(), settings

    def _path(self, key: str, part: str) -> Path:
        return self._folder / key[:2] / f"{key}.{part}.json"

    def _write(self, path: Path, content: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(content, encoding="ascii")

    def stage(self, texts: Iterable[str]) -> list[str]:
        """Writes those shards that are not done. Returns the keys of all."""
        keys = []
        for group in _groups(texts):
            content = json.dumps(group)
            keys.append(hashlib.sha256(f"{FORMAT_VERSION} {self._settings} {content}".encode()).hexdigest()[:32])
            if not self.is_done(keys[-1]):
                self._write(self._path(keys[-1], "texts"), content)
        return keys

    def is_done(self, key: str) -> bool:
        return self._path(key, "edits").exists()

    def texts(self, key: str) -> str:
        """As JSON."""
        return self._path(key, "texts").read_text(encoding="ascii")

    def finish(self, key: str, edits: str) -> None:
        """A shard that Ray retried may come twice, with the same edits."""
        self._write(self._path(key, "edits"), edits)

    def forget_texts(self) -> None:
        for path in self._folder.glob("*/*.texts.json"):
            path.unlink()

    def edits(self, keys: Iterable[str]) -> Iterator[Edits | str]:
        """For each text its edits, or why checking it failed."""
        for key in keys:
            yield from json.loads(self._path(key, "edits").read_bytes())


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    group, size = [], 0
    for text in texts:
        group.append(text)
        size += len(text) + _RECORD_COST
        if size >= SHARD_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group
