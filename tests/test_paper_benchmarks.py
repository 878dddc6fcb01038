"""The scripts that train and score the papers' models."""

import importlib
import json
from functools import partial
from types import SimpleNamespace

import pytest
from conftest import ROOT

from jiaodui.scoring.counts import Score
from jiaodui.scoring.grammar.testset import GrammarSet


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


def test_stored_edits_score_as_the_sentences_that_they_came_from(script, tmp_path):
    outputs, edits = script("grammar_outputs"), tmp_path / "edits.tsv"
    (tmp_path / "gold.tsv").write_text("你好。\t你好。\n他看书书。\t他看书。\n大家见！\t大家再见！\n", encoding="utf-8")
    gold = GrammarSet(tmp_path / "gold.tsv", "char")
    outputs.write_edits(edits, gold.sentences, ["你好。", "她看书。", "大家再见！"])
    assert edits.read_text(encoding="utf-8").splitlines()[::2] == ["1\t0\t1\t她", "2\t2\t2\t再"]
    assert outputs.score_of(edits, gold) == Score(2, 3, 2)


def test_a_timed_run_ends_in_time_and_gives_peers_the_same_steps(script, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    papers, clock, steps = script("both_papers"), SimpleNamespace(now=0), {}
    monkeypatch.setattr(papers, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def train(name, pace, cut):
        steps[name] = cut.get("steps") or int(60 * cut["minutes"] / pace)
        clock.now += 40 + steps[name] * pace
        (tmp_path / name / "work").mkdir(parents=True)
        (tmp_path / name / "work/log.jsonl").write_text(
            json.dumps({"step": steps[name], "seconds": steps[name] * pace})
        )

    def score():
        clock.now += 30

    runs = [("slow", 2, None), ("its-peer", 1.5, tmp_path / "slow"), ("other", 1, None)]
    jobs = [papers.Job(partial(train, name, pace), tmp_path / name, peer) for name, pace, peer in runs]
    papers.run_until(1200, [*jobs, papers.Job(score)])
    assert steps["slow"] == steps["its-peer"]
    assert 1150 < clock.now <= 1200
