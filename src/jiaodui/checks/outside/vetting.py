"""Reduces a correction to its smallest changes, and says whether they are a proofreader's to make."""

import re
from bisect import bisect_right
from collections import Counter

from jiaodui.hanzi.similarity import is_slip_for
from jiaodui.text.alignment import Change, align, differences
from jiaodui.text.script import HAN, han_of, joins_latin, traditional_lead
from jiaodui.text.sentences import split_sentences

_WORDING = re.compile(f"[{HAN}，。、；：？！“”‘’「」『』（）《》〈〉…—·,.;:?!()\"' \u3000]*")
_NUMERALS = "〇零一二两兩三四五六七八九十百千万萬亿億半壹贰貳叁參肆伍陆陸柒捌玖拾佰仟"
_NUMBER = re.compile(rf"[\d{_NUMERALS}]+")
_SAME_VALUE = str.maketrans("两兩零", "二二〇")
_AROUND = 20

_LONGEST_CHANGE = 10
_ALWAYS_FEW, _NEVER_FEW = 5, 15
"""Han characters changed in a sentence. Between the two, a third of it may change."""


def smallest_changes(original: str, corrected: str, start: int) -> list[Change]:
    """Of a quotation that stands at `start`. Words that move make one change, since half of it would lose them."""
    changes = align(original, corrected)
    if len(changes) > 1 and Counter(original) == Counter(corrected) and any(map(_changes_length, changes)):
        first, last = changes[0].start, changes[-1].end
        changes = [Change(first, last, corrected[first:last])]
    return [Change(start + change.start, start + change.end, change.new) for change in changes]


def _changes_length(change: Change) -> bool:
    return change.end - change.start != len(change.new)


def may_be_made(text: str, changes: list[Change], *, traditional: bool) -> bool:
    """False if they rewrite a sentence, or touch a number, a Latin word, a symbol, a line's end or the script."""
    parts = [
        Change(start + part.start, start + part.end, part.new)
        for start, end, new in changes
        for part in differences(text[start:end], new)
    ]
    wrong_script = any(traditional_lead(new) * (1 if traditional else -1) < 0 for _, _, new in parts)
    return not wrong_script and all(_is_wording(text, part) for part in parts) and not _rewrites(text, changes)


def _is_wording(text: str, change: Change) -> bool:
    start, end, new = change
    before, old, after = text[max(0, start - _AROUND) : start], text[start:end], text[end : end + _AROUND]
    # The point of 3.5, or a space between two Latin words.
    is_inside_latin = bool(before and after) and joins_latin(before[-1], after[0])
    is_decimal_point = "." in old + new and after[:1].isdigit()
    if not _WORDING.fullmatch(old + new) or is_inside_latin or is_decimal_point:
        return False
    was, becomes = _numbers(before + old + after), _numbers(before + new + after)
    # 对万 for 对方 is a slip, though 三千 for 三十 is another number.
    is_slip = is_slip_for(old, new) and not (_NUMBER.search(old) and _NUMBER.search(new))
    return was == becomes or (is_slip and len(was) != len(becomes))


def _numbers(text: str) -> list[str]:
    """一 alone is mostly an article or part of a word, as in 唯一一个."""
    return [number for number in _NUMBER.findall(text.translate(_SAME_VALUE)) if number.strip("一")]


def _size(text: str, change: Change) -> int:
    old, new = han_of(text[change.start : change.end]), han_of(change.new)
    if Counter(old) == Counter(new):
        return sum(len(part.new) for part in differences(old, new))
    return max(len(old), len(new))


def _rewrites(text: str, changes: list[Change]) -> bool:
    lead = max(0, changes[0].start - 3 * _NEVER_FEW)
    near = text[lead : changes[-1].end + 3 * _NEVER_FEW]
    sentences = [*split_sentences(near, len(near))] or [(0, near)]
    changed: Counter[int] = Counter()
    for change in changes:
        if (size := _size(text, change)) > _LONGEST_CHANGE:
            return True
        changed[max(0, bisect_right(sentences, change.start - lead, key=lambda sentence: sentence[0]) - 1)] += size
    return any(
        size > min(max(_ALWAYS_FEW, len(han_of(sentences[number][1])) // 3), _NEVER_FEW)
        for number, size in changed.items()
    )
