"""What Word shows of a paragraph but does not store as its text: its number, and its place in a table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from jiaodui.documents.office.package import Element
from jiaodui.documents.office.revisions import W
from jiaodui.text.layout import MarkKind

_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_DEEPEST_STYLE = 10

Marks = list[tuple[MarkKind, str]]


def value_at(element: Element | None, path: str) -> str:
    found = None if element is None else element.find(path)
    return "" if found is None else found.get(f"{W}val", "")


def _whole(value: str, default: int) -> int:
    return int(value) if re.fullmatch("[0-9]{1,6}", value) else default


class Structure:
    """Is asked about each paragraph in reading order."""

    def __init__(self, roots: Iterable[Element], lists: Iterable[Element], styles: Mapping[str, Element]) -> None:
        self._styles = styles
        self._lists: dict[str, Element] = {}
        self._designs: dict[str, Element] = {}
        for root in lists:
            self._lists |= {found.get(f"{W}numId", ""): found for found in root.iter(f"{W}num")}
            self._designs |= {found.get(f"{W}abstractNumId", ""): found for found in root.iter(f"{W}abstractNum")}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str, int]] = set()
        self._before: dict[Element | None, Marks] = defaultdict(list)
        self._after: dict[Element | None, Marks] = defaultdict(list)
        for root in roots:
            for element in root.iter(f"{W}tbl", f"{W}tr", f"{W}tc"):
                self._note(element)

    def _note(self, element: Element) -> None:
        marks = self._before[next(element.iter(f"{W}p"), None)]
        if element.tag == f"{W}tbl":
            marks.append(("table", ""))
            self._after[[None, *element.iter(f"{W}p")][-1]].append(("table_end", ""))
        elif element.tag == f"{W}tc":
            marks.append(("cell", value_at(element, f"{W}tcPr/{W}gridSpan")))
        else:
            marks.append(("row", ""))
            if _whole(skipped := value_at(element, f"{W}trPr/{W}gridBefore"), 0):
                marks.append(("cell", skipped))

    def before(self, paragraph: Element) -> Iterator[tuple[MarkKind, str]]:
        yield from self._before.get(paragraph, ())
        if number := self._number(paragraph):
            yield "number", number
        for formula in paragraph.iter(f"{_MATHS}oMath"):
            # Word sets what follows a # at the right margin.
            if tag := re.search(r"#\(?([\d.-]{1,9})\)?$", "".join(t.text or "" for t in formula.iter(f"{_MATHS}t"))):
                yield "number", f"式({tag[1]})"

    def after(self, paragraph: Element) -> Marks:
        return self._after.get(paragraph, [])

    def _inherited(self, paragraph: Element, name: str) -> str:
        holder, style = paragraph, value_at(paragraph, f"{W}pPr/{W}pStyle")
        for _ in range(_DEEPEST_STYLE):
            if (value := value_at(holder, f"{W}pPr/{W}numPr/{W}{name}")) or style not in self._styles:
                break
            holder = self._styles[style]
            style = value_at(holder, f"{W}basedOn")
        return value

    def _number(self, paragraph: Element) -> str:
        """Chinese and Roman numerals are given as digits."""
        name = self._inherited(paragraph, "numId")
        design = value_at(self._lists.get(name), f"{W}abstractNumId")
        if design not in self._designs or paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None:
            return ""
        depth, counts = min(_whole(self._inherited(paragraph, "ilvl"), 0), 8), self._counts[design]

        def level(at: int) -> Element | None:
            own = self._lists[name].find(f"{W}lvlOverride[@{W}ilvl='{at}']/{W}lvl")
            return self._designs[design].find(f"{W}lvl[@{W}ilvl='{at}']") if own is None else own

        def shown(at: int) -> str:
            count = counts.setdefault(at, _whole(value_at(level(at), f"{W}start"), 1))
            first = {"upperLetter": "A", "lowerLetter": "a"}.get(value_at(level(at), f"{W}numFmt"))
            return chr(ord(first) + (count - 1) % 26) if first else str(count)

        restart = value_at(self._lists[name], f"{W}lvlOverride[@{W}ilvl='{depth}']/{W}startOverride")
        if restart and (name, depth) not in self._restarted:
            self._restarted.add((name, depth))
            counts[depth] = _whole(restart, 1)
        elif depth in counts:
            counts[depth] += 1
        shown(depth)
        for deeper in [at for at in counts if at > depth and value_at(level(at), f"{W}lvlRestart") != "0"]:
            del counts[deeper]
        if value_at(level(depth), f"{W}numFmt") == "bullet":
            return ""
        return re.sub("%([1-9])", lambda at: shown(int(at[1]) - 1), value_at(level(depth), f"{W}lvlText")[:40])
