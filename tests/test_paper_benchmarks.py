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


def test_an_ensembles_members_are_chosen_on_the_development_set(script, tmp_path):
    pytest.importorskip("torch")
    paper, on_dev = script("grammar_paper"), {"bert-encoder": [1, 4, 2, 3], "bert-fused": [9, 6, 8, 7]}
    given = SimpleNamespace(names=[*on_dev], runs=4, output=tmp_path)
    for name, scores in on_dev.items():
        for folder, score in zip(paper.folders_of(name, given), scores, strict=True):
            folder.with_suffix(".json").write_text(json.dumps({"dev": score, "test": [-score]}))
    members = {name: [folder.name for folder in paper.members_of(name, given)] for name in paper.ensembles(given)}
    assert members["mixed-ensemble"] == ["bert-encoder-2", "bert-fused-1", "bert-encoder-4", "bert-fused-3"]
    assert sorted(members["bert-fused-ensemble"]) == [f"bert-fused-{run}" for run in (1, 2, 3, 4)]
    given.names = ["transformer", "bert-fused"]
    assert paper.ensembles(given) == ["bert-fused-ensemble"]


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
