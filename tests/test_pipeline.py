"""How checkers combine: what displaces what, notes, and documents that are streamed."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jiaodui import Edit, Proofreader
from jiaodui.checks.registry import all_rules
from jiaodui.checks.rules.numerals import in_hanzi, value_of
from jiaodui.documents import textfile
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.proofreader import pipeline_of
from jiaodui.text.edit import Verdict, settle


@pytest.fixture(scope="module")
def by_rules():
    return pipeline_of(Proofreader(checks=["rules"], glossary={"云禾": "云禾", "2KG": "2千克"}))


def check(pipeline, text, **preferences):
    [report] = pipeline.varied(**preferences).check_many([text])
    return report


def found(pipeline, text, extension="txt", **preferences):
    document = open_document(text.encode(), extension, ReadOptions())
    return list(find_in(document, pipeline.varied(**preferences)))


def test_a_note_is_reported_and_never_applied(by_rules):
    report = check(by_rules, "请于6月31日前报名,谢谢。")
    [note] = report.notes
    assert (note.rule, note.original, note.replacement) == ("date.impossible", "6月31日", "6月31日")
    assert report.corrected == "请于6月31日前报名，谢谢。"
    assert [finding.writable for finding in found(by_rules, report.text)] == [False, True]


def test_the_released_checks_run_no_rule():
    report = Proofreader(checks=[]).check("请于6月31日前报名,谢谢。")
    assert report.edits + report.notes == []


@pytest.mark.parametrize("preferences", [{"sensitivity": "low"}, {"unseen": True}])
def test_only_safe_rules_make_edits_that_nobody_will_see(by_rules, preferences):
    text = "2024年10月1日（星期三）放假,请转告。"
    assert [edit.rule for edit in check(by_rules, text).edits] == ["date.weekday", "punctuation.width"]
    assert [edit.rule for edit in check(by_rules, text, **preferences).edits] == ["punctuation.width"]


def test_an_ignored_rule_displaces_nothing(by_rules):
    assert check(by_rules, "行李限重2KG。").corrected == "行李限重2千克。"
    assert check(by_rules, "行李限重2KG。", ignore=["glossary"]).corrected == "行李限重2kg。"


def test_a_protected_word_does_not_shield_the_mark_beside_it(by_rules):
    assert check(by_rules, "请联系云禾,谢谢。").corrected == "请联系云禾，谢谢。"


def test_a_swapped_mark_leaves_room_for_a_rewording_but_not_for_another_mark():
    comma = Edit(2, 3, ",", "，", "punctuation", 1)
    order, extra = Edit(0, 2, "重严", "严重", "order", 0.9), Edit(3, 3, "", "，", "punctuation", 0.9)
    assert settle(Verdict([comma], []), Verdict([order, extra], [])) == [order, comma]


def test_no_rule_looks_into_an_address_or_japanese(by_rules):
    report = check(by_rules, "见 https://a.cn/6月31日,通知 一文。\n今日は6月31日です。", profile="official")
    assert report.edits + report.notes == []


def test_a_habit_is_a_finding_only_beyond_general(by_rules):
    text = '大家都说"真好",雨停了,天晴了.'
    assert check(by_rules, text).edits == []
    assert check(by_rules, text, profile="publishing").corrected == "大家都说“真好”，雨停了，天晴了。"


def test_a_streamed_file_is_judged_as_a_whole(by_rules, monkeypatch):
    text = "一、目标\n雨停了,天晴了。\n二、任务\n风停了,云散了。\n四、保障\n水退了,路通了。\n"
    whole = [(finding.place.line, finding.edit.rule) for finding in found(by_rules, text)]
    monkeypatch.setattr(textfile, "STRETCH_CHARACTERS", 8)
    assert [(finding.place.line, finding.edit.rule) for finding in found(by_rules, text)] == whole
    assert whole == [(5, "numbering.sequence")]


def test_texts_checked_together_share_nothing(by_rules):
    reports = by_rules.check_many(["一、目标\n二、任务", "四、保障"])
    assert [report.edits + report.notes for report in reports] == [[], []]


def test_a_formats_own_headings_are_known_to_the_rules(by_rules):
    [finding] = found(by_rules, "# 安装方法。\n\n先下载。\n", "md", profile="publishing")
    assert (finding.edit.rule, finding.place.line) == ("punctuation.heading_stop", 1)


EXAMPLES = sorted(text for rule in all_rules().values() for text in (*rule.wrong, *rule.right))
PIECES = st.one_of(
    st.sampled_from(EXAMPLES).flatmap(lambda text: st.integers(0, len(text)).map(lambda at: text[at:] + text[:at])),
    st.text('“”‘’（）()《》"，。、.,:：0139０٣〇一十年月日第章图①\n \ud800', max_size=8),
)


@given(st.lists(PIECES, max_size=8).map("".join))
def test_the_promises_about_findings_hold_for_every_rule(by_rules, text):
    report = check(by_rules, text, profile="official")
    assert all(text[e.start : e.end] == e.original != e.replacement for e in report.edits)
    assert all(text[e.start : e.end] == e.original == e.replacement != "" for e in report.notes)
    assert all(a.end <= b.start for a, b in pairwise(report.edits))
    assert all(e.message and e.rule in all_rules() for e in report.edits + report.notes)


def test_numerals_are_read_as_they_are_written():
    assert [*map(in_hanzi, (10, 23, 105, 110, 2005))] == ["十", "二十三", "一百零五", "一百一十", "二千零五"]
    assert all(value_of(in_hanzi(number)) == number for number in range(1, 1200))
