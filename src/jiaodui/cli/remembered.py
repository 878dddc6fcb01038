"""Remembers what was found in each file, so that one which has not changed is not checked again."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from jiaodui.checks.model.cache import digest, encoded
from jiaodui.checks.model.disk import DiskCache
from jiaodui.documents.document import Document, Finding, Part
from jiaodui.documents.findings import checked_parts, placed
from jiaodui.pipeline import Pipeline
from jiaodui.runtime.folder import sha256_of
from jiaodui.text.edit import Edit

_MOST_CHARACTERS = 2_000_000
_LONGEST_EDIT = 16
"""A longer one might spell out its sentence, so its file is not remembered."""


class _Outcome(NamedTuple):
    characters: int
    is_quiet: bool
    """It had no finding and no warning, so it need not even be parsed."""
    parts: list[tuple[str, list[Edit]]]
    """The digest of each one's prose, and its edits."""


class File(NamedTuple):
    path: Path
    checksum: str
    """From before the document was opened."""
    ending: str
    document: Document
    has_warned: Callable[[], bool]


def _digest_of(part: Part) -> str:
    return digest(part.text, sorted(part.layout.headings), part.layout.marks)[:16].hex()


class FileMemory:
    def __init__(self, disk: DiskCache, *given: object) -> None:
        """`given` is all that findings depend on but the file, the disk's origin and the pipeline's preferences.

        The glossary must be among it.
        """
        self._disk, self._given, self._codec = disk, digest(*given), TypeAdapter(_Outcome)

    def findings(
        self, file: File, pipeline: Pipeline, advance: Callable[[float], object], count: Callable[[int], object]
    ) -> Iterator[Finding]:
        """As `find_in` gives them. `count` is told the number of characters."""
        preferences = pipeline.preferences
        choices = [getattr(preferences, field.name) for field in fields(preferences) if field.name != "glossaries"]
        key = digest("file", self._given, choices, file.checksum, file.ending)
        if stored := self._disk.get(key):
            outcome = self._codec.validate_json(stored)
            parts = [] if outcome.is_quiet else list(file.document.parts())
            if [*map(_digest_of, parts)] == [prose for prose, _ in outcome.parts]:
                advance(1)
                count(outcome.characters)
                for part, (_, edits) in zip(parts, outcome.parts, strict=True):
                    yield from placed(part, edits, pipeline.lexicon)
                return
        characters, is_quiet, may_be_kept, kept = 0, True, True, []
        for part, edits in checked_parts(file.document, pipeline, advance):
            found = placed(part, edits, pipeline.lexicon)
            characters, is_quiet = characters + part.characters(), is_quiet and not found
            longest = max((len(text) for edit in edits for text in (edit.original, edit.replacement)), default=0)
            may_be_kept = may_be_kept and characters <= _MOST_CHARACTERS and longest <= _LONGEST_EDIT
            kept += [(_digest_of(part), edits)] if may_be_kept else []
            yield from found
        count(characters)
        if may_be_kept and sha256_of(file.path) == file.checksum:
            is_quiet = is_quiet and not file.has_warned()
            self._disk.put(key, encoded(self._codec, _Outcome(characters, is_quiet, [] if is_quiet else kept)))
