"""Examples to tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from pypinyin import lazy_pinyin
from torch import Tensor

from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.training.plome.examples import Example


class Batch(NamedTuple):
    ids: Tensor
    """[tokens], the sentences end to end."""
    present: Tensor
    """[sentences, longest]."""
    asked: Tensor
    """[predictions], as indices into `ids`; the fields below have the same length."""
    characters: Tensor
    pronunciations: Tensor
    typed: list[str]
    places: list[tuple[int, int]]
    """The number of the example, and the position in it."""


def collate(examples: Sequence[Example], vocabulary: Vocabulary, device: torch.device) -> Batch:
    syllable_ids = {syllable: index for index, syllable in enumerate(vocabulary.syllables)}
    ids: list[int] = []
    lengths, asked, characters, pronunciations, typed, places = [], [], [], [], [], []
    for number, (pair, predicted, masked) in enumerate(examples):
        tokens = vocabulary.encode(pair.source)
        in_context = lazy_pinyin(pair.target, errors=list)  # type: ignore[arg-type]
        lengths.append(len(tokens.ids))
        for token_id, offset in zip(*tokens, strict=True):
            token = vocabulary.tokens[token_id]
            meant = token if pair.source[offset] == pair.target[offset] else pair.target[offset]
            if offset >= 0 and meant in vocabulary.columns and (predicted is None or offset in predicted):
                if offset in masked:
                    token_id, token = vocabulary.mask, vocabulary.tokens[vocabulary.mask]
                readings = vocabulary.glyphs[meant].syllables if meant in vocabulary.glyphs else ("",)
                reading = in_context[offset] if in_context[offset] in readings else readings[0]
                asked.append(len(ids))
                characters.append(vocabulary.columns[meant])
                pronunciations.append(syllable_ids[reading])
                typed.append(token)
                places.append((number, offset))
            ids.append(token_id)

    def tensor(values: list[int]) -> Tensor:
        return torch.tensor(values, dtype=torch.long, device=device)

    present = torch.arange(max(lengths), device=device) < tensor(lengths)[:, None]
    return Batch(tensor(ids), present, tensor(asked), tensor(characters), tensor(pronunciations), typed, places)
