"""Word (.docx): finds the prose of the body, tables, text boxes, headers, footers and notes."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import PurePosixPath
from typing import BinaryIO

from jiaodui.documents.document import Finding, Part, ReadOptions, Source
from jiaodui.documents.office.forms import is_protected, sealed_control
from jiaodui.documents.office.package import Element, Package
from jiaodui.documents.office.pages import pages_of
from jiaodui.documents.office.places import Labels
from jiaodui.documents.office.revisions import Reviser, W
from jiaodui.documents.office.structure import Structure, value_at
from jiaodui.documents.office.texts import Passages, apply_changes, changes_by_element
from jiaodui.documents.outline import looks_like_heading
from jiaodui.documents.prose import never, verbatim

_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_UNSEEN = {f"{W}{tag}" for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")}
_OBJECTS = {f"{W}{tag}" for tag in ("drawing", "pict", "object", "sym", "noBreakHyphen")} | {
    f"{_COMPATIBILITY}AlternateContent", f"{_MATHS}oMath", f"{_MATHS}oMathPara"
}  # fmt: skip
_LINKED = "linked" * 50
"""Longer than any formatting, so that new text joins a link or a field last of all."""
_CODE_STYLE = re.compile("code|verbatim|preformatted|代码", re.IGNORECASE)
_HEADING_STYLE = re.compile(r"^(?:heading|标题|標題) ?[1-9]$|^title$", re.IGNORECASE)
_CONTENTS_STYLE = re.compile(r"^(?:toc|目录) ?[1-9]$", re.IGNORECASE)
_BODY_LEVEL = "9"


class WordFile:
    tracks_changes = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._package = Package(source)
        self._main = self._package.main_part(f"{W}document", "Word")
        self._warn = options.warn
        sheets = map(self._package.xml, self._package.related(self._main, "styles"))
        styles = {style.get(f"{W}styleId", ""): style for sheet in sheets for style in sheet.iter(f"{W}style")}

        def named(pattern: re.Pattern[str]) -> set[str]:
            return {key for key, style in styles.items() if pattern.search(value_at(style, f"{W}name"))}

        self._code_styles, self._contents_styles = named(_CODE_STYLE), named(_CONTENTS_STYLE)
        self._heading_styles = named(_HEADING_STYLE) | {key for key, style in styles.items() if _is_outlined(style)}
        self._pages = pages_of(self._package, self._package.xml(self._main))
        others = sorted(self._package.related(self._main, "header", "footer", "footnotes", "endnotes"))
        self._parts = {self._package.xml(part): part for part in (self._main, *others)}
        self._passages, self._open_fields, self._page = Passages(), 0, 0
        self._is_protected, labels = is_protected(self._package, self._main), Labels(self._package.xml(self._main))
        structure = Structure(
            self._parts, map(self._package.xml, self._package.related(self._main, "numbering")), styles
        )
        for root, part in self._parts.items():
            self._passages.prose.begin_aside()
            # A text box is stored twice, for new readers and for old.
            shown = (p for p in root.iter(f"{W}p") if not _is_within(p, f"{_COMPATIBILITY}Fallback", f"{W}del"))
            for number, paragraph in enumerate(shown, 1):
                for mark in structure.before(paragraph):
                    self._passages.prose.mark(*mark)
                if part == self._main and self._is_heading(paragraph):
                    self._passages.prose.begin_heading()
                self._read(paragraph, self._is_code(paragraph, f"{W}pPr/{W}pStyle"))
                self._passages.end(number, "" if part == self._main else PurePosixPath(part).stem, labels.of(paragraph))
                for mark in structure.after(paragraph):
                    self._passages.prose.mark(*mark)

    def _is_code(self, element: Element, style_path: str) -> bool:
        return bool(style := value_at(element, style_path)) and style in self._code_styles

    def _is_heading(self, paragraph: Element) -> bool:
        text = "".join(text.text or "" for text in paragraph.iter(f"{W}t"))
        style = value_at(paragraph, f"{W}pPr/{W}pStyle")
        if not text.strip() or style in self._contents_styles:
            return False
        return style in self._heading_styles or _is_outlined(paragraph) or looks_like_heading(text)

    def _read(self, parent: Element, is_code: bool) -> None:
        passages = self._passages
        for child in parent:
            if child.tag == f"{W}t" and not is_code and parent.tag == f"{W}r":
                is_linked = self._open_fields > 0 or _is_within(child, f"{W}hyperlink", f"{W}fldSimple")
                if (page := self._pages.get(child, self._page)) != self._page:
                    passages.prose.begin_page(page)
                    self._page = page
                is_sealed = self._is_protected or sealed_control(child) is not None
                passages.add(child, _LINKED * is_linked, never if is_sealed else verbatim)
            elif child.tag == f"{W}fldChar":
                self._open_fields += {"begin": 1, "end": -1}.get(child.get(f"{W}fldCharType", ""), 0)
            elif child.tag == f"{W}t" or child.tag in _OBJECTS:
                passages.prose.add_object()
                passages.show(child.text or "" if child.tag == f"{W}t" else "")
            elif child.tag in (f"{W}br", f"{W}cr"):
                is_wrap = child.get(f"{W}type") not in ("page", "column")
                (passages.prose.add_line_break if is_wrap else passages.prose.end_paragraph)()
                passages.show(" ")
            elif child.tag == f"{W}tab":
                passages.prose.add_fixed("\t")
                passages.show("\t")
            elif child.tag not in _UNSEEN and child.tag != f"{W}p":
                self._read(child, is_code or self._is_code(child, f"{W}rPr/{W}rStyle"))

    def parts(self) -> Iterator[Part]:
        yield Part(self._passages.prose, self._passages.locate)

    def lines(self) -> list[str]:
        return self._passages.lines()

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        found = list(findings)
        twins_of = cache(_twins)
        twins = [twin for finding in found if finding.writable for twin in _in_fallback(finding, twins_of)]
        for finding in found:
            self._package.mark_changed(self._parts[finding.changes[0].owner.getroottree().getroot()])
        if tracked:
            Reviser(self._package, self._main, self._parts, self._warn).track(found, twins)
        else:
            for element, changes in changes_by_element(f for f in found + twins if f.writable).items():
                apply_changes(element, changes)
        self._package.write(output)


def _is_outlined(paragraph_or_style: Element) -> bool:
    return value_at(paragraph_or_style, f"{W}pPr/{W}outlineLvl") not in ("", _BODY_LEVEL)


def _is_within(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _twins(choice: Element) -> list[dict[Element, Element]]:
    """For each copy of a text box that older programs show, the twin of each of its text elements."""
    texts = list(choice.iter(f"{W}t"))
    copies = (list(fallback.iter(f"{W}t")) for fallback in choice.itersiblings(f"{_COMPATIBILITY}Fallback"))
    return [dict(zip(texts, own, strict=True)) for own in copies if [t.text for t in texts] == [t.text for t in own]]


def _in_fallback(finding: Finding, twins_of: Callable[[Element], list[dict[Element, Element]]]) -> Iterator[Finding]:
    choice = next(finding.changes[0].owner.iterancestors(f"{_COMPATIBILITY}Choice"), None)
    for twins in () if choice is None else twins_of(choice):
        yield finding._replace(changes=[c._replace(owner=twins[c.owner]) for c in finding.changes if c.owner in twins])
