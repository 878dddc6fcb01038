"""Parts that do not add up to the total that their sentence states."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.numerals import value_of
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.checks.rules.surroundings import after, before, sentence_before

_AMOUNT = (
    r"(?P<number>\d(?<![\d.,]\d)\d{0,11}(?:,\d{3}){0,4}(?:\.\d{1,4})?) ?(?P<scale>[万亿]?)"
    r"(?P<unit>[美欧港日]?元|人次|[人名个家件项所台辆套吨亩户册篇份例起处座间张本只条票场次天])"
)
_STATED_TOTAL = (
    "[，；、](?:以上)?(?:(?P<count>[两二三四五六七八九])[项者笔类队组班地]|[上下]半年|全年)?(?:合计|共计|总计|总共|一共|共)"
    rf"(?:[为是有达]|花费|花了|支出|金额为?|人民币)?{_AMOUNT}(?=[，。；]|$)"
)
_SCALES = {"": 1, "万": 10**4, "亿": 10**8}
_NOT_A_PLAIN_SUM = (
    r"[约近逾超每各均]|[\d万亿][多余]|左右|以[上下内]|不[足到]|单价|分别(?![为是])"
    r"|增|减|[比较]|下降|提高|降低|[（(]|\d[-~～—至]\d|扣|折|含|累计"
)
_ALL_NAMED = r"其余|剩余|[，、；和](?:其他|其它)[^，、；]*$"
_SPENDING = "投[资入]|[经花]费|费用|预算|支出|开支|[资奖]金|[总造]价|成本|[拨捐罚]款|花了|用去"
_GRADES = "奖级等类型生学班组期段区县市省"
_ROLES = (
    "教师 学生 家长",
    "教授 副教授 讲师 助教",
    "医生 护士",
    "正式党员 预备党员",
    "成人 儿童",
    "运动员 教练员 裁判员",
)
"""Nobody is counted under two of one row."""
_REACH = 200


class _Amount(NamedTuple):
    value: Decimal
    scale: int
    last_place: Decimal
    is_rounded: bool
    """Small whole numbers are taken to be exact."""
    unit: str


def _amount(match: Match) -> _Amount:
    number, scale = match["number"].replace(",", ""), _SCALES[match["scale"]]
    is_rounded = "." in number or (scale > 1 and len(number) > 2)
    last_place = Decimal(scale) / 10 ** len(number.partition(".")[2])
    return _Amount(Decimal(number) * scale, scale, last_place, is_rounded, match["unit"].replace("名", "人"))


def _parts(text: str, total: _Amount) -> list[_Amount]:
    """Empty unless the text lists plain amounts, all in the total's unit."""
    parts = [_amount(match) for match in compiled(_AMOUNT).finditer(text)]
    is_plain = not compiled(_NOT_A_PLAIN_SUM).search(text) and all(part.unit == total.unit for part in parts)
    return parts if is_plain and len(parts) > 1 and all(part.value < total.value for part in parts) else []


def _some_add_up(parts: Sequence[_Amount], total: _Amount) -> bool:
    """The first few are enough: the rest may be parts of a part."""
    is_coarser = any(part.scale < total.scale for part in parts)
    rounded = [part for part in parts if part.is_rounded] + [total] * (total.is_rounded or is_coarser)
    slack = sum(amount.last_place / 2 for amount in rounded)
    return any(abs(reached - total.value) <= slack for reached in accumulate(part.value for part in parts))


def _note(total: Match, parts: Sequence[_Amount]) -> Hit:
    reached = (sum(part.value for part in parts) / Decimal(_SCALES[total["scale"]])).normalize()
    return Hit(total.start("number"), total.end("unit"), None, {"sum": f"{reached:f}{total['scale']}{total['unit']}"})


def _total_after_parts(text: str) -> Iterator[Hit]:
    for match in compiled(_STATED_TOTAL).finditer(text):
        total = _amount(match)
        parts = _parts(compiled("[。！？]").split(before(text, match.start(), _REACH))[-1], total)
        all_here = not match["count"] or value_of(match["count"]) == len(parts)
        if parts and all_here and not _some_add_up(parts[::-1], total):
            yield _note(match, parts)


def _are_apart(listed: str, whole: str, total: _Amount) -> bool:
    """Money is spent only once, though loans and income may be classed two ways. Grades and roles divide one whole."""
    labels = compiled(r"([^\d，、；]+?)[有为]? ?\d[\d.,]*[^，、；]*").findall(listed)
    endings = {label[-1] for label in labels}
    is_spent = total.unit.endswith("元") and compiled(_SPENDING).search(whole)
    are_grades = len(endings) == 1 and endings <= {*_GRADES}
    return bool(is_spent) or are_grades or any({*labels} <= {*roles.split()} for roles in _ROLES)


def _are_both_sexes(listed: str, whole: str) -> bool:
    """Of the whole: 男教师 and 女教师 are not all of a school."""
    groups = compiled(r"([男女])([^\d，、]*?)[有为]? ?\d").findall(listed)
    if sorted(sex for sex, _ in groups) != ["女", "男"]:
        return False
    return all(noun in ("", "生", "性", "士", "同学", "同志") or noun in whole for _, noun in groups)


def _total_before_parts(text: str) -> Iterator[Hit]:
    for match in compiled(rf"{_AMOUNT}[，。]其中").finditer(text):
        total, listed = _amount(match), compiled("[。！？]").split(after(text, match.end(), _REACH))[0]
        parts = [] if compiled("其中|包括").search(listed) else _parts(listed, total)
        # After several amounts, 其中 may speak of any of them.
        lead = sentence_before(text, match.start())
        earlier = compiled(_AMOUNT).finditer(lead)
        if parts and not any(_some_add_up(parts, whole) for whole in (total, *map(_amount, earlier))):
            # A list may leave parts out, and one person may be in two of its groups.
            is_over = sum(part.value for part in parts) > total.value and _are_apart(listed, lead, total)
            names_all = compiled(_ALL_NAMED).search(listed) or (len(parts) == 2 and _are_both_sexes(listed, lead))
            if is_over or names_all:
                yield _note(match, parts)


def _wrong_totals(context: Context) -> Iterator[Hit]:
    yield from _total_after_parts(context.text)
    yield from _total_before_parts(context.text)


RULES = [
    Rule(
        name="number.total",
        title=Wording("Parts that do not add up to their total", "分项之和与总数不符"),
        message=Wording("the parts add up to {sum}, not {old}", "各分项之和为{sum}，与{old}不符"),
        source=Wording("arithmetic", "算术"),
        find=_wrong_totals,
        wrong={
            "交通费300元，住宿费450元，合计850元。": None,
            "三项费用分别为10万元、20万元和30万元，合计70万元。": None,
            "会议费3万元，差旅费2万元，两项合计6万元。": None,
            "全班共45人，其中男生25人，女生22人。": None,
            "获奖作品共50件，其中一等奖10件，二等奖20件，三等奖30件。": None,
            "共有党员35名，其中正式党员30名，预备党员6名。": None,
            "总投资1.2亿元，其中土建8000万元，设备7000万元。": None,
        },
        right=[
            "交通费300元，住宿费450元，合计750元。",
            "全校有教师120人，其中党员80人，硕士70人。",
            "收入3.3万元，补贴3.3万元，合计6.7万元。",
            "代表团共516人，其中运动员284人，包括男126人、女158人，教练员232人。",
            "调解成功89件，当场履行87件，其中诉前调解22件，诉中调解67件。",
            "每人300元，每车450元，合计1500元。",
        ],
    )
]
