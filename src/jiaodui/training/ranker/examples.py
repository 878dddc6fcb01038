"""Runs the int8 encoder over labelled text, keeping the results so that a killed run goes on."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jiaodui.checkers.spelling.checker import LONGEST_SENTENCE
from jiaodui.checkers.spelling.evidence import Candidate, gather_evidence
from jiaodui.checkers.spelling.usage import Usage
from jiaodui.reports.progress import ProgressBar
from jiaodui.runtime.folder import ModelFolder, Verification
from jiaodui.runtime.session import SpellingModel
from jiaodui.runtime.workers import map_in_order
from jiaodui.scoring.pairs import Pair
from jiaodui.text.sentences import split_sentences


class Sentence(NamedTuple):
    offset: int
    text: str
    candidates: list[Candidate]


class Verified(NamedTuple):
    pair: Pair
    usage: Usage
    sentences: list[Sentence]


class _Question(NamedTuple):
    offset: int
    text: str
    suspects: dict[int, str]

    @property
    def key(self) -> str:
        return f"{self.text} {sorted(self.suspects.items())}"


class EvidenceStore:
    def __init__(self, folder: ModelFolder, settings: Verification, work: Path) -> None:
        self._model, self._settings = SpellingModel(folder), settings
        key = hashlib.sha256(f"{folder.manifest.encoder_hash} {settings}".encode()).hexdigest()[:16]
        self._path = work / f"evidence-{key}.jsonl"
        self._known: dict[str, list[Candidate]] = {}
        if self._path.exists():
            # A kill may have left half a line.
            whole, newline, _ = self._path.read_bytes().rpartition(b"\n")
            with self._path.open("rb+") as file:
                file.truncate(len(whole + newline))
            for question, candidates in map(json.loads, whole.splitlines()):
                self._known[question] = [Candidate(*fields) for fields in candidates]

    def verify(self, pairs: Sequence[Pair], usages: Sequence[Usage], name: str) -> list[Verified]:
        """Each pair is verified with the suspects of its own usage."""
        longest = min(LONGEST_SENTENCE, self._model.longest)
        split = [
            [_Question(offset, text, usage.suspects(text)) for offset, text in split_sentences(pair.source, longest)]
            for pair, usage in zip(pairs, usages, strict=True)
        ]
        missing = {q.key: q for questions in split for q in questions if q.key not in self._known}
        results = map_in_order(
            lambda q: gather_evidence(self._model, q.text, self._settings, q.suspects), missing.values()
        )
        with self._path.open("a", encoding="utf-8") as file, ProgressBar(name, len(missing), logged=True) as bar:
            for key, candidates in zip(missing, results, strict=True):
                self._known[key] = candidates
                file.write(json.dumps([key, candidates], ensure_ascii=False) + "\n")
                bar.advance(1)
        return [
            Verified(pair, usage, [Sentence(q.offset, q.text, self._known[q.key]) for q in questions])
            for pair, usage, questions in zip(pairs, usages, split, strict=True)
        ]
