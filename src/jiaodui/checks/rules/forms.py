"""For rules that look words up in a table of wrong forms."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation
from rapidfuzz.distance import Postfix, Prefix

from jiaodui.checks.rule import Context, Finder, Hit
from jiaodui.checks.rules.exemptions import follows_surname, keeps_its_spelling
from jiaodui.checks.rules.surroundings import sentence_after, sentence_before
from jiaodui.hanzi.glyphs import all_glyphs
from jiaodui.hanzi.similarity import shape_likeness, slur
from jiaodui.lexicon.lists import rows_of
from jiaodui.lexicon.segmentation import is_listed, words_over

_IDIOM = 4
# The dictionary joins these to a neighbour (很精), which is no reason to part 精采.
_LOOSE = ("", "很", "太", "最", "更", "的", "了")
_MUCH_ALIKE = 0.8


def matcher_of(words: list[str]) -> AhoCorasick:
    return AhoCorasick(words, implementation=Implementation.ContiguousNFA)


def is_plain_slip(typed: str, meant: str) -> bool:
    """Whether they differ in one character, which sounds the same or looks much the same."""
    differing = [(one, other) for one, other in zip(typed, meant, strict=False) if one != other]
    if len(typed) != len(meant) or len(differing) != 1 or not all(char in all_glyphs() for char in differing[0]):
        return False
    one, other = (all_glyphs()[char] for char in differing[0])
    return slur(one.syllables[0]) in map(slur, other.syllables) or shape_likeness(one, other) >= _MUCH_ALIKE


def respelling(start: int, typed: str, meant: str) -> Hit:
    """Changes only the characters that differ. The message may name the words as `{typed}` and `{meant}`."""
    head = Prefix.similarity(typed, meant)
    tail = Postfix.similarity(typed[head:], meant[head:])
    details = {"typed": typed, "meant": meant}
    return Hit(start + head, start + len(typed) - tail, meant[head : len(meant) - tail], details)


@cache
def _two_readings() -> frozenset[str]:
    return frozenset(form for row in rows_of("two_readings") for form in row)


def has_two_readings(text: str, start: int, end: int) -> bool:
    """Whether the span is in a miswritten word whose characters may also be words of their own: 座位按排编号."""
    spans = ((at, at + size) for size in (2, 3) for at in range(max(0, end - size), start + 1))
    return any(text[a:b] in _two_readings() for a, b in spans)


def is_used_as_word(text: str, start: int, typed: str, meant: str) -> bool:
    """Whether these characters belong together, and are no name and no example of the mistake."""
    end, change = start + len(typed), respelling(start, typed, meant)
    for word in words_over(text, start, end):
        if word.start <= start and end <= word.end:
            # The dictionary has common mistakes too: 大部份 is one, since 大部分 is a word, but 磁器口 is a place.
            if word.text.removeprefix(typed) not in ("", "在", "于") and not is_listed(word.text.replace(typed, meant)):
                return False
            continue
        # Four characters hardly meet by chance, unless the wrong one is part of the next word.
        may_be_chance = len(typed) < _IDIOM or (word.start < change.end and change.start < word.end)
        if may_be_chance and text[word.start : start] + text[end : word.end] not in _LOOSE:
            return False
    # In 形参预设 the segmenter may as well have chosen 预设.
    rival = text[start - 1 : start + 1] if change.start == start else text[end - 1 : end + 1]
    loose = start - 1 if change.start == start else end
    if len(typed) == len(rival) == 2 and is_listed(rival) and len(words_over(text, loose, loose + 1)[0].text) == 1:
        return False
    is_explained = (
        meant in sentence_before(text, start)[-12:] + "\n" + sentence_after(text, end)[:12] and len(typed) >= _IDIOM
    )
    is_name = len(typed) == 2 and follows_surname(text, start)
    return not (is_explained or is_name or keeps_its_spelling(text, start, end))


def listed_in(table: Callable[[], Mapping[str, str]]) -> Finder:
    """`table` gives the right form of each wrong one."""

    @cache
    def loaded() -> tuple[Mapping[str, str], AhoCorasick]:
        forms = table()
        return forms, matcher_of([*forms])

    def find(context: Context) -> Iterator[Hit]:
        forms, matcher = loaded()
        for _, start, end in matcher.find_matches_as_indexes(context.text, overlapping=True):
            typed = context.text[start:end]
            if is_used_as_word(context.text, start, typed, forms[typed]):
                yield respelling(start, typed, forms[typed])

    return find
