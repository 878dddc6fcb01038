from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import SENTENCES

from jiaodui import Edit, Proofreader
from jiaodui.checks.model.candidate import BLANK, MARKS
from jiaodui.checks.model.first_pass import Tagging
from jiaodui.checks.model.proposals.tags import TagReader
from jiaodui.checks.model.tags import Action, Gap
from jiaodui.runtime.folder import SHIPPED, ModelFolder, Tagger
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import align
from jiaodui.text.edit import Verdict, settle, splice
from jiaodui.text.script import has_han
from jiaodui.training.grammar.labels import label, matcher
from jiaodui.training.grammar.slips import Slipper

TAGGER = Tagger(insertions=("，", "了"), marks=("，", "？"))


@pytest.fixture(scope="module")
def vocabulary():
    return ModelFolder(SHIPPED).vocabulary


@given(st.text("我们的书，a", max_size=9), st.text("我们的书，a", max_size=9))
def test_an_alignment_rebuilds_its_target(source, target):
    assert splice(source, align(source, target)) == target


@pytest.mark.parametrize(
    ("source", "target", "actions", "gaps"),
    [
        ("办公公室", "办公室", {2: Action.DELETE}, {}),
        ("迫不及地", "迫不及待地", {}, {3: Gap.ONE}),
        ("他来", "他来了", {}, {2: len(Gap) + 1}),
        ("要护保它", "要保护它", {1: Action.MOVE_LATER, 2: Action.MOVE_EARLIER}, {}),
        ("我会去", "我可以去", {1: Action.REPLACE_WITH_TWO}, {}),
        ("好吗。", "好吗？", {2: len(Action) + 1}, {}),
    ],
)
def test_pairs_become_tags(vocabulary, source, target, actions, gaps):
    assert label(Pair(source, target), TAGGER, vocabulary) == (Pair(source, source), (actions, gaps))


def test_a_sound_alike_is_left_to_spelling(vocabulary):
    assert label(Pair("很建康的的人", "很健康的人"), TAGGER, vocabulary) == (
        ("很建康的的人", "很健康的的人"),
        ({4: 1}, {}),
    )


def test_a_blank_is_right_where_some_filling_would_be():
    is_right = matcher(Pair("迫不及地来", "迫不及待地来"))
    changes = [(3, 3, BLANK), (3, 3, "待"), (3, 3, BLANK * 2), (2, 2, BLANK), (3, 3, "时")]
    assert [*map(is_right, changes)] == [True, True, False, False, False]
    assert not matcher(Pair("很好", "很好"))((0, 1, BLANK))


def test_made_up_slips_are_of_every_sort():
    slipper = Slipper(SENTENCES, [])
    made = [slipper.slip(text, 1, Random(seed)) for seed in range(40) for text in SENTENCES]
    assert {np.sign(len(pair.source) - len(pair.target)) for pair in made if pair.source != pair.target} == {-1, 0, 1}


def test_a_learners_addition_is_repeated_beside_either_of_its_neighbours():
    slipper = Slipper(SENTENCES, [Pair("我昨天都看书", "我昨天看书")], "learner")
    made = {slipper.slip(text, 1, Random(seed)).source for seed in range(60) for text in SENTENCES}
    assert {"我们今天都去学校。", "他在图书馆都看书。"} <= made


@given(st.lists(st.sampled_from([*"我们的书，。！ 3🎂“\ufffc", "iPad", "𪚥"]), max_size=10), st.integers(0, 99))
def test_whatever_the_tagger_says_only_han_and_marks_change(vocabulary, pieces, seed):
    text, draw = "".join(pieces), np.random.default_rng(seed)
    tokens = vocabulary.encode(text)
    tagging = Tagging(*(draw.dirichlet([0.3] * size, len(tokens.ids)) for size in (len(Action) + 2, len(Gap) + 2)))
    for rewording in TagReader(text, tokens, tagging, vocabulary).rewordings(TAGGER):
        start, end, _ = rewording.change
        assert 0 <= start <= end <= len(text)
        assert all(char in MARKS or (has_han(char) and char != "𪚥") for char in text[start:end])
        assert splice(text, [rewording.change]).count("iPad") == text.count("iPad")


def edit(start, end, kind, confidence):
    return Edit(start, end, "旧" * (end - start), "新", kind, confidence)


def test_of_rival_edits_the_surer_stands_and_slips_may_stand_side_by_side():
    slip, neighbour, extra = edit(2, 3, "spelling", 0.7), edit(1, 2, "spelling", 0.6), edit(3, 4, "extra", 0.9)
    assert settle(Verdict([slip, neighbour], [])) == [neighbour, slip]
    assert settle(Verdict([slip, neighbour, extra], [])) == [neighbour, extra]
    assert settle(Verdict([edit(5, 5, "missing", 0.5), edit(5, 5, "missing", 0.6)], [])) == [edit(5, 5, "missing", 0.6)]


@pytest.mark.parametrize(("place", "kept"), [(1, True), (2, False), (3, False), (5, False), (6, True)])
def test_nothing_is_inserted_in_or_against_a_protected_span(place, kept):
    assert bool(settle(Verdict([], [(2, 5)]), Verdict([edit(place, place, "missing", 1)], []))) == kept


@pytest.mark.parametrize(
    ("text", "corrected", "kinds"),
    [
        ("我们一定要护保好这片森林。", "我们一定要保护好这片森林。", ["order"]),
        ("他的成绩一直名列前，老师很喜欢他。", "他的成绩一直名列前茅，老师很喜欢他。", ["missing"]),
        ("他的成绩一直名列前茅，老师很喜欢他。", "他的成绩一直名列前茅，老师很喜欢他。", []),
    ],
)
def test_the_shipped_grammar_check_is_on_by_default(proofreader, text, corrected, kinds):
    report = proofreader.check(text)
    assert (report.corrected, [edit.kind for edit in report.edits]) == (corrected, kinds)
    assert Proofreader(checks=["spelling"]).check(text).edits == []
