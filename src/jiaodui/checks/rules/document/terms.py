"""A length of time that disagrees with its dates, and copies that do not add up."""

from collections.abc import Iterator
from datetime import date

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.document.capitals import NUMERALS, count_of
from jiaodui.checks.rules.numerals import value_of
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.checks.rules.surroundings import after, before

_COUNT = rf"(?:\d{{1,4}}|[{NUMERALS}]{{1,7}})"
_SMALL = r"\d\d?|[一二三四五六七八九十]{1,3}"
_YEAR = r"(?:19|20)\d\d|[一二][〇零○一二三四五六七八九]{3}"


def _date(name: str) -> str:
    return (
        rf"(?:(?P<year{name}>{_YEAR}) ?[年./-] ?)?(?P<month{name}>{_SMALL}) ?"
        rf"(?:[月./-] ?(?P<day{name}>{_SMALL})(?!\d) ?[日号]?|月份?)(?:[（(](?:含\w{{0,2}}|星期.|周.)[）)])?"
    )


_TO = " ?(?:(?:起|开始|开工)?[，,]? ?(?:至|到|[—–－～~-]{1,2})|(?:开始|开工|启动)[，,、]于?) ?"
_SPANS = (
    rf"(?=[\d一二三四五六七八九十])(?<![\d./-]){_date('')}(?:0时|零时)?"
    rf"{_TO}(?:{_date('2')}|(?P<day3>\d\d?)日)(?:24时|二十四时)?",
    rf"(?P<year>(?:19|20)\d\d) ?年?{_TO}(?P<year2>(?:19|20)\d\d) ?年(?!\d|[底初末度])",
    rf"(?:开工|起始|开始|起租)日期?[为：: ]*{_date('')}[，,；;。\s]*"
    rf"(?:计划)?(?:竣工|完工|终止|结束|截止|到期)日期?[为：: ]*{_date('2')}",
)
_LENGTH = (
    rf"(?<![\d.{NUMERALS}])(?P<at>(?P<count>{_COUNT}|半(?=年))(?:[（(]\d+[）)])? ?"
    rf"(?P<unit>周?年|个月|个?(?:日历|自然)?[天日]|周|个星期))(?![\d{NUMERALS}半多余内后前以左级期度])"
)
_TERM = "(?:为期|期限?|[有租工]效?期|时[间长]|历时|持续|周期)"
_LENGTH_BEFORE = (
    rf"{_TERM}(?:[为是共计：: ]|总日历天数)*{_LENGTH}(?:[（(]即?\d+个?[月天][）)])?"
    r"[，,（(。：:]? ?(?:即|具体|期限|租期|(?:起止)?(?:时间|日期))?[为：]?[自从]? ?\Z"
)
_LENGTH_AFTER = (
    r"(?:止|结束|届满|终止|期间|间|竣工)?[）)]?(?:(?:(?:在[^，。\d]{1,12})?(?:进行|开展|实施|举行|举办|完成)了?)?"
    rf"[，,（(。；\n]? ?(?:合同|租赁|服务|总|前后)?(?:{_TERM}|[共合总]计|共|计){{1,3}}"
    rf"(?:[为是：: ]|总日历天数)*|[（(的这]){_LENGTH}"
)
_DAYS_OFF = "节假|休息|不含|除|工作日|实际|每|累计"
_DAYS = {"年": 365.25, "月": 30.44, "周": 7, "期": 7, "天": 1, "日": 1}
_PLAIN_YEAR = 2001
_COPIES = rf"[一壹]式 ?(?P<total>{_COUNT}) ?(?:[（(]\d+[）)])?份"
_SOME = rf"(?P<count>{_COUNT}) ?(?:[（(]\d+[）)])?份"


def _days(span: Match) -> tuple[float, float] | None:
    """The fewest and the most days that the span may mean. Either end may be counted or not."""
    given = {name: value_of(value) for name, value in span.groupdict().items() if value}
    if "month" not in given:
        years = given["year2"] - given["year"]
        return years * _DAYS["年"], (years + 1) * _DAYS["年"]
    last_day, last_month = given.get("day2") or given.get("day3"), given.get("month2", given["month"])
    if ("day" in given) != bool(last_day) or ("year" not in given and ("year2" in given or "月" not in span[0])):
        return None
    try:
        first = date(given.get("year", _PLAIN_YEAR), given["month"], given.get("day", 1))
        last = date(given.get("year2", first.year + (last_month < first.month)), last_month, last_day or 1)
    except ValueError:
        return None
    days, may_leap = (last - first).days, "year" not in given and first.month <= 2 < last_month
    return days, days + (1 + may_leap if last_day else 31)


def _agrees(length: Match, fewest: float, most: float) -> bool:
    unit = _DAYS[length["unit"][-1]]
    days = unit * (0.5 if length["count"] == "半" else count_of(length["count"]))
    if unit < most - fewest - 2:
        # Dates that name only months or years say little of a finer unit.
        return days <= 2 * most - fewest and (days >= 2 * fewest - most or "为期" not in length[0])
    # A term is exact, but what took two years may have taken a little more.
    is_term = compiled("(?<!为)期").search(length[0]) or length["count"] == "半"
    slack = 0 if unit == 1 else min(unit / 2, 16) if is_term or most - fewest > 2 else unit - 3
    return fewest - slack <= days <= most + slack


def _lengths_beside(span: Match) -> Iterator[Match]:
    text, start = span.string, span.start()
    leading = compiled(_LENGTH_BEFORE).search(text, start - len(before(text, start)), start)
    for length in filter(None, (leading, compiled(_LENGTH_AFTER).match(text, span.end()))):
        is_a_year = len(length["count"]) == 4 and length["unit"] == "年"
        if not is_a_year and not compiled(_DAYS_OFF).search(before(text, start, 12) + after(text, length.end(), 8)):
            yield length


def _wrong_terms(context: Context) -> Iterator[Hit]:
    for span in (span for pattern in _SPANS for span in compiled(pattern).finditer(context.text)):
        for length in _lengths_beside(span):
            if (days := _days(span)) and days[0] >= 0 and not _agrees(length, *days):
                real = round(days[1] / _DAYS[length["unit"][-1]], 1)
                details = {"span": " ".join(span[0].split()), "real": f"{real:g}{length['unit']}"}
                yield Hit(*length.span("at"), None, details)


def _holders(said: str) -> int | None:
    """How many each hold the copies that follow these words. None if the words do not tell."""
    if "各" not in said:
        return None if compiled("每|分别|[双两三]方").search(said) else 1
    if compiled("各方|各.*各|等|其[他余]").search(said):
        return None
    # 甲、乙双方 names the two twice.
    said = compiled("[甲乙丙丁、]+(?=[双两三四五]方)").sub("", said.rpartition("各")[0])
    holders = 0
    for name in compiled("[、和与及]").split(said):
        many = compiled("([两三四五])方").search(name.replace("双", "两"))
        holders += count_of(many[1]) if many else max(1, len({*name} & {*"甲乙丙丁"}))
    return holders if holders > 1 else None


def _wrong_copies(context: Context) -> Iterator[Hit]:
    for match in compiled(_COPIES).finditer(context.text):
        rest = compiled("。(?!其中|[甲乙双]|另)").split(after(context.text, match.end(), 120))[0]
        *pieces, tail = compiled(_SOME).split(rest)
        words = [compiled("[，,。；;：:（(]").split(piece)[-1].lstrip("、和") for piece in pieces[::2]]
        holders = [_holders(said) for said in words]
        # Originals and copies are counted twice, by kind and by holder.
        if of_a_kind := [int(said.endswith(("正本", "副本"))) for said in words] if "副本" in rest else []:
            holders = [*of_a_kind] if sum(of_a_kind) == 2 else []
        if not holders or None in holders or compiled("其余|余下|剩余|一式|复印|若干").search(rest):
            continue
        held = sum(count_of(count) * (many or 0) for count, many in zip(pieces[1::2], holders, strict=True))
        total = count_of(match["total"])
        if held > total or (held < total and holders != [1]):
            yield Hit(match.start(), match.end() + len(rest) - len(tail), None, {"held": held, "total": match["total"]})


RULES = [
    Rule(
        name="date.term",
        title=Wording("A length of time that disagrees with its dates", "期限与起止日期不符"),
        message=Wording("{span} is about {real}, not {old}", "{span}约为{real}，与“{old}”不符"),
        source=Wording("the Gregorian calendar", "公历"),
        find=_wrong_terms,
        wrong={
            "租期为两年，自2024年3月1日起至2027年2月28日止。": None,
            "调查于2023年3月至2023年6月进行，历时8个月。": None,
            "展期为5月1日至5月5日，共7天。": None,
        },
        right=[
            "租期为三年，自2024年3月1日起至2027年2月28日止。",
            "合同期限自2024年3月1日至2027年2月28日，试用期三个月。",
        ],
    ),
    Rule(
        name="number.copies",
        title=Wording("Copies that do not add up", "各方所执份数与总份数不符"),
        message=Wording(
            "the holders have {held} copies in all, not {total}", "各方所执共{held}份，与“一式{total}份”不符"
        ),
        source=Wording("arithmetic", "算术"),
        find=_wrong_copies,
        wrong={"本合同一式肆份，甲乙双方各执叁份。": None, "本协议一式五份，甲方执两份，乙方执两份。": None},
        right=["本合同一式伍份，甲、乙双方各执贰份，登记机关存壹份。", "本合同一式六份，双方各执两份，其余备案。"],
    ),
]
