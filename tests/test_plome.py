from collections import Counter
from random import Random

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from safetensors.numpy import load_file

from jiaodui.checks.model.distributions import prior_cells, pronunciation_scores
from jiaodui.errors import JiaoduiError
from jiaodui.hanzi.confusion import ConfusionSet
from jiaodui.runtime.folder import SHIPPED, ModelFolder
from jiaodui.scoring.pairs import Pair
from jiaodui.training.encoder import pack_rows
from jiaodui.training.int8 import Int8Linear, multiply_in_int8
from jiaodui.training.loop import cpu_has_bf16
from jiaodui.training.plome.batches import collate
from jiaodui.training.plome.examples import Example, Examples, choose_window
from jiaodui.training.plome.masking import ConfusionMasker, pack
from jiaodui.training.plome.prior import Priors
from jiaodui.training.plome.storage import load_model, save_model, start_model
from jiaodui.training.plome.typist import Typist, well_read_typist
from jiaodui.training.recipe import read_recipe

pytestmark = pytest.mark.usefixtures("own_cache")


def batch_of(model, *texts):
    return collate([Example(Pair(text, text)) for text in texts], model.vocabulary, torch.device("cpu"))


@pytest.mark.parametrize("network", [{}, {"variant": "bert"}, {"lora_rank": 4}])
def test_untrained_it_is_bert(toy, network):
    model = toy.task(network=network).model.eval()
    texts = ["祝你身体建康！", "我们去银行"]
    batch = batch_of(model, *texts)
    characters, pronunciations, *_ = model(batch.ids, batch.present, batch.asked)
    expected = [toy.bert(torch.tensor([model.vocabulary.encode(text).ids])).logits[0, 1:-1] for text in texts]
    torch.testing.assert_close(characters, torch.cat(expected), atol=1e-4, rtol=0)
    assert pronunciations is None if network.get("variant") else not pronunciations.any()


def test_short_sentences_share_a_row_and_do_not_see_each_other(toy):
    model = toy.task().model.eval()
    texts = ["再见", "祝你身体健康！明天天气很好。", "去银行", "我们去学校", "看书"]
    batch = batch_of(model, *texts)
    assert len(pack_rows(batch.present).mask) == 3
    alone = [model(one.ids, one.present, one.asked).characters for one in (batch_of(model, text) for text in texts)]
    torch.testing.assert_close(model(batch.ids, batch.present, batch.asked).characters, torch.cat(alone))


def test_frozen_layers_need_no_gradient_and_the_rest_learn(toy):
    task = toy.task(network={"lora_rank": 4}, gru_rate=0, frozen_layers=1)
    batch = batch_of(task.model, "祝你身体健康")
    layers, _ = task.model.states(batch.ids, batch.present, batch.asked)
    assert [states.requires_grad for states in layers] == [False, False, True]


def test_stages_are_averaged_with_equal_shares(toy, delta_model):
    earlier, network = toy.folder / "pre", ModelFolder(delta_model).manifest.network.model_dump(exclude_none=True)
    keys = {"start": delta_model, "averaged_with": [earlier, earlier], "network": network, "schedule": {"steps": 0}}
    folders = (toy.train(toy.recipe("mean", **keys)), delta_model, earlier)
    mean, last, first = (load_model(ModelFolder(folder)).state_dict() for folder in folders)
    assert not torch.allclose(last["prior"], first["prior"], atol=0.1)
    torch.testing.assert_close(mean, {name: (last[name] + 2 * first[name]) / 3 for name in last}, rtol=2e-3, atol=1e-3)


def test_only_stages_of_one_network_are_averaged(toy, paper_model, delta_model):
    with pytest.raises(JiaoduiError, match="has another network"):
        toy.task(start=paper_model, averaged_with=[delta_model])
    with pytest.raises(JiaoduiError, match="needs a model folder as start"):
        toy.task(averaged_with=[delta_model])


def test_a_random_start_is_not_bert(toy):
    assert not torch.equal(toy.task(start="random").model.characters.weight, toy.task().model.characters.weight)


def test_the_grus_read_whole_sequences_and_learn(toy):
    task = toy.task()
    model, ids = task.model, task.model.vocabulary.ids
    assert (model.phonic.sequences[ids["健"]] > 0).sum() == len("jian")
    assert (model.shape.sequences[ids["喜"]] > 0).sum() == 12
    assert model.phonic.gru.input_size == model.shape.gru.input_size == 32
    task.loss(model, range(4))[0].backward()
    assert model.phonic.gru.weight_ih_l0.grad.any()
    assert model.shape.gru.weight_ih_l0.grad.any()


def test_the_loss_is_the_sum_of_both_heads(toy):
    both, alone = (toy.task(dropout=0, network={"variant": variant}) for variant in ("plome", "bert"))
    (loss, count), (character_loss, _) = both.loss(both.model, [0]), alone.loss(alone.model, [0])
    uniform = count * np.log(len(both.model.vocabulary.syllables))
    assert loss.item() == pytest.approx(character_loss.item() + uniform, rel=1e-4)


def test_the_pronunciation_loss_can_be_ramped_in(toy):
    schedule = {"steps": 4, "batch_size": 1}
    ramped, whole, none = (
        toy.task(dropout=0, schedule=schedule, **keys)
        for keys in ({"pronunciation_ramp": 0.5}, {}, {"pronunciation_weight": 0})
    )
    for step, share in enumerate((0, 0.5, 1, 1)):
        got, most, least = (task.loss(task.model, [step])[0].item() for task in (ramped, whole, none))
        assert got == pytest.approx(least + share * (most - least), rel=1e-4)


def test_the_pronunciation_head_can_be_fitted_first_and_alone(toy):
    cold, fitted = (toy.task(dropout=0, head_first=batches) for batches in (0, 20))
    with torch.no_grad():
        before, after = cold.evaluate().figures, fitted.evaluate().figures
    assert after["character_loss"] == pytest.approx(before["character_loss"])
    assert after["loss"] < before["loss"]


def test_the_grus_can_be_fitted_first_to_the_embeddings(toy):
    model = toy.task(grus_first=40).model
    ids = model.outputs[torch.from_numpy(model.vocabulary.standard)]
    own = model.characters(ids)
    added = model.embed(ids) - own
    assert torch.cosine_similarity(added, own - own.mean(dim=0)).mean() > 0.1


def test_fine_tuning_predicts_every_position_with_its_reading_in_context(toy):
    model = toy.task().model
    batch = batch_of(model, "银行，iPads行走")
    assert [model.vocabulary.syllables[i] for i in batch.pronunciations] == ["yin", "hang", "", "", "", "xing", "zou"]


def test_the_joint_distribution_multiplies_by_each_pronunciation(toy):
    vocabulary = toy.task().model.vocabulary
    chances = np.full((1, len(vocabulary.syllables)), 1e-9, dtype=np.float32)
    chances[0, [vocabulary.syllables.index(s) for s in ("jian", "hang")]] = 0.7, 0.3
    scores = np.exp(pronunciation_scores(vocabulary, np.log(chances)))[0]
    assert [scores[vocabulary.columns[char]] for char in "健建行我"] == pytest.approx([0.7, 0.7, 0.3, 0], abs=1e-5)


def test_masking_keeps_the_papers_proportions_and_is_dynamic():
    masker = ConfusionMasker(ConfusionSet({"去": "曲"}, {"去": "丢"}), ["去", *map(chr, range(0x6000, 0x6400))])
    random = Random(0)
    masked, chosen = masker.mask("去" * 100_000 + "a。", random)
    shares = Counter(masked[i] if masked[i] in "曲丢去" else "random" for i in chosen)
    assert len(chosen) == 15_000
    assert [shares[way] / 15_000 for way in ("曲", "丢", "去", "random")] == pytest.approx(
        [0.6, 0.15, 0.15, 0.1], abs=0.015
    )
    assert {i for i, char in enumerate(masked[:-2]) if char != "去"} <= {*chosen}
    assert masker.mask("去" * 100, random) != masker.mask("去" * 100, random)


def test_packing_fills_510_characters_and_loses_none():
    assert [len(part) for part in pack(["字" * n for n in (200, 310, 5, 1100, 7)], 510)] == [510, 5, 510, 510, 87]


def test_a_window_holds_its_error():
    pair = Pair("一二三，" * 20 + "错" + "四五六。" * 20, "一二三，" * 20 + "对" + "四五六。" * 20)
    windows = [Pair(*(side[choose_window(pair.target, 80, 20, Random(seed))] for side in pair)) for seed in range(50)]
    assert all(len(window.source) <= 20 and len(window.errors) == 1 for window in windows)


def test_the_typist_makes_slips_that_sound_or_look_alike(toy):
    typist = Typist(toy.task().model.vocabulary, ["建健见康身体"] * 5, [])
    typed = Counter(typist.mistype(Pair("健康", "健康"), 1, Random(seed)).source for seed in range(200))
    assert {"健康", "建康", "见康"} <= typed.keys()
    assert typed["建康"] > typed["见康"]


def test_the_typist_misspells_rare_words_more_than_common_ones():
    typist = Typist(ModelFolder(SHIPPED).vocabulary, ["工作"] * 200 + ["再接再厉"] * 2 + ["在结力公做"] * 50, [])
    text = "工作再接再厉工作"
    errors = Counter(at for seed in range(600) for at in typist.mistype(Pair(text, text), 1, Random(seed)).errors)
    assert sum(errors[at] for at in range(2, 6)) > 2 * sum(errors[at] for at in (0, 1, 6, 7)) > 0


def test_the_typist_makes_a_word_of_the_ends_of_two():
    typist = Typist(ModelFolder(SHIPPED).vocabulary, ["意见"] * 5, [])
    assert "心意见定" in {typist.mistype(Pair("心已坚定", "心已坚定"), 1, Random(seed)).source for seed in range(200)}


def test_the_typist_makes_real_words_that_are_one_key_away():
    typist = Typist(ModelFolder(SHIPPED).vocabulary, ["附近", "附件", "附带"] * 5, [])
    typed = Counter(typist.mistype(Pair("附近", "附近"), 1, Random(seed)).source for seed in range(200))
    assert typed["附件"] > 5
    assert not typed["附带"]


def test_a_well_read_learner_repeats_known_slips_more_than_a_native_writer():
    def repeated(writer):
        typist = well_read_typist(ModelFolder(SHIPPED), ["图书馆"], [Pair("图书银", "图书馆")] * 5000, writer)
        return sum("银" in typist.mistype(Pair("图书馆", "图书馆"), 1, Random(seed)).source for seed in range(400))

    assert repeated("learner") > 1.2 * repeated("native") > 0


def test_each_writer_repeats_only_the_slips_of_its_own_sources(toy):
    (toy.folder / "essays.tsv").write_text("他在图书银看书。\t他在图书馆看书。\n", encoding="utf-8")
    essays = {"path": "essays.tsv", "writer": "learner", "teaches_typos": True, "take": 1}
    typed = {}
    for writer in ("native", "learner"):
        clean = {"path": "train.tsv", "corrected": True, "typos": 3, "writer": writer}
        examples = Examples(
            read_recipe(toy.recipe("writers", train=[essays, clean])), toy.task().model.vocabulary, toy.folder
        )
        typed[writer] = sum(examples[number].pair.source.count("银") for number in range(len(examples)))
    assert typed["native"] < 5 < 50 < typed["learner"]


def test_the_prior_is_added_as_the_checker_adds_it_and_not_at_a_mask(toy):
    model = toy.task(network={"prior": True}).model
    vocabulary, table = model.vocabulary, model.prior.flatten()
    priors = Priors(vocabulary)(table, torch.tensor([vocabulary.ids["健"], vocabulary.mask, vocabulary.ids["健"]]))
    [expected] = table[prior_cells(vocabulary, ["健"])]
    assert torch.equal(priors, torch.stack([expected, torch.zeros_like(expected), expected]))


def test_large_matrices_are_stored_in_eight_bits_and_read_back_closely(toy, tmp_path):
    model, base = start_model(read_recipe(toy.recipe("wide", network={"lora_rank": 900})))
    layer = model.encoder.layers[0].expand
    torch.nn.init.normal_(layer.up)
    save_model(model, base, batch_of(model, "祝你身体健康"), tmp_path)
    stored, read = load_file(tmp_path / "weights.safetensors"), load_model(ModelFolder(tmp_path))
    for name in ("up", "down"):
        exact, close = getattr(layer, name), getattr(read.encoder.layers[0].expand, name)
        assert stored[f"encoder.layers.0.expand.{name}"].dtype == np.int8
        assert (close - exact).norm() / exact.norm() < 0.01


@pytest.mark.parametrize("dtype", [torch.float32, *[torch.bfloat16] * cpu_has_bf16()])
def test_int8_products_are_near_the_exact_ones_both_ways(dtype):
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(96, 64), torch.randn(96), torch.randn(10, 64, requires_grad=True)
    gradient = torch.randn(10, 96) * torch.logspace(-6, 0, 10)[:, None]
    product = Int8Linear(weight, bias)(rows.to(dtype)).float()
    product.backward(gradient)
    for ours, exact in ((product, rows @ weight.T + bias), (rows.grad, gradient @ weight)):
        assert ((ours - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.03


def test_compiled_layers_train_as_plain_ones_do(toy):
    encoder = toy.task(network={"lora_rank": 4}, dropout=0).model.encoder.train()
    multiply_in_int8(encoder)
    present, results = torch.arange(5) < torch.tensor([[5], [3]]), []
    embedded, direction = torch.randn(2, 8, 48)
    for _ in ("plain", "compiled"):
        # This traces both directions as the real backend does, but needs no C++ compiler.
        with torch.compiler.set_stance(force_backend="aot_eager"):
            states = encoder(embedded, present)[-1]
            results.append([states, *torch.autograd.grad((states * direction).sum(), encoder.layers[0].expand.up)])
        encoder.compile_for_training()
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)
