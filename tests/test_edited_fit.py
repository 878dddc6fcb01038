"""Fitting the rankers for edited text, on the toy model of tests/released/2."""

import shutil
from random import Random

import pytest
from conftest import ROOT
from toy import SENTENCES, toy_pairs

from jiaodui import JiaoduiError, Proofreader
from jiaodui.runtime.folder import ModelFolder
from jiaodui.text.alignment import Change
from jiaodui.training.edited.thresholds import FLOOR, Judged, least_confidence
from jiaodui.training.edited.verdicts import HEADING, Verdicts, verdict_line
from jiaodui.training.grammar.slips import Slipper

RECIPE = """
kind = "edited-rankers"
output = "edited"
start = "model"
fixes = "fixes.tsv"
prose = { path = "prose.tsv", take = 10 }
documents = { path = "documents.tsv", take = 80 }
verdicts = "verdicts.tsv"
trees = 30
false_alarms = { normal = 0, low = 0 }
"""


def write_rows(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


def test_one_command_fits_them_and_the_verdicts_set_their_thresholds(cli, own_cache, tmp_path):
    shutil.copytree(ROOT / "tests/released/2/model", tmp_path / "model")
    slipper, random = Slipper(SENTENCES, []), Random(1)
    slipped = [slipper.slip(f"{n}{random.choice(SENTENCES)}", 1.5, random) for n in range(150)]
    pairs = [*toy_pairs(80, "fixes"), *slipped]
    write_rows(tmp_path / "fixes.tsv", ([*pair, "sound", "sure", f"r{n % 9}"] for n, pair in enumerate(pairs)))
    write_rows(tmp_path / "prose.tsv", ([f"r{n % 9}", f"{n}{SENTENCES[n % 6]}"] for n in range(90)))
    typo = "7祝你身体建康！"
    write_rows(tmp_path / "documents.tsv", (["d", text] for text in (typo, *SENTENCES)))
    write_rows(tmp_path / "verdicts.tsv", [[HEADING]])
    (tmp_path / "edited.toml").write_text(RECIPE)

    def fitted():
        assert cli("train", "edited.toml").status == 0
        return Proofreader(model=tmp_path / "edited").check("\n".join((typo, *SENTENCES))).corrected.split("\n")[0]

    # A finding without a verdict counts as a false alarm, of which this recipe allows none.
    assert fitted() == typo
    assert "7祝你身体⟦建→健⟧康！" in (tmp_path / "edited/work/unjudged.tsv").read_text(encoding="utf-8")
    write_rows(tmp_path / "verdicts.tsv", [[HEADING], [verdict_line(typo, Change(5, 6, "健"), "real")]])
    assert fitted() == "7祝你身体健康！"
    assert ModelFolder(tmp_path / "edited").manifest.format == 4


@pytest.mark.parametrize(("allowed", "bar"), [(0, 0.95), (1.9, 0.8), (2, 0.55), (3, FLOOR.normal)])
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
