"""Runs the int8 encoder over labelled text, keeping the results so that a killed run goes on."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jiaodui.checkers.spelling.checker import LONGEST_SENTENCE
from jiaodui.checkers.spelling.evidence import Candidate, gather_evidence
from jiaodui.reports.progress import progress_bar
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
    sentences: list[Sentence]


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
            for sentence, candidates in map(json.loads, whole.splitlines()):
                self._known[sentence] = [Candidate(*fields) for fields in candidates]

    def verify(self, pairs: Sequence[Pair], name: str) -> list[Verified]:
        longest = min(LONGEST_SENTENCE, self._model.longest)
        split = [list(split_sentences(pair.source, longest)) for pair in pairs]
        missing = list(dict.fromkeys(text for found in split for _, text in found if text not in self._known))
        results = map_in_order(lambda text: gather_evidence(self._model, text, self._settings), missing)
        with self._path.open("a", encoding="utf-8") as file, progress_bar(name, len(missing), logged=True) as advance:
            for text, candidates in zip(missing, results, strict=True):
                self._known[text] = candidates
                file.write(json.dumps([text, candidates], ensure_ascii=False) + "\n")
                advance(1)
        return [
            Verified(pair, [Sentence(offset, text, self._known[text]) for offset, text in found])
            for pair, found in zip(pairs, split, strict=True)
        ]
