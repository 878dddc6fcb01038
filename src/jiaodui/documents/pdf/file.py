"""Reads a PDF's prose, and writes a copy with each finding highlighted and explained."""

import io
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

import pypdfium2 as pdfium

from jiaodui.documents import limits
from jiaodui.documents.document import Finding, Part, Place, ReadOptions, Source, excerpt, open_source, size_of
from jiaodui.documents.pdf.layout import body_size, paragraphs
from jiaodui.documents.pdf.lines import UNREADABLE, Box, Line, Page, read_page, text_of
from jiaodui.documents.pdf.marks import mark
from jiaodui.documents.prose import Prose, StoredChange
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import in_short

# PDFium may not be called from two threads at once, even for two files.
_PDFIUM = threading.Lock()
_HEADING_SIZE = 1.15
_PAGES_NAMED = 20
# Fewer are a bullet or a formula's sign.
_UNREADABLE_WORDS = UNREADABLE * 5


def _is_unreadable(page: Page, drawn: pdfium.PdfPage) -> bool:
    """A picture with at most a folio or a stamp, or text in a font that does not say which characters it draws."""
    text = "".join(line.text for line in page.lines)
    if len(text) > 20:
        return 2 * text.count(UNREADABLE) > len(text)
    area = drawn.get_width() * drawn.get_height()
    pictures = (Box(*found.get_bounds()) for found in drawn.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    is_scan = sum((box.right - box.left) * (box.top - box.bottom) for box in pictures) > area / 2
    return is_scan or (not text.strip(UNREADABLE) and pdfium.raw.FPDFPage_CountObjects(drawn) > 0)


def _is_cut(source: Source) -> bool:
    """PDFium reads what there is of a file that lost its end, and says nothing of the rest."""
    with open_source(source) as file:
        file.seek(max(0, size_of(source) - limits.MEGABYTE))
        _, mark, rest = file.read().rpartition(b"%%EOF")
    return not mark or b" obj" in rest


def _locate(changes: list[StoredChange]) -> Place:
    line, start = changes[0].owner, changes[0].start
    end = max(change.end for change in changes if change.owner is line)
    where = tr("page {number}", number=line.page)
    return Place(line.number, start + 1, start, end, *excerpt(line.text, start, end), where, line.page, label="")


def _marked(finding: Finding) -> Iterator[tuple[Line, list[int]]]:
    """The characters to highlight on each line. A gap is shown by those on its two sides."""
    for line, start, end, _ in finding.changes:
        drawn = [index for index in line.indices[start:end] if index >= 0]
        yield line, drawn or [index for index in line.indices[max(start - 1, 0) : end + 1] if index >= 0]


def _comment(finding: Finding) -> str:
    edit = finding.edit
    return "\n".join(filter(None, ("" if finding.is_note else in_short(edit.original, edit.replacement), edit.message)))


class PdfFile:
    tracks_changes = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        limits.require_size(size_of(source), limits.PDF_BYTES, tr("the file"))
        pages, unreadable = self._read_pages()
        if _is_cut(source):
            raise JiaoduiError(tr("it is cut short; get another copy, or export it again"))
        if not any(page.lines for page in pages):
            raise JiaoduiError(
                tr("has no text that can be read, as in a scan; run text recognition (OCR) on it, or check its source")
            )
        if unreadable:
            named = ", ".join(map(str, unreadable[:_PAGES_NAMED])) + ", …" * (len(unreadable) > _PAGES_NAMED)
            options.unread(
                tr("text that cannot be read, as in a scan, was not checked on these pages: {pages}", pages=named)
            )
        self._paragraphs, self._body_size = paragraphs(pages), body_size(pages)

    @contextmanager
    def _opened(self) -> Iterator[pdfium.PdfDocument]:
        try:
            with _PDFIUM, open_source(self._source) as file, closing(pdfium.PdfDocument(file)) as pdf:
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise JiaoduiError(tr("has a password; save a copy without it")) from None
            raise JiaoduiError(tr("damaged, or not a PDF; get another copy, or export it again")) from None

    def _read_pages(self) -> tuple[list[Page], list[int]]:
        pages, unreadable, characters = [], [], 0
        with self._opened() as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise JiaoduiError(tr("has more pages than the limit of {limit:,}; split it", limit=limits.PDF_PAGES))
            for number in range(1, len(pdf) + 1):
                with closing(pdf[number - 1]) as drawn, closing(text_of(drawn)) as text:
                    characters += text.count_chars()
                    if characters > limits.PDF_CHARACTERS:
                        raise JiaoduiError(
                            tr("has more characters than the limit of {limit:,}; split it", limit=limits.PDF_CHARACTERS)
                        )
                    page = read_page(drawn, text, number)
                    if _is_unreadable(page, drawn):
                        unreadable.append(number)
                        page.lines.clear()
                    elif any(_UNREADABLE_WORDS in line.text for line in page.lines):
                        unreadable.append(number)
                pages.append(page)
        return pages, unreadable

    def parts(self) -> Iterator[Part]:
        prose = Prose(may_empty=True)
        for lines in self._paragraphs:
            if lines[0].size > _HEADING_SIZE * self._body_size:
                prose.begin_heading()
            for last, line in zip([None, *lines], lines, strict=False):
                if last and last.text[-1].isascii() and line.text[0].isascii():
                    prose.add_line_break()
                prose.add(line.text, 0, owner=line, style="")
            prose.end_paragraph()
        yield Part(prose, _locate)

    def lines(self) -> list[str]:
        return [f"{line.page}: {line.text}\n" for lines in self._paragraphs for line in lines]

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        by_page: dict[int, list[tuple[str, list[list[int]]]]] = defaultdict(list)
        for finding in findings:
            marked = [(line.page, indices) for line, indices in _marked(finding) if indices]
            for number in {number for number, _ in marked}:
                by_page[number].append((_comment(finding), [indices for at, indices in marked if at == number]))
        with self._opened() as pdf:
            for number, highlights in by_page.items():
                with closing(pdf[number - 1]) as page, closing(text_of(page)) as text:
                    mark(page, text, highlights)
            # PDFium would swallow the error of a failed write.
            pdf.save(copy := io.BytesIO())
        output.write(copy.getbuffer())
