"""Examples to tensors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import rjieba
import torch
from pypinyin import lazy_pinyin
from torch import Tensor
from torch.nn import functional

from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.training.plome.examples import Example

UNKNOWN = -100
"""The label that PyTorch's cross-entropy ignores."""


class Batch(NamedTuple):
    ids: Tensor
    """[tokens], the sentences end to end."""
    present: Tensor
    """[sentences, longest]."""
    asked: Tensor
    """[predictions], as indices into `ids`; the fields below have the same length."""
    characters: Tensor
    pronunciations: Tensor
    places: Tensor
    """[predictions, 2]: the number of the example, and the position in it."""
    head_labels: Tensor
    """[tokens, 4]: the action, the gap, whether it is misspelt and whether it is tagged; or UNKNOWN."""

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(field.to(device) for field in self)

    def filled_to(self, multiple: int) -> "Batch":
        """With a last sentence that teaches nothing. A CPU compiles its products anew for each number of rows."""
        spare = -len(self.ids) % multiple
        if not 0 < spare <= self.present.shape[1]:
            return self
        return self._replace(
            ids=functional.pad(self.ids, (0, spare)),
            present=torch.cat([self.present, torch.arange(self.present.shape[1])[None] < spare]),
            head_labels=functional.pad(self.head_labels, (0, 0, 0, spare), value=UNKNOWN),
        )


def collate(examples: Sequence[Example], vocabulary: Vocabulary, device: torch.device) -> Batch:
    syllable_ids = {syllable: index for index, syllable in enumerate(vocabulary.syllables)}
    ids: list[int] = []
    lengths, asked, characters, pronunciations, places = [], [], [], [], []
    head_labels = []
    for number, example in enumerate(examples):
        pair, predicted, masked, _ = example
        tokens = vocabulary.encode(pair.source)
        head_labels += [[UNKNOWN] * 4] + [_head_labels(example, at) for at in [*tokens.offsets[1:-1], len(pair.source)]]
        in_context = [syllable for word in rjieba.cut(pair.target, False) for syllable in _syllables(word)]
        lengths.append(len(tokens.ids))
        for token_id, offset in zip(*tokens, strict=True):
            token = vocabulary.tokens[token_id]
            meant = token if pair.source[offset] == pair.target[offset] else pair.target[offset]
            if offset >= 0 and meant in vocabulary.columns and (predicted is None or offset in predicted):
                if offset in masked:
                    token_id = vocabulary.mask
                readings = vocabulary.glyphs[meant].syllables if meant in vocabulary.glyphs else ("",)
                reading = in_context[offset] if in_context[offset] in readings else readings[0]
                asked.append(len(ids))
                characters.append(vocabulary.columns[meant])
                pronunciations.append(syllable_ids[reading])
                places.append([number, offset])
            ids.append(token_id)

    def tensor(values: list[int] | list[list[int]]) -> Tensor:
        return torch.from_numpy(np.array(values, dtype=np.int64)).to(device)

    present = torch.arange(max(lengths), device=device) < tensor(lengths)[:, None]
    labels = tensor(characters), tensor(pronunciations)
    return Batch(tensor(ids), present, tensor(asked), *labels, tensor(places), tensor(head_labels))


@lru_cache(maxsize=1 << 17)
def _syllables(word: str) -> list[str]:
    return lazy_pinyin(word, errors=list)  # type: ignore[arg-type]


def _head_labels(example: Example, place: int) -> list[int]:
    (source, target), _, masked, tags = example
    if place in masked:
        return [UNKNOWN] * 4
    misspelt = int(source[place : place + 1] != target[place : place + 1])
    if tags is None:
        return [UNKNOWN, UNKNOWN, misspelt, UNKNOWN]
    action, gap = tags.actions.get(place, 0), tags.gaps.get(place, 0)
    return [action, gap, misspelt, int(bool(action or gap))]
