"""Numbers in words, as contracts and bills have them: their form, and the digits beside them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.document.quantities import Quantity, quantities_in, shown
from jiaodui.checks.rules.numerals import DIGITS, value_of
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.checks.rules.surroundings import follows, precedes
from jiaodui.lexicon.segmentation import is_boundary

NUMERALS = "零壹贰貳叁肆伍陆陸柒捌玖拾佰仟一二两三四五六七八九十百千"

# 参 is often typed for 叁.
_PLAIN = str.maketrans("壹贰貳叁參参肆伍陆陸柒捌玖拾佰仟萬億正", "一二二三三三四五六六七八九十百千万亿整")
_SUM = (
    rf"(?=[{NUMERALS}参參])(?<![{NUMERALS}万亿萬億点])(?P<whole>[{NUMERALS}参參][{NUMERALS}参參万亿萬億]{{0,30}}+整?)"
    rf"[美欧港日]?[元圆圓](?P<cents>(?:[{NUMERALS}参參]{{1,3}}[角分]){{0,3}})(?P<end>整|正(?![一-鿿]))?"
)
_IS_IN_CAPITALS = "[壹贰貳叁柒捌玖佰仟]|.[肆伍陆陸拾]|^[肆伍陆拾].*[整正]"
_FILLER = (
    r"(?:[\s，,：:（()）【】\[\]“”|；;_即为计是整合¥￥$]|/[年月日天人台套]"
    "|[大小][写寫]|人民[币幣]|金额|含税|RMB|CNY|USD)*"
)
_MEASURE = " ?个?(?:工作|自然|日历)?(?:[日天月年份次倍期]|小时|周)"
_COUNTS = (
    rf"(?P<words>[{NUMERALS}]{{1,7}})(?P<unit>{_MEASURE})? ?[（(](?P<digits>\d{{1,3}}) ?(?(unit)(?P=unit)|[%％]?)[）)]",
    rf"(?P<digits>\d{{1,3}}) ?[（(](?P<words>[{NUMERALS}]{{1,7}})[）)](?P<unit>)",
)
_PLACES = ("分", "角", *("", "十", "百", "千") * 4)
_CENT = Decimal("0.01")
_REACH = 48


def count_of(written: str) -> int:
    """Of digits, plain numerals or capitals."""
    for name, worth in (("亿", 10**8), ("万", 10**4)):
        high, found, low = written.translate(_PLAIN).rpartition(name)
        if found:
            return count_of(high) * worth + count_of(low)
    return value_of(written.translate(_PLAIN))


def _value(match: Match) -> Decimal:
    parts = compiled("(.)([角分])").findall(match["cents"])
    cents = sum(count_of(digit) * (10 if place == "角" else 1) for digit, place in parts)
    return count_of(match["whole"].removesuffix("整")) + cents * _CENT


def _right_forms(value: Decimal) -> str:
    """As a pattern over plain numerals. 零 is optional before 仟 and 角, and so is 壹 before an opening 拾."""
    digits, pattern, follows_zero = f"{int(value * 100):03}", "", False
    for at, digit in zip(reversed(range(len(digits))), map(int, digits), strict=True):
        if digit:
            zero = "" if not (follows_zero and pattern) else "零?" if at % 4 == 1 else "零"
            pattern += zero + DIGITS[digit] + "?" * (digit == 1 and at % 4 == 3 and not pattern) + _PLACES[at]
        follows_zero = not digit
        if at == 2:
            pattern = f"{pattern or '零'}元"
        elif at == 10:
            pattern += "亿"
        elif at % 4 == 2 and int(digits[:-at][-4:]):
            pattern += "万"
    return pattern + "整?" * (digits[-1] == "0")


def _is_well_formed(match: Match) -> bool:
    written = f"{match['whole']}元{match['cents']}{match['end'] or ''}".translate(_PLAIN)
    # A printed form has every place, with 零 in the empty ones.
    if compiled(".万.千.百.十.元|^(?:(?:.千)?.百)?.十.元.角.分").search(written):
        return True
    return _value(match) < 10**16 and re.fullmatch(_right_forms(_value(match)), written) is not None


def _malformed(context: Context) -> Iterator[Hit]:
    for match in compiled(_SUM).finditer(context.text):
        if compiled(_IS_IN_CAPITALS).search(match[0]) and not _is_well_formed(match):
            opens_inside_a_word = match[0][0] in "陆陸伍肆拾参參" and not is_boundary(context.text, match.start())
            if not opens_inside_a_word:
                yield Hit(*match.span())


def _is_the_same_sum(match: Match, digits: Quantity) -> bool:
    """In the next cell or clause it is another sum, unless the text says that it is the same."""
    text = match.string
    between = text[digits.end : match.start()] + text[match.end() : digits.start]
    lead = text[max(0, digits.start - 8) : digits.start]
    is_money = digits.unit.endswith("元") or compiled(r"(?:[¥￥$]|[写寫]\W{0,3}|RMB|CNY|USD) ?\Z").search(lead)
    is_tied = compiled(r"[（(即写寫¥￥]|\A *\Z").search(between) and ("\n" not in between or "写" in lead + between)
    is_in_capitals = compiled(_IS_IN_CAPITALS).search(match[0])
    if not is_in_capitals and not compiled(r"\A ?[（(] ?(?:[¥￥]|小写|RMB|\Z)|大写").search(between):
        return False
    is_bare = is_in_capitals and not digits.unit and digits.value > 99 and between.strip() != ""
    return bool((is_money or is_bare) and is_tied and compiled(_FILLER).fullmatch(between))


def _disagreeing_sums(text: str) -> Iterator[Hit]:
    for match in compiled(_SUM).finditer(text):
        (start, end), value = match.span(), _value(match)
        around = [*quantities_in(text, max(0, start - _REACH), start)][-1:]
        around += [*quantities_in(text, end, end + _REACH)][:1]
        beside = [found for found in around if _is_the_same_sum(match, found)]
        # 12.35万元 may be rounded.
        agrees = any(abs(q.value - value) < (q.step if 1 < q.step < q.scale else _CENT) for q in beside)
        if beside and not agrees and _is_well_formed(match):
            digits = beside[-1]
            details = {"words": match[0], "value": shown(value), "digits": digits.written(text)}
            start, end = min(digits.start, start), max(digits.end, end)
            closes = compiled("[（(]").search(text, start, end) and text.startswith(("）", ")"), end)
            yield Hit(start, end + bool(closes), None, details)


def _disagreeing_counts(text: str) -> Iterator[Hit]:
    for match in (match for pattern in _COUNTS for match in compiled(pattern).finditer(text)):
        is_count = follows(match, "百分之") if compiled("[%％]").search(match[0]) else precedes(match, _MEASURE)
        # 太元八年（383年） is a year in two calendars.
        has_unit = match["unit"] and (match["unit"] != "年" or follows(match, "[期限为]：?"))
        number = count_of(match["words"])
        if (is_count or has_unit) and number != int(match["digits"]) and not follows(match, rf"[{NUMERALS}第万点\d.]"):
            yield Hit(*match.span(), None, {"words": match["words"], "value": number, "digits": match["digits"]})


def _disagreeing(context: Context) -> Iterator[Hit]:
    yield from _disagreeing_sums(context.text)
    yield from _disagreeing_counts(context.text)


RULES = [
    Rule(
        name="number.amount",
        title=Wording("A number in words that disagrees with its digits", "大写金额或汉字数字与小写不符"),
        message=Wording("{words} is {value}, but the digits say {digits}", "“{words}”是{value}，与小写的{digits}不符"),
        source=Wording("the document's own figures", "文中的数字"),
        find=_disagreeing,
        wrong={
            "总价为人民币叁万伍仟元整（¥53,000.00）。": None,
            "租金48万元（大写：肆拾陆万元整）。": None,
            "应在十五（10）个工作日内答复。": None,
        },
        right=["总价为人民币叁万伍仟元整（¥35,000.00）。", "押金伍仟元整，租金3000元。"],
    ),
    Rule(
        name="number.capitals_form",
        title=Wording("A malformed sum in capitals", "大写金额的写法不对"),
        message=Wording(
            "in {old} a 零, a unit or 整 is missing, extra or out of place",
            "“{old}”中的“零”、数位或“整”有缺漏、多余或错位",
        ),
        source=cite("正确填写票据和结算凭证的基本规定"),
        find=_malformed,
        wrong={"人民币叁万零零伍拾元整": None, "人民币壹仟伍元整": None, "人民币贰佰元伍角叁分整": None},
        right=["人民币壹拾万柒仟元零伍角叁分", "人民币壹拾万零柒仟元伍角叁分", "人民币陆仟零柒元壹角肆分"],
    ),
]
