"""Fitting the ranker and its thresholds, on toy models."""

import json
from random import Random

import numpy as np
import pytest

pytest.importorskip("torch")

from conftest import ROOT
from toy import SENTENCES, toy_pairs

from jiaodui import JiaoduiError, Proofreader
from jiaodui.runtime.folder import ModelFolder
from jiaodui.text.alignment import Change
from jiaodui.training.grammar.slips import Slipper
from jiaodui.training.ranker.thresholds import Judged, calibration, least_confidence
from jiaodui.training.ranker.verdicts import HEADING, Verdicts, verdict_line
from jiaodui.training.recipe import Source
from jiaodui.training.sources import read_source

ENCODER = f"""
kind = "plome"
stage = "finetune"
start = {json.dumps(str(ROOT / "tests/released/2/model"))}
output = "encoder"
train = [{{ path = "fixes.tsv", layout = "fixes", grammar = true }}]
dev = [{{ path = "passages.jsonl", layout = "manuscripts", grammar = true }}]
schedule = {{ steps = 2 }}
[network]
outputs = "simplified"
prior = true
variant = "bert"
tagger = {{ width = 32 }}
screen = {{ layers = 1, width = 16 }}
"""
RANKER = """
kind = "ranker"
output = "ranked"
verdicts = "verdicts.tsv"
trees = 60
examples = [
    { path = "fixes.tsv", layout = "fixes" },
    { path = "fixes.tsv", layout = "fixes", writer = "learner" },
    { path = "prose.tsv", layout = "prose", take = 10, judged = true },
]
counted = { corpus = [{ path = "corpus.txt" }], prose = "prose.tsv" }
passages = { path = "passages.jsonl", false_alarms = { thorough = 100 } }
documents = { path = "documents.tsv", false_alarms = { normal = 0, low = 0 } }
"""


def write_rows(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def write_passages(path, *passages):
    write_rows(path, ([json.dumps({"source": "s", "text": text, "errors": errors})] for text, errors in passages))


def test_one_command_trains_the_encoder_and_fits_its_ranker(cli, own_cache, tmp_path):
    slipper, random = Slipper(SENTENCES, []), Random(1)
    slipped = [slipper.slip(f"{n}{random.choice(SENTENCES)}", 1.5, random) for n in range(200)]
    pairs = [*toy_pairs(80, "fixes"), *slipped]
    write_rows(tmp_path / "fixes.tsv", ([*pair, "sound", "sure", f"r{n % 9}"] for n, pair in enumerate(pairs)))
    write_rows(tmp_path / "prose.tsv", ([f"r{n % 9}", f"{n}{SENTENCES[n % 6]}"] for n in range(90)))
    write_rows(tmp_path / "corpus.txt", ([f"{text[:-1]}{n}"] for n in range(5) for text in SENTENCES))
    write_passages(tmp_path / "passages.jsonl", ("8明天天汽很好。9大家再见！", [[4, 5, "气", "wrong", True]]))
    typo = "7祝你身体建康！"
    write_rows(tmp_path / "documents.tsv", (["d", text] for text in (typo, *SENTENCES)))
    write_rows(tmp_path / "verdicts.tsv", [[HEADING]])
    (tmp_path / "1-encoder.toml").write_text(ENCODER)
    (tmp_path / "2-ranker.toml").write_text(RANKER)

    def fitted():
        assert cli("train", ".").status == 0
        return Proofreader(model=tmp_path / "ranked").check("\n".join((typo, *SENTENCES))).corrected.split("\n")[0]

    # A finding without a verdict counts as a false alarm, of which this recipe allows none.
    assert fitted() == typo
    assert "7祝你身体⟦建→健⟧康！" in (tmp_path / "ranked/work/unjudged.tsv").read_text(encoding="utf-8")
    write_rows(tmp_path / "verdicts.tsv", [[HEADING], [verdict_line(typo, Change(5, 6, "健"), "real")]])
    assert fitted() == "7祝你身体健康！"
    assert (
        ModelFolder(tmp_path / "ranked").manifest.ranker.encoder
        == ModelFolder(tmp_path / "encoder").manifest.encoder_hash
    )
    assert (tmp_path / "ranked/work/reliability.png").exists()
    for fast in (False, True):
        report = Proofreader(model=tmp_path / "ranked", sensitivity="high", fast=fast).check("1他在图书书馆看书。")
        assert report.corrected == "1他在图书馆看书。"


def test_a_doubtful_error_in_a_manuscript_teaches_nothing(tmp_path):
    errors = [[4, 5, "健", "wrong", True], [8, 8, "在", "missing", False]]
    write_passages(tmp_path / "passages.jsonl", ("祝你身体建康！他图书馆看书。", errors))
    assert read_source(Source(path="passages.jsonl", layout="manuscripts", grammar=True), tmp_path) == [
        ("祝你身体建康！", "祝你身体健康！"),
        ("他在图书馆看书。", "他在图书馆看书。"),
    ]


def test_calibration_finds_how_far_confidence_overstates():
    draw = np.random.default_rng(0)
    odds = draw.normal(0, 2, 5000)
    findings = zip(1 / (1 + np.exp(-odds)), draw.random(5000) < 1 / (1 + np.exp(1 - 0.7 * odds)), strict=True)
    assert calibration([Judged(*each) for each in findings]) == pytest.approx((0.7, -1), abs=0.1)


@pytest.mark.parametrize(("allowed", "bar"), [(0, 0.95), (1.9, 0.8), (2, 0.55), (3, 0)])
def test_a_threshold_lets_through_only_the_allowed_false_alarms(allowed, bar):
    findings = [Judged(0.99, True), Judged(0.9, False), Judged(0.8, True), Judged(0.7, False), Judged(0.4, False)]
    assert least_confidence(findings, allowed) == bar


def test_a_verdict_holds_no_sentence_and_serves_any_change_with_the_same_result(tmp_path):
    line = verdict_line("  这是我的的书。", Change(5, 6, ""), "real")
    assert line.isascii()
    write_rows(tmp_path / "verdicts.tsv", [[HEADING], [line]])
    verdicts = Verdicts(tmp_path / "verdicts.tsv")
    assert [verdicts.of("这是我的的书。", Change(at, at + 1, "")) for at in (2, 3, 4)] == [None, "real", "real"]


@pytest.mark.parametrize(("lines", "cause"), [([], "first line"), (["x"], "first line"), ([HEADING, "a\t1"], ":2:")])
def test_damaged_verdicts_are_named(tmp_path, lines, cause):
    (tmp_path / "verdicts.tsv").write_text("\n".join(lines))
    with pytest.raises(JiaoduiError, match=cause):
        Verdicts(tmp_path / "verdicts.tsv")
