import re
from random import Random

from jiaodui import Edit, Report
from jiaodui.checks.model.second_round import found_after
from jiaodui.text.edit import Verdict, settle


def rules(**changes):
    def check(sentence):
        return [
            Edit(*match.span(), match[0], new, "spelling" if len(new) == len(match[0]) == 1 else "word", 0.9)
            for pattern, new in changes.values()
            for match in re.finditer(pattern, sentence)
        ]

    return check


def twice(sentence, check):
    edits = check(sentence)
    return Report(sentence, settle(Verdict(edits + found_after(sentence, edits, check), []))).corrected


def test_an_error_that_another_hid_is_placed_in_the_original():
    check = rules(extra=("赘赘", ""), hidden=("(?<=我身体)建", "健"), beside=("(?<=健)糠", "康"))
    assert twice("我赘赘身体建糠", check) == "我身体健糠"
    assert twice("我身体建糠", check) == "我身体健康"


def test_a_correction_is_neither_undone_nor_built_on():
    assert twice("他再家", rules(there=("再", "在"), back=("在", "再"))) == "他在家"
    assert twice("甲赘乙", rules(extra=("赘", ""), across=("甲乙", "乙甲"), gap=("(?<=甲)(?=乙)", "和"))) == "甲乙"


def test_a_sentence_without_edits_is_not_checked_again():
    assert found_after("你好", [], None) == []


def test_later_edits_quote_the_original_and_displace_no_earlier_one():
    random, kept = Random(0), 0

    def check(sentence):
        starts = (random.randrange(len(sentence) + 1) for _ in range(3))
        spans = ((start, min(len(sentence), start + random.randrange(3))) for start in starts)
        changes = ((start, end, "新" * random.randrange(start == end, 3)) for start, end in spans)
        return [
            Edit(a, b, sentence[a:b], new, "spelling" if b - a == len(new) == 1 else "word", random.random())
            for a, b, new in changes
        ]

    sentence = "一二三四五六七八九十百千"
    for _ in range(2000):
        edits = check(sentence)
        later = found_after(sentence, edits, check)
        assert all(edit.start >= 0 and sentence[edit.start : edit.end] == edit.original for edit in later)
        made = settle(Verdict(edits, []))
        assert set(made) <= set(settle(Verdict(made + later, [])))
        kept += len(later)
    assert kept > 1000
