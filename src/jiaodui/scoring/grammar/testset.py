"""A grammar test set with its metric, and a system's answers to it."""

from collections.abc import Sequence
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.scoring.grammar.references import is_m2, parse_m2, read_characters, read_words, squeezed
from jiaodui.scoring.grammar.scores import Outcome, score_characters, score_edits, score_words
from jiaodui.scoring.grammar.segmentation import Segmenter, folding
from jiaodui.scoring.pairs import cells_of
from jiaodui.text.files import read_lines


class GrammarSet:
    def __init__(self, path: Path, metric: str) -> None:
        """`metric` is `m2` or `char`."""
        self._path, self._by_words = path, metric == "m2"
        self._gold = read_words(path) if self._by_words else read_characters(path)
        self.sentences = [sentence.text for sentence in self._gold]

    def lines_of(self, path: Path) -> list[str]:
        """One for each sentence: the last cell, if a line has several."""
        lines = read_lines(path)
        if len(lines) != len(self.sentences):
            lines = [line for line in lines if line.strip()]
        self._require_count(path, len(lines))
        return [["", *cells_of(line)][-1] for line in lines]

    def score(self, outputs: Sequence[str], *, segmented: bool = False) -> list[Outcome]:
        if segmented and self._by_words:
            return score_words(self._gold, [tuple(output.split()) for output in outputs])
        corrections = (sentence.corrected(annotator) for sentence in self._gold for annotator in sentence.references)
        table = folding("".join(self.sentences), "".join(corrections))
        folded = [squeezed(output).translate(table) for output in outputs]
        if not self._by_words:
            return score_characters(self._gold, folded)
        sources = [sentence.tokens for sentence in self._gold]
        return score_words(self._gold, [*map(Segmenter(sources).segment, sources, folded)])

    def score_file(self, path: Path, *, segmented: bool) -> list[Outcome]:
        if not is_m2(lines := read_lines(path)):
            return self.score(self.lines_of(path), segmented=segmented)
        gold, system = read_words(self._path), parse_m2(lines, path)
        self._require_count(path, len(system))
        if self._by_words or any(ours.tokens != theirs.tokens for ours, theirs in zip(gold, system, strict=True)):
            raise JiaoduiError(f"{path}: an M2 hypothesis needs --metric char, and the same S lines as the gold")
        return score_edits(gold, [next(iter(sentence.references.values()), []) for sentence in system])

    def _require_count(self, path: Path, count: int) -> None:
        if count != len(self.sentences):
            raise JiaoduiError(f"{path} has {count} sentences, but the gold has {len(self.sentences)}")
