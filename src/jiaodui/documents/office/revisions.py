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
from jiaodui.documents.office.texts import set_text
from jiaodui.documents.prose import Change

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
        # Last first: a run is split at its end, so earlier offsets in it still hold.
        for finding in reversed(findings):
            marks = [self._revise(change) for change in reversed(finding.changes)]
            # Word has no comments in headers, footers or text boxes.
            if next(marks[0][1].iterancestors(f"{W}hdr", f"{W}ftr", f"{W}txbxContent"), None) is None:
                edit = finding.edit
                self._comment(marks[-1][0], marks[0][1], f"{edit.original} → {edit.replacement}: {edit.message}")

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

    def _revise(self, change: Change) -> tuple[Element, Element]:
        """Returns the first and the last element of the revision, at the level of its paragraph's runs."""
        element, start, end, new = change
        run, text = _parent(element), element.text or ""
        rest = self._run_like(run, text[end:])
        rest.extend(list(element.itersiblings()))
        if any(child.tag != f"{W}rPr" for child in rest):
            run.addnext(rest)
        deletion = etree.Element(f"{W}del", self._stamp())
        deletion.append(self._run_like(run, text[start:end], "delText"))
        insertion = etree.Element(f"{W}ins", self._stamp())
        insertion.append(self._run_like(run, new or ""))
        run.addnext(deletion)
        set_text(element, text[:start])
        if not start:
            run.remove(element)
            if all(child.tag == f"{W}rPr" for child in run):
                _parent(run).remove(run)
        last = self._close_insertion_after(deletion)
        if new:
            last.addnext(insertion)
        return deletion, insertion if new else last

    def _close_insertion_after(self, deletion: Element) -> Element:
        """Inside someone else's insertion ours cannot nest, so theirs is split in two around it."""
        theirs = _parent(deletion)
        if theirs.tag not in _INSERTIONS:
            return deletion
        if later := list(deletion.itersiblings()):
            second = etree.Element(theirs.tag, dict(theirs.attrib))
            second.set(f"{W}id", next(self._ids))
            second.extend(later)
            theirs.addnext(second)
        return theirs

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
