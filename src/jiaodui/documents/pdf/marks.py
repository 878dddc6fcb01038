"""Highlights with comments, on one page."""

import ctypes
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

import pypdfium2 as pdfium

from jiaodui.documents.pdf.lines import Box

_AUTHOR = "jiaodui"
_YELLOW = (255, 225, 0, 255)


def _string(annotation: pdfium.raw.FPDF_ANNOTATION, key: bytes) -> str:
    size = pdfium.raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    wide = ctypes.create_string_buffer(size)
    pdfium.raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(wide, pdfium.raw.FPDF_WIDESTRING), size)
    return wide.raw.decode("utf-16-le", "replace").rstrip("\0")


def _earlier_marks(page: pdfium.PdfPage) -> dict[tuple[str, ...], list[Box]]:
    """Where our highlights stand already, by the lines of their comments, whose ends a viewer may have changed."""
    raw, rectangle, marks = pdfium.raw, pdfium.raw.FS_RECTF(), defaultdict(list)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if _string(annotation, b"T") == _AUTHOR and raw.FPDFAnnot_GetRect(annotation, rectangle):
            box = Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
            marks[tuple(_string(annotation, b"Contents").splitlines())].append(box)
        raw.FPDFPage_CloseAnnot(annotation)
    return marks


def _is_centred_in(box: Box, other: Box) -> bool:
    x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    return other.left <= x <= other.right and other.bottom <= y <= other.top


def _highlight(page: pdfium.PdfPage, whole: Box, boxes: list[Box], comment: str) -> None:
    raw = pdfium.raw
    annotation = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_HIGHLIGHT)
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(whole.left, whole.top, whole.right, whole.bottom))
    for left, bottom, right, top in boxes:
        corners = raw.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
        raw.FPDFAnnot_AppendAttachmentPoints(annotation, corners)
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *_YELLOW)
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
    for key, value in ((b"T", _AUTHOR), (b"Contents", comment)):
        wide = ctypes.create_string_buffer(f"{value}\0".encode("utf-16-le", "replace"))
        raw.FPDFAnnot_SetStringValue(annotation, key, ctypes.cast(wide, raw.FPDF_WIDESTRING))
    raw.FPDFPage_CloseAnnot(annotation)


def mark(page: pdfium.PdfPage, text: pdfium.PdfTextPage, highlights: Iterable[tuple[str, list[list[int]]]]) -> None:
    """Each is a comment with its characters on each line. One that an earlier run made is not repeated."""
    earlier = _earlier_marks(page)
    for comment, runs in highlights:
        boxes = [reduce(Box.joined, (Box(*text.get_charbox(i, loose=True)) for i in run)) for run in runs]
        whole = reduce(Box.joined, boxes)
        if not any(_is_centred_in(whole, box) for box in earlier.get(tuple(comment.splitlines()), ())):
            _highlight(page, whole, boxes, comment)
