import json

import pytest

from jiaodui import JiaoduiError
from jiaodui.scoring.grammar.maxmatch import Lattice, SystemEdit
from jiaodui.scoring.grammar.references import GoldEdit
from jiaodui.scoring.grammar.scores import total_of
from jiaodui.scoring.grammar.segmentation import Segmenter
from jiaodui.scoring.grammar.testset import GrammarSet

M2 = """S 我 很 喜欢 念 读 小说 。
A 3 4|||R|||-NONE-|||REQUIRED|||-NONE-|||0
A 4 5|||R|||-NONE-|||REQUIRED|||-NONE-|||1

S 要 关主 新闻 ( 天气 ) 。
A 1 2|||S|||关注||关心|||REQUIRED|||-NONE-|||0

S 我 总是 住 一 家 酒店 。
A 3 3|||M|||在|||REQUIRED|||-NONE-|||0

S 他 来 了 。
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
"""
OUTPUT = "我很喜欢念小说。\n要关心新闻（天气）。\n我总是住到一家酒店。\n他来了。\n"


def evaluate(cli, tmp_path, gold, output, *flags, encoding="utf-8"):
    (tmp_path / "gold").write_text(gold, encoding=encoding)
    (tmp_path / "output").write_text(output, encoding=encoding)
    return cli("evaluate", "gold", "--hypothesis", "output", *flags)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_m2_takes_the_kindest_annotator_and_types_each_edit(cli, tmp_path, encoding):
    gold = M2.replace("\n", "\r\n")
    scores = json.loads(
        evaluate(cli, tmp_path, gold, OUTPUT, "--metric", "m2", "--format", "json", encoding=encoding).out
    )
    assert (scores["correct"], scores["proposed"], scores["gold"]) == (2, 3, 3)
    assert scores["f_score"] == scores["precision"] == pytest.approx(2 / 3)
    found = {name: (s["detection"]["correct"], s["correction"]["correct"]) for name, s in scores["by_type"].items()}
    assert found == {"B": (1, 1), "CC": (0, 0), "CQ": (1, 0), "CD": (1, 1), "CJ": (0, 0)}


def test_characters_are_scored_alike_from_tsv_and_m2(cli, tmp_path):
    tsv = "我很喜欢念读小说。\t我很喜欢读小说。\t我很喜欢念小说。\n要关主新闻(天气)。\t要关注新闻(天气)。\n我总是住一家酒店。\t我总是住在一家酒店。\n他来了。\t他来了。\n"
    from_tsv, from_m2 = (evaluate(cli, tmp_path, gold, OUTPUT, "--metric", "char").text for gold in (tsv, M2))
    assert from_tsv == from_m2
    assert "1 correct of 3 proposed edits, 3 gold" in from_tsv


@pytest.mark.parametrize(
    ("gold", "output", "cause"),
    [
        (M2, "一句。\n", "has 1 sentences"),
        ("S 我\nA 0|||x\n", "我\n", "gold:2"),
        ("我们\t我门\n", "我们\n", "--metric char"),
    ],
)
def test_bad_files_are_named(cli, tmp_path, gold, output, cause):
    result = evaluate(cli, tmp_path, gold, output, "--metric", "m2")
    assert result.status == 2
    assert cause in result.err


def test_a_sign_widened_by_the_gold_is_not_narrowed_again(cli, tmp_path):
    assert (
        "1 correct of 1"
        in evaluate(cli, tmp_path, "你好,我来了\t你好，我来了\n", "你好，我来了\n", "--metric", "char").text
    )


def test_an_edit_may_hold_two_unchanged_words_but_not_three():
    def edits(middle):
        source, new = ("a", *middle, "b"), ("x", *middle, "y")
        return Lattice(source, new).edits([GoldEdit(0, len(source), (new,))])

    assert edits("cd") == [SystemEdit(0, 4, ("x", "c", "d", "y"))]
    assert len(edits("cde")) == 2


def test_a_long_garbled_hypothesis_is_one_edit():
    source, garbled = tuple(map(str, range(40))), ("噪",) * 600
    assert Lattice(source, garbled).edits([]) == [SystemEdit(0, 40, garbled)]


def test_raw_text_keeps_the_sources_boundaries():
    source = ("冬阴功", "很", "好", "，", "我", "学", "它", "的", "做法")
    assert Segmenter([source]).segment(source, "冬阴功很好，我学习它的做法") == (*source[:5], "学习", *source[6:])


@pytest.mark.parametrize(
    "name", ["bart.seg-projected", "t5.seg-projected", "ernie-share.seg-projected", "ernie-share.seg-jieba"]
)
def test_every_sentence_scores_as_in_the_official_scorer(shared, name):
    gold, outputs = (
        GrammarSet(shared / "data/grammar/official/nlpcc18.gold.01.m2", "m2"),
        shared / "data/grammar/outputs",
    )
    outcomes = gold.score_file(outputs / f"nlpcc18.{name}.txt", segmented=True)
    official = [
        tuple(map(int, line.split()[1:])) for line in (outputs / f"nlpcc18.{name}.counts.tsv").read_text().splitlines()
    ]
    assert [(outcome.annotator, *outcome.score) for outcome in outcomes] == official


def test_raw_output_scores_near_the_published_figures(shared):
    grammar = shared / "data/grammar"
    output = grammar / "outputs/nlpcc18.ernie-share.txt"
    by_words = GrammarSet(grammar / "official/nlpcc18.gold.01.m2", "m2")
    assert total_of(by_words.score_file(output, segmented=False)).f_half == pytest.approx(0.3926, abs=0.003)
    assert total_of(by_words.score_file(grammar / "outputs/nlpcc18.source.seg.txt", segmented=True)) == (0, 0, 3745)
    by_characters = GrammarSet(grammar / "official/nlpcc18.char.m2", "char")
    assert total_of(by_characters.score_file(output, segmented=False)).f_half == pytest.approx(0.3745, abs=0.002)
    assert total_of(by_characters.score_file(output.with_suffix(".char.m2"), segmented=False)) == (897, 2028, 3863)
    with pytest.raises(JiaoduiError, match="--metric char"):
        by_words.score_file(output.with_suffix(".char.m2"), segmented=False)
