"""Numbers in digits, with how exactly each is given."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from jiaodui.checks.rules.patterns import Match, compiled

_DIGITS = r"(?:\d{1,3}(?:[,，]\d{3}(?!\d)){1,4}|\d{1,13}+)(?>(?:\.\d{1,6}+)?)(?!\d)"
_UNIT = (
    "个?百分点|[%％‰]|[美欧港日]?元|人次|平方[千公]?[米里]|立方米|[千毫厘微纳]?[米克瓦秒升]|公[里斤顷]|个?小时|分钟"
    "|个月|[人名位例份个家件项所台辆套吨亩户册篇起处座间张幅本只条票场次天岁年月日倍分株头组批帧℃]"
    "|[A-Za-zμ]{1,5}(?:/[A-Za-z]{1,3})?"
)
_QUANTITY = (
    rf"(?=\d)(?<![\d.A-Za-z@])(?P<digits>{_DIGITS}) ?"
    rf"(?P<scale>万亿|[万亿]|千(?=元))?(?P<vague>[多余])?(?P<unit>{_UNIT})?"
)
_SCALES = {"": 1, "千": 10**3, "万": 10**4, "亿": 10**8, "万亿": 10**12}
_SAME_UNITS = {"名": "人", "位": "人", "％": "%", "百分点": "个百分点"}
_VAGUE_BEFORE = r"(?:[约近逾超≈><≥≤±~～—–-]|超过|不[足到低高少]于?|至少|[高低大小]于|突破)[为有达占了]? ?\Z"
_VAGUE_AFTER = r"[多余+]|左右|以[上下内]|上下| ?[±~～—–-] ?\d|\.\d"


class Quantity(NamedTuple):
    start: int
    end: int
    value: Decimal
    step: Decimal
    """The worth of its last digit."""
    scale: int
    unit: str
    is_vague: bool = False
    """It is an estimate, a bound, an end of a range or below zero."""

    def written(self, text: str) -> str:
        return text[self.start : self.end]

    @property
    def slack(self) -> Decimal:
        """How far rounding may have moved it. A plain whole number is taken to be exact."""
        return Decimal(0) if self.step == 1 and self.unit != "%" else self.step / 2


def _quantity(match: Match) -> Quantity:
    text, (start, end) = match.string, match.span()
    digits, scale = compiled("[,，]").sub("", match["digits"]), _SCALES[match["scale"] or ""]
    step = Decimal(scale) / 10 ** len(digits.partition(".")[2])
    is_vague = match["vague"] or compiled(_VAGUE_AFTER).match(text, end)
    is_vague = is_vague or compiled(_VAGUE_BEFORE).search(text, max(0, start - 5), start)
    unit = match["unit"] or ""
    end -= match[0].endswith(" ")
    return Quantity(start, end, Decimal(digits) * scale, step, scale, _SAME_UNITS.get(unit, unit), bool(is_vague))


def quantities_in(text: str, start: int, end: int) -> Iterator[Quantity]:
    return map(_quantity, compiled(_QUANTITY).finditer(text, start, end))


def percents_in(text: str) -> Iterator[Quantity]:
    for sign in compiled("[%％]").finditer(text):
        found = quantities_in(text, max(0, sign.start() - 8), sign.end() + 3)
        yield from (percent for percent in found if percent.end == sign.end() and percent.unit == "%")


def is_ratio(percent: Quantity, part: Decimal, whole: Decimal, slack: Decimal = Decimal(0)) -> bool:
    """Within the last digit, which may be cut off or nudged to make 100. `slack` is that of the two numbers."""
    if not whole:
        return False
    ratio = 100 * part / whole
    return abs(ratio - percent.value) < percent.step + slack * (100 + abs(ratio)) / abs(whole)


def total_of(parts: Iterable[Quantity]) -> Decimal:
    return sum((part.value for part in parts), Decimal(0))


def shown(value: Decimal, like: Quantity | None = None) -> str:
    """For a message. A computed figure has the scale of the one that it disagrees with, and a digit more."""
    if like is None:
        return f"{value.normalize():f}"
    places = max(0, -(like.step / like.scale).normalize().adjusted()) + 1
    scale = next(name for name, worth in _SCALES.items() if worth == like.scale)
    return f"{Decimal(f'{value / like.scale:.{places}f}').normalize():f}{scale}{like.unit}"


def sentence_start(text: str, offset: int, sentences: int = 1, reach: int = 200) -> int:
    """Of the last so many sentences up to the offset, within the paragraph."""
    left = max(0, offset - reach)
    left = max(left, text.rfind("\n", left, offset) + 1)
    stops = [stop.end() for stop in compiled(r"[。！？]|(?<![\dA-Za-z])\.|\.(?=[一-鿿])").finditer(text, left, offset)]
    return [left, *stops][-min(sentences, len(stops) + 1)]
