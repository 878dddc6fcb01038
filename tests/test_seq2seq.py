import json
import random
import shutil

import pytest

pytest.importorskip("torch")

import torch
from conftest import ROOT
from rapidfuzz.distance import Levenshtein
from toy import SENTENCES

from jiaodui import JiaoduiError, Proofreader
from jiaodui.runtime.folder import ModelFolder
from jiaodui.scoring.pairs import Pair
from jiaodui.training.plome.storage import load_model
from jiaodui.training.recipe import Filters, read_recipe
from jiaodui.training.seq2seq.checker import Seq2SeqChecker
from jiaodui.training.seq2seq.copying import Copying
from jiaodui.training.seq2seq.data import END, START, Alphabet, batched_by_length, filtered, read_corrections, split_off
from jiaodui.training.seq2seq.search import Ensemble
from jiaodui.training.seq2seq.storage import load_models
from jiaodui.training.seq2seq.task import Seq2SeqTask
from jiaodui.training.store import Store

pytestmark = pytest.mark.usefixtures("own_cache")
TINY = {"width": 48, "heads": 4, "feed_forward": 96, "encoder_layers": 1, "decoder_layers": 1, "dropout": 0}
FAULTY, RIGHT = "他在图书书馆看书。大家见！", "他在图书馆看书。大家再见！"


def recipe(toy, name, network, steps=130, **keys):
    draw, rows = random.Random(0), []
    for sentence in SENTENCES * 60:
        at = draw.randrange(len(sentence) - 1)
        rows.append(f"{sentence[:at]}{draw.choice(['', sentence[at] * 2])}{sentence[at + 1 :]}\t{sentence}")
    (toy.folder / "grammar.tsv").write_text("\n".join(rows), encoding="utf-8")
    schedule = {"steps": steps, "batch_size": 16, "learning_rate": 0.006}
    usual = {"kind": "seq2seq", "base": toy.base, "train": ["grammar.tsv"], "dev_sentences": 3, "schedule": schedule}
    return toy.write(name, **usual, network=TINY | network, **keys)


@pytest.fixture(scope="module")
def models(toy):
    ours = {"frozen_encoder": True, "copy_attention": True, "copy_context": True, "norm_first": True}
    synthetic = {"synthetic": [{"path": "train.tsv", "corrected": True}], "synthetic_pairs": 40}
    recipes = [
        recipe(toy, "transformer", {"architecture": "transformer"}),
        recipe(toy, "bert-encoder", {"architecture": "bert-encoder"}),
        recipe(toy, "bert-fused", {"architecture": "bert-fused"}, label_smoothing=0.1),
        recipe(
            toy,
            "frozen",
            {"architecture": "bert-encoder"} | ours,
            cache=True,
            int8=True,
            batch_by_length=True,
            **synthetic,
        ),
    ]
    return {path.stem: toy.train(path) for path in recipes}


@pytest.mark.parametrize("name", ["transformer", "bert-encoder", "bert-fused", "frozen"])
def test_each_architecture_learns_a_toy_task(models, name):
    report = Proofreader(model=models[name]).check(FAULTY)
    assert report.corrected == RIGHT
    assert [edit.kind for edit in report.edits] == ["extra", "missing"]


def test_cached_states_are_read_under_mixed_precision(models, tmp_path):
    [(model, _)] = load_models([models["frozen"]])
    model.bert.store = Store(tmp_path / "states.sqlite")
    with torch.autocast("cpu"):
        [rewriting] = Ensemble([model]).search(["他在图书书馆看书。"], 2)
    assert rewriting.text == "他在图书馆看书。"


def test_an_ensemble_serves_the_command_line(models, cli, tmp_path):
    flags = [flag for folder in models.values() for flag in ("--model", folder)]
    assert cli("fix", "-", "--sensitivity", "high", *flags, stdin=FAULTY.encode()).text == RIGHT
    (tmp_path / "gold.tsv").write_text(f"{FAULTY}\t{RIGHT}\n", encoding="utf-8")
    assert json.loads(cli("evaluate", "gold.tsv", "--metric", "char", "--format", "json", *flags).out)["f_score"] == 1


def test_the_search_equals_the_mean_of_uncached_passes(models):
    networks = [model for model, _ in load_models([models["bert-fused"], models["frozen"]])]
    [(text, found)] = Ensemble(networks).search(["我们今去学校。"], 3)
    with torch.no_grad():
        targets = [network.padded([text]) for network in networks]
        each = [
            n(["我们今去学校。"], t[:, :-1])[0].gather(1, t[0, 1:, None])
            for n, t in zip(networks, targets, strict=True)
        ]
    assert found == pytest.approx(torch.cat(each, dim=1).exp().mean(dim=1).log().tolist(), abs=1e-4)


def test_sentences_searched_together_come_out_as_they_do_alone(models):
    folders, texts = (
        [models["bert-fused"], models["frozen"]],
        ["大家见！", "他在图书书馆看书。", "我们今去学校。", "大家见！"],
    )
    alone = [report.corrected for report in Proofreader(model=folders, sensitivity="high").check_many(texts)]
    assert Seq2SeqChecker(folders, ["spelling", "grammar"], "cpu").rewrite(texts) == alone != texts


def test_the_copy_bias_sets_how_much_is_changed(models):
    checker = Seq2SeqChecker([models["bert-fused"], models["frozen"]], ["spelling", "grammar"], "cpu")
    texts = ["他在图书书馆看书。", "大家见！", "我们今天去学校。"]
    assert checker.rewrite(texts, copy_bias=60) == texts
    assert checker.rewrite(texts) == ["他在图书馆看书。", "大家再见！", texts[2]]
    assert checker.rewrite(texts, copy_bias=-60)[2] != texts[2]


def test_the_symbols_that_copy_are_those_that_add_no_edit():
    draw, alphabet = random.Random(0), Alphabet("甲乙丙")
    sources = ["".join(draw.choices("甲乙丙", k=draw.randrange(7))) for _ in range(40)]
    copying, written = Copying.of(alphabet.padded(sources)[:, 1:]), [""] * len(sources)

    def edits(text, source):
        return min(Levenshtein.distance(text, source[:end]) for end in range(len(source) + 1))

    for _ in range(8):
        favoured = copying.favoured(torch.zeros(len(sources), len(alphabet)), 1)
        for source, text, row in zip(sources, written, favoured, strict=True):
            free = [Levenshtein.distance(text, source), *(edits(text + char, source) for char in "甲乙丙")]
            is_favoured = row[[END, *alphabet.encode("甲乙丙")[1:-1]]] > row[START]
            assert is_favoured.tolist() == [count == edits(text, source) for count in free]
        written = [text + draw.choice("甲乙丙") for text in written]
        copying = copying.after(torch.tensor([alphabet.encode(t)[-2] for t in written]))


def test_a_long_sentence_is_rewritten_in_pieces(models):
    checker = Seq2SeqChecker([models["frozen"]], ["spelling", "grammar"], "cpu")
    assert checker.rewrite([FAULTY * 8]) == [RIGHT * 8]


def test_typos_change_what_is_read_but_not_what_is_wanted(toy):
    def batch(typos):
        path = recipe(toy, "typos", {"architecture": "transformer"}, typos=typos)
        task, given = Seq2SeqTask(read_recipe(path), toy.folder, toy.folder / "typos"), []
        task.model.register_forward_pre_hook(lambda _, inputs: given.extend(inputs))
        task.loss(task.model, range(100))
        return given[0], [task.model.alphabet.decode(row) for row in given[1].tolist()]

    (plain, wanted), (mistyped, still_wanted) = batch(0), batch(0.5)
    assert still_wanted == wanted
    assert [*map(len, mistyped)] == [*map(len, plain)]
    assert 20 < sum(map(str.__ne__, mistyped, plain)) < 60


def test_the_likelihood_of_a_target_alone_is_that_in_the_whole_distribution(models):
    [(network, _)] = load_models([models["frozen"]])
    sources, target = ["大家见！", "他在图书书馆看书。"], network.padded(["大家再见！", "他在图书馆看书。"])
    with torch.no_grad():
        whole = network(sources, target[:, :-1]).gather(2, target[:, 1:, None])
        assert torch.allclose(network(sources, target[:, :-1], target[:, 1:]), whole, atol=1e-4)


def test_batches_of_like_length_repeat_no_pair():
    pairs = [Pair("字" * length, "") for length in random.Random(0).sample(range(14), 14)]
    ordered = batched_by_length(pairs, 4, random.Random(0))
    by_length = sorted(pairs[:12])
    assert sorted(ordered[at : at + 4] for at in (0, 4, 8)) == [by_length[at : at + 4] for at in (0, 4, 8)]
    assert len(ordered) == 12


@pytest.mark.parametrize("text", ["他在iPad 3上看𪚥书🎂。", "我们 今天\t去龘学校。"])
def test_what_a_model_cannot_read_is_never_changed(models, text):
    known = set("".join(SENTENCES))
    corrected = Proofreader(model=models["transformer"], sensitivity="high").check(text).corrected
    assert [char for char in corrected if char not in known] == [char for char in text if char not in known]


def test_a_warm_start_takes_the_baselines_weights(toy, models):
    def task(**network):
        path = recipe(toy, "warm", {"architecture": "bert-fused"} | network, warm_start=models["transformer"])
        return Seq2SeqTask(read_recipe(path), toy.folder, toy.folder / "warm")

    [(baseline, _)] = load_models([models["transformer"]])
    assert torch.equal(
        task().model.decoder[0].source_attention.query.weight, baseline.decoder[0].source_attention.query.weight
    )
    with pytest.raises(JiaoduiError, match="does not fit"):
        task(feed_forward=64)


def test_a_tuned_base_is_stored_whole_and_a_warm_start_keeps_it(toy, delta_model, tmp_path):
    network = {"architecture": "bert-encoder", "copy_attention": True, "bert_head": True}
    base = shutil.copytree(delta_model, tmp_path / "spelling")
    frozen = toy.train(recipe(toy, "over-tuned", network | {"frozen_encoder": True}, tuned_base=base, cache=True))
    spelling = load_model(ModelFolder(base)).eval()
    shutil.rmtree(base)
    further = toy.train(recipe(toy, "warm-started", network | {"lora_rank": 2}, steps=0, warm_start=frozen))
    ids = torch.tensor(spelling.vocabulary.encode(FAULTY).ids)
    faulty, right = ["他在图书书馆看书。", "我们今天天去学校。"], ["他在图书馆看书。", "我们今天去学校。"]
    for folder in frozen, further:
        assert Seq2SeqChecker([folder], ["spelling", "grammar"], "cpu").rewrite(faulty) == right
        [(model, manifest)] = load_models([folder])
        assert manifest.base is None
        assert torch.allclose(model.bert([FAULTY])[0], spelling.encoder(spelling.embed(ids))[-1], atol=1e-3)


def test_an_ensemble_runs_each_frozen_bert_once(toy, models, delta_model):
    def untrained(name, network):
        return toy.train(recipe(toy, name, network, steps=0, tuned_base=delta_model))

    fused = untrained("tuned-fused", {"architecture": "bert-fused"})
    frozen = untrained("tuned-frozen", {"architecture": "bert-encoder", "frozen_encoder": True})
    folders = [fused, frozen, models["bert-fused"], models["frozen"], models["bert-encoder"]]
    berts = [model.bert for model, _ in load_models(folders)]
    assert [*map(berts.index, berts)] == [0, 0, 2, 2, 4]


@pytest.mark.parametrize("key", ["bert_head", "copy_context"])
def test_what_reads_the_pointer_needs_one(toy, key):
    with pytest.raises(JiaoduiError, match=f"{key} needs copy_attention"):
        read_recipe(recipe(toy, "headless", {"architecture": "bert-encoder", key: True}))


@pytest.mark.parametrize("mixed", [False, True])
def test_local_attention_ignores_padding(toy, mixed):
    path = recipe(toy, "local", {"architecture": "bert-fused", "local_attention": True})
    model = Seq2SeqTask(read_recipe(path), toy.folder, toy.folder / "local").model.eval()
    with torch.no_grad(), torch.autocast("cpu", enabled=mixed):
        alone, padded = (model.begin(texts).encoded[0, :6] for texts in (["大家见！"], ["大家见！", FAULTY]))
    assert torch.allclose(alone, padded, atol=0.05 if mixed else 1e-4)


def test_drop_net_trains_one_attention_at_a_time(toy):
    task = Seq2SeqTask(
        read_recipe(recipe(toy, "drop", {"architecture": "bert-fused"})), toy.folder, toy.folder / "drop"
    )
    layer, used = task.model.decoder[0], set()
    for _ in range(12):
        task.model.zero_grad()
        task.loss(task.model, range(2))[0].backward()
        used.add(tuple(part.query.weight.grad is not None for part in (layer.source_attention, layer.bert_attention)))
    assert used == {(True, False), (False, True)}


def test_spelling_models_join_no_ensemble(models, paper_model):
    with pytest.raises(JiaoduiError, match="ensemble"):
        Proofreader(model=[models["transformer"], paper_model])


def test_nlpccs_layout_is_read_and_filtered(tmp_path):
    lines = [
        "1\t2\t我喜欢念读。\t我喜欢读。\t我喜欢念。",
        "2\t0\t没有错。",
        "",
        f"1\t1\t{'长' * 65}\t{'长' * 64}",
        f"2\t1\t短。\t{'远' * 16}。",
    ]
    (tmp_path / "data.train").write_bytes("\r\n".join(lines).encode("gb18030"))
    pairs = read_corrections(tmp_path / "data.train")
    assert len(pairs) == 5
    assert filtered(pairs, Filters()) == [Pair("我喜欢念读。", "我喜欢读。"), Pair("我喜欢念读。", "我喜欢念。")]
    for seed in range(4):
        train, dev = split_off(pairs, 2, seed)
        assert not {pair.source for pair in train} & {pair.source for pair in dev}


def test_the_recipes_have_the_settings_of_table_5():
    def settings(name):
        r = read_recipe(ROOT / f"recipes/bert-gec/{name}.toml")
        assert (r.schedule.batch_size, r.schedule.epochs, r.filters, r.network.copy_attention) == (
            32,
            20,
            Filters(),
            False,
        )
        return r.schedule.learning_rate, r.schedule.betas[1], r.network.dropout, r.label_smoothing, r.network.width

    assert settings("transformer") == (1e-5, 0.999, 0.1, 0, 768)
    assert settings("bert-encoder") == (3e-5, 0.999, 0.1, 0, 768)
    assert settings("bert-fused") == (3e-5, 0.98, 0.3, 0.1, 1024)
