"""Dates and times that cannot be, and how they are written."""

from calendar import monthrange, weekday
from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.numerals import DIGITS, value_of
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.surroundings import after, before, follows, in_prose, precedes

_CALENDAR = Wording("the Gregorian calendar", "公历")
_GREGORIAN_SINCE = 1583
_LEAP_YEAR = 2000
_SMALL = r"(?:\d\d?|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_YEAR = rf"[12]\d{{3}}|[一二][{DIGITS}零○]{{3}}"
_DATE = (
    rf"(?=[\d一二三四五六七八九十])(?<![\d.{DIGITS}十])"
    rf"(?:(?P<year>{_YEAR}) ?年 ?)?(?P<at>(?P<month>{_SMALL}) ?月 ?(?P<day>{_SMALL}) ?"
    "(?:日(?!龄)|[号號](?!线|楼|文|台风|选手)))"
)
_NUMERIC_DATE = (
    r"(?P<year>(?:19|20)\d\d)(?P<mark>[-/.])(?P<at>(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?))(?![\dA-Za-z/-]|\.\d)"
)
# After a comma it may begin a new clause (周六的比赛), and 周 may be a surname; then the weekday must end its phrase.
_WEEKDAY = (
    r" ?(?:[（(] ?|(?=星期|[礼禮]拜)|(?P<loose>[，,]? ?))"
    r"(?:星期|周|週|[礼禮]拜)(?P<weekday>[一二三四五六日天])(?![个次年线])"
    r"(?(loose)(?=[^一-鿿、—～~-]|$|[上中下]午|[早晚在]|凌晨|举行|召开|[至到—～~-]\d))"
)
_WEEKDAYS = "一二三四五六日"
_OTHER_CALENDAR = "(?:[农農阴陰旧舊夏藏回俄][历曆]|儒略|闰|閏)[^，。]*"
_DENIED = "不存在|没有|沒有|无效|非法|不合法|错误|不可能|溢出"
_TIME = r"(?P<at>(?P<hour>\d(?<![\d:：.]\d)\d?)(?:[:：](?P<minute>\d\d)(?![\d.])|[点时點時](?:(?P<minutes>\d\d?)分)?))"
_PART_OF_DAY = {
    "凌晨": 7,
    "清晨": 9,
    "早上": 12,
    "早晨": 12,
    "上午": 12,
    "中午": 14,
    "下午": 24,
    "傍晚": 24,
    "晚上": 24,
}
"""The last hour of each."""
_HAPPENS = " ?(?:开始|开会|出发|发车|起飞|到达|抵达|结束|集合|举行|召开|截止|准时)"
_TO = " ?(?:至|到|[-—–－～~]{1,2}) ?"
_DAY_SPAN = (
    rf"(?=\d)(?<![\d.])(?:(?P<year>\d{{4}})年)?(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?(?:开始|起)?(?:，(?=[至到]))?{_TO}"
    r"(?:(?P<year2>\d{4})年)?(?:(?P<month2>\d\d?)月)?(?:(?P<day2>\d\d?)日)?(?<=[月日])"
)
_YEAR_SPAN = rf"(?P<year>(?:1[89]|20)\d\d)年?{_TO}(?P<year2>(?:1[89]|20)\d\d)年(?!前|\d)"
_HOUR_SPAN = rf"(?P<hour>\d\d?)[:：](?P<minute>\d\d){_TO}(?P<hour2>\d\d?)[:：](?P<minute2>\d\d)(?![\d:])"
_HOUR = r"(?:^|[午晨上晚日于至到在—～~：）-])\s?(?:[01]?\d|2[0-4])"
_MOVED = "前|距今|[由自从].{0,2}原[^，。]*|(?:提前|倒[退叙序推]|回溯|追溯|上溯)[^，。]*"
_ERA = (
    "[国國元前历曆和成治熙隆绪庆正光丰同观靖祯纪龄期刑役第满达过了近约共计]"
    "|建[安厂校院]|永乐|洪武|宣统|天宝|[\\d./~～—-]"
)


def _dates(text: str) -> Iterator[Match]:
    yield from (match for match in compiled(_DATE).finditer(text) if not follows(match, _OTHER_CALENDAR))
    for match in compiled(_NUMERIC_DATE).finditer(text):
        # With points, it is as likely a version's number.
        is_a_date = match["mark"] != "." or follows(match, "(?:时间|日期)[是为：] ?|[于至] ?")
        if is_a_date and not follows(match, r"[A-Za-z\d/_-]|[号码][为是：]? ?"):
            yield match


def _exists(year: int, month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= monthrange(year if year >= _GREGORIAN_SINCE else _LEAP_YEAR, month)[1]


def _impossible_dates(context: Context) -> Iterator[Hit]:
    text = context.text
    for match in _dates(text):
        year, month, day = (value_of(match[name] or "0") for name in ("year", "month", "day"))
        # Every lunar month may have thirty days, and its dates are written in Chinese numerals.
        may_be_lunar = month <= 12 and day <= 30 and not match["day"].isdecimal() and year < 1950
        if _exists(year, month, day) or may_be_lunar:
            continue
        around = before(text, match.start(), 16) + after(text, match.end(), 16)
        is_duration = month > 12 and follows(match, "[期时历]|[^\\d]\\d\\d?年")
        if not is_duration and not compiled(_DENIED).search(around) and in_prose(match, context):
            yield Hit(*match.span("at"))


def _impossible_times(context: Context) -> Iterator[Hit]:
    text = context.text
    for match in compiled(_TIME).finditer(text):
        hour, minute = int(match["hour"]), int(match["minute"] or match["minutes"] or 0)
        part_of_day = before(text, match.start(), 3).rstrip()[-2:]
        if minute < 60 and (hour, minute) <= (24, 0) and (hour == 12 or hour <= _PART_OF_DAY.get(part_of_day, 24)):
            continue
        # Without such a word it may be a score, a ratio, a verse or a count of points.
        if precedes(match, "位|的?[涨跌]"):
            continue
        # A larger number after 时间 counts minutes.
        is_clock = part_of_day in _PART_OF_DAY or (hour < 30 and follows(match, r"\d[日号] ?|时间[为是：] ?"))
        starts = (match["minute"] or follows(match, "[在于]")) and precedes(match, _HAPPENS)
        if is_clock or (starts and not follows(match, "[从以]")) or (match["minutes"] and hour <= 24):
            yield Hit(*match.span())


def _wrong_weekdays(context: Context) -> Iterator[Hit]:
    for match in _dates(context.text):
        named = compiled(_WEEKDAY).match(context.text, match.end())
        if not named:
            continue
        # A date without a year takes that of the date that opens its span.
        opening = compiled(rf"(\d{{4}})年(\d\d?)月\d\d?日[^，。；年]{{0,16}}{_TO}\Z").search(
            before(context.text, match.start())
        )
        month, day = value_of(match["month"]), value_of(match["day"])
        year = value_of(match["year"] or (opening[1] if opening and int(opening[2]) <= month else "0"))
        if year >= 1912 and _exists(year, month, day):
            right = _WEEKDAYS[weekday(year, month, day)]
            if named["weekday"].replace("天", "日") != right:
                yield Hit(*named.span("weekday"), right, {"date": f"{year}-{month:02}-{day:02}"})


def _ends_first(match: Match, context: Context) -> bool:
    given = {name: int(value) for name, value in match.groupdict().items() if value}
    if follows(match, _MOVED, 16) or follows(match, r"[\dA-Za-z:/-]") or precedes(match, "[（(]次日|[倒逆降]序"):
        return False
    if "hour" in given:
        # A longer way back is a night shift, or an afternoon on a twelve-hour clock.
        back = 60 * (given["hour"] - given["hour2"]) + given["minute"] - given["minute2"]
        return 0 < back <= 180 and 8 <= given["hour2"] <= given["hour"] <= 22 and not follows(match, "晚上?|夜间?")
    if "year" in given and given.get("year2", given["year"]) != given["year"]:
        return given["year2"] < given["year"]
    if "month" not in given or ("year2" in given and "year" not in given):
        return False
    back = given["month"] - given.get("month2", given["month"])
    if back:
        # Without its year, an end far enough back is next year's.
        return back > 0 and ("year2" in given or (back <= 2 and "day" in given))
    return given.get("day2", 99) < given.get("day", 0) and ("month2" in given or given["day"] - given["day2"] < 20)


def _with_century(match: Match) -> str:
    return ("19" if int(match["at"]) >= 40 else "20") + match["at"]


RULES = [
    Rule(
        name="date.impossible",
        title=Wording("A date that the calendar does not have", "不存在的日期"),
        message=Wording("the calendar has no such date", "日历上没有这一天"),
        source=_CALENDAR,
        find=_impossible_dates,
        wrong={"请于6月31日前报名。": None, "合同签于2023年2月29日。": None, "有效期至2025-13-01。": None},
        right=["合同签于2024年2月29日。", "他生于农历2月30日。", "二月三十日是他的生日。", "日历上没有2月30日。"],
    ),
    Rule(
        name="date.time",
        title=Wording("A time that the clock does not have", "不存在的时刻"),
        message=Wording("there is no such time of day", "没有这个时刻，或与时段不符"),
        source=Wording("the clock", "二十四小时制"),
        find=_impossible_times,
        wrong={"列车于晚上26:10发车。": None, "上午15点开会。": None, "比赛9:75开始。": None},
        right=["女排以25:23获胜。", "下午15:00开会，24:00截止。", "指数上涨了35点。"],
    ),
    Rule(
        name="date.weekday",
        title=Wording("A weekday that does not match its date", "星期与日期不符"),
        message=Wording("{date} is 星期{new}; the weekday or the date is wrong", "{date}是星期{new}，请核对日期或星期"),
        source=_CALENDAR,
        kind="word_choice",
        find=_wrong_weekdays,
        wrong={
            "2024年10月1日（星期三）放假。": "2024年10月1日（星期二）放假。",
            "2024年5月1日（周三）至5月5日（周六）放假。": "2024年5月1日（周三）至5月5日（周日）放假。",
        },
        right=["2024年10月6日（星期天）休息。", "10月1日（星期三）放假。"],
    ),
    Rule(
        name="date.span",
        title=Wording("A span of time that ends before it starts", "起止时间颠倒"),
        message=Wording("this span ends before it starts", "结束时间早于开始时间"),
        source=_CALENDAR,
        find=any_of(*(matching(span, when=_ends_first) for span in (_DAY_SPAN, _YEAR_SPAN, _HOUR_SPAN))),
        wrong={"展期为5月20日至5月12日。": None, "他于2019—2016年在此任教。": None, "会议时间为15:00—14:30。": None},
        right=["假期为12月28日至1月3日。", "夏朝约在公元前2070—1800年间兴起。", "夜班是22:00—6:00。"],
    ),
    Rule(
        name="date.year",
        title=Wording("A year cut to two digits", "年份简写为两位数"),
        message=Wording("a year is written in full", "年份不应简写"),
        source=cite("GB/T 15835—2011 5.1.4"),
        profile="publishing",
        simplified_only=True,
        kind="missing",
        find=matching(
            r"(?P<at>\d\d)年(?:(?<=0\d年)(?![代度赛款])|(?=\d\d?月|[上下]半年|出生|毕业|入[学党伍]|参加工作|[春夏秋冬][天季]|[初底末][，的]))",
            _with_century,
            when=lambda match, _: not follows(match, rf"(?:{_ERA}) ?"),
        ),
        wrong={"他98年7月毕业。": "他1998年7月毕业。", "那是08年的事。": "那是2008年的事。"},
        right=["他工作了30年。", "民国38年1月，他离开了。"],
    ),
    Rule(
        name="date.form",
        title=Wording("The wrong marks in a date or a time", "日期或时刻的分隔符不对"),
        message=Wording("the forms are 2025-03-09, 2025年3月 and 9:05", "应写作“2025-03-09”“2025年3月”“9:05”的形式"),
        source=cite("GB/T 15835—2011 5.1.4, 5.1.5"),
        profile="publishing",
        kind="punctuation",
        find=any_of(
            matching(
                r"(?P<year>(?:19|20)\d\d)、(?P<month>1[0-2]|0?[1-9])、(?P<day>3[01]|[12]\d|0?[1-9])(?![\d、])",
                lambda match: f"{match['year']}-{match['month']:0>2}-{match['day']:0>2}",
            ),
            matching(
                r"(?P<year>(?:19|20)\d\d)-(?P<month>[1-9])(?![\dA-Za-z.年号期/-])",
                r"\g<year>年\g<month>月",
                when=lambda match, _: follows(match, "[于自从至到在是为]"),
            ),
            matching(
                r"：(?<=\d：)(?=[0-5]\d(?![\d.%年月个万元人]))",
                ":",
                when=lambda match, _: follows(match, _HOUR) and not follows(match, "比分.*"),
            ),
        ),
        wrong={
            "签于2025、3、9。": "签于2025-03-09。",
            "工程于2024-5起停工。": "工程于2024年5月起停工。",
            "上午9：05出发。": "上午9:05出发。",
        },
        right=["签于2025-03-09。", "见表2024-5。", "方案1：20人一组。", "比分追至16：27。"],
    ),
]
