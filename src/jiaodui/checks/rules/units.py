"""The names and symbols of units, by GB 3100."""

from collections import Counter

from jiaodui.checks.rule import Context, Rule, Wording, cite
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.surroundings import follows, in_prose, precedes

# Only symbols whose other cases mean nothing else: not mW and MW, mm and mM, mg and Mg, or KB.
_CASED = "kg km cm kW kWh kV kVA kJ kN kPa MPa hPa Hz kHz MHz GHz mAh dB mmHg kcal"
_BY_LETTERS = {symbol.lower(): symbol for symbol in _CASED.split()}
_ALSO_RIGHT = {"mPa", "mHz", "cM", "kn", "DB", "db"}
_MISCASED = {"MM": "mm", "ML": "mL", "MG": "mg", "pa": "Pa", "v": "V"}
_NICKNAMES = {"kgs": "kg", "kms": "km", "sec": "s", "secs": "s", "hr": "h", "hrs": "h", "mins": "min", "gms": "g"}
_SYMBOLS = {
    "千米": "km", "公里": "km", "米": "m", "厘米": "cm", "毫米": "mm", "千克": "kg", "公斤": "kg", "克": "g",
    "毫克": "mg", "吨": "t", "升": "L", "毫升": "mL",
    "小时": "h", "时": "h", "分钟": "min", "分": "min", "秒": "s", "天": "d", "日": "d",
}  # fmt: skip
_RETIRED = {
    "公分": "厘米",
    "公尺": "米",
    "公厘": "毫米",
    "公升": "升",
    "公吨": "吨",
    "平米": "平方米",
    "立米": "立方米",
}
_STACKED = {"mμm": "nm", "mμ": "nm", "μμF": "pF", "mμs": "ns", "μ": "μm"}

_QUANTITY = r"\d(?<![A-Za-z\d._#/-]\d)\d{0,8}(?:\.\d{1,6})?(?:[-~～]\d{1,8}(?:\.\d{1,6})?)? ?"
_LETTERS = rf"{_QUANTITY}(?P<at>[A-Za-z]{{2,4}}|v(?! [A-Z]|多))(?![A-Za-z_\d-]|\.[A-Za-z])"
_NAME = "|".join(sorted(_SYMBOLS, key=len, reverse=True))
_SYMBOL = "|".join(sorted({*_SYMBOLS.values(), "ml", "μg", "mol", "mmol", "m2", "m²"}, key=lambda s: (-len(s), s)))


def _standard(clause: str) -> Wording:
    return cite(f"GB 3100—93 {clause}")


def _in_its_case(symbol: str) -> str:
    return symbol if symbol in _ALSO_RIGHT else _MISCASED.get(symbol) or _BY_LETTERS.get(symbol.lower(), symbol)


def _symbols(text: str) -> Counter[str]:
    return Counter(compiled(_LETTERS).findall(text))


def _is_miscased(match: Match, context: Context) -> bool:
    typed, counts = match["at"], context.counts(_symbols)
    if _in_its_case(typed) == typed or (typed in _MISCASED and not context.strict):
        return False
    is_kept = not context.strict and counts[typed] > 2 and not counts[_in_its_case(typed)]
    # On the stock market, 20CM is slang for 20%.
    is_slang = precedes(match, "”?[涨跌]停")
    return not (is_kept or is_slang) and in_prose(match, context)


def _in_symbols(match: Match) -> str:
    return "/".join(_SYMBOLS.get(unit, unit) for unit in match["at"].split("/"))


RULES = [
    Rule(
        name="unit.case",
        title=Wording("A unit's symbol in the wrong case", "单位符号的大小写不对"),
        message=Wording("the symbol is {new}", "单位符号应写作“{new}”"),
        source=_standard("6.2.1"),
        kind="spelling",
        find=matching(_LETTERS, lambda match: _in_its_case(match["at"]), when=_is_miscased),
        tallies=[_symbols],
        wrong={"行李限重20KG。": "行李限重20kg。", "电机功率为7.5Kw，频率为50HZ。": "电机功率为7.5kW，频率为50Hz。"},
        right=[
            "功率从5mW到5MW不等。",
            "文件有64KB，用5G传。",
            "这台机器有 4v CPU 和很大的内存。",
            "型号是A-20KW。",
            "这只股票20CM涨停。",
        ],
    ),
    Rule(
        name="unit.symbol",
        title=Wording("A plural or an abbreviation for a unit's symbol", "单位符号用了复数或缩写"),
        message=Wording("the symbol is {new}", "单位符号应写作“{new}”"),
        source=_standard("6.1.3"),
        profile="publishing",
        kind="spelling",
        find=matching(
            rf"{_QUANTITY}(?P<at>{'|'.join(_NICKNAMES)})(?![A-Za-z_\d-])",
            lambda match: _NICKNAMES[match["at"]],
            when=in_prose,
        ),
        wrong={"静置30sec，再加热2hrs。": "静置30s，再加热2h。"},
        right=["提示是 wait 30 sec and try again。"],
    ),
    Rule(
        name="unit.mixed",
        title=Wording("A symbol and a Chinese name in one unit", "单位的符号与中文名称混用"),
        message=Wording("a unit is all symbols or all Chinese", "组合单位中不应同时使用符号和中文"),
        source=_standard("6.1.5"),
        profile="publishing",
        kind="word_choice",
        find=matching(rf"\d ?(?P<at>(?:{_SYMBOL})/(?:{_NAME})|(?:{_NAME})/(?:{_SYMBOL})(?![A-Za-z]))", _in_symbols),
        wrong={"限速60km/小时。": "限速60km/h。", "风速为5米/s。": "风速为5m/s。"},
        right=["限速60千米/小时。", "每次5mg/片。"],
    ),
    Rule(
        name="unit.slash",
        title=Wording("Two slashes in one unit", "组合单位中有两条斜线"),
        message=Wording("a unit has one slash, with brackets after it", "组合单位中的斜线不应多于一条"),
        source=_standard("6.2.2"),
        profile="publishing",
        kind="punctuation",
        find=matching(
            rf"\d ?(?:{_SYMBOL})/(?P<at>(?P<first>{_SYMBOL})/(?P<second>{_SYMBOL}))(?![A-Za-z/])",
            r"(\g<first>·\g<second>)",
        ),
        wrong={"剂量为5mg/kg/d。": "剂量为5mg/(kg·d)。"},
        right=["剂量为5mg/kg。"],
    ),
    Rule(
        name="unit.split",
        title=Wording("A number inside its unit, or a unit inside its number", "单位或数值被拆开"),
        message=Wording("the whole unit follows the whole number", "单位应完整地写在全部数值之后"),
        source=_standard("6.2.4, 6.2.6"),
        profile="publishing",
        simplified_only=True,
        kind="order",
        find=any_of(
            matching(
                r"摄氏(?P<degrees>(?:零下|-)?(?:\d{1,4}(?:\.\d\d?)?|[零一二三四五六七八九十百]{1,5}))度",
                r"\g<degrees>摄氏度",
            ),
            matching(
                r"(?P<whole>[12])m(?P<rest>\d\d)(?![A-Za-z\d.])",
                r"\g<whole>.\g<rest> m",
                when=lambda match, context: not follows(match, r"[A-Za-z\d._-]") and in_prose(match, context),
            ),
        ),
        wrong={"气温高达摄氏38度。": "气温高达38摄氏度。", "他身高1m80。": "他身高1.80 m。"},
        right=["气温高达38摄氏度。", "耗时1m30s。"],
    ),
    Rule(
        name="unit.prefix",
        title=Wording("A prefix alone, or two together", "词头单独使用或重叠使用"),
        message=Wording("a unit takes one prefix, which never stands alone", "词头不能单独使用，也不能重叠使用"),
        source=_standard("3.3"),
        profile="publishing",
        kind="word_choice",
        find=matching(
            rf"{_QUANTITY}(?P<at>{'|'.join(_STACKED)})(?=[，。、；的]|左右|$)",
            lambda match: _STACKED[match["at"]],
            when=lambda match, context: (
                in_prose(match, context) and not follows(match, "[均望]值[为是]|[大小等]于|[=+<>]")
            ),
        ),
        wrong={"孔径为5μ。": "孔径为5μm。", "波长为589mμm。": "波长为589nm。"},
        right=["孔径为5μm，取样10μL。"],
    ),
    Rule(
        name="unit.name",
        title=Wording("A retired or clipped name of a unit", "已废止或不规范的单位名称"),
        message=Wording("the unit's name is {new}", "规范的单位名称是“{new}”"),
        source=cite("图书编校质量差错认定细则 第48条"),
        profile="publishing",
        simplified_only=True,
        kind="spelling",
        find=matching(
            rf"(?:{'|'.join(_RETIRED)})(?![司母布配享析级担度饭])",
            lambda match: _RETIRED[match[0]],
            when=lambda match, _: follows(match, r"[\d一二两三四五六七八九十百千万几多余每/] ?|[平立]方"),
        ),
        wrong={"桌子高75公分。": "桌子高75厘米。", "房子有90平米。": "房子有90平方米。"},
        right=["全程5公里，负重10公斤。", "办公分区很合理。", "這張桌子高75公分。"],
    ),
]
