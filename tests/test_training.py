import json
import re
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from conftest import ROOT
from safetensors.torch import load_file

from jiaodui import JiaoduiError, Proofreader
from jiaodui.runtime.devices import open_session
from jiaodui.runtime.folder import ModelFolder, Network
from jiaodui.runtime.session import Model
from jiaodui.scoring.pairs import Pair
from jiaodui.training import loop
from jiaodui.training.loop import Evaluation, Trainer
from jiaodui.training.ranker.estimator import Estimator
from jiaodui.training.recipe import Schedule, read_recipe
from jiaodui.training.run import train
from jiaodui.training.sources import HeldOut

pytestmark = pytest.mark.usefixtures("own_cache")
SCHEDULE = Schedule(steps=6, batch_size=4, learning_rate=0.01, checkpoint_every=2, evaluate_every=2)


def run(task, folder, schedule=SCHEDULE, identity=None):
    task.save = lambda folder: None
    Trainer(task, schedule, 0, folder, identity or {}).run()
    return task.model.state_dict()


def test_the_papers_model_learns_and_loads_as_a_folder(paper_model):
    assert (
        Proofreader(model=paper_model).check("祝你身体建康！他再图书官看书。").corrected
        == "祝你身体健康！他在图书馆看书。"
    )
    log = [json.loads(line) for line in (paper_model / "work/log.jsonl").read_text().splitlines()]
    assert log[-1]["loss"] < log[0]["loss"] / 10
    assert (paper_model / "work/curves.png").read_bytes().startswith(b"\x89PNG")


def test_a_ranker_is_fitted_and_bound_to_its_encoder(toy, ranked_model, tmp_path, monkeypatch):
    folder = shutil.copytree(ranked_model, tmp_path / "ranked")
    report = Proofreader(model=folder).check("祝你身体建康！明天天气很好。")
    assert report.corrected == "祝你身体健康！明天天气很好。"

    first = json.loads((folder / "model.json").read_text())
    monkeypatch.setattr(Model, "_logits", lambda *_: pytest.fail("a second fit ran the encoder"))
    train(ranked_model.with_suffix(".toml"), toy.folder, folder)
    assert json.loads((folder / "model.json").read_text()) == first

    first["ranker"]["encoder"] = "0" * 64
    (folder / "model.json").write_text(json.dumps(first))
    with pytest.raises(JiaoduiError, match="another encoder"):
        Proofreader(model=folder)


def test_the_exported_ranker_equals_the_fitted_one(tmp_path):
    rows = np.random.default_rng(0).normal(size=(400, 5)).astype(np.float32) * 3
    labels = rows[:, 0] > rows[:, 1]
    ranker = Estimator(rows, labels, np.ones(400), trees=40, seed=0)
    (tmp_path / "ranker.onnx").write_bytes(ranker.to_onnx())
    [confidence] = open_session(tmp_path / "ranker.onnx").run(None, {"features": rows})
    assert confidence[:, 0] == pytest.approx(ranker.predict(rows), abs=1e-4)
    assert ((confidence[:, 0] > 0.5) == labels).mean() > 0.95


def test_a_killed_run_resumes_to_the_same_weights(toy, tmp_path):
    unbroken = run(toy.task(), tmp_path / "a")
    killed = toy.task()
    loss = killed.loss

    def dying(model, numbers):
        if 20 in numbers:
            raise KeyboardInterrupt
        return loss(model, numbers)

    killed.loss = dying
    with pytest.raises(KeyboardInterrupt):
        run(killed, tmp_path / "b")
    torch.testing.assert_close(run(toy.task(), tmp_path / "b"), unbroken, atol=0, rtol=0)
    with pytest.raises(JiaoduiError, match="another recipe"):
        run(toy.task(), tmp_path / "b", identity={"seed": 1})


def test_the_best_checkpoint_on_the_development_set_is_kept(toy, tmp_path):
    task, merits, seen = toy.task(), iter([0.1, 0.9, 0.5]), []

    def evaluate():
        seen.append(task.model.character_bias.clone())
        return Evaluation(next(merits), {})

    task.evaluate = evaluate
    kept = run(task, tmp_path)["character_bias"]
    assert [torch.equal(kept, bias) for bias in seen] == [False, True, False]


@pytest.mark.parametrize(("minutes", "steps"), [(0.1, 1), (4, 4), (100, 6)])
def test_a_run_takes_the_steps_that_fit_in_its_minutes_even_if_it_is_killed(toy, tmp_path, monkeypatch, minutes, steps):
    clock, schedule = SimpleNamespace(now=0), SCHEDULE.model_copy(update={"minutes": minutes})
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: clock.now))
    task = toy.task()
    loss = task.loss

    def a_minute_a_step(model, numbers):
        clock.now += 60
        if clock.now == 180:
            raise KeyboardInterrupt
        return loss(model, numbers)

    task.loss = a_minute_a_step
    with suppress(KeyboardInterrupt):
        run(task, tmp_path, schedule)
    run(task, tmp_path, schedule)
    log = [json.loads(line) for line in (tmp_path / "work/log.jsonl").read_text().splitlines()]
    assert [entry["seconds"] for entry in log] == [60 * (step + 1) for step in range(steps)]
    assert "dev_loss" in log[-1]


def test_accumulating_equals_one_batch(toy, tmp_path):
    whole, split = (
        run(toy.task(dropout=0), tmp_path / str(n), SCHEDULE.model_copy(update={"accumulate": n})) for n in (1, 2)
    )
    torch.testing.assert_close(whole["character_bias"], split["character_bias"], atol=1e-4, rtol=0)


def test_two_processes_under_accelerate_match_one(toy):
    keys = {
        "dropout": 0,
        "network": {"variant": "bert", "prior": True},
        "schedule": {"steps": 4, "batch_size": 6, "learning_rate": 0.001},
    }
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes=2",
        f"--main_process_port={port}",
    ]
    launched = subprocess.run(
        [*launch, "-m", "jiaodui", "train", toy.recipe("two", **keys), "--data", toy.folder],
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    assert "split between 2 processes" in launched.stderr
    assert launched.stderr.count("the model is in") == 1
    one, two = toy.train(toy.recipe("one", **keys)), toy.folder / "two"
    logs = [
        [json.loads(line)["loss"] for line in (run / "work/log.jsonl").read_text().splitlines()] for run in (one, two)
    ]
    assert logs[1] == pytest.approx(logs[0], rel=1e-4)
    weights = [load_file(run / "weights.safetensors")["characters.weight"] for run in (one, two)]
    torch.testing.assert_close(*weights, atol=1e-4, rtol=0)


def test_several_runs_have_their_own_seeds_and_a_mean(cli, toy):
    keys = {"kind": "seq2seq", "train": ["train.tsv"], "dev_sentences": 4, "schedule": {"steps": 1}}
    network = {"architecture": "transformer", "width": 12, "feed_forward": 8, "encoder_layers": 1, "decoder_layers": 1}
    figures = json.loads(
        cli("train", toy.write("seeds", network=network, **keys), "--data", toy.folder, "--runs", 2).out
    )
    losses = [json.loads((toy.folder / f"seeds/run-{n}/work/log.jsonl").read_text())["dev_loss"] for n in (1, 2)]
    assert figures["loss"]["mean"] == pytest.approx(sum(losses) / 2)
    assert figures["loss"]["sd"] > 0


def test_text_that_overlaps_held_out_text_is_removed():
    held, overlapping, other = "一二三四五六七八九十甲乙丙", "前一二三四五六七八九十甲乙后", "一二三四五六七八九十"
    assert HeldOut([Pair(held, held)]).remove_from([Pair(t, t) for t in (overlapping, other)]) == [Pair(other, other)]


def test_the_papers_recipes_have_its_settings_and_none_of_our_additions():
    recipes = {path.stem: read_recipe(path) for path in (ROOT / "recipes/plome").glob("*.toml")}
    assert {"pretrain", "finetune"} <= recipes.keys()
    for recipe in recipes.values():
        assert recipe.network.model_copy(update={"variant": "plome"}) == Network()
        assert (recipe.window, recipe.mask_correct, recipe.pronunciation_weight, recipe.gru_rate) == (None, 0, 1, 1)
        assert (recipe.schedule.learning_rate, recipe.schedule.batch_size) == (5e-5, 32)
        assert recipe.max_length == (510 if recipe.stage == "pretrain" else 180)


def test_the_shipped_recipes_learn_only_from_allowed_data():
    steps = sorted((ROOT / "recipes/shipped").glob("[0-9]-*.toml"))
    assert len(steps) == 2
    for recipe in map(read_recipe, steps):
        names = re.findall(
            r'"([^"]+\.(?:tsv|gz))"',
            recipe.model_dump_json(exclude={"documents", "passages", "dev", "reserved", "verdicts"}),
        )
        barred = ("test", "manuscripts/dev", "fixes/dev", "edited", "cctc", "c2ec", "midu", "cged", "ecspell")
        assert recipe.output.parts[0] == "runs"
        assert names
        assert not [name for name in names if any(mark in name for mark in barred)]


def test_a_run_whose_data_changed_is_not_resumed(cli, toy, tmp_path):
    for name in ("train.tsv", "dev.tsv"):
        shutil.copy(toy.folder / name, tmp_path)
    recipe = toy.recipe("changed", network={"variant": "bert"}, schedule={"steps": 1})
    assert cli("train", recipe).status == 0
    shutil.copy(toy.folder / "ranker.tsv", tmp_path / "train.tsv")
    assert "start or data has changed" in cli("train", recipe).err


def test_workers_build_the_same_batches(toy, tmp_path):
    keys = {"train": [{"path": "train.tsv", "typos": 1}], "schedule": {"batch_size": SCHEDULE.batch_size}}
    tasks = [toy.task(workers=workers, **keys) for workers in (0, 2)]
    torch.testing.assert_close(*(run(task, tmp_path / str(id(task))) for task in tasks), atol=0, rtol=0)


def test_a_folder_of_steps_is_run_in_order_and_a_step_may_keep_the_rankers(cli, toy, ranked_model, tmp_path):
    network = ModelFolder(ranked_model).manifest.network.model_dump(exclude_none=True)
    keys = {"network": network, "schedule": {"steps": 1}, "carry_rankers": True}
    (tmp_path / "splits.toml").write_text('half = { path = "train.tsv", part = [0, 0.5] }')
    for step, name, start in (2, "before", ranked_model), (10, "after", toy.folder / "before"):
        shutil.copy(toy.recipe(name, start=start, train=[{"split": "half"}], **keys), tmp_path / f"{step}-{name}.toml")
    assert cli("train", ".", "--data", toy.folder).status == 0
    ranker = ModelFolder(toy.folder / "after").manifest.ranker
    assert ranker.carried_from == ModelFolder(ranked_model).manifest.encoder_hash != ranker.encoder


def test_mistakes_in_a_recipe_are_named(cli, toy, paper_model, tmp_path):
    assert "schedule.rate: unknown key" in cli("train", toy.recipe("bad", schedule={"rate": 1})).err
    assert "--data" in cli("train", toy.recipe("bad")).err
    assert "[network]" in cli("train", toy.recipe("bad", start=paper_model, network={"prior": True})).err
    shutil.copytree(paper_model, tmp_path / "kept", ignore=shutil.ignore_patterns("work"))
    assert "already holds a model" in cli("train", toy.recipe("bad"), "-o", "kept").err
