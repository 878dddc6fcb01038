"""The examples of a run, in an order and with noise that depend only on the seed."""

import re
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from jiaodui.errors import JiaoduiError
from jiaodui.hanzi.confusion import ConfusionSet
from jiaodui.runtime.folder import SHIPPED, ModelFolder, Tagger
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.scoring.pairs import Pair
from jiaodui.text.alignment import align
from jiaodui.text.files import read_text
from jiaodui.training.grammar.labels import Tags, label
from jiaodui.training.grammar.slips import Slipper
from jiaodui.training.plome.masking import ConfusionMasker, pack
from jiaodui.training.plome.typist import Typist, well_read_typist
from jiaodui.training.recipe import PlomeRecipe, TrainingSource, Writer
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
    tags: Tags | None = None
    """None if the text may hold grammar errors that nobody marked."""


class _Item(NamedTuple):
    pair: Pair
    anchor: int | None
    """An error that the window must hold."""
    source: TrainingSource


class _Hand(NamedTuple):
    """Errs as one kind of writer does."""

    typist: Typist
    slipper: Slipper


def choose_window(text: str, anchor: int, width: int, random: Random) -> slice:
    """At most `width` characters around `anchor`, ending at clauses where that loses little."""
    length = len(text)
    if length <= width:
        return slice(0, length)
    margin = min(_MARGIN, (width - 1) // 2)
    start = max(0, min(anchor - random.randint(margin, width - 1 - margin), length - width))
    end = start + width
    cuts = [match.end() for match in _CLAUSE_END.finditer(text, start, end)]
    if start:
        start = next((cut for cut in cuts if cut <= min(anchor - margin, start + width // 4)), start)
    if end < length:
        end = next((cut for cut in reversed(cuts) if cut > max(anchor + margin, end - width // 4)), end)
    return slice(start, end)


class Examples:
    """Example number n is the same whenever it is asked for, so a resumed run needs no saved state."""

    def __init__(self, recipe: PlomeRecipe, vocabulary: Vocabulary, data: Path) -> None:
        self._recipe, self._vocabulary = recipe, vocabulary
        dev_pairs = [(source, pair) for source in recipe.dev for pair in read_source(source, data)]
        dev = [pair for _, pair in dev_pairs]
        held_out = HeldOut(dev + read_sources(recipe.reserved, data))
        pairs = [(source, held_out.remove_from(read_source(source, data))) for source in recipe.train]
        for source, kept in pairs:
            if not kept:
                raise JiaoduiError(f"{source.path}: every sentence of it is also in dev or reserved")
        self._items = [self._items_of(kept, source) for source, kept in pairs]
        self._takes = [items[0].source.take or len(items) for items in self._items]
        self._plan = lru_cache(maxsize=2)(self._plan_epoch)
        self._hands = {
            writer: self._hand(writer, [(source, kept) for source, kept in pairs if source.writer == writer])
            for writer in {source.writer for source in recipe.train if source.typos or source.slips}
        }
        if recipe.stage == "pretrain":
            self._masker = _masker(recipe, vocabulary, data)
            self.dev = [self._masked(item.pair.target, Random(n)) for n, item in enumerate(self._items_of(dev))]
        else:
            self.dev = [
                self._cut(*self._labelled(pair, source.grammar), slice(0, recipe.max_length), tagged=source.grammar)
                for source, pair in dev_pairs
            ]

    def _hand(self, writer: Writer, pairs: list[tuple[TrainingSource, list[Pair]]]) -> _Hand:
        recipe, clean = self._recipe, [pair.target for _, kept in pairs for pair in kept]
        sample = Random(recipe.seed).sample(clean, min(len(clean), _TYPIST_SENTENCES))
        real = [pair for source, kept in pairs if source.teaches_typos for pair in kept if pair.aligned]
        if recipe.well_read_typist:
            typist = well_read_typist(ModelFolder(recipe.start_folder or SHIPPED), sample, real, writer)
        else:
            typist = Typist(self._vocabulary, sample, real, writer=writer)
        slipped = (pair for source, kept in pairs if source.teaches_slips for pair in kept)
        return _Hand(typist, Slipper(sample, slipped, writer))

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
        pair, tags = self._labelled(pair, source.grammar, source.writer)
        window = slice(0, recipe.max_length)
        if recipe.window:
            anchor = random.randrange(len(pair.target)) if anchor is None else anchor
            window = choose_window(pair.target, anchor, min(recipe.window, recipe.max_length), random)
        example = self._cut(pair, tags, window, tagged=source.teaches_tagger)
        if source.slips and example.pair.source == example.pair.target and not any(tags):
            slipped = self._hands[source.writer].slipper.slip(example.pair.target, source.slips, random)
            example = self._cut(*self._labelled(slipped, True, source.writer), slice(0, recipe.max_length), tagged=True)
        pair, is_tagged = example.pair, (example.tags or Tags({}, {})).near
        if source.typos:
            pair = self._hands[source.writer].typist.mistype(pair, source.typos, random, avoid=is_tagged)
        right = (i for i, (typed, meant) in enumerate(zip(*pair, strict=True)) if typed == meant and not is_tagged(i))
        masked = frozenset(i for i in right if random.random() < recipe.mask_correct)
        known = [i for i, both in enumerate(zip(*pair, strict=True)) if not {*both} <= {*source.unmarked}]
        return Example(pair, known if source.unmarked else None, masked, example.tags)

    def _labelled(self, pair: Pair, grammar: bool, writer: Writer = "native") -> tuple[Pair, Tags]:
        if not grammar:
            return pair, Tags({}, {})
        return label(pair, self._recipe.network.tagger or Tagger(), self._vocabulary, writer)

    def _cut(self, pair: Pair, tags: Tags, window: slice, *, tagged: bool) -> Example:
        inside = range(window.start, window.stop + (window.stop >= len(pair.source)))
        kept = ({place - window.start: tag for place, tag in kind.items() if place in inside} for kind in tags)
        return Example(Pair(pair.source[window], pair.target[window]), tags=Tags(*kept) if tagged else None)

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
            if recipe.window and pair.source != pair.target:
                # A grammar pair that fits one window is one example.
                apart = recipe.window if source.grammar and len(pair.source) <= recipe.window else recipe.window // 2
                for error in [change.start for change in align(*pair)] if source.grammar else pair.errors:
                    if not anchors or error - anchors[-1] > apart:
                        anchors.append(error)
            elif source.grammar and pair.source == pair.target:
                continue
            items += [_Item(pair, anchor, source) for anchor in anchors] or [_Item(pair, None, source)]
        return items

    def _plan_epoch(self, epoch: int) -> list[_Item]:
        random = Random(f"{self._recipe.seed} epoch {epoch}")
        plan = []
        for items, take in zip(self._items, self._takes, strict=True):
            repeats, rest = divmod(take, len(items))
            plan += items * repeats + random.sample(items, rest)
        random.shuffle(plan)
        # Processes take a batch's examples in turn, so in order of length each gets as much work.
        size = self._recipe.schedule.batch_size
        batches = (plan[first : first + size] for first in range(0, len(plan), size))
        return [item for batch in batches for item in sorted(batch, key=lambda item: len(item.pair.target))]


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
