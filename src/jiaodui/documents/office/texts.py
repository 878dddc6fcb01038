"""Text that is spread over XML elements, as in a paragraph or a cell."""

from collections import defaultdict
from collections.abc import Iterable

from lxml import etree

from jiaodui.documents.document import Finding, Place, excerpt
from jiaodui.documents.office.package import XML_SPACE, Element
from jiaodui.documents.prose import Escape, Prose, StoredChange, verbatim
from jiaodui.text.edit import splice

_UNSEEN_PROPERTIES = ("lang", "noProof", "rFonts", "kern")


def formatting_of(text: Element) -> str:
    """Of the run that holds this text, without the properties in which runs that look alike differ."""
    first = next(text.iterancestors())[0]
    if not str(first.tag).endswith("}rPr"):
        return ""
    named = ((etree.QName(child).localname, child.values()) for child in first.iterchildren("*"))
    return "".join(f"{name}{values}" for name, values in named if name not in _UNSEEN_PROPERTIES)


class Passages:
    """Builds prose from paragraphs or cells, and finds the place of a change among them."""

    def __init__(self) -> None:
        self.prose = Prose(may_empty=True)
        self._shown: list[str] = []
        self._length = 0
        self._homes: dict[Element, tuple[int, int]] = {}
        self._passages: list[tuple[str, int, str, str | None]] = []

    def add(self, element: Element, within: str = "", escape: Escape = verbatim) -> None:
        """`within` names the link or field that holds it."""
        self._homes[element] = (len(self._passages), self._length)
        self.prose.add(element.text or "", 0, owner=element, escape=escape, style=within + formatting_of(element))
        self.show(element.text or "")

    def show(self, text: str) -> None:
        """Counts text towards columns and excerpts without making it prose."""
        self._shown.append(text)
        self._length += len(text)

    def end(self, line: int, where: str, label: str | None = None) -> None:
        self._passages.append(("".join(self._shown), line, where, label))
        self._shown, self._length = [], 0
        self.prose.end_paragraph()

    def locate(self, changes: list[StoredChange]) -> Place:
        (passage, first), (_, last) = self._homes[changes[0].owner], self._homes[changes[-1].owner]
        text, line, where, label = self._passages[passage]
        start, end = first + changes[0].start, last + changes[-1].end
        return Place(line, start + 1, start, end, *excerpt(text, start, end), where, label=label)

    def lines(self) -> list[str]:
        return [f"{where or line}: {text}\n" for text, line, where, _ in self._passages if text]


def set_text(element: Element, text: str) -> None:
    element.text = text
    if text != text.strip():
        element.set(XML_SPACE, "preserve")


def changes_by_element(findings: Iterable[Finding]) -> dict[Element, list[StoredChange]]:
    grouped: dict[Element, list[StoredChange]] = defaultdict(list)
    for finding in findings:
        for change in finding.changes:
            grouped[change.owner].append(change)
    return grouped


def apply_changes(element: Element, changes: Iterable[StoredChange]) -> None:
    set_text(element, splice(element.text or "", ((start, end, new or "") for _, start, end, new in changes)))
