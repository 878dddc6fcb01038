"""What users run gives the results of the PyTorch network that it was exported from."""

from itertools import pairwise

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from jiaodui.runtime import session
from jiaodui.runtime.devices import open_session
from jiaodui.runtime.folder import GRAPH, SHIPPED, ModelFolder
from jiaodui.runtime.session import Model
from jiaodui.runtime.weights import inference_weights
from jiaodui.training.plome.storage import load_model

TEXT = "我门今天去学笑。他再图书官看书，明天天汽很好。我的朋友喜欢吃反，祝你身体建康！"


def assert_matches_pytorch(path):
    folder = ModelFolder(path)
    ids = folder.vocabulary.encode(TEXT).ids
    asked = [i for i, token in enumerate(ids) if folder.vocabulary.is_correctable(folder.vocabulary.tokens[token])]
    with torch.no_grad():
        exact = load_model(folder).eval()(torch.tensor(ids), None, torch.tensor(asked))
    inputs = inference_weights(folder) | {"ids": np.array(ids), "asked": np.array(asked)}
    graph = open_session(path / GRAPH)
    unquantised = graph.run(["characters", "pronunciations"], {i.name: inputs[i.name] for i in graph.get_inputs()})
    for ours, theirs in zip(unquantised, exact[:2], strict=True):
        np.testing.assert_allclose(ours, theirs, atol=0.01)
    model = Model(folder)
    quantised = model.run(ids, asked)
    for ours, theirs in zip(quantised[:2], exact[:2], strict=True):
        assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.96
        assert (ours.argmax(1) == theirs.numpy().argmax(1)).mean() > 0.9
    return model, ids, quantised, exact


@pytest.mark.parametrize("model", ["paper_model", "delta_model"])
def test_onnx_matches_pytorch(own_cache, request, model):
    assert_matches_pytorch(request.getfixturevalue(model))


def test_the_shipped_model_matches_pytorch():
    model, ids, quantised, exact = assert_matches_pytorch(SHIPPED)
    odds = exact.suspicion[:, 1::2] - exact.suspicion[:, ::2]
    for ours, theirs in (quantised.tags, exact.tags), (model.screen(ids).suspicion, odds):
        assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.96


@pytest.mark.parametrize("text", ["用iphone15promax拍了20231225张", "qzxjv和unbelievable", "a" * 100, "a" * 101])
def test_latin_words_and_numbers_are_cut_as_bert_cuts_them(text):
    from transformers import BertTokenizer

    vocabulary = ModelFolder(SHIPPED).vocabulary
    ids, offsets = vocabulary.encode(text)
    assert ids == BertTokenizer(vocab=vocabulary.ids).encode(text)
    pieces = [text[start:end] for start, end in pairwise([*offsets[1:-1], len(text)])]
    assert all(vocabulary.tokens[i].lstrip("#") in (piece, "[UNK]") for i, piece in zip(ids[1:], pieces, strict=False))


def test_the_half_precision_build_for_gpus_matches_pytorch(own_cache, delta_model, monkeypatch):
    monkeypatch.setattr(session, "open_session", lambda part, device: open_session(part))
    folder = ModelFolder(delta_model)
    ids = folder.vocabulary.encode(TEXT).ids
    with torch.no_grad():
        exact = load_model(folder).eval()(torch.tensor(ids), None, torch.arange(5))
    np.testing.assert_allclose(Model(folder, "cuda").run(ids, range(5)).characters, exact.characters, atol=0.05)
