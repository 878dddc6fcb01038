"""Simplified and traditional script, and the languages that borrow their characters."""

import re
from collections import Counter
from functools import cache

import opencc

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HAN_RUN = re.compile(f"[{HAN}]+")
_KANA_OR_HANGUL = re.compile("[\u3041-\u3096\u30a1-\u30fa\uac00-\ud7a3]")
# OCR reads these for 力口工夕卜二八千才.
_LONE_LOOKALIKE = re.compile("[カロエタトニハチオ](?<![\u3041-\u30ff].)(?![\u3041-\u30ff])")


@cache
def _converter(name: str) -> opencc.OpenCC:
    return opencc.OpenCC(name)


def _convert(text: str, name: str) -> str:
    """Converts character for character, so that offsets hold."""

    def convert_run(run: re.Match[str]) -> str:
        converted: str = _converter(name).convert(run[0])
        return converted if len(converted) == len(run[0]) else run[0]

    return _HAN_RUN.sub(convert_run, text)


def has_han(text: str) -> bool:
    return _HAN_RUN.search(text) is not None


def han_of(text: str) -> str:
    return "".join(_HAN_RUN.findall(text))


def is_all_han(text: str) -> bool:
    return _HAN_RUN.fullmatch(text) is not None


def is_foreign(sentence: str) -> bool:
    """True for Japanese and Korean, but not for Chinese that quotes a word of either."""
    signs = len(_KANA_OR_HANGUL.findall(_LONE_LOOKALIKE.sub("", sentence)))
    return signs > 0 and 8 * signs >= len(han_of(sentence))


def is_chinese(sentence: str) -> bool:
    return has_han(sentence) and not is_foreign(sentence)


@cache
def is_traditional_only(char: str) -> bool:
    """Whether simplified text never uses the character. GB 2312 vouches for 乾 and 著."""
    return _convert(char, "t2s") != char and not char.encode("gb2312", errors="ignore")


@cache
def _is_simplified_only(char: str) -> bool:
    return _convert(char, "s2t") != char and not char.encode("big5", errors="ignore")


def traditional_lead(text: str) -> int:
    """Above zero for traditional script, below for simplified, zero if the text could be either."""
    counts = Counter(han_of(text))
    return sum(n * (is_traditional_only(char) - _is_simplified_only(char)) for char, n in counts.items())


def to_simplified(text: str) -> str:
    return _convert(text, "tw2s")


def to_traditional(text: str, *, hong_kong: bool = False) -> str:
    return _convert(text, "s2hk" if hong_kong else "s2tw")


def follows_hong_kong(text: str) -> bool:
    """Whether traditional text has more of Hong Kong's forms than of Taiwan's."""
    return sum(map(text.count, "裏着綫衞説麪羣峯牀啓")) > sum(map(text.count, "裡衛說麵啟"))


def joins_latin(before: str, after: str) -> bool:
    """Whether both are letters or digits, at any width, that a change between them would join or part."""
    return all(char.isalnum() and not has_han(char) for char in (before, after))
