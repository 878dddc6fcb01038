"""The pause mark (顿号), and the marks after a list's numbers."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.punctuation import standard
from jiaodui.checks.rules.surroundings import HAN, follows, precedes
from jiaodui.lexicon.segmentation import is_listed

_NUMERAL = "[一二三四五六七八九十]"
_QUOTED = r"(?:《[^《》\n]{1,80}》|“[^“”\n]{1,40}”)"
_ITEM_STARTS = r"(?:^|[。；：！？])\s*"
_WAITS_OR_EQUALS = "级待候于同价效式号分份量值温压速距高长宽腰边角差比离额位渗势幅比车等着到一你我他她不"
_AWAITED = "等(?:消息|结果|通知|电话|机会|回[复音信]|[雨雪风][停来]|水[开烧]|天[亮黑晴]|[^，。、]{1,2}的人)"


def _ends_a_list(match: Match, context: Context) -> bool:
    rest = match.string[match.end() : match.end() + 3]
    if rest[:2] in ("等等", "等。", "等，"):
        return True
    # After a single item, 等 is more likely the verb.
    if not follows(match, "、[^，。；、等]+", 30) or precedes(match, _AWAITED):
        return False
    return rest[1:2] not in {*_WAITS_OR_EQUALS, "、"} and not (
        rest[1:2].isalpha() and context.lexicon.is_word(rest[:2])
    )


def _joins_the_last_item(match: Match, context: Context) -> bool:
    """Not where 和 begins a word or is itself an item, nor between long items, where the pause helps the reader."""
    pair = match.string[match.end() : match.end() + 2]
    is_short = follows(match, f"、[{HAN}]{{1,5}}") and precedes(match, f"(?:和|以及)[{HAN}]{{2,8}}(?:[，。；]|$)")
    return is_short and (pair == "以及" or not is_listed(pair))


def _between_titles(context: Context) -> Iterator[Hit]:
    for run in compiled(rf"{_QUOTED}(?:、?{_QUOTED})+").finditer(context.text):
        # A bracket or a plain item anywhere in the list makes its pause marks necessary.
        if not (follows(run, "、") or context.text.startswith(("（", "(", "、"), run.end())):
            for pause in compiled("(?<=[》”])、(?=[《“])").finditer(context.text, *run.span()):
                yield Hit(*pause.span(), "")


def _starts_an_item(match: Match, context: Context) -> bool:
    return follows(match, _ITEM_STARTS)


def _starts_a_paragraph(match: Match, context: Context) -> bool:
    return follows(match, r"^\s*")


RULES = [
    Rule(
        name="punctuation.pause_etc",
        title=Wording("A pause mark before 等", "“等”字前用了顿号"),
        message=Wording("no 、 comes before 等", "并列成分末尾的“等”前不用顿号"),
        source=standard("B.1.2"),
        find=matching("、(?=等)", "", when=_ends_a_list),
        wrong={"请带好纸、笔、等文具。": "请带好纸、笔等文具。"},
        right=["按类别、等级登记。", "排队、等车都费时间。", "分为大于、等于和小于。"],
    ),
    Rule(
        name="punctuation.pause_and",
        title=Wording("A pause mark before 和 or 以及", "“和”“以及”前用了顿号"),
        message=Wording("the conjunction takes the place of the 、", "并列成分之间已有连词，不再用顿号"),
        source=standard(),
        profile="publishing",
        simplified_only=True,
        find=matching("、(?=和|以及)", "", when=_joins_the_last_item),
        wrong={"参加的有工人、农民、和学生。": "参加的有工人、农民和学生。"},
        right=["人们向往自由、平等、和平。", "连词有与、及、和、跟。"],
    ),
    Rule(
        name="punctuation.pause_titles",
        title=Wording("A pause mark between quotes or titles", "并列的引号或书名号之间用了顿号"),
        message=Wording("quotes or titles in a row usually need no 、", "并列的引号或书名号之间通常不用顿号"),
        source=standard("4.5.3.5"),
        profile="publishing",
        simplified_only=True,
        find=_between_titles,
        wrong={"他读过《呐喊》、《彷徨》。": "他读过《呐喊》《彷徨》。"},
        right=["他订了《读者》（合订本）、《收获》。"],
    ),
    Rule(
        name="punctuation.list_marker",
        title=Wording("The wrong mark after a list's number", "序次语之后的标点不当"),
        message=Wording("the forms are 第一， 一、 1. and （一）", "序次语的写法是“第一，”“一、”“1.”“（一）”"),
        source=standard("B.3"),
        profile="publishing",
        simplified_only=True,
        find=any_of(
            matching(
                rf"(?:第{_NUMERAL}{{1,2}}|其[一二三次]|首先)(?P<at>、)(?!第|其|{_NUMERAL}+[^个是要切定般])",
                "，",
                when=_starts_an_item,
            ),
            matching(
                rf"{_NUMERAL}{{1,2}}(?P<at>[，,．.] ?)(?=[{HAN}])(?!{_NUMERAL}[，,])", "、", when=_starts_a_paragraph
            ),
            matching(r"\d{1,2}(?P<at>、)(?! ?\d)", ".", when=_starts_a_paragraph),
            matching(
                rf"(?:[（(](?:{_NUMERAL}{{1,2}}|\d{{1,2}})[）)]|[①-⑳])(?P<at>[、，．.])(?![（(①-⑳])",
                "",
                when=_starts_an_item,
            ),
        ),
        wrong={
            "第一、要加强领导。": "第一，要加强领导。",
            "一，总体要求": "一、总体要求",
            "1、总体要求": "1.总体要求",
            "（二）、主要任务": "（二）主要任务",
        },
        right=["第一、二章已经写完。", "1、2月份产量持平。", "（一）、（二）两项不变。"],
    ),
]
