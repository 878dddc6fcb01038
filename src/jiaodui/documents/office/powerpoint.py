"""PowerPoint (.pptx): the text of slides, with their tables, charts, SmartArt and notes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from jiaodui.documents.document import Finding, Part, ReadOptions, Source
from jiaodui.documents.office.package import RELATIONS, Element, Package
from jiaodui.documents.office.texts import Passages, changes_by_element
from jiaodui.messages import tr
from jiaodui.text.edit import splice

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN_ATTRIBUTES = ("lang", "altLang", "dirty", "err", "noProof", "smtClean", "kern")
_CODE_FONT = re.compile(r"Consolas|Courier|Menlo|Monaco|Lucida Console|\b(?:Mono|Code)\b")


def _is_title(paragraph: Element) -> bool:
    holders = (shape.find(f"{P}nvSpPr/{P}nvPr/{P}ph") for shape in paragraph.iterancestors(f"{P}sp"))
    return any(holder is not None and holder.get("type") in ("title", "ctrTitle") for holder in holders)


def _texts(paragraph: Element) -> tuple[str | None, ...]:
    return tuple(text.text for text in paragraph.iter(f"{A}t"))


class PowerPointFile:
    tracks_changes = False

    def __init__(self, source: Source, options: ReadOptions) -> None:
        package = self._package = Package(source)
        main = package.main_part(f"{P}presentation", "PowerPoint")
        slides = {link.id: link.part for link in package.relations(main) if link.kind == "slide"}
        self._passages = Passages()
        self._parts: dict[Element, str] = {}
        self._copies: dict[Element, list[Element]] = defaultdict(list)
        for number, entry in enumerate(package.xml(main).iterfind(f"{P}sldIdLst/{P}sldId"), 1):
            if slide := slides.get(entry.get(f"{{{RELATIONS}}}id", "")):
                self._read_slide(slide, number)

    def _read_slide(self, slide: str, number: int) -> None:
        self._passages.prose.begin_aside()
        self._passages.prose.begin_page(number)
        self._read_part(slide, number, tr("slide {number}", number=number))
        beside = {
            "diagramData": tr("slide {number} SmartArt", number=number),
            "chart": tr("slide {number} chart", number=number),
            "notesSlide": tr("slide {number} notes", number=number),
        }
        for kind, where in beside.items():
            for part in self._package.related(slide, kind):
                self._read_part(part, number, where)
        self._pair_with_drawings(slide)

    def _read_part(self, part: str, number: int, where: str) -> None:
        if (root := self._package.xml(part)) in self._parts:
            return
        self._parts[root] = part
        shown = (p for p in root.iter(f"{A}p") if next(p.iterancestors(_FALLBACK), None) is None)
        for paragraph in sorted(shown, key=_is_title, reverse=True):
            if _is_title(paragraph):
                self._passages.prose.begin_heading()
            for child in paragraph.iterchildren("*"):
                self._read_run(child)
            self._passages.end(number, where)

    def _read_run(self, run: Element) -> None:
        passages, text = self._passages, run.find(f"{A}t")
        is_code = any(_CODE_FONT.search(font.get("typeface", "")) for font in run.iterfind(f"{A}rPr/{A}latin"))
        if run.tag == f"{A}r" and text is not None and not is_code:
            attributes = (item for properties in run.iterfind(f"{A}rPr") for item in properties.items())
            passages.add(
                text, "".join(f"{name}{value}" for name, value in attributes if name not in _UNSEEN_ATTRIBUTES)
            )
        elif run.tag == f"{A}br":
            passages.prose.add_line_break()
            passages.show(" ")
        elif run.tag not in (f"{A}pPr", f"{A}endParaRPr"):
            passages.prose.add_object()
            passages.show(run.findtext(f"{A}t", ""))

    def _pair_with_drawings(self, slide: str) -> None:
        """SmartArt is stored twice: as data, and as the drawing that is shown until it is next edited."""
        originals = defaultdict(list)
        for part in self._package.related(slide, "diagramData"):
            for paragraph in self._package.xml(part).iter(f"{A}p"):
                originals[_texts(paragraph)].append(paragraph)
        for part in self._package.related(slide, "diagramDrawing"):
            self._parts[self._package.xml(part)] = part
            for drawn in self._package.xml(part).iter(f"{A}p"):
                if same := originals[_texts(drawn)]:
                    original = same.pop(0) if len(same) > 1 else same[0]
                    for text, copy in zip(original.iter(f"{A}t"), drawn.iter(f"{A}t"), strict=True):
                        self._copies[text].append(copy)

    def parts(self) -> Iterator[Part]:
        yield Part(self._passages.prose, self._passages.locate)

    def lines(self) -> list[str]:
        return self._passages.lines()

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        for text, changes in changes_by_element(findings).items():
            corrected = splice(text.text or "", ((start, end, new or "") for _, start, end, new in changes))
            for element in (text, *self._copies[text]):
                # Unlike Word, PowerPoint keeps spaces unasked, and its schema has no xml:space.
                element.text = corrected
                self._package.mark_changed(self._parts[element.getroottree().getroot()])
        self._package.write(output)
