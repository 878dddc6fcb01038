import re
from random import Random

from jiaodui.checks.model.candidate import Score
from jiaodui.checks.model.second_round import found_after
from jiaodui.text.alignment import Change
from jiaodui.text.edit import splice


def twice(sentence, **rules):
    def scores(text):
        found = ((match, new) for pattern, new in rules.values() for match in re.finditer(pattern, text))
        return [Score(Change(*match.span(), new), True, 0, 0.9) for match, new in found]

    first = scores(sentence)
    return splice(sentence, sorted(score.change for score in first + found_after(sentence, first, 0.5, scores)))


def test_an_error_that_another_hid_is_placed_in_the_original():
    assert twice("我赘赘身体建糠", extra=("赘赘", ""), hidden=("(?<=我身体)建", "健")) == "我身体健糠"


def test_a_correction_is_neither_undone_nor_built_on():
    assert twice("他再家", there=("再", "在"), back=("在", "再")) == "他在家"
    assert twice("甲赘乙", extra=("赘", ""), across=("甲乙", "乙甲"), gap=("(?<=甲)(?=乙)", "和")) == "甲乙"


def test_a_sentence_without_likely_changes_is_not_scored_again():
    assert found_after("你好", [Score(Change(0, 1, "您"), True, 0, 0.4)], 0.5, None) == []


def test_a_later_change_covers_the_same_characters_in_the_original():
    random, kept, sentence, meant = Random(0), 0, "一二三四五六七八九十百千", {}

    def scores(text):
        starts = (random.randrange(len(text) + 1) for _ in range(3))
        spans = [(start, min(len(text), start + random.randrange(3))) for start in starts]
        changes = [Change(start, end, "新" * random.randrange(start == end, 3)) for start, end in spans]
        found = [Score(change, True, 0, random.random()) for change in changes]
        meant["texts"] = {(text[start:end], new) for start, end, new in changes}
        return found

    for _ in range(2000):
        later = found_after(sentence, scores(sentence), 0.2, scores)
        assert {(sentence[start:end], new) for (start, end, new), *_ in later} <= meant["texts"]
        kept += len(later)
    assert kept > 1000
