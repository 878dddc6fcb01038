"""The numbers of headings, items, figures and tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.numerals import in_hanzi, value_of
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import after

_NUMERAL = "[一二三四五六七八九十百千零〇]{1,7}"
_SPACE = "[ \t\u3000\xa0]"
_STYLES = (
    rf"(第)({_NUMERAL}|\d{{1,4}})([章节節条條编編篇]|部分)(?={_SPACE}|[：:]|$)",
    rf"()({_NUMERAL})(、)(?!{_NUMERAL}(?:、|年级|季度|月))",
    rf"([（(])({_NUMERAL}|\d{{1,3}})([）)])(?![、，和至][（(])",
    rf"((?:[图圖表]|附件){_SPACE}?(?:\d{{1,2}}[.-])?)(\d{{1,3}})()(?={_SPACE}|[：:]|$)",
    rf"((?:\d{{1,2}}\.){{1,4}})(\d{{1,3}})()(?=\.?{_SPACE}+[^\W\d])",
    r"()(\d{1,4})([.．、）)])(?! ?\d|$)",
    r"()([①-⑳])()",
)
_RUN_IN_STYLES = (
    rf"([（(])({_NUMERAL}|\d{{1,2}})([）)])(?![、，。；和至与或式中的所项])",
    "(第|其)([一二三四五六七八九十])(，)",
    "()([一二三四五六七八九十])(是)",
)
_MARKER = rf"^{_SPACE}*+(?:{'|'.join(_STYLES)})|(?:^{_SPACE}*+|[。；：，]{_SPACE}?)(?:{'|'.join(_RUN_IN_STYLES)})"
_LEVELS = ("一、", "（一）", "1.", "（1）")
_LOOK_BACK = 20_000
_OPEN_LISTS = 4
_LEAST_AMOUNT = 100


class _Marker(NamedTuple):
    start: int
    end: int
    """Of its number."""
    lead: str
    numeral: str
    tail: str
    line: str

    @property
    def number(self) -> int:
        return ord(self.numeral) - ord("①") + 1 if "①" <= self.numeral <= "⑳" else value_of(self.numeral)

    def numeral_for(self, number: int) -> str:
        if self.numeral.isdecimal():
            return str(number)
        return chr(ord("①") + number - 1) if "①" <= self.numeral <= "⑳" else in_hanzi(number)

    @property
    def style(self) -> str:
        """Its list's first marker, whatever the width of the marks."""
        return "".join(f"{self.lead}{self.numeral_for(1)}{self.tail}".split()).translate(str.maketrans("()．", "（）."))


def _markers(text: str) -> Iterator[_Marker]:
    for match in compiled(_MARKER).finditer(text):
        last = match.lastindex or 0
        lead, numeral, tail = match.group(last - 2, last - 1, last)
        line = after(text, match.end(), 120).strip()
        # A paragraph may open by citing a figure, a section or an amount. A title is no sentence.
        if tail or not lead or not (len(line) > 60 or compiled("。|续|^(?:中的|所示|显示|给出)").search(line)):
            yield _Marker(*match.span(last - 1), lead, numeral, tail, line)


@dataclass
class _List:
    """One that started at 1."""

    last: _Marker
    also: int = 0
    """After a wrong number, the list may go on from the right one."""


def _broken_sequences(context: Context) -> Iterator[Hit]:
    by_style: dict[str, list[_Marker]] = {}
    for marker in _markers(context.text):
        by_style.setdefault(marker.style, []).append(marker)
    open_lists: dict[str, list[_List]] = context.memory.setdefault("numbering.sequence", {})
    for style, markers in by_style.items():
        lists, since = open_lists.setdefault(style, []), 0
        for marker, following in zip(markers, [*markers[1:], None], strict=True):
            between, since = context.text[max(since, marker.start - _LOOK_BACK) : marker.start], marker.end
            if hit := _go_on(lists, marker, following, between):
                yield hit


def _go_on(lists: list[_List], marker: _Marker, following: _Marker | None, between: str) -> Hit | None:
    """Adds the marker to its list. Lists of one style may lie inside each other, the innermost last."""
    number, then = marker.number, following.number if following else None
    for depth in reversed(range(len(lists))):
        if number - 1 in (lists[depth].last.number, lists[depth].also or None):
            lists[depth:] = [_List(marker)]
            return None
    is_caption = marker.lead.startswith(("图", "圖", "表"))
    if number <= 1 and not (lists and number == lists[-1].last.number and (is_caption or then == 3)):
        lists[:] = [*lists[-_OPEN_LISTS:], _List(marker)]
        return None
    if not lists or (number == lists[-1].last.number and marker.line == lists[-1].last.line):
        return None
    expected = lists[-1].last.number + 1
    if number not in (expected - 1, expected + 1) and then != expected + 1:
        # Too far off to be a slip: an excerpt, or no list at all. A year or an amount leaves the list open.
        if number < _LEAST_AMOUNT or marker.lead == "第":
            lists.clear()
        return None
    lists[-1] = _List(marker, expected)
    right = marker.numeral_for(expected)
    # The missing item may be run into a paragraph, or lack the mark after its number.
    forms = f"{marker.lead}{right}{marker.tail}", f"\n{marker.lead}{right} "
    if number > expected and not is_caption and any(form in between for form in forms):
        return None
    # Where the numbers after it follow this one, changing it alone would mend nothing.
    mends = then != number + 1 or then == expected + 1
    return Hit(marker.start, marker.end, right if mends else None, {"expected": f"{marker.lead}{right}{marker.tail}"})


def _inverted_levels(context: Context) -> Iterator[Hit]:
    path: list[tuple[_Marker, _Marker]] = context.memory.setdefault("numbering.level", [])
    """The first and the latest marker of each list that is open, outermost first."""
    here: set[_Marker] = set()
    for marker in (marker for marker in _markers(context.text) if marker.style in _LEVELS):
        here.add(marker)
        depth = next((depth for depth, (first, _) in enumerate(path) if first.style == marker.style), len(path))
        goes_on = depth < len(path) and marker.number == path[depth][1].number + 1
        # Only when the outer list goes on is it certain that the other lay inside it.
        for inner, _ in path[depth + 1 : depth + 2] if goes_on else ():
            if inner in here and inner.number == 1 and _LEVELS.index(inner.style) < _LEVELS.index(marker.style):
                start, end = inner.start - len(inner.lead), inner.end + len(inner.tail)
                yield Hit(start, end, None, {"outer": marker.style})
        path[depth:] = [(path[depth][0] if goes_on else marker, marker)]


RULES = [
    Rule(
        name="numbering.sequence",
        title=Wording(
            "A number that is skipped or repeated in headings, items, figures or tables",
            "标题、条目或图表的序号跳号、重号",
        ),
        message=Wording("the numbering leads to {expected} here", "按顺序此处应为“{expected}”"),
        source=Wording("the document's own numbering", "文中的编号"),
        kind="word_choice",
        find=_broken_sequences,
        remembers=True,
        wrong={
            "一、目标\n二、任务\n四、保障": "一、目标\n二、任务\n三、保障",
            "图1 正面\n图2 侧面\n图2 背面": "图1 正面\n图2 侧面\n图3 背面",
            "一是加强领导，二是完善制度，四是强化监督。": "一是加强领导，二是完善制度，三是强化监督。",
            "2.1 材料\n2.3 方法\n2.4 结果": None,
        },
        right=[
            "一、目标\n（一）近期\n（二）远期\n二、任务\n（一）培训",
            "（一）报名；（二）初审；\n（三）面试。",
            "1. 报名\n2 初审\n3. 面试",
            "第五条 略\n第七条 略",
            "表1 产量\n表1 产量（续）\n表2 销量",
        ],
    ),
    Rule(
        name="numbering.level",
        title=Wording("Levels of numbering out of their order", "层次序数的顺序颠倒"),
        message=Wording(
            "{old} stands under {outer}; the order is 一、（一）1.（1）",
            "“{old}”不应在“{outer}”之下，层次依次为“一、”“（一）”“1.”“（1）”",
        ),
        source=cite("GB/T 9704—2012 7.3.3"),
        profile="official",
        find=_inverted_levels,
        remembers=True,
        wrong={"1.目标\n（一）近期\n（二）远期\n2.任务": None},
        right=["一、目标\n1.近期\n2.远期\n二、任务"],
    ),
]
