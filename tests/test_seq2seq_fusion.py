"""A task that can be solved only by reading BERT's state at each token's own place."""

import random

import pytest

pytest.importorskip("torch")

import torch

from jiaodui.runtime.folder import EncoderShape
from jiaodui.training.recipe import Seq2SeqNetwork
from jiaodui.training.seq2seq.data import Alphabet
from jiaodui.training.seq2seq.network import Seq2Seq

ALPHABET = Alphabet("".join(map(chr, range(0x4E00, 0x4E00 + 12))))
WIDTH, LENGTH, STEPS = 32, 20, 300


class Oracle(torch.nn.Module):
    """As in BERT's last layer, a state says what was typed and what was meant, but not where it stands."""

    shape = EncoderShape.model_construct(hidden_size=WIDTH)

    def __init__(self):
        super().__init__()
        self.typed, self.meant = torch.randn(2, len(ALPHABET), WIDTH)
        self.corrections = {}

    def forward(self, texts):
        return [self.typed[ALPHABET.encode(t)] + self.meant[ALPHABET.encode(self.corrections[t])] for t in texts]


def share_mended(**network):
    torch.manual_seed(0)
    draw, oracle = random.Random(0), Oracle()
    sizes = {"width": WIDTH, "heads": 4, "feed_forward": 64, "encoder_layers": 1, "decoder_layers": 1, "dropout": 0}
    model = Seq2Seq(Seq2SeqNetwork(**sizes, copy_attention=True, norm_first=True, **network), ALPHABET, oracle)
    optimizer = torch.optim.Adam(model.parameters(), 0.006)

    def predict(count):
        meant = ["".join(draw.choices(ALPHABET.characters, k=LENGTH)) for _ in range(count)]
        typed = ["".join(draw.choice(ALPHABET.characters) if draw.random() < 0.1 else c for c in t) for t in meant]
        oracle.corrections = dict(zip(typed, meant, strict=True))
        target = model.padded(meant)
        return model(typed, target[:, :-1]), model.padded(typed)[:, 1:], target[:, 1:]

    for _ in range(STEPS):
        predicted, _, wanted = predict(16)
        optimizer.zero_grad()
        torch.nn.functional.nll_loss(predicted.mT, wanted).backward()
        optimizer.step()
    model.eval()
    predicted, typed, wanted = predict(200)
    return (predicted.argmax(dim=2) == wanted)[typed != wanted].float().mean().item()


def test_bert_fused_reads_the_state_at_its_own_place():
    assert share_mended(architecture="bert-fused", drop_net=0, local_attention=True, copy_context=True) > 0.9
