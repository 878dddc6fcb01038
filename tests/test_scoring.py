import json
from pathlib import Path

import pytest

from jiaodui import JiaoduiError
from jiaodui.scoring.pairs import Pair, read_pairs
from jiaodui.scoring.spelling import changes_between, score_spelling


def test_every_metric_on_a_worked_example():
    gold = [{0: "甲"}, {0: "甲", 2: "乙"}, {1: "丙"}, {3: "丁"}, {}, {}]
    made = [{0: "甲"}, {0: "甲", 5: "戊"}, {1: "己"}, {}, {4: "庚"}, {}]
    scores = score_spelling(gold, made)
    assert scores.metrics == {
        "sentence_strict_detection": (2, 4, 4),
        "sentence_strict_correction": (1, 4, 4),
        "sentence_official_detection": (2, 3, 4),
        "sentence_official_correction": (1, 2, 4),
        "character_detection_all_sentences": (3, 5, 5),
        "character_detection_erroneous_only": (3, 4, 5),
        "character_correction_at_gold_positions": (2, 3, 5),
        "character_correction_strict": (2, 5, 5),
    }
    assert (scores.false_positive_rate, scores.accuracy("detection")) == (0.5, 0.5)


def test_the_interval_holds_the_score_and_narrows_with_data():
    gold, made = [{0: "甲"}, {0: "甲"}, {}, {}], [{0: "甲"}, {}, {1: "乙"}, {}]
    (low, high), (near_low, near_high) = (score_spelling(gold * n, made * n).headline_interval() for n in (10, 1000))
    assert low < near_low < 0.5 < near_high < high


def test_an_output_of_another_length_is_never_a_hit():
    assert changes_between("身体建康", "身体健康啊") == {2: "健", 4: "+啊"}


def test_the_official_toy_report(cli, shared):
    toy = shared / "data/spelling/official/SIGHAN15_Toy"
    result = cli("evaluate", f"{toy}_Truth.txt", "--hypothesis", f"{toy}_Result.txt", "--format", "official")
    assert result.text == Path(f"{toy}_Evaluation.txt").read_text("utf-8")


def test_the_realise_counts(cli, shared):
    table = shared / "data/spelling/outputs/realise.sighan15.tsv"
    scores = json.loads(cli("evaluate", table, "--hypothesis", table, "--format", "json").out)
    counts = [scores["metrics"][f"sentence_strict_{level}"]["correct"] for level in ("detection", "correction")]
    assert (scores["erroneous"], scores["changed"], *counts) == (533, 561, 432, 424)
    assert round(scores["headline"]["f1"], 3) == 0.775


def test_sgml(tmp_path):
    (path := tmp_path / "a.sgml").write_text(
        '<ESSAY title="a&b"><TEXT><PASSAGE id="1">再家，再家。</PASSAGE><PASSAGE id="2">好</PASSAGE></TEXT>\n'
        '<MISTAKE id="1" location="4">\n<WRONG>再家</WRONG>\n<CORRECTION>在家</CORRECTION>\n</MISTAKE></ESSAY>',
        encoding="utf-8",
    )
    assert read_pairs(path) == [Pair("再家，再家。", "再家，在家。"), Pair("好", "好")]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("祝你身体建康\t祝你身体健康\r\n\r\n\t\r\n", "gbk"),
        ("source\ttarget\n祝你身体建康\t祝你身体健康", "utf-8-sig"),
        ('测试集\n\n错误句子\t正确句子\n"祝你身体建康"\t"祝你身体健康"\n', "utf-16"),
    ],
)
def test_pairs_as_people_save_them(tmp_path, content, encoding):
    (path := tmp_path / "a.tsv").write_bytes(content.encode(encoding))
    assert read_pairs(path) == [Pair("祝你身体建康", "祝你身体健康")]


@pytest.mark.parametrize(
    ("content", "cause"), [("建康,健康", "a tab"), ("1\t建康\t健康", "first column"), ("", "no sen")]
)
def test_bad_pairs_are_named(tmp_path, content, cause):
    (path := tmp_path / "a.tsv").write_text(content, encoding="utf-8")
    with pytest.raises(JiaoduiError, match=cause):
        read_pairs(path)


def test_the_model_is_scored_on_sighan_input_and_truth(cli):
    Path("in.txt").write_text("(pid=A-1)\t祝你身體建康！\n(pid=A-2)\t你好！", encoding="utf-8")
    Path("truth.txt").write_text("A-1, 5, 健\nA-2, 0", encoding="utf-8")
    assert "F1: 100.0" in cli("evaluate", "truth.txt", "--input", "in.txt", "--metric", "spelling").text
    assert "--input" in cli("evaluate", "truth.txt").err


def test_unequal_pairs_are_skipped_and_counted(cli):
    Path("gold.tsv").write_text("身体建康\t身体健康\n办公公室\t办公室\n", encoding="utf-8")
    Path("out.txt").write_text("身体健康\n办公室\n", encoding="utf-8")
    scores = json.loads(cli("evaluate", "gold.tsv", "--hypothesis", "out.txt", "--format", "json").out)
    assert (scores["sentences"], scores["skipped_unequal_length"], scores["headline"]["f1"]) == (1, 1, 1)
    Path("out.txt").write_text("一\n二\n三\n", encoding="utf-8")
    assert "has 3 sentences" in cli("evaluate", "gold.tsv", "--hypothesis", "out.txt").err
