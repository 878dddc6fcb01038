"""Writes findings into a Word file as tracked changes, each with its reason as a comment."""

import copy
import posixpath
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import count

from lxml import etree

from jiaodui.documents.document import Finding
from jiaodui.documents.office.package import Element, Package
from jiaodui.documents.office.texts import changes_by_element, set_text
from jiaodui.documents.prose import Change
from jiaodui.text.edit import in_short

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{_NAMESPACE}}}"
_AUTHOR = "jiaodui"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_INSERTIONS = (f"{W}ins", f"{W}moveTo")


def _parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


class Reviser:
    def __init__(self, package: Package, main: str, roots: Iterable[Element]) -> None:
        self._package, self._main = package, main
        roots = [*roots, *map(package.xml, package.related(main, "comments"))]
        used = (element.get(f"{W}id", "") for root in roots for element in root.iter(f"{W}*"))
        taken = {int(number) for number in used if number.isdecimal()}
        self._ids = (str(number) for number in count(1) if number not in taken)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def track(self, findings: Sequence[Finding]) -> None:
        marks: dict[Change, tuple[Element, Element]] = {}
        for element, changes in changes_by_element(findings).items():
            marks |= self._revise(element, changes)
        for edit, _, changes, *_ in findings:
            first, last = marks[changes[0]][0], marks[changes[-1]][1]
            # Word has no comments in headers, footers or text boxes.
            if next(first.iterancestors(f"{W}hdr", f"{W}ftr", f"{W}txbxContent"), None) is None:
                self._comment(first, last, f"{in_short(edit.original, edit.replacement)}: {edit.message}")
        for holder in dict.fromkeys(_parent(first) for first, _ in marks.values()):
            if holder.tag in _INSERTIONS:
                self._split_around_ours(holder)

    def _stamp(self) -> dict[str, str]:
        return {f"{W}id": next(self._ids), f"{W}author": _AUTHOR, f"{W}date": self._date}

    def _run_like(self, run: Element, text: str = "", tag: str = "t") -> Element:
        new = etree.Element(run.tag, dict(run.attrib))
        new.extend(copy.deepcopy(formatting) for formatting in run.iterchildren(f"{W}rPr"))
        for revision in new.iterfind(f".//*[@{W}id]"):
            revision.set(f"{W}id", next(self._ids))
        if text:
            set_text(etree.SubElement(new, f"{W}{tag}"), text)
        return new

    def _revise(self, element: Element, changes: Sequence[Change]) -> dict[Change, tuple[Element, Element]]:
        """Splits the run of a text element. Returns the first and the last element of each revision."""
        run, text = _parent(element), element.text or ""
        pieces, marks = [], {}
        for change, next_start in zip(changes, [*(c.start for c in changes[1:]), len(text)], strict=True):
            old = text[change.start : change.end]
            revision = [self._revision("del", self._run_like(run, old, "delText"))] if old else []
            if change.new:
                revision.append(self._revision("ins", self._run_like(run, change.new)))
            marks[change] = revision[0], revision[-1]
            pieces += [*revision, self._run_like(run, text[change.end : next_start])]
        pieces[-1].extend(list(element.itersiblings()))
        set_text(element, text[: changes[0].start])
        if not element.text:
            run.remove(element)
        for piece in reversed(pieces):
            run.addnext(piece)
        for piece in (run, *pieces):
            if all(child.tag == f"{W}rPr" for child in piece):
                _parent(piece).remove(piece)
        return marks

    def _revision(self, kind: str, run: Element) -> Element:
        revision = etree.Element(f"{W}{kind}", self._stamp())
        revision.append(run)
        return revision

    def _split_around_ours(self, theirs: Element) -> None:
        """A deletion may stand inside someone else's insertion, but an insertion may not."""
        holder = theirs
        for child in list(theirs):
            if child.tag == f"{W}ins":
                holder.addnext(child)
                holder = etree.Element(theirs.tag, dict(theirs.attrib) | {f"{W}id": next(self._ids)})
                child.addnext(holder)
            elif holder is not theirs:
                holder.append(child)
        if not len(holder):
            _parent(holder).remove(holder)

    @cached_property
    def _comments(self) -> Element:
        for part in self._package.related(self._main, "comments"):
            self._package.mark_changed(part)
            return self._package.xml(part)
        root = etree.Element(f"{W}comments", nsmap={"w": _NAMESPACE})
        part = posixpath.join(posixpath.dirname(self._main), "comments.xml")
        self._package.add_part(part, root, _COMMENTS_TYPE, self._main, "comments")
        return root

    def _comment(self, first: Element, last: Element, text: str) -> None:
        comment = etree.SubElement(self._comments, f"{W}comment", self._stamp())
        run = etree.SubElement(etree.SubElement(comment, f"{W}p"), f"{W}r")
        set_text(etree.SubElement(run, f"{W}t"), text)
        number = {f"{W}id": comment.get(f"{W}id", "")}
        reference = etree.Element(f"{W}r")
        etree.SubElement(reference, f"{W}commentReference", number)
        first.addprevious(etree.Element(f"{W}commentRangeStart", number))
        last.addnext(reference)
        last.addnext(etree.Element(f"{W}commentRangeEnd", number))
