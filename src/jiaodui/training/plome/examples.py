"""The examples of a run, in an order and with noise that depend only on the seed."""

import re
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from jiaodui.errors import JiaoduiError
from jiaodui.hanzi.confusion import ConfusionSet
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.scoring.pairs import Pair
from jiaodui.text.files import read_text
from jiaodui.training.plome.masking import ConfusionMasker, pack
from jiaodui.training.plome.typist import Typist
from jiaodui.training.recipe import PlomeRecipe, TrainingSource
from jiaodui.training.sources import HeldOut, read_source, read_sources

_CLAUSE_END = re.compile("[，。！？；,!?;]")
_MARGIN = 5
_TYPIST_SENTENCES = 120_000


class Example(NamedTuple):
    pair: Pair
    predicted: list[int] | None = None
    """The positions that the loss covers; None for all."""
    masked: frozenset[int] = frozenset()
    """Positions given as [MASK]."""


class _Item(NamedTuple):
    pair: Pair
    anchor: int | None
    """An error that the window must hold."""
    source: TrainingSource


def cut_window(pair: Pair, anchor: int, width: int, random: Random) -> Pair:
    """At most `width` characters around `anchor`, ending at clauses where that loses little."""
    length = len(pair.target)
    if length <= width:
        return pair
    margin = min(_MARGIN, (width - 1) // 2)
    start = max(0, min(anchor - random.randint(margin, width - 1 - margin), length - width))
    end = start + width
    cuts = [match.end() for match in _CLAUSE_END.finditer(pair.target, start, end)]
    if start:
        start = next((cut for cut in cuts if cut <= min(anchor - margin, start + width // 4)), start)
    if end < length:
        end = next((cut for cut in reversed(cuts) if cut > max(anchor + margin, end - width // 4)), end)
    return Pair(pair.source[start:end], pair.target[start:end])


class Examples:
    """Example number n is the same whenever it is asked for, so a resumed run needs no saved state."""

    def __init__(self, recipe: PlomeRecipe, vocabulary: Vocabulary, data: Path) -> None:
        self._recipe = recipe
        dev = read_sources(recipe.dev, data)
        held_out = HeldOut(dev + read_sources(recipe.reserved, data))
        pairs = [(source, held_out.remove_from(read_source(source, data))) for source in recipe.train]
        for source, kept in pairs:
            if not kept:
                raise JiaoduiError(f"{source.path}: every sentence of it is also in dev or reserved")
        self._items = [self._items_of(kept, source) for source, kept in pairs]
        self._takes = [items[0].source.take or len(items) for items in self._items]
        self._plan = lru_cache(maxsize=2)(self._plan_epoch)
        if any(source.typos for source in recipe.train):
            clean = [pair.target for _, kept in pairs for pair in kept]
            sample = Random(recipe.seed).sample(clean, min(len(clean), _TYPIST_SENTENCES))
            real = [pair for source, kept in pairs if source.teaches_typos for pair in kept]
            self._typist = Typist(vocabulary, sample, real)
        if recipe.stage == "pretrain":
            self._masker = _masker(recipe, vocabulary, data)
            self.dev = [self._masked(item.pair.target, Random(n)) for n, item in enumerate(self._items_of(dev))]
        else:
            self.dev = [Example(Pair(*(side[: recipe.max_length] for side in pair))) for pair in dev]

    def __len__(self) -> int:
        """Examples in one epoch."""
        return sum(self._takes)

    def __getitem__(self, number: int) -> Example:
        recipe = self._recipe
        epoch, place = divmod(number, len(self))
        pair, anchor, source = self._plan(epoch)[place]
        random = Random(f"{recipe.seed} example {number}")
        if recipe.stage == "pretrain":
            return self._masked(pair.target, random)
        if recipe.window:
            anchor = random.randrange(len(pair.target)) if anchor is None else anchor
            pair = cut_window(pair, anchor, recipe.window, random)
        pair = Pair(pair.source[: recipe.max_length], pair.target[: recipe.max_length])
        if source.typos:
            pair = self._typist.mistype(pair, source.typos, random)
        right = (i for i, (typed, meant) in enumerate(zip(*pair, strict=True)) if typed == meant)
        return Example(pair, masked=frozenset(i for i in right if random.random() < recipe.mask_correct))

    def _masked(self, text: str, random: Random) -> Example:
        masked, chosen = self._masker.mask(text, random)
        return Example(Pair(masked, text), chosen)

    def _items_of(self, pairs: list[Pair], source: TrainingSource | None = None) -> list[_Item]:
        recipe, source = self._recipe, source or self._recipe.train[0]
        if recipe.stage == "pretrain":
            fragments = pack((pair.target for pair in pairs), recipe.max_length)
            return [_Item(Pair(text, text), None, source) for text in fragments]
        items = []
        for pair in pairs:
            anchors: list[int] = []
            for error in pair.errors if recipe.window and pair.source != pair.target else []:
                if not anchors or error - anchors[-1] > (recipe.window or 0) // 2:
                    anchors.append(error)
            items += [_Item(pair, anchor, source) for anchor in anchors] or [_Item(pair, None, source)]
        return items

    def _plan_epoch(self, epoch: int) -> list[_Item]:
        random = Random(f"{self._recipe.seed} epoch {epoch}")
        plan = []
        for items, take in zip(self._items, self._takes, strict=True):
            repeats, rest = divmod(take, len(items))
            plan += items * repeats + random.sample(items, rest)
        random.shuffle(plan)
        return plan


def _masker(recipe: PlomeRecipe, vocabulary: Vocabulary, data: Path) -> ConfusionMasker:
    characters = [token for token in vocabulary.output_tokens if vocabulary.is_correctable(token)]
    if files := recipe.confusion:
        tables = read_text(data / files.sound), read_text(data / files.shape)
        confusion = ConfusionSet.from_sighan(*tables, known=set(characters))
        if not any(confusion.sound_alikes.values()) or not any(confusion.look_alikes.values()):
            raise JiaoduiError(f"{files.sound} and {files.shape} are not a confusion set in SIGHAN 2013's form")
    else:
        confusion = ConfusionSet.from_glyphs([vocabulary.glyphs[char] for char in characters])
    return ConfusionMasker(confusion, characters)
