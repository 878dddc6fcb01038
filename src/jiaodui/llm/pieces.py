"""Cuts a text into the pieces that the LLM reads."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from zlib import crc32

from jiaodui.text.script import is_chinese
from jiaodui.text.sentences import split_sentences

SHORTEST, LONGEST = 400, 1400
"""With the instructions and the reply, the longest fits the 4,096 tokens that local servers allow by default."""
_TELLING_CHARACTERS = 16

Piece = tuple[int, int]


def _borders(text: str) -> list[int]:
    return [start for start, _ in split_sentences(text, SHORTEST)]


def _starts_paragraph(text: str, offset: int) -> bool:
    return text[offset - 1] in "\r\n"


def _is_worth_reading(piece: str) -> bool:
    return any(is_chinese(sentence) for _, sentence in split_sentences(piece, len(piece)))


def pieces_of(text: str) -> Iterator[Piece]:
    """Cuts are chosen by the words after them, not by offset, so that an edit leaves the other pieces as they were."""

    def merit(offset: int) -> tuple[bool, int]:
        return _starts_paragraph(text, offset), crc32(text[offset : offset + _TELLING_CHARACTERS].encode())

    borders, start = _borders(text), 0
    while start < len(text):
        end = len(text)
        if end - start > LONGEST:
            latest = min(start + LONGEST, end - SHORTEST)
            fitting = borders[bisect_left(borders, start + SHORTEST) : bisect_right(borders, latest)]
            end = max(fitting, key=merit, default=latest)
        if _is_worth_reading(text[start:end]):
            yield start, end
        start = end


def middle_of(piece: str) -> int | None:
    """The start of the sentence that is nearest its middle, unless it is all one."""
    inner = [border for border in _borders(piece) if piece[:border].strip() and piece[border:].strip()]
    return min(inner, key=lambda border: abs(2 * border - len(piece)), default=None)
