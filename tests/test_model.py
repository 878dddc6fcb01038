"""What the shipped model finds, and how the rest of a text weighs on a finding."""

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jiaodui import Proofreader
from jiaodui.checks.model.candidate import Score
from jiaodui.checks.model.context import Finding, care_term, lowered, usage_terms
from jiaodui.checks.model.taste import is_no_correction, taste_rule
from jiaodui.lexicon.own_usage import OwnUsage
from jiaodui.lexicon.usage import Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.proofreader import pipeline_of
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
    assert max((edit.confidence for edit in with_corpus), default=0) < alone[0].confidence - 0.02


def test_taste_is_off_in_the_general_profile_below_high(model):
    text = "除了小王，其它人都来了。"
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
    results = [(case, model.check(case["input"]).corrected) for case in cases]
    harmed = {case["kind"] for case, result in results if result not in (case["input"], case["expected"])}
    # The model card names these limits: a rare term loses to a commoner word, and a typo gets the wrong cure.
    assert harmed <= {"technical-term", "one-slip-from-a-known-word"}
    assert sum(case["input"] != result == case["expected"] for case, result in results) >= 2


@pytest.mark.parametrize(
    ("written", "changed", "rule"),
    [
        ("其它的书", "其他的书", "style.disputed"),
        ("他是一个函数", "它是一个函数", "style.disputed"),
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


def test_taiwans_spelling_or_a_doubled_character_is_no_correction(model):
    lexicon = pipeline_of(model).lexicon
    assert is_no_correction("无法想象", Change(3, 4, "像"), lexicon)
    assert not is_no_correction("大部份人", Change(2, 3, "分"), lexicon)
    assert is_no_correction("在就旧版本中", Change(1, 2, "旧"), lexicon)
    assert not is_no_correction("慢漫地走", Change(1, 2, "慢"), lexicon)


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


def finding(sentence, place, new, chance=0.9):
    return Finding(sentence, Score(Change(place, place + 1, new), True, chance, 0))


def test_a_wording_is_excused_only_by_places_that_are_not_doubted_too():
    sentences = [f"{n}号的鲸栖很好。" for n in range(9)]
    own, lexicon = OwnUsage(sentences), Lexicon(Usage.empty())
    once, often, always = (
        usage_terms([finding(sentence, 4, "溪") for sentence in sentences[:doubted]], own, lexicon)[0]
        for doubted in (1, 6, 9)
    )
    assert 2.5 >= once > often > always == 0


def test_a_doubt_counts_for_less_in_a_long_text_with_few_errors():
    errors = [finding(f"{char}建康", 1, "健") for char in "甲乙丙丁戊己庚辛"]
    assert care_term(errors, 2000) == care_term(errors[:1], 20) == 0
    assert 0 < care_term(errors[:1], 5000) < care_term(errors[:1], 50_000) == care_term([], 5_000_000)
    assert lowered(0.5, 0) == 0.5 > lowered(0.5, 1) == pytest.approx(0.269, abs=1e-3)


def test_a_habit_and_a_particle_do_not_make_a_text_look_faulty():
    habit = [finding(f"{n}可以解构赋值", 3, "结") for n in range(9)]
    assert care_term([*habit, finding("跑的很快", 1, "得")], 5000) == care_term(habit[:1], 5000) > 0


def test_a_typo_that_a_form_letter_repeats_is_found_each_time(model):
    text = "".join(f"第{n}位客户，您反映的问提已经解决。" for n in range(10))
    assert [edit.replacement for edit in model.check(text).edits] == ["题"] * 10


@pytest.mark.parametrize(
    "right", ["甲方（买方）：\n乙方（卖方）：", "都这么晚了，他不会来了。", "请查看台风登陆信息。"]
)
def test_one_sensible_reading_is_left_though_another_is_commoner(model, right):
    assert model.check(right).edits == []


PARTICLES = {
    "我们可以很方便的修改配置。": "我们可以很方便地修改配置。",
    "这样就能更好的理解代码。": "这样就能更好地理解代码。",
    "程序运行的越来越慢。": "程序运行得越来越慢。",
    "他不停的刷新页面。": "他不停地刷新页面。",
}


def test_a_wrong_particle_is_found_though_many_write_it(model):
    assert [report.corrected for report in model.check_many(PARTICLES)] == [*PARTICLES.values()]


TYPOS = {
    "我们以经收到了来信。": "我们已经收到了来信。",
    "请再周五之前提交报告。": "请在周五之前提交报告。",
    "这个方案还需要进一步的的讨论。": "这个方案还需要进一步的讨论。",
    "遇到问提可以随时联系我们。": "遇到问题可以随时联系我们。",
    "他终于克服了所有的困男。": "他终于克服了所有的困难。",
    "会议将于下午三点准时开时。": "会议将于下午三点准时开始。",
    "这件事给我留下了深刻的影象。": "这件事给我留下了深刻的印象。",
    "我们必需在天黑之前赶到。": "我们必须在天黑之前赶到。",
}


def test_typos_are_still_found_inside_a_clean_document(model):
    prose = "".join(path.read_text(encoding="utf-8") for path in sorted(CLEAN_PROSE.glob("*.md")))
    fixed = [model.check(f"{prose}\n{typed}").corrected.endswith(meant) for typed, meant in TYPOS.items()]
    assert sum(fixed) >= len(TYPOS) - 1


def test_each_sensitivity_finds_all_that_the_one_before_finds(model):
    text = (
        "".join(TYPOS)
        + "房间很干净，就是隔音差了点，晚上能听隔壁说话。下次有机会还会在来，推荐给大家。这本书写的很细，值的一读。"
    )
    found = [
        {(edit.start, edit.end, edit.replacement) for edit in report.edits}
        for sensitivity in ("low", "normal", "thorough")
        for report in pipeline_of(model).varied(sensitivity=sensitivity).check_many([text])
    ]
    assert set() < found[0] < found[1] <= found[2]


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
    report = Proofreader(checks=["spelling"], sensitivity="high").check("请确保输入的密码是争取的。")
    assert [(edit.original, edit.replacement) for edit in report.edits] == [("争取", "正确")]
