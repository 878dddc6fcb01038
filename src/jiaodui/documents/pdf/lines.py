"""From the characters drawn on a page to its lines."""

import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium

from jiaodui.text.script import has_han

# A font draws a character and its radical or Suzhou numeral with one glyph, and a PDF may name it by either.
_DOUBLES = (*range(0x2F00, 0x2FD6), *range(0x3038, 0x303B))
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in _DOUBLES} | str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻯⻰⻳",
    "母民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿竜龙龟",
)
UNREADABLE = "\ufffc"
_FIRST_CHINESE = "\u2e80"
_SLANT = 0.2
_LEAST_POINTS = 0.01
# Distances are in ems.
_SPACE_GAP = 0.6
_CELL_GAP = 1.6
_SUPERSCRIPT_SIZE = 0.8


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def turned(self, quarters: int) -> "Box":
        """Anticlockwise, about the origin."""
        return Box(-self.top, self.left, -self.bottom, self.right).turned(quarters - 1) if quarters else self

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class _Glyph(NamedTuple):
    char: str
    index_on_page: int
    box: Box
    size: float
    follows_space: bool


@dataclass(eq=False)
class Line:
    """Of a column or a table's cell. Its box is as if the page were turned so that the text runs left to right."""

    page: int
    box: Box
    size: float
    text: str
    indices: "array[int]" = field(repr=False)
    """Of each character among the page's; -1 for a space, which is not drawn."""
    number: int = 0


class Page(NamedTuple):
    box: Box
    lines: list[Line]


def text_of(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """Text has no area if neither the PDF nor this machine has its font, and PDFium then drops some of it.

    An outline gives it one. It is not saved, as long as the page's content is not generated again.
    """
    raw = pdfium.raw
    for drawn in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        left, bottom, right, top = drawn.get_bounds()
        is_flat = min(right - left, top - bottom) < _LEAST_POINTS
        if is_flat and not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(drawn)):
            raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(drawn, 1)
            # Setting the matrix makes PDFium measure the text again.
            drawn.set_matrix(drawn.get_matrix())
    return page.get_textpage()


def _glyphs(text: pdfium.PdfTextPage) -> Iterator[_Glyph]:
    raw = pdfium.raw
    handle, rectangle, matrix = text.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    follows_space, high_half = False, 0
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            high_half = code
            continue
        if high_half and 0xDC00 <= code < 0xE000:
            code = 0x10000 + ((high_half - 0xD800) << 10) + code - 0xDC00
        char, high_half = chr(code) if code <= 0x10FFFF else UNREADABLE, 0
        if char.isspace():
            follows_space = True
            continue
        # PDFium gives 2 for a hyphen that ends a line.
        char = "-" if code == 2 else char.translate(_RADICALS)
        if unicodedata.category(char)[0] == "C" or raw.FPDFText_HasUnicodeMapError(handle, index) == 1:
            char = UNREADABLE
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        # Only a watermark runs diagonally.
        if min(abs(matrix.a), abs(matrix.b)) > _SLANT * max(abs(matrix.a), abs(matrix.b)):
            continue
        size = abs(raw.FPDFText_GetFontSize(handle, index) * complex(matrix.c, matrix.d)) or 1.0
        box = Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
        yield _Glyph(char, index, box, size, follows_space)
        follows_space = False


def _quarter_turns(glyphs: list[_Glyph]) -> int:
    """That make most of the text run left to right, for vertical setting and for pages on their side."""
    steps = ((b.box.left - a.box.left, b.box.top - a.box.top) for a, b in pairwise(glyphs))
    turns = Counter((0 if x >= 0 else 2) if abs(x) >= abs(y) else (1 if y < 0 else 3) for x, y in steps)
    return max(range(4), key=turns.__getitem__)


def _continues(last: _Glyph, glyph: _Glyph) -> bool:
    em, shared = max(last.size, glyph.size), min(last.box.top, glyph.box.top) - max(last.box.bottom, glyph.box.bottom)
    least = min(last.box.top - last.box.bottom, glyph.box.top - glyph.box.bottom)
    return shared >= least / 2 and -1.5 * em < glyph.box.left - last.box.right < _CELL_GAP * em


def _is_overprint(last: _Glyph, glyph: _Glyph) -> bool:
    """Some typesetters make bold by drawing a character several times."""
    return glyph.char == last.char and has_han(glyph.char) and abs(glyph.box.left - last.box.left) < 0.3 * glyph.size


def _line(number: int, glyphs: list[_Glyph]) -> Line:
    # Code within a sentence is often set smaller, and may be most of a line.
    size = median([glyph.size for glyph in glyphs if glyph.char >= _FIRST_CHINESE] or [glyph.size for glyph in glyphs])
    chars, indices, box = [], array("i"), glyphs[0].box
    for last, glyph in zip([None, *glyphs], glyphs, strict=False):
        box = box.joined(glyph.box)
        # A footnote's mark.
        if glyph.size < _SUPERSCRIPT_SIZE * size and not glyph.char.isalpha():
            continue
        if last and _is_overprint(last, glyph):
            continue
        # Justified Chinese has gaps that PDFium takes for spaces, and punctuation has wide ones.
        if last and (
            (glyph.follows_space and max(last.char, glyph.char) < _FIRST_CHINESE)
            or (last.char.isalnum() and glyph.char.isalnum() and glyph.box.left - last.box.right > _SPACE_GAP * size)
        ):
            chars.append(" ")
            indices.append(-1)
        chars.append(glyph.char)
        indices.append(glyph.index_on_page)
    return Line(number, box, size, "".join(chars), indices)


def read_page(page: pdfium.PdfPage, text: pdfium.PdfTextPage, number: int) -> Page:
    glyphs = list(_glyphs(text))
    if turns := _quarter_turns(glyphs):
        glyphs = [glyph._replace(box=glyph.box.turned(turns)) for glyph in glyphs]
    runs: list[list[_Glyph]] = []
    for glyph in glyphs:
        if runs and _continues(runs[-1][-1], glyph):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    return Page(Box(*page.get_bbox()).turned(turns), [_line(number, run) for run in runs])
