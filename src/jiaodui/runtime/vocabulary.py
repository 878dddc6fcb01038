"""Text to token ids, with the way back, and what a model knows of each token."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jiaodui.hanzi.glyphs import Glyph
from jiaodui.hanzi.similarity import Similarity

LETTERS = "abcdefghijklmnopqrstuvwxyz"
STROKES = "12345"

_LONGEST_WORD = 100
_PIECE = re.compile(r"[a-z0-9]+|\S")
# BERT's vocabulary lacks curly quotes and dashes, and it read Chinese with full-width stops.
_FAMILIAR = dict(zip("“”‘’—…,?!;()", "「」『』─⋯，？！；（）", strict=True))


@lru_cache(maxsize=1 << 14)
def fold(char: str) -> str:
    """The one character that the model reads in place of this one."""
    if unicodedata.category(char) in ("Cc", "Cf", "Cs", "Mn"):
        return " "
    plain = unicodedata.normalize("NFKC", char).lower()
    return plain if plain.isascii() and plain.isalnum() and len(plain) == 1 else _FAMILIAR.get(char, char)


class Tokens(NamedTuple):
    ids: list[int]
    """With [CLS] and [SEP]."""
    offsets: list[int]
    """Where each token starts in the text; -1 for [CLS] and [SEP]."""


class Vocabulary:
    def __init__(self, tokens: Sequence[str], glyphs: Mapping[str, Glyph], outputs: Sequence[int]) -> None:
        self.tokens = list(tokens)
        self.ids = {token: index for index, token in enumerate(tokens)}
        self.glyphs = {token: glyphs[token] for token in tokens if token in glyphs}
        self.outputs = np.array(outputs, dtype=np.int64)
        """The token id of each column of the character head."""
        self.output_tokens = [self.tokens[index] for index in outputs]
        self.columns = {token: column for column, token in enumerate(self.output_tokens)}
        self.correctable = np.array([token in self.glyphs for token in self.output_tokens])
        """Which columns are Han characters."""
        self.syllables = ["", *sorted({s for glyph in self.glyphs.values() for s in glyph.syllables})]
        """The columns of the pronunciation head; the first is for tokens without a reading."""
        self.cls, self.sep, self.mask, self.unknown = (
            self.ids[token] for token in ("[CLS]", "[SEP]", "[MASK]", "[UNK]")
        )

    @cached_property
    def similarity(self) -> Similarity:
        """Compares a character with every column of the character head."""
        return Similarity([self.glyphs.get(token, Glyph("", ("-0",), "", "")) for token in self.output_tokens])

    @cached_property
    def pronunciations(self) -> NDArray[np.int64]:
        """[readings, outputs]: the paper's indicator matrix as indices; 0 pads after the first row."""
        number = {syllable: index for index, syllable in enumerate(self.syllables)}
        rows = [self.glyphs[token].syllables if token in self.glyphs else () for token in self.output_tokens]
        widest = max(map(len, rows))
        return np.array([[number[s] for s in row] + [0] * (widest - len(row)) for row in rows]).T

    @cached_property
    def standard(self) -> NDArray[np.bool_]:
        """The columns that are in GB 2312. BERT also knows Japanese forms and variants, as 気 beside 气."""
        return np.array([t in self.glyphs and bool(t.encode("gb2312", "ignore")) for t in self.output_tokens])

    def is_correctable(self, token: str) -> bool:
        return token in self.glyphs and token in self.columns

    def encode(self, text: str) -> Tokens:
        tokens = Tokens([self.cls], [-1])
        for match in _PIECE.finditer("".join(map(fold, text))):
            for start, token in self._word_pieces(match[0]):
                tokens.ids.append(token)
                tokens.offsets.append(match.start() + start)
        tokens.ids.append(self.sep)
        tokens.offsets.append(-1)
        return tokens

    def _word_pieces(self, word: str) -> list[tuple[int, int]]:
        """Where each piece starts, and its id. BERT takes the longest that it knows, or gives up the whole word."""
        if len(word) == 1 or len(word) > _LONGEST_WORD:
            return [(0, self.ids.get(word, self.unknown))]
        pieces, start = [], 0
        while start < len(word):
            prefix = "##" if start else ""
            end = next((end for end in range(len(word), start, -1) if prefix + word[start:end] in self.ids), None)
            if end is None:
                return [(0, self.unknown)]
            pieces.append((start, self.ids[prefix + word[start:end]]))
            start = end
        return pieces

    def window(self, ids: Sequence[int], first: int, last: int, middle: list[int], reach: int) -> tuple[list[int], int]:
        """A sentence's tokens around `first:last`, which `middle` replaces; and where `middle` starts."""
        before, after = ids[max(1, first - reach) : first], ids[last:-1][:reach]
        return [self.cls, *before, *middle, *after, self.sep], 1 + len(before)

    def letter_sequences(self) -> NDArray[np.int64]:
        """[tokens, longest]: the phonic GRU's input, counted from 1 and padded with 0."""
        return self._sequences({c: glyph.syllables[0] for c, glyph in self.glyphs.items()}, LETTERS)

    def stroke_sequences(self) -> NDArray[np.int64]:
        """The same for the shape GRU."""
        return self._sequences({c: glyph.strokes for c, glyph in self.glyphs.items()}, STROKES)

    def _sequences(self, spellings: Mapping[str, str], alphabet: str) -> NDArray[np.int64]:
        table = np.zeros((len(self.tokens), max(map(len, spellings.values()))), dtype=np.int64)
        for token, spelling in spellings.items():
            table[self.ids[token], : len(spelling)] = [alphabet.index(sign) + 1 for sign in spelling]
        return table
