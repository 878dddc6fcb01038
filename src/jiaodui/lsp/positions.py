"""From offsets in a buffer to the positions that an editor counts."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import PositionCodec

from jiaodui.documents.textfile import line_starts

_BLOCK = 64


class Positions:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._text, self._codec, self._line_starts = text, codec, line_starts(text)

    @cached_property
    def _units_before_block(self) -> list[int]:
        """Counting from the start of its line for each finding would be quadratic in a long line."""
        blocks = (self._text[start : start + _BLOCK] for start in range(0, len(self._text), _BLOCK))
        return [0, *accumulate(map(self._codec.client_num_units, blocks))]

    def _units_before(self, offset: int) -> int:
        block = min(offset, len(self._text)) // _BLOCK
        return self._units_before_block[block] + int(self._codec.client_num_units(self._text[block * _BLOCK : offset]))

    def _position(self, offset: int) -> types.Position:
        line = bisect_right(self._line_starts, offset) - 1
        return types.Position(line, self._units_before(offset) - self._units_before(self._line_starts[line]))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))
