"""Reads and writes whole numbers in Chinese."""

DIGITS = "〇一二三四五六七八九"
ZEROS = "〇零○◯OoＯ0Ο"
"""All that are typed for 〇."""

_VALUES = {char: value for value, char in enumerate(DIGITS)} | dict.fromkeys(ZEROS, 0) | {"两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}


def value_of(numeral: str) -> int:
    """Of digits, of a count below 10,000 such as 二十三, or of a label such as 二〇二四."""
    if numeral.isdecimal():
        return int(numeral)
    total = pending = 0
    for char in numeral:
        if char in _POWERS:
            total, pending = total + (pending or 1) * _POWERS[char], 0
        else:
            pending = 10 * pending + _VALUES[char]
    return total + pending


def in_hanzi(number: int) -> str:
    """A count from 1 to 9,999."""
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    written = "".join(DIGITS[int(digit)] + power if int(digit) else " " for digit, power in places)
    return "零".join(written.split()).removeprefix("一" if 10 <= number < 20 else "")
