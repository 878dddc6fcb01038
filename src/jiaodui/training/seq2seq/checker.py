"""An encoder-decoder, or an ensemble, as a checker. The entry point `seq2seq` leads here."""

import math
import threading
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import torch

from jiaodui.checks.model.candidate import MARKS, Effort, Score
from jiaodui.checks.model.plain import PLAIN_THRESHOLDS
from jiaodui.errors import JiaoduiError
from jiaodui.hanzi.similarity import is_slip_for
from jiaodui.text.alignment import align
from jiaodui.text.edit import splice
from jiaodui.text.kinds import kind_of_change
from jiaodui.text.script import has_han, is_traditional_only, joins_latin
from jiaodui.text.sentences import split_sentences
from jiaodui.training.seq2seq.search import Ensemble, Rewriting
from jiaodui.training.seq2seq.storage import load_models

_BATCHES = {"cpu": 32, "cuda": 256}


class Seq2SeqChecker:
    thresholds = PLAIN_THRESHOLDS
    weighs_context = False

    def __init__(self, folders: Sequence[Path], checks: Collection[str], device: str) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise JiaoduiError("device cuda needs an NVIDIA GPU and a CUDA build of PyTorch")
        loaded = load_models(folders)
        place = "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"
        self.models = [model.to(place) for model, _ in loaded]
        self._ensemble, self._checks = Ensemble(self.models), checks
        self._batch = _BATCHES[place]
        self._beam = max(manifest.beam for _, manifest in loaded)
        self.longest = min(manifest.longest for _, manifest in loaded)
        characters = self._ensemble.alphabet.characters
        self.simplified_only = 20 * sum(map(is_traditional_only, characters)) < len(characters)
        self._changeable = {char for char in characters if has_han(char) or char in MARKS}
        # PyTorch spreads each search over the cores itself.
        self._lock = threading.Lock()

    def scores(self, sentence: str, effort: Effort) -> list[Score]:
        with self._lock:
            [rewriting] = self._ensemble.search([sentence], self._beam)
        return self._scores(sentence, rewriting)

    def rewrite(self, sentences: Sequence[str], copy_bias: float = 0) -> list[str]:
        """With every edit made, however unsure, as a paper scores a model. Long ones are cut, as in a check."""
        cut = [[*split_sentences(s, self.longest)] if len(s) > self.longest else [(0, s)] for s in sentences]
        rewritten = self._rewritten({piece for pieces in cut for _, piece in pieces}, copy_bias)
        return [
            splice(sentence, [(at, at + len(piece), rewritten[piece]) for at, piece in pieces])
            for sentence, pieces in zip(sentences, cut, strict=True)
        ]

    def _rewritten(self, sentences: Collection[str], copy_bias: float) -> dict[str, str]:
        ordered, rewritten = sorted(sentences, key=lambda sentence: (len(sentence), sentence)), {}
        for first in range(0, len(ordered), self._batch):
            batch = ordered[first : first + self._batch]
            for sentence, rewriting in zip(batch, self._ensemble.search(batch, self._beam, copy_bias), strict=True):
                rewritten[sentence] = splice(sentence, [score.change for score in self._scores(sentence, rewriting)])
        return rewritten

    def _scores(self, sentence: str, rewriting: Rewriting) -> list[Score]:
        alphabet, (rewritten, log_probabilities) = self._ensemble.alphabet, rewriting
        scores, growth = [], 0
        # Compared with the sentence as the model read it, so that what it cannot read is no difference.
        for change in align(alphabet.decode(alphabet.encode(sentence)), rewritten):
            start, end, new = change
            written = slice(start + growth, start + growth + len(new) + 1)
            growth += len(new) - (end - start)
            beside = sentence[start - 1 : start], sentence[end : end + 1]
            allowed = self._changeable.issuperset(sentence[start:end] + new) and not joins_latin(*beside)
            chance = math.exp(sum(log_probabilities[written])) if allowed else -1
            old = sentence[start:end]
            scores.append(
                Score(change, kind_of_change(old, new, misspelt=is_slip_for(old, new)) == "spelling", chance, 0)
            )
        possible = (score for score in _with_moves_tied(sentence, scores) if score.native >= 0)
        return [score for score in possible if ("spelling" if score.misspelt else "grammar") in self._checks]


def _with_moves_tied(sentence: str, scores: Sequence[Score]) -> Iterator[Score]:
    """A far move is a deletion and an insertion. They share a confidence, so that no threshold keeps only one."""
    for score in scores:
        removed, added = sentence[slice(*score.change[:2])], score.change.new
        halves = (s for s in scores if (s.change.new, sentence[slice(*s.change[:2])]) == (removed, added))
        yield score._replace(native=min(s.native for s in (score, *halves)))
