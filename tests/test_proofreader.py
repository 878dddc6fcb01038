import csv
from itertools import islice, pairwise, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jiaodui import JiaoduiError, Proofreader
from jiaodui.checks.glossary.file import parse_glossary
from jiaodui.checks.model.candidate import MARKS
from jiaodui.compat import MacBertCorrector
from jiaodui.text.script import is_all_han

TEXTS = ["祝你身体建康！", "", "请大家准时参家会议。今天的天汽很好。", "ok", "他的态度很成恳，我们都原亮了他。"]


def test_the_designs_example(proofreader):
    report = proofreader.check("祝你身体建康！")
    [edit] = report.edits
    assert report.corrected == "祝你身体健康！"
    assert (edit.start, edit.end, edit.original, edit.replacement, edit.kind) == (4, 5, "建", "健", "spelling")
    assert (edit.message, type(edit.alternatives)) == ("same sound (jian), similar shape: 建康 → 健康", tuple)
    assert 0.5 < edit.confidence <= 1


def test_reported_faults(shared):
    with (shared / "cases/reported-faults.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    glossaries = {case["glossary"] for case in cases}
    readers = {text: Proofreader(glossary=parse_glossary(text.split(";"), "")) for text in glossaries}
    results = [(case, readers[case["glossary"]].check(case["input"]).corrected) for case in cases]
    assert [(case["kind"], result) for case, result in results if result != case["expected"]] == []


@pytest.mark.parametrize(
    "beside", ["iPhone 15", "🎂", "𠮷", "\r\n", "\u3000", "\ud83d", "ǅİ", "\x00", "Ａ１", "[MASK]"]
)
def test_other_characters_are_untouched_and_hide_no_error(proofreader, beside):
    assert proofreader.check(f"{beside}祝你身体建康{beside}").corrected == f"{beside}祝你身体健康{beside}"


def test_a_long_text_without_stops_is_checked_to_its_end(proofreader):
    text = "我们沿着河边的小路一直往北走，" * 50 + "祝你身体建康"
    assert [edit.start for edit in proofreader.check(text).edits] == [len(text) - 2]


@given(
    st.lists(st.one_of(st.text(st.characters(), max_size=6), st.sampled_from([*TEXTS, "身體建康", "高数"])), max_size=4)
)
def test_the_promises_about_edits(with_glossary, pieces):
    text = "".join(pieces)
    report = with_glossary.check(text)
    assert all(text[e.start : e.end] == e.original != e.replacement for e in report.edits)
    assert all(a.end <= b.start for a, b in pairwise(report.edits))
    assert all(
        is_all_han("字" + (e.original + e.replacement).strip(MARKS)) and 0 <= e.confidence <= 1 for e in report.edits
    )
    for edit in reversed(report.edits):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    assert report.corrected == text


@pytest.fixture(scope="module")
def with_glossary():
    return Proofreader(checks=["spelling", "grammar"], sensitivity="high", glossary={"高数": "高等数学"})


def test_a_text_alone_and_among_others_gets_the_same_report():
    alone = Proofreader()
    assert list(Proofreader().check_many(TEXTS[::-1]))[::-1] == [alone.check(text) for text in TEXTS]


def test_check_many_is_lazy(proofreader):
    assert [r.corrected for r in islice(proofreader.check_many(repeat(TEXTS[0])), 2)] == ["祝你身体健康！"] * 2


def test_lower_sensitivity_only_drops_edits(with_glossary):
    text = "".join(TEXTS) + "我觉得他做的很好，因该给他一个机会，在说他也不是故意得。"
    low, high = Proofreader(sensitivity="low").check(text), with_glossary.check(text)
    assert set() < {(e.start, e.replacement) for e in low.edits} < {(e.start, e.replacement) for e in high.edits}


def test_fast_still_finds_a_plain_slip_and_messages_can_be_chinese():
    assert Proofreader(fast=True, language="zh").check(TEXTS[0]).edits[0].message == "同音（jian），形近：建康 → 健康"


def test_traditional_script_is_corrected_in_its_own_script(proofreader):
    report = proofreader.check("這裡的臺灣朋友說，我們明天去圖書官看書。")
    assert report.corrected == "這裡的臺灣朋友說，我們明天去圖書館看書。"


@pytest.mark.parametrize(
    "text", ["今日は天気がいいので、図書館へ行きます。", "身體建康을 위해 運動한다.", "见 https://a.cn/祝你身体建康"]
)
def test_what_is_not_chinese_prose_is_left_alone(with_glossary, text):
    assert with_glossary.check(text).edits == []


@pytest.mark.parametrize("name", ["邬承砚", "周做民", "林惟一", "徐象东"])
def test_names_are_left_and_a_slip_after_a_surname_is_not(proofreader, name):
    text = f"记者昨天采访了{name}。他的老家在枞阳县。"
    assert proofreader.check(f"{text}老赵因该来了。").corrected == f"{text}老赵应该来了。"


def test_a_repeated_typo_of_a_dictionary_word_is_still_reported(proofreader):
    assert len(proofreader.check("我们去图书官看书。" * 5).edits) == 5


@pytest.mark.parametrize(
    "keywords",
    [{"sensitivity": "max"}, {"checks": ["style"]}, {"device": "tpu"}, {"language": "fr"}, {"model": "nowhere"}],
)
def test_bad_arguments_are_refused(keywords):
    with pytest.raises(JiaoduiError):
        Proofreader(**keywords)


def test_pycorrectors_interface():
    corrector = MacBertCorrector()
    expected = {"source": "🎂祝你身体建康！", "target": "🎂祝你身体健康！", "errors": [("建", "健", 5)]}
    assert corrector.correct("🎂祝你身体建康！") == expected
    assert corrector.correct_batch([expected["source"], ""], max_length=2) == [
        expected,
        {"source": "", "target": "", "errors": []},
    ]
    assert corrector.correct(expected["source"], threshold=1.1)["errors"] == []
