"""How numbers are written, by GB/T 15835."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.habits import is_habit
from jiaodui.checks.rules.numerals import DIGITS, ZEROS, in_hanzi, value_of
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.surroundings import begins_word, follows, in_prose, precedes

_NUMERAL = "[一二三四五六七八九十]"
_NUMBER = r"\d(?<![\dA-Za-z.,]\d)\d{0,11}(?:\.\d{1,6})?"
_CHESS_MOVE = "[车马炮象士将卒][１-９][进退平][１-９]"
_WIDE = "[０-９Ａ-Ｚａ-ｚ](?:[０-９Ａ-Ｚａ-ｚ]|[．：](?=[０-９]))*％?"
_MEASURES = "[十百千万个名人天岁斤米倍位家只种块元里周遍口步本张辆件]|次(?!产)|公[里斤]|小时|分钟|秒|年(?![级制])"
_ESTIMATE = rf"(?P<low>[一二两三四五六七八])(?P<at>、)(?P<high>[两三四五六七八九])(?!十{_NUMERAL})(?={_MEASURES})"
_RANKS = "[第周初期高大前后、]|[获得列居排][^，。]?|第.{1,3}"
_CAPITALS = dict(zip("一二三四五六七八九十百千", "壹贰叁肆伍陆柒捌玖拾佰仟", strict=True))
_IN_SUMS = "".join([*_CAPITALS, *_CAPITALS.values()])


def _standard(clause: str) -> Wording:
    return cite(f"GB/T 15835—2011 {clause}")


def _widths(text: str) -> dict[str, int]:
    return {"wide": len(compiled(_WIDE).findall(text)), "narrow": len(compiled("[0-9]+").findall(text))}


def _is_wide_on_purpose(match: Match) -> bool:
    """The text is about the wide forms, or has them in a string of code."""
    return follows(match, r"[全半]角.*|[(=] ?['\"][^'\"]*", 30) or precedes(match, "[^。\n]{0,30}[全半]角")


def _full_width(context: Context) -> Iterator[Hit]:
    counts = context.counts(_widths)
    if counts["wide"] and not is_habit(context, counts["wide"], counts["narrow"]):
        for match in compiled(_WIDE).finditer(context.text):
            if compiled(_CHESS_MOVE).search(context.text, max(0, match.start() - 3), match.end() + 2):
                continue
            # A lone letter is often wide on purpose, as in 阿Ｑ.
            if (len(match[0]) > 1 or match[0].isdecimal()) and not _is_wide_on_purpose(match):
                yield Hit(*match.span(), unicodedata.normalize("NFKC", match[0]))


def _list_numbers(text: str) -> Counter[int]:
    return Counter(map(value_of, compiled(rf"(?:^|[。；：])\s?({_NUMERAL})、").findall(text)))


def _is_estimate(match: Match, context: Context) -> bool:
    low, listed = value_of(match["low"]), context.counts(_list_numbers)
    is_item = follows(match, r"(?:^|[。；：])\s*") and (low == 1 or listed[low - 1] or listed[low + 1])
    are_neighbours = value_of(match["high"]) == low + 1 or match[0] == "三、五"
    return are_neighbours and not is_item and not follows(match, _RANKS)


def _lacks_its_scale(match: Match, context: Context) -> bool:
    """500～2万 may really start at 500, and 从1到100万 at 1."""
    low, high = float(match["low"]), float(match["high"])
    is_part_of_more = follows(match, r"[-—~～/:]|\d[年月]") or (match["scale"] in "%％" and low > 1000)
    is_whole_way = high >= 10 * low and follows(match, "[从由]")
    return 0 < low < high and not (is_part_of_more or is_whole_way) and in_prose(match, context)


def _with_thousands(match: Match) -> str:
    rest = Decimal(match["count"]) * (1000 if match["power"] == "千" else 100)
    return str(int(10_000 * int(match["myriads"] or 0) + rest))


def _in_digits(match: Match) -> str:
    return str(value_of(match["at"]))


def _stands_alone(match: Match, context: Context) -> bool:
    return in_prose(match, context) and not follows(match, "(?:小数|后缀|扩展名).*")


def _regrouped(match: Match) -> str:
    return f"{int(compiled('[,，]').sub('', match[0])):,}"


def _as_label(match: Match) -> str:
    return "".join("〇" if char in ZEROS else char for char in match["at"])


def _has_a_false_zero(match: Match, context: Context) -> bool:
    return context.strict or not {*match["at"]} <= {*DIGITS, "零"}


def _in_capitals(match: Match) -> str:
    return "".join(_CAPITALS.get(char, char) for char in match[0])


def _is_in_capitals(match: Match, context: Context) -> bool:
    """肆, 伍, 陆 and 拾 also belong to words, such as 队伍."""
    if compiled("[壹贰叁柒捌玖佰仟]|.[肆伍陆拾]").search(match[0]):
        return True
    return match[0][0] in "肆伍" and begins_word(match, context)


def _names_an_event(match: Match, context: Context) -> bool:
    """Not the number of a version, or of a section on a program's events."""
    is_section = follows(match, r"^\s*|[第见]") and precedes(match, "事件")
    return not (is_section or follows(match, r"[\d.]|[A-Za-z] ?"))


def _named_date(match: Match) -> str:
    date = f"{match['month']}·{match['day']}"
    return date if follows(match, "[“「]") else f"“{date}”"


RULES = [
    Rule(
        name="number.width",
        title=Wording("Full-width digits or letters", "全角数字或字母"),
        message=Wording("digits and Latin letters are half-width", "阿拉伯数字和拉丁字母应使用半角"),
        source=_standard("5.1.7.1"),
        safe=True,
        kind="spelling",
        find=_full_width,
        tallies=[_widths],
        wrong={"全程４２．２公里。": "全程42.2公里。"},
        right=["１月５日，共３人。", "《阿Ｑ正传》很有名。", "黑方应以马８进７。"],
    ),
    Rule(
        name="number.range",
        title=Wording("A range whose first number lacks its 万, 亿 or %", "数值范围的前一个数省略了“万”“亿”或百分号"),
        message=Wording("both ends of a range take {scale}", "范围两端的“{scale}”都不能省略"),
        source=_standard("5.1.3"),
        profile="publishing",
        kind="missing",
        find=matching(
            rf"(?P<low>{_NUMBER})(?P<at>) ?[～~—–\-－至到] ?"
            rf"(?P<high>\d{{1,12}}(?:\.\d{{1,6}})?) ?(?P<scale>万亿|[万亿%％‰])",
            r"\g<scale>",
            when=_lacks_its_scale,
        ),
        wrong={"预算为8～12万元。": "预算为8万～12万元。", "增幅在4～6%之间。": "增幅在4%～6%之间。"},
        right=["每袋重2～5千克。", "月薪8000～2万元。", "误差为0～5%。"],
    ),
    Rule(
        name="number.estimate",
        title=Wording("A pause mark in an estimate", "概数中用了顿号"),
        message=Wording("two numbers that make an estimate take no 、", "相邻两个数字连用表示概数，中间不用顿号"),
        source=_standard("5.2.1"),
        profile="publishing",
        simplified_only=True,
        find=matching(_ESTIMATE, "", when=_is_estimate),
        tallies=[_list_numbers],
        wrong={"屋里坐着七、八个人。": "屋里坐着七八个人。", "他有四、五十岁。": "他有四五十岁。"},
        right=["三、四年级放假。", "他们分获第三、四名。", "一、背景\n二、三个问题"],
    ),
    Rule(
        name="number.zero",
        title=Wording("The wrong zero in a number in Chinese", "汉字数字中“〇”“零”用错"),
        message=Wording("a year takes 〇, and a count takes 零", "编号用“〇”，计量用“零”"),
        source=_standard("5.2.5"),
        safe=True,
        kind="spelling",
        find=any_of(
            matching(rf"(?P<at>(?:一[八九]|二[{ZEROS}])[{DIGITS}{ZEROS}]{{2}})年", _as_label, when=_has_a_false_zero),
            matching("[百千万](?<=[一二两三四五六七八九十].)(?P<at>[〇○])(?=[一二三四五六七八九])", "零"),
        ),
        wrong={"二○二四年春天": "二〇二四年春天", "共一百〇八人。": "共一百零八人。"},
        right=["二〇二四年春天", "共一百零八人。"],
    ),
    Rule(
        name="number.mixed",
        title=Wording("Digits and Chinese numerals mixed in one date", "同一日期中阿拉伯数字与汉字数字混用"),
        message=Wording("like items take like numerals", "同类数字的形式应当一致"),
        source=_standard("4.3"),
        profile="publishing",
        kind="word_choice",
        find=any_of(
            matching(r"\d世纪(?P<at>[二三四五六七八九]十)年代", _in_digits),
            matching(
                rf"(?P<at>[{DIGITS}十零○](?<![{DIGITS}十零○].)[{DIGITS}十零○]{{0,3}})"
                rf"(?:(?<=[十一八九])世纪\d0年代|(?<=[{DIGITS}零○]{{4}})年\d\d?月|(?<!农历.)月\d\d?日)",
                _in_digits,
            ),
        ),
        wrong={"二十世纪80年代": "20世纪80年代", "二〇二四年5月": "2024年5月", "五月12日": "5月12日"},
        right=["二十世纪八十年代", "康熙六十一年12月", "2024年正月初五"],
    ),
    Rule(
        name="number.thousand",
        title=Wording("Digits with 千 or 百", "阿拉伯数字与“千”“百”连用"),
        message=Wording("only 万 and 亿 may follow digits", "阿拉伯数字只能与“万”“亿”连用"),
        source=_standard("5.3"),
        profile="publishing",
        simplified_only=True,
        kind="word_choice",
        find=matching(
            r"(?=\d)(?<![\dA-Za-z.,万亿~～—-])(?<!\d[到至])(?:(?P<myriads>\d{1,4})万)?(?P<count>\d(?:\.\d\d?)?)(?P<power>[千百])"
            "(?=[多余万人元名个家年字次户])",
            _with_thousands,
        ),
        wrong={"共有6千人参加。": "共有6000人参加。", "售价3万5千元。": "售价35000元。"},
        right=["全长6千米。", "共有6万人参加。"],
    ),
    Rule(
        name="number.hanzi",
        title=Wording("Digits in an estimate, a weekday or a lunar date", "概数、星期或农历日期用了阿拉伯数字"),
        message=Wording("this number is written in Chinese numerals", "此处应使用汉字数字"),
        source=_standard("4.2"),
        profile="publishing",
        kind="word_choice",
        find=any_of(
            matching(r"[1-9](?<![\d.]\d)0(?=几(?![乎何率]))", lambda match: in_hanzi(int(match[0]))),
            matching(
                r"(?:[腊正]月初?|农历[一二三四五六七八九十]{1,2}月初?|大年初)"
                r"(?P<at>[12]?[1-9]|[123]0)(?![\d.:：个万%点时人元名家多余])",
                lambda match: in_hanzi(int(match["at"])),
            ),
            matching(
                r"星期(?<![每个一两本上下这]星期)(?P<at>[1-6])(?![\d.:：个万%点时人元名场节次天至到~～-])",
                lambda match: in_hanzi(int(match["at"])),
            ),
        ),
        wrong={
            "来了10几个人。": "来了十几个人。",
            "腊月23是小年。": "腊月二十三是小年。",
            "星期5开会。": "星期五开会。",
        },
        right=["来了10多个人。", "每星期3次。"],
    ),
    Rule(
        name="number.grouping",
        title=Wording("Digits not grouped in threes", "多位数分节不当"),
        message=Wording("digits are grouped in threes, by a half-width comma", "多位数每三位一节，用半角逗号分隔"),
        source=_standard("5.1.1"),
        profile="publishing",
        kind="punctuation",
        find=matching(
            r"[1-9](?<![\dA-Za-z.,，]\d)\d{0,2}(?:(?:,\d\d){1,3},\d{3}|,\d{3},\d{1,2}|,0\d{3}|，0\d\d|(?:，\d{3}){2,4})"
            r"(?=[多余万亿元人名吨册户]|美元|$|。)",
            _regrouped,
            when=in_prose,
        ),
        wrong={"总额为12,34,567元。": "总额为1,234,567元。", "约5，000人。": "约5,000人。"},
        right=["总额为1,234,567元。", "取10,20,30各值。"],
    ),
    Rule(
        name="number.point",
        title=Wording("A decimal without its zero, or with the wrong point", "小数缺少定位的“0”，或小数点写错"),
        message=Wording("a decimal is written as 0.7", "小数应写作“0.7”的形式"),
        source=_standard("5.1.2"),
        profile="publishing",
        kind="punctuation",
        find=any_of(
            matching(r"\.(?<=[为是约达了于至到有长宽高厚重]\.)(?=\d{1,3}(?![\d.年月]))", "0.", when=_stands_alone),
            matching(
                r"。(?<=\d。)(?<!第\d。)(?=\d{1,2}(?:[%％]|[万亿米元倍克吨]|公里|千克))"
                r"|。(?<=[^\d.A-Za-z]0。)(?=\d+(?![\d.、）)年月日天个人名位]))",
                ".",
            ),
        ),
        wrong={"误差为.5毫米。": "误差为0.5毫米。", "增长了3。5%。": "增长了3.5%。"},
        right=["比分是2比1。3天后再赛。", "误差为0.5毫米。"],
    ),
    Rule(
        name="number.capitals",
        title=Wording("Plain numerals in a sum written in capitals", "大写金额中混用了小写数字"),
        message=Wording("a sum in capitals is in capitals throughout", "大写金额应全部使用大写数字"),
        source=_standard("5.2.4"),
        kind="spelling",
        find=matching(
            f"[{_IN_SUMS}][{_IN_SUMS}零万亿]{{1,24}}+(?=[元圆])",
            _in_capitals,
            when=_is_in_capitals,
        ),
        wrong={"人民币叁千伍百元整": "人民币叁仟伍佰元整"},
        right=["人民币三千五百元", "大陆三千元起售。"],
    ),
    Rule(
        name="number.named_date",
        title=Wording("A point in a date that names an event", "以月日命名的事件用了下脚点"),
        message=Wording("a date that names an event takes · and quotes", "含有月日的专名用间隔号，并加引号"),
        source=_standard("5.1.6"),
        profile="publishing",
        simplified_only=True,
        kind="punctuation",
        find=matching(
            r"(?P<month>1[0-2]|[1-9])\.(?P<day>[12]\d|3[01]|[1-9])"
            r"(?=”?(?:大促|事件|事变|惨案|专案|晚会|讲话|恐怖袭击|特大|消费者权益))",
            _named_date,
            when=_names_an_event,
        ),
        wrong={"今年的3.15晚会": "今年的“3·15”晚会"},
        right=["3.2事件循环", "版本2.3.15事件更多。"],
    ),
]
