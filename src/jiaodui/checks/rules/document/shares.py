"""Instalments and other shares that do not make a whole."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.document.quantities import (
    Quantity,
    percents_in,
    quantities_in,
    sentence_start,
    shown,
    total_of,
)
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import after

_PRICE = "总价款?|价款|总金?额|合同(?:金额|价格?|款项?|额)|总?费用?|[货房]款|工程款|报酬|[租酬]金|总造价"
_STAGE = "[预首]付款?|首[期笔]款?|定金|进度款|[到发交]货款|[初终]验款|验收款|尾款|余款|质保金|质量保证金|第.[期笔次]"
_REST = "尾款|余款|剩余|其余|余下"
_OF_THE_PRICE = (
    rf"(?:{_PRICE}|{_STAGE}|{_REST}|支付|[，,后]再?付)(?:[（(]\w+[）)])?"
    r"[的为：:（(]{0,2}(?:比例为?)? ?(?:百分之.{1,4}[（(])?\Z"
)
_FOR_A_STAGE = rf"[）)]?(?:的|作为)(?:{_STAGE}|合同|款)"
_CLOSES = f"{_REST}|质保|质量保证金|保修|最后|付清|结清|验收|终验|第[三四五][期笔次]"
_NO_INSTALMENT = "违约|赔偿|[税利费]率|增值税|滞纳|罚|履约保|逾期|利息|每[日天月年]|上浮|递增|折扣|优惠|退还|奖励"
_CUMULATIVE = "付款?[至到]|累计"
_NEW_SCHEDULE = r"\n\s*(?:第.{1,4}[条章]|[一二三四五六七八九十]+、)|方[式案][一二三]"
_NEAR, _MOST_INSTALMENTS = 300, 24

_SEX = r"[男女][性生]?(?:\d+[人名例][，,（(]?)?占比?为?[\d. ]+[%％]"
_DIVIDES = (
    "权重(?:分别|依次)",
    "分.[期次笔](?:支付|付款)",
    "训练集.*测试集",
    rf"\A[^%％]*{_SEX}[）)]?[，,、]{_SEX}[^%％]*\Z",
    "甲方.{0,4}(?:承担|出资|持股|分得|享有).*乙方.{0,4}(?:承担|出资|持股|分得|享有)",
    r"[，,、](?:其余|剩余|剩下|余下)的? ?[\d.]+ ?[%％][^%％]*\Z",
    "以下.{0,4}占.*占.*以上.{0,4}占",
    "由[^，,]*[%％][^，,]*[%％][^，,]*[构组]成",
)
"""Sentences whose shares are all the parts of one whole."""
_DIVIDES_SOME = (
    r"\A(?!.*(?:多选|选择|使用|认为|原因|年))[^%％]*(?:(?:分别|依次|各)占(?:样本|总|全部|\d)|占比(?:分别|依次))"
)
"""Its parts may not be all, but they cannot be more."""
_NO_DIVISION = "[^比]率|增|[降减]|提[高升]|[比较]上|同比|[高低]于|分别[比较]|其中.*其中"


class _Instalment(NamedTuple):
    share: Quantity
    lead: str
    rest: str
    """Its sentence on either side, as far as a semicolon or another share."""
    amount: Quantity | None

    def says(self, pattern: str) -> bool:
        return compiled(pattern).search(self.lead + self.rest) is not None


def _instalments(text: str) -> Iterator[_Instalment]:
    for share in percents_in(text):
        lead = compiled("[；;%％]").split(text[sentence_start(text, share.start, reach=80) : share.start])[-1]
        rest = compiled(r"[。；;]|[，,、][^，,、。；;]*[%％]").split(after(text, share.end, 60))[0]
        clause = compiled("[，,]").split(lead)[-1] + compiled("[，,]").split(rest)[0]
        is_of_price = compiled(_OF_THE_PRICE).search(lead) or compiled(_FOR_A_STAGE).match(rest)
        is_penalty = compiled(_NO_INSTALMENT).search(clause) or compiled("(?<!无)违约|逾期|解除").search(lead)
        if is_of_price and not is_penalty and compiled(f"付|{_STAGE}|{_REST}").search(lead + rest):
            beside = quantities_in(text, share.end, share.end + len(rest))
            amounts = (found for found in beside if found.unit == "元" or text[found.start - 1] in "¥￥")
            yield _Instalment(share, lead, rest, next(amounts, None))


def _goes_on(schedule: Sequence[_Instalment], instalment: _Instalment, text: str) -> bool:
    start, end = schedule[-1].share.end, instalment.share.start
    is_complete = total_of(i.share for i in schedule) == 100 and not instalment.says(f"{_REST}|质保|质量保证金")
    is_apart = end - start > _NEAR or compiled(_NEW_SCHEDULE).search(text, start, end)
    return not (is_complete or is_apart) and len(schedule) < _MOST_INSTALMENTS


def _schedules(text: str) -> Iterator[list[_Instalment]]:
    schedule: list[_Instalment] = []
    for instalment in _instalments(text):
        if schedule and not _goes_on(schedule, instalment, text):
            yield schedule
            schedule = []
        # A later sentence may speak of the same instalment again.
        stage = compiled(_STAGE).search(instalment.lead + instalment.rest)
        if not (
            stage and any(stage[0] in i.lead + i.rest for i in schedule if i.share.value == instalment.share.value)
        ):
            schedule.append(instalment)
    yield schedule


def _not_whole(shares: Sequence[Quantity]) -> Hit:
    details = {"how": " + ".join(shown(share.value, share) for share in shares), "value": f"{shown(total_of(shares))}%"}
    return Hit(shares[-1].start, shares[-1].end, None, details | {"stated": "100%"})


def _wrong_amounts(schedule: Sequence[_Instalment], text: str) -> Iterator[Hit]:
    """The price is what two instalments imply, or one of them and a figure before."""
    priced = [(i.share, i.amount, 100 * i.amount.value / i.share.value) for i in schedule if i.amount and i.share.value]
    start = schedule[0].share.start
    stated = {found.value for found in quantities_in(text, max(0, start - 3 * _NEAR), start)} if priced else set()
    prices = [*(price for *_, price in priced), *stated]
    agreed = [price for *_, price in priced if sum(abs(other - price) < 1 for other in prices) > 1]
    for share, amount, price in priced if agreed else ():
        due = agreed[0] * share.value / 100
        if price not in agreed and abs(due - amount.value) > (amount.step if 1 < amount.step < amount.scale else 1):
            details = {"how": f"{shown(round(agreed[0], 2))} × {shown(share.value)}%", "value": shown(due, amount)}
            yield Hit(amount.start, amount.end, None, details | {"stated": amount.written(text)})


def _wrong_schedules(text: str) -> Iterator[Hit]:
    for schedule in _schedules(text):
        if len(schedule) < 2 or any(i.share.is_vague or i.says(_CUMULATIVE) for i in schedule):
            continue
        shares, last = [instalment.share for instalment in schedule], schedule[-1]
        held_back = total_of(i.share for i in schedule if i.says("质保|保证金") and i.says("其中|扣留|[预暂]留|留作"))
        # What is left may be paid without a figure.
        later = compiled(_REST).search(text, last.share.end, last.share.end + _NEAR // 2)
        is_closed = last.says(_CLOSES) and (not later or bool(compiled(_REST).search(last.lead)))
        if 100 in (total := total_of(shares), total - held_back):
            yield from _wrong_amounts(schedule, text)
        elif 100 < total <= 150 or (60 <= total < 100 and (is_closed or (len(shares) > 2 and not later))):
            yield _not_whole(shares)


def _wrong_divisions(text: str) -> Iterator[Hit]:
    for sentence in compiled(r"[^。；;\n]+").finditer(text):
        said = sentence[0]
        if not 1 < said.count("%") + said.count("％") < 10 or len(said) > _NEAR or compiled(_NO_DIVISION).search(said):
            continue
        shares = [found for found in quantities_in(text, *sentence.span()) if found.unit == "%"]
        # A share may be left to the reader.
        named = len({*compiled("[甲乙丙丁]方|(?:训练|验证|测试)集").findall(said)})
        if len(shares) >= max(2, named) and not any(share.is_vague for share in shares):
            slack = sum(share.slack for share in shares if share.step < 1 or share.value % 5)
            excess = total_of(shares) - 100
            is_over = excess > 0 and len(shares) > 2 and compiled(_DIVIDES_SOME).search(said)
            if slack < abs(excess) <= 30 and (is_over or any(compiled(way).search(said) for way in _DIVIDES)):
                yield _not_whole(shares)


def _wrong_shares(context: Context) -> Iterator[Hit]:
    if "%" in context.text or "％" in context.text:
        hits = (*_wrong_divisions(context.text), *_wrong_schedules(context.text))
        yield from {hit.start: hit for hit in hits}.values()


RULES = [
    Rule(
        name="number.shares",
        title=Wording("Instalments or shares that do not make 100%", "分期付款或各项比例之和不是100%"),
        message=Wording("{how} is {value}, not {stated}", "{how} = {value}，而不是{stated}"),
        source=Wording("arithmetic", "算术"),
        remembers=True,
        find=_wrong_shares,
        wrong={
            "签约后支付总价的30%；到货后支付总价的60%；验收后支付总价的20%。": None,
            "总价10万元。签约后支付总价的30%，即3万元；验收后支付总价的70%，即6万元。": None,
            "训练集、验证集和测试集分别占70%、20%和20%。": None,
        },
        right=[
            "签约后支付总价的30%，到货后支付总价的60%，余款验收后付清。",
            "签约后支付总价的30%；完工后支付至总价的80%。",
            "签约后支付总价的30%，验收后支付总价的70%。逾期的，支付总价的5%作为违约金。",
        ],
    )
]
