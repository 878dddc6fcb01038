"""Word (.docx): finds the prose of the body, tables, text boxes, headers, footers and notes."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import BinaryIO

from jiaodui.documents.document import Finding, Part, ReadOptions, Source
from jiaodui.documents.office.package import Element, Package
from jiaodui.documents.office.revisions import Reviser, W
from jiaodui.documents.office.texts import Passages, apply_changes, changes_by_element

_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_UNSEEN = {f"{W}{tag}" for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")}
_OBJECTS = {f"{W}{tag}" for tag in ("drawing", "pict", "object", "sym", "noBreakHyphen")} | {
    f"{_COMPATIBILITY}AlternateContent", f"{_MATHS}oMath", f"{_MATHS}oMathPara"
}  # fmt: skip
_LINKED = "linked" * 50
"""Longer than any formatting, so that new text joins a link or a field last of all."""
_CODE_STYLE = re.compile("code|verbatim|preformatted|代码", re.IGNORECASE)


class WordFile:
    tracks_changes = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._package = Package(source)
        self._main = self._package.main_part(f"{W}document", "Word")
        self._code_styles = {
            style.get(f"{W}styleId")
            for part in self._package.related(self._main, "styles")
            for style in self._package.xml(part).iter(f"{W}style")
            if any(_CODE_STYLE.search(name.get(f"{W}val", "")) for name in style.iterchildren(f"{W}name"))
        }
        others = sorted(self._package.related(self._main, "header", "footer", "footnotes", "endnotes"))
        self._parts = {self._package.xml(part): part for part in (self._main, *others)}
        self._passages, self._open_fields = Passages(), 0
        for root, part in self._parts.items():
            # A text box is stored twice, for new readers and for old.
            shown = (p for p in root.iter(f"{W}p") if not _is_within(p, f"{_COMPATIBILITY}Fallback", f"{W}del"))
            for number, paragraph in enumerate(shown, 1):
                self._read(paragraph, self._is_code(paragraph, f"{W}pPr/{W}pStyle"))
                self._passages.end(number, "" if part == self._main else PurePosixPath(part).stem)

    def _is_code(self, element: Element, style_path: str) -> bool:
        style = element.find(style_path)
        return style is not None and style.get(f"{W}val") in self._code_styles

    def _read(self, parent: Element, is_code: bool) -> None:
        passages = self._passages
        for child in parent:
            if child.tag == f"{W}t" and not is_code and parent.tag == f"{W}r":
                is_linked = self._open_fields > 0 or _is_within(child, f"{W}hyperlink", f"{W}fldSimple")
                passages.add(child, _LINKED * is_linked)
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
                # Word fills a bound content control from elsewhere, whatever is written in it.
                is_bound = child.find(f"{W}sdtPr/{W}dataBinding") is not None
                self._read(child, is_code or is_bound or self._is_code(child, f"{W}rPr/{W}rStyle"))

    def parts(self) -> Iterator[Part]:
        yield Part(self._passages.prose, self._passages.locate)

    def lines(self) -> list[str]:
        return self._passages.lines()

    def write(self, output: BinaryIO, findings: Iterable[Finding], *, tracked: bool) -> None:
        found = list(findings)
        found += [twin for finding in found for twin in _in_fallback(finding)]
        for finding in found:
            self._package.mark_changed(self._parts[finding.changes[0].owner.getroottree().getroot()])
        if tracked:
            Reviser(self._package, self._main, self._parts).track(found)
        else:
            for element, changes in changes_by_element(found).items():
                apply_changes(element, changes)
        self._package.write(output)


def _is_within(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _in_fallback(finding: Finding) -> Iterator[Finding]:
    """The same finding in the copy of a text box that older programs show."""
    choice = next(finding.changes[0].owner.iterancestors(f"{_COMPATIBILITY}Choice"), None)
    if choice is None:
        return
    texts = list(choice.iter(f"{W}t"))
    for fallback in choice.itersiblings(f"{_COMPATIBILITY}Fallback"):
        copies = list(fallback.iter(f"{W}t"))
        if [text.text for text in texts] == [copy.text for copy in copies]:
            twins = dict(zip(texts, copies, strict=True))
            yield finding._replace(changes=[c._replace(owner=twins[c.owner]) for c in finding.changes])
