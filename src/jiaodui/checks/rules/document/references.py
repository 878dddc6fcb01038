"""References to things that the document lacks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.document.sources import citations_in
from jiaodui.checks.rules.document.things import (
    COUNT,
    DOTTED,
    FORMULA,
    LABEL,
    SPACE,
    Inventory,
    Number,
    Thing,
    kind_of,
    labelled,
    number_of,
    things_in,
    title_of,
)
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.checks.rules.surroundings import before, follows, precedes, sentence_before
from jiaodui.lexicon.segmentation import is_listed
from jiaodui.text.edit import Spans

_SUBPART = rf"的?第{SPACE}?[（(]?(?P<part>{COUNT})[）)]?{SPACE}?(?P<sort>[款项項])"
_DIVISION = (
    rf"(?=[第\d])(?:第{SPACE}?(?P<number>{DOTTED}|{COUNT})|(?<![\d.A-Za-z])(?P<bare>{DOTTED})){SPACE}?"
    rf"(?P<unit>章|小?[节節](?![约省点能日课车])|[条條](?![件例])|款|项(?!目))(?:{_SUBPART})?"
)
_FORMULA = rf"(?:公式|式|方程){SPACE}?(?:{FORMULA}|(?P<bare>\d{{1,2}}[.－-]\d{{1,2}}(?!\d)|(?<=公式)\d\d?(?!\d)))"
_OWN = "本(?:合同|协议|契约|办法|规定|条例|细则|章程|制度|规则|法|规范|标准|文|论文|报告|章|研究)"
_WORK = (
    r"[》〉\]]|(?<![方办做想看说算写无合依违语用手])法(?![律定院人规])|法典|条例|公约|宪章|章程|细则|准则|规范(?![化性])"
    r"|[A-Z]{2,}[ /]?\d|(?:[原主该前]|框架|补充|[买租借]\w)(?:合同|协议)|[招投]标文件|[该原]办法"
    "|[该原一此前]书|[该原一]文(?![件档本])|教材|手册|指南|文献|著作"
)
_ELSEWHERE = rf"{_WORK}|第{COUNT}章|[上下前后]一?[章篇卷册]|后文|后面|附录 ?\w?|补充材料|论文|报告|\d{{4}}[）)]"
_BETWEEN = r"(?:[中里的之，、和与及或至 ]|[图表式]|附[件录]|[（(]?[\d.一二三四五六七八九十-]+[）)]?)*"
_POINTS = "[见如由从在于和与及到至据将按照考看是把对即合入用过依反、（(]"
_MEASURE = r" ?(?:[个张次篇幅份套页条项种类年月日天人名位元万亿倍%％]|小时|分钟)(?!所|[的中为是])|[:：/]\d|[A-Za-z]{2}"
_AFTER_A_CLAUSE = r"[^一-鿿]|\Z|[的之第所款中及和与或至]|[约规]定|执行|处理|办理|承担"
_TITLE = r" ?[《“（(]([^》”）)\n]{2,30})[》”）)]"
_FAR_OFF = 20
"""A clause this far past the last is another text's, unless the sentence says otherwise."""


class _Reference(NamedTuple):
    start: int
    end: int
    kind: str
    number: Number
    is_own: bool = False
    """It says that it means this document."""


def _is_a_label(match: Match) -> bool:
    """Not as in 发表3篇 or 方式（1）."""
    if precedes(match, _MEASURE) and not follows(match, "[见如] ?"):
        return False
    lead = match.string[max(0, match.start() - 1) : match.start() + 1]
    if match[0][-1] in "一二三四五六七八九十" and match[0][0] != "附":
        return follows(match, "[见如由]") and precedes(match, "[^一-鿿]|所示|可")
    return match[0][0] in "附公算定" or follows(match, _POINTS) or not is_listed(lead)


def _is_here(match: Match) -> bool:
    """Not as in 文献[3]中的图2 or 第三章的表4."""
    return follows(match, _OWN + _BETWEEN, 30) or not follows(match, rf"(?:{_ELSEWHERE})(?!，){_BETWEEN}", 30)


def _labels(text: str) -> Iterator[_Reference]:
    for match in compiled(LABEL).finditer(text):
        if _is_a_label(match) and _is_here(match):
            yield _Reference(*match.span(), *labelled(match))
    for match in compiled(_FORMULA).finditer(text):
        if _is_a_label(match) and _is_here(match):
            yield _Reference(*match.span(), "式", number_of(match["formula"] or match["bare"]))


def _is_a_division(match: Match, *, is_own: bool) -> bool:
    """Not as in 第三条道路, 航速3.5节 or 第二款产品."""
    if match["unit"] in "款项" and "." not in match[0]:
        return False
    if match["bare"] and match["unit"][-1] in "节節":
        return not follows(match, "速度?.{0,3}|[约达]")
    if match["bare"] and not (is_own or follows(match, rf"(?:{_POINTS}|^|[，。；]) ?")):
        return False
    return match["unit"] not in "条條" or is_own or precedes(match, _AFTER_A_CLAUSE) or follows(match, "[按照据见反]")


def _divisions(text: str) -> Iterator[_Reference]:
    for match in compiled(_DIVISION).finditer(text):
        *own, since = compiled(_OWN).split(sentence_before(text, match.start()))
        is_foreign = compiled(_WORK).search(since) or follows(match, "附[件录].{0,4}|原")
        if is_foreign or not _is_a_division(match, is_own=bool(own)):
            continue
        kind = "条" if match["unit"] in "款项" else kind_of(match["unit"][-1])
        number = number_of(match["number"] or match["bare"])
        yield _Reference(match.start(), match.end("unit"), kind, number, bool(own) and not follows(match, "本章.*"))
        if match["part"] and kind == "条":
            yield _Reference(*match.span(), kind_of(match["sort"]), (*number, *number_of(match["part"])))


def _references(context: Context) -> Iterator[_Reference]:
    text, layout = context.text, context.layout
    edges = layout.marked("link", "link_end")
    links = Spans((one.offset, other.offset) for one, other in pairwise(edges) if one.kind == "link")
    cited = (_Reference(c.start, c.end, "[", (number,)) for c in citations_in(text, layout) for number in c.numbers)
    return (found for found in (*_labels(text), *_divisions(text), *cited) if not links.touch(found.start, found.end))


def _top_level(reference: _Reference, things: Inventory) -> str:
    """A contract may number its clauses 一、 or 1., and a paper its sections."""
    if things.has_any(reference.kind) or things.has_any("章") or not (reference.is_own or len(reference.number) > 1):
        return reference.kind
    return "一" if things.has_any("一") else "1"


def _short_of_chapter(number: Number, things: Inventory) -> Thing | None:
    last = things.last_chapter()
    return last if last and not (things.has(last.kind, number) or things.has_any(".", number)) else None


def _short_of_clause(reference: _Reference, things: Inventory) -> Thing | None:
    """Or of a section with a number of one part."""
    top, number = _top_level(reference, things), reference.number[:1]
    last = None if things.has(top, number) or things.has_any(".", number) else things.last(top, least=2)
    return last if last and (reference.is_own or number[0] < last.number[0] + _FAR_OFF) else None


def _short_of_dotted(reference: _Reference, things: Inventory) -> Thing | None:
    """Of 3.2节 or 第5.3条."""
    number, parent, is_clause = reference.number, reference.number[:-1], reference.kind == "条"
    if things.has(".", number) or (is_clause and (things.has("款", number) or things.has("项", number))):
        return None
    is_of_a_chapter = len(parent) == 1 and not is_clause
    if things.has_any(".", parent):
        # One section alone may be all that a file has of its chapter.
        return things.last(".", parent, least=2 if is_of_a_chapter else 1)
    if not things.any_last(".", 2):
        return None
    if is_of_a_chapter:
        return _short_of_chapter(parent, things)
    if holder := things.at("." if len(parent) > 1 else _top_level(reference, things), parent):
        return holder if things.any_last(".", len(number)) else None
    if len(parent) > 1:
        return _short_of_dotted(reference._replace(number=parent), things)
    return _short_of_clause(reference, things)


def _short_of(reference: _Reference, things: Inventory) -> Thing | None:
    """The thing at which the document stops short of the one referred to. None if it has that, or cannot tell."""
    kind, number = reference.kind, reference.number
    if kind == "章":
        return _short_of_chapter(number[:1], things)
    if kind in ("节", "条"):
        return (_short_of_dotted if len(number) > 1 else _short_of_clause)(reference, things)
    parent = number[:-1]
    # 图3-5 may be 图3 to 图5, and 附件1-2 a part of 附件1.
    if things.has(kind, number) or things.has_any(kind, number) or (kind not in "款项" and things.has(kind, parent)):
        return None
    if kind in ("款", "项") or len(parent) != 1:
        return things.last(kind, parent)
    holds_chapter = things.last(".", parent, least=2)
    if things.has_any(kind, parent):
        return things.last(kind, parent) if holds_chapter or not things.has_any(".", parent) else None
    return things.any_last(kind, 2) if holds_chapter or _short_of_chapter(parent, things) else None


def _inventory(context: Context) -> Inventory:
    """The survey has only the text of a streamed document. A passage's markup may number more."""
    if context.layout.marks or context.layout.headings:
        return Inventory([*things_in(context.text, context.layout), *context.counts(things_in)])
    inventory: Inventory = context.memory.get("reference") or Inventory(context.counts(things_in))
    context.memory["reference"] = inventory
    return inventory


def _missing(context: Context) -> Iterator[Hit]:
    text, references = context.text, [*_references(context)]
    things = _inventory(context) if references else Inventory(())
    for reference in references:
        if nearest := _short_of(reference, things):
            start, end, kind, number, _ = reference
            thing, label = f"[{number[0]}]" if kind == "[" else text[start:end], nearest.label.replace("\ufffc", "-")
            instead = Wording(f"; the nearest is {label}", f"，最接近的是“{label}”")
            yield Hit(start, end, None, {"thing": thing.replace("\ufffc", "-"), "instead": instead})
    for mark in context.layout.marked("dangling"):
        target = Wording(f"target for {mark.value}", f"{mark.value} 所引的对象")
        # The markup has no text to show, so the note goes on the character before it.
        start = mark.offset - bool(before(text, mark.offset, 1).strip())
        yield Hit(start, start + 1, None, {"thing": target, "instead": ""})


def _mistitled(context: Context) -> Iterator[Hit]:
    things = None
    for start, end, kind, number, _ in _references(context):
        if (written := compiled(_TITLE).match(context.text, end)) and (title := title_of(written[1])):
            things = things or _inventory(context)
            kind = "." if kind in ("条", "节") and len(number) > 1 else kind
            thing, others = things.at(kind, number), things.titled(kind, title)
            if thing and thing.title and title not in thing.title and others and number not in others:
                yield Hit(start, written.end(), None, {"title": title, "other": next(iter(others.values())).label})


_SOURCE = Wording("the document's own numbering", "文中的编号")

RULES = [
    Rule(
        name="reference.missing",
        title=Wording(
            "A reference to a figure, table, formula, clause, chapter, attachment or source that the document lacks",
            "引用的图、表、公式、条款、章节、附件或文献不存在",
        ),
        message=Wording("the document has no {thing}{instead}", "文中没有“{thing}”{instead}"),
        source=_SOURCE,
        tallies=[things_in],
        find=_missing,
        wrong={
            "图1 外观\n图2 结构\n测试结果如图5所示。": None,
            "第一条 标的\n第二条 价款\n逾期的，按本合同第六条处理。": None,
            "报价见附件三。\n附件一：设备清单\n附件二：验收标准": None,
            "3.1 方法\n3.2 实验\n参数详见3.4节。": None,
            "已有人讨论过[3]。\n参考文献\n[1] 甲. 城市[M]. 北京: 某社, 2015.\n[2] 乙. 道路[M]. 上海: 某社, 2018.": None,
        },
        right=[
            "测试结果如图5所示。",
            "第一条 标的\n第二条 价款\n依照《民法典》第五条处理。",
            "第3章 方法\n图3-1 流程\n数据见图2-4和第5章。",
        ],
    ),
    Rule(
        name="reference.title",
        title=Wording("A reference with one thing's number and another's title", "引用的编号与标题不对应"),
        message=Wording("{title} is the title of {other}", "“{title}”是“{other}”的标题"),
        source=_SOURCE,
        tallies=[things_in],
        find=_mistitled,
        wrong={"验收按附件一《验收标准》进行。\n附件一：设备清单\n附件二：验收标准": None},
        right=["验收按附件二《验收标准》进行。\n附件一：设备清单\n附件二：验收标准"],
    ),
]
