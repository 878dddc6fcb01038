"""Writes findings into a Word file as tracked changes, each with its reason as a comment. A note is a comment alone."""

import copy
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import count, islice, zip_longest

from lxml import etree

from jiaodui.documents.document import Finding
from jiaodui.documents.office.forms import sealed_control
from jiaodui.documents.office.package import Element, Package
from jiaodui.documents.office.places import margin_of
from jiaodui.documents.office.texts import changes_by_element, set_text
from jiaodui.documents.prose import StoredChange
from jiaodui.messages import speaking, tr
from jiaodui.text.edit import Spans, in_short
from jiaodui.text.script import han_of

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{_NAMESPACE}}}"
MOST_COMMENTS = 32_767
"""That Word opens (MS-OI29500, 2.1.315)."""
_LONGEST_QUOTED = 40
_AUTHOR = "jiaodui"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_INSERTIONS = (f"{W}ins", f"{W}moveTo")


def _parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


def _paragraph(element: Element) -> Element | None:
    return next(element.iterancestors(f"{W}p"), None)


def _takes_comments(element: Element) -> bool:
    return next(element.iterancestors(f"{W}hdr", f"{W}ftr", f"{W}txbxContent"), None) is None


def _inline_control(finding: Finding) -> Element | None:
    """A sealed control within a paragraph stays as it is, and a comment goes around it."""
    controls = () if finding.writable else (sealed_control(change.owner) for change in finding.changes)
    return next((control for control in controls if control is not None and _paragraph(control) is not None), None)


def gets_comment(finding: Finding) -> bool:
    """A tracked change shows without its comment, and a note does not."""
    return not finding.writable or _takes_comments(finding.changes[0].owner)


def _span(change: StoredChange, length: int) -> tuple[int, int]:
    """A comment needs a character to point at."""
    if change.start < change.end or change.new:
        return change.start, change.end
    return (change.start, change.start + 1) if change.start < length else (change.start - 1, change.start)


class Reviser:
    def __init__(self, package: Package, main: str, roots: Iterable[Element], warn: Callable[[str], object]) -> None:
        """`roots` are those of the parts with prose, the body's first."""
        self._package, self._main, self._roots, self._warn = package, main, list(roots), warn
        lists = [*map(package.xml, package.related(main, "comments"))]
        comments = [comment for root in lists for comment in root.iter(f"{W}comment")]
        ours = {
            c.get(f"{W}id"): "".join(t.text or "" for t in c.iter(f"{W}t"))
            for c in comments
            if c.get(f"{W}author") == _AUTHOR
        }
        starts = (start for root in self._roots for start in root.iter(f"{W}commentRangeStart"))
        self._said = Counter((_paragraph(start), ours.get(start.get(f"{W}id"))) for start in starts)
        self._comment_count = len(comments)
        used = (element.get(f"{W}id", "") for root in [*self._roots, *lists] for element in root.iter(f"{W}*"))
        taken = {int(number) for number in used if number.isdecimal()}
        self._ids = (str(number) for number in count(1) if number not in taken)
        # Word writes and reads local time here, for all the Z.
        self._date = datetime.now().strftime("%Y-%m-%dT%H:%M:%SZ")

    def track(self, findings: Sequence[Finding], twins: Sequence[Finding]) -> None:
        """A finding that cannot be written gets only its comment, and `twins` get none."""
        findings = [finding for finding in findings if finding.writable or not self._was_said(finding)]
        around = {
            finding.changes[0]: control for finding in findings if (control := _inline_control(finding)) is not None
        }
        # Splitting a run moves what follows in it, so its texts are taken from the last to the first.
        grouped = changes_by_element([*(f for f in findings if f.changes[0] not in around), *twins])
        in_order = [text for root in self._roots for text in root.iter(f"{W}t") if text in grouped]
        marks: dict[StoredChange, tuple[Element, Element]] = {}
        for element in reversed(in_order):
            marks |= self._revise(element, grouped[element])

        def ends(first: StoredChange, last: StoredChange) -> tuple[Element, Element]:
            return (around[first], around[first]) if first in around else (marks[first][0], marks[last][1])

        self._explain([(f, *ends(f.changes[0], f.changes[-1])) for f in findings])
        for holder in dict.fromkeys(_parent(first) for first, _ in marks.values()):
            if holder.tag in _INSERTIONS:
                self._split_around_ours(holder)

    def _was_said(self, finding: Finding) -> bool:
        """By an earlier run, whose comment is still there."""
        owner = finding.changes[0].owner
        key = _paragraph(self._stand_in(owner, owner)), self._reason(finding)
        self._said[key] -= 1
        return self._said[key] >= 0

    def _stand_in(self, element: Element, otherwise: Element) -> Element:
        """Word has no comments in headers, footers or text boxes: this is the run of the body that takes them."""
        if element.getroottree().getroot().tag in (f"{W}hdr", f"{W}ftr"):
            return self._opening
        outermost = [*element.iterancestors(f"{W}txbxContent")][-1:]
        return next((run for box in outermost for run in box.iterancestors(f"{W}r")), otherwise)

    @cached_property
    def _opening(self) -> Element:
        """An empty run, which no revision will split."""
        paragraph = next(self._roots[0].iter(f"{W}p"), None)
        run = etree.Element(f"{W}r")
        if paragraph is None:
            paragraph = etree.Element(f"{W}p")
            self._roots[0][-1].insert(0, paragraph)
        paragraph.insert(len(paragraph.findall(f"{W}pPr")), run)
        return run

    def _reason(self, finding: Finding) -> str:
        edit = finding.edit
        shown = edit.original[:_LONGEST_QUOTED] if finding.is_note else in_short(edit.original, edit.replacement)
        reason = f"{shown}: {edit.message}" if shown else edit.message
        # A comment is in its reason's language, which need not be the user's.
        with speaking("zh" if len(han_of(edit.message)) > edit.message.count(" ") else "en"):
            margin = margin_of(finding.changes[0].owner)
        return f"({margin}) {reason}" if margin else reason

    def _explain(self, marked: list[tuple[Finding, Element, Element]]) -> None:
        wanted = [(f, first, last) for f, first, last in marked if gets_comment(f)]
        wanted.sort(key=lambda item: item[0].writable)
        room = max(MOST_COMMENTS - self._comment_count, 0)
        for finding, first, last in wanted[:room]:
            self._comment(self._stand_in(first, first), self._stand_in(last, last), self._reason(finding))
        if wanted[room:]:
            self._warn(
                tr(
                    "Word holds at most {limit:,} comments, so {count:,} findings have none",
                    limit=MOST_COMMENTS,
                    count=len(wanted) - room,
                )
            )

    def _stamp(self) -> dict[str, str]:
        return {f"{W}id": next(self._ids), f"{W}author": _AUTHOR, f"{W}date": self._date}

    def _run_like(self, run: Element, text: str = "", tag: str = "t") -> Element:
        new = etree.Element(run.tag, dict(run.attrib))
        new.extend(copy.deepcopy(formatting) for formatting in islice(run, 1) if formatting.tag == f"{W}rPr")
        for revision in new.iterfind(f".//*[@{W}id]"):
            revision.set(f"{W}id", next(self._ids))
        if text:
            set_text(etree.SubElement(new, f"{W}{tag}"), text)
        return new

    def _revise(self, element: Element, changes: Sequence[StoredChange]) -> dict[StoredChange, tuple[Element, Element]]:
        """Splits the run of a text element. Returns the first and the last element of each change.

        Changes that are written never overlap each other, but those that are only pointed at may overlap any.
        """
        run, text = _parent(element), element.text or ""
        spans = {change: _span(change, len(text)) for change in changes}
        cuts = sorted({len(text), *(edge for span in spans.values() for edge in span)})
        written = [change for change in changes if change.new is not None]
        deleted = Spans((change.start, change.end) for change in written if change.start < change.end)
        inserted: dict[int, list[StoredChange]] = defaultdict(list)
        for change in sorted(written, key=lambda change: change.start):
            inserted[change.end] += [change] if change.new else []
        pieces, starting, ending, insertions = [], {}, {}, {}
        for start, end in zip_longest(cuts, cuts[1:]):
            for change in inserted[start]:
                insertions[change] = self._revision("ins", self._run_like(run, change.new or ""))
                pieces.append(insertions[change])
            if end is not None:
                if deleted.touch(start, end):
                    pieces.append(self._revision("del", self._run_like(run, text[start:end], "delText")))
                else:
                    pieces.append(self._run_like(run, text[start:end]))
                starting[start] = ending[end] = pieces[-1]
        if following := list(element.itersiblings()):
            pieces.append(self._run_like(run))
            pieces[-1].extend(following)
        set_text(element, text[: cuts[0]])
        if not element.text:
            run.remove(element)
        for piece in reversed(pieces):
            run.addnext(piece)
        if all(child.tag == f"{W}rPr" for child in run):
            _parent(run).remove(run)
        return {
            change: (
                starting[start] if start < end else insertions[change],
                insertions[change] if change in insertions else ending[end],
            )
            for change, (start, end) in spans.items()
        }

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
        self._package.mark_changed(self._main)
        comment = etree.SubElement(self._comments, f"{W}comment", self._stamp())
        run = etree.SubElement(etree.SubElement(comment, f"{W}p"), f"{W}r")
        set_text(etree.SubElement(run, f"{W}t"), text)
        number = {f"{W}id": comment.get(f"{W}id", "")}
        reference = etree.Element(f"{W}r")
        etree.SubElement(reference, f"{W}commentReference", number)
        first.addprevious(etree.Element(f"{W}commentRangeStart", number))
        last.addnext(reference)
        last.addnext(etree.Element(f"{W}commentRangeEnd", number))
