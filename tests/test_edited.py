"""The rankers for edited text, as the shipped model has them, and the parts that need no model."""

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jiaodui import Proofreader
from jiaodui.checks.model.edited.weighing import Alarm, faultiness, in_such_a_text, independent
from jiaodui.checks.model.taste import is_taiwanese, taste_rule
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.text.alignment import Change, align

CLEAN_PROSE = Path(__file__).with_name("clean_prose")
CHECKS = ["spelling", "grammar"]


@pytest.fixture(scope="module")
def model():
    return Proofreader(checks=CHECKS, language="en")


def test_the_findings_on_clean_prose_are_those_of_the_snapshot(model):
    """A new false alarm shows here as a diff. Add it to findings.txt only if the model gains more elsewhere."""
    found = [
        f"{path.name}: {report.text[: e.start].rpartition(chr(10))[2][-6:]}⟦{e.original}→{e.replacement}⟧"
        for path in sorted(CLEAN_PROSE.glob("*.md"))
        for report in [model.check(path.read_text(encoding="utf-8"))]
        for e in report.edits
    ]
    assert found == (CLEAN_PROSE / "findings.txt").read_text(encoding="utf-8").splitlines()


def test_two_wrong_characters_of_a_word_are_one_finding(model):
    [edit] = model.check("请确保输入的密码是争取的。").edits
    assert (edit.original, edit.replacement, edit.kind) == ("争取", "正确", "spelling")


def test_the_reason_names_the_word(model):
    [edit] = model.check("我们这样做的目地是减少重复的代码。").edits
    assert (edit.rule, edit.message.rpartition(": ")[2]) == ("spelling.character", "目地 → 目的")


def test_a_corpus_makes_its_own_term_less_suspect():
    text = "新的版本改进了图书官的缓存。"
    corpus = [f"{n}：我们的产品叫图书官，{use}图书官的文档。" for n in range(40) for use in ("请读", "这是", "更新")]
    alone, with_corpus = (Proofreader(checks=CHECKS, corpus=texts).check(text).edits for texts in (None, corpus))
    assert [edit.replacement for edit in alone] == ["馆"]
    assert all(edit.confidence < alone[0].confidence for edit in with_corpus)


def test_taste_is_off_in_the_general_profile_below_high(model):
    text = "其它问题以后再谈。"
    assert model.check(text).edits == []
    [edit] = Proofreader(checks=CHECKS, profile="publishing").check(text).edits
    assert (edit.replacement, edit.rule) == ("他", "style.disputed")


def test_hong_kongs_forms_are_kept(model):
    assert model.check("屋裏很暗，他着急地走進廚房裏，找不到圖書官的卡。").corrected.endswith(
        "廚房裏，找不到圖書館的卡。"
    )


def test_the_kinds_that_the_model_got_wrong(shared, model):
    with (shared / "cases/model-faults.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    # A miss is allowed. The false alarm that remains is in the model card.
    results = [(case, model.check(case["input"]).corrected) for case in cases]
    harmed = [case["kind"] for case, result in results if result not in (case["input"], case["expected"])]
    assert harmed == ["technical-term"]


@pytest.mark.parametrize(
    ("written", "changed", "rule"),
    [
        ("其它的书", "其他的书", "style.disputed"),
        ("它们来了", "他们来了", ""),
        ("登录帐号", "登录账号", "style.disputed"),
        ("我们要作的事", "我们要做的事", "style.disputed"),
        ("他的工做很忙", "他的工作很忙", ""),
        ("做为老师", "作为老师", ""),
        ("深入的研究", "深入研究", "style.optional"),
        ("我的的书", "我的书", ""),
        ("下雨就不去", "下雨，就不去", "style.comma"),
    ],
)
def test_taste_is_told_from_error(written, changed, rule):
    assert taste_rule(written, *align(written, changed)) == rule


def test_taiwans_norm_is_no_correction():
    assert is_taiwanese("无法想象", Change(3, 4, "像"))
    assert not is_taiwanese("大部份人", Change(2, 3, "分"))


@given(
    st.lists(st.text("甲乙丙", min_size=1, max_size=8), max_size=6, unique=True),
    st.text("甲乙丙", min_size=1, max_size=4),
)
def test_own_usage_counts_each_run(sentences, run):
    half = len(sentences) // 2
    own = OwnUsage(sentences[:half], OwnUsage(sentences[half:]))
    assert own.counts([run]).tolist() == [sum(s.startswith(run, at) for s in sentences for at in range(len(s)))]


def test_a_copied_sentence_counts_once_and_in_either_script():
    own = OwnUsage(["解构赋值。解构赋值。", "解構很方便。"], OwnUsage(["解构赋值。"]))
    assert own.counts(["解构", "结构"]).tolist() == [2, 0]


def test_a_doubt_is_believed_more_in_a_faulty_text_and_less_in_a_clean_one():
    clean, short, faulty = (
        in_such_a_text(1, faultiness([1, *others], expected, 0.2))
        for others, expected in (([], 5), ([], 0.01), ([50] * 5, 0.1))
    )
    assert clean < 0.5 < short < faulty


def test_many_weak_alarms_do_not_make_a_text_look_faulty():
    weak, strong = (in_such_a_text(1, faultiness(odds, 1.5, 0.8)) for odds in ([0.1] * 20, [2] * 5))
    assert weak < 0.7 < strong


def test_sway_limits_a_rise_and_never_a_fall():
    draft, chapter = faultiness([50] * 5, 0.1, 0.8), faultiness([], 10, 0.8)
    none, half, whole = (in_such_a_text(0.25, draft, sway) for sway in (0, 0.5, 1))
    assert pytest.approx(0.2) == none < half < whole
    assert in_such_a_text(0.25, chapter, 0) == in_such_a_text(0.25, chapter) < 0.2


@pytest.mark.parametrize(
    "right",
    ["新来的管护员正在巡山。", "村里的协管员挨家挨户地登记。", "馆里的藏品已经清点完毕。", "这批样衣下周寄出。"],
)
def test_errors_nearby_do_not_spoil_a_derived_or_rare_word(model, right):
    draft = "我们以经收到了来信。祝你身体建康！他在图书官看书。请大家再接再励。"
    corrected = model.check(draft + right).corrected
    assert corrected.startswith("我们已经")
    assert corrected.endswith(right)


def test_at_high_a_word_is_not_left_half_mended():
    report = Proofreader(checks=["spelling"], sensitivity="high").check("因为我们没有方法借收了。")
    assert [(edit.original, edit.replacement) for edit in report.edits] == [("借收", "接受")]


def test_a_habit_and_a_particle_do_not_make_a_text_look_faulty():
    found = [
        Alarm("解构赋值", Change(0, 1, "结"), 0),
        Alarm("可以解构", Change(2, 3, "结"), 0),
        Alarm("跑的很快", Change(1, 2, "得"), 0),
        Alarm("身体建康", Change(2, 3, "健"), 0),
    ]
    assert independent(found, [2, 3, 9, 5]) == [5, 3]
