"""An encoder-decoder's examples and loss."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn

from jiaodui.errors import JiaoduiError
from jiaodui.reports.progress import say
from jiaodui.runtime.folder import SHIPPED, WEIGHTS, BaseWeights, ModelFolder, sha256_of
from jiaodui.scoring.pairs import Pair
from jiaodui.training.base_model import BaseModel
from jiaodui.training.grammar.slips import Slipper
from jiaodui.training.int8 import multiply_in_int8
from jiaodui.training.loop import WORK, Evaluation
from jiaodui.training.plome.typist import well_read_typist
from jiaodui.training.recipe import Seq2SeqRecipe
from jiaodui.training.seq2seq.bert import Bert, tuned_weights
from jiaodui.training.seq2seq.data import PAD, Alphabet, batched_by_length, filtered, training_and_dev
from jiaodui.training.seq2seq.network import Seq2Seq
from jiaodui.training.seq2seq.storage import make_bert, save_model, stored_model
from jiaodui.training.sources import HeldOut, read_sources
from jiaodui.training.store import Store

_SLIPS_A_SENTENCE = 1.8


class Seq2SeqTask:
    def __init__(self, recipe: Seq2SeqRecipe, data: Path, output: Path) -> None:
        self._recipe, settings = recipe, recipe.network
        self._train, self._dev = training_and_dev(recipe, data)
        say(f"{len(self._train) + len(self._dev)} pairs pass the filters, and {len(self._dev)} of them are held out")
        self._synthetic = self._make_synthetic(data)
        if recipe.typos:
            self._synthetic, self._train = self._mistyped(self._synthetic, self._train)
        self._order = lru_cache(maxsize=2)(self._shuffled)
        self._start_length, self._epoch_length = len(self._order(-1)), len(self._order(0))

        torch.manual_seed(recipe.seed)
        alphabet = Alphabet.of((text for pair in self._synthetic + self._train for text in pair), recipe.fewest)
        warm: dict[str, Tensor] = {}
        if recipe.warm_start:
            _, tokens, warm = stored_model(recipe.warm_start)
            alphabet = Alphabet("".join(tokens["characters"]))
        self._base: BaseWeights | None = None
        bert = None if settings.architecture == "transformer" else self._start_bert(warm, output)
        self.model = Seq2Seq(settings, alphabet, bert)
        own = self.model.state_dict()
        if misfits := [name for name, tensor in warm.items() if name not in own or own[name].shape != tensor.shape]:
            raise JiaoduiError(f"warm_start: {misfits[0]} of {recipe.warm_start} does not fit this [network]")
        self.model.load_state_dict(warm, strict=False)

    def _start_bert(self, warm: dict[str, Tensor], output: Path) -> Bert:
        recipe, settings = self._recipe, self._recipe.network
        if origin := recipe.tuned_folder:
            folder = ModelFolder(origin)
            bert = make_bert(folder.vocabulary.tokens, folder.manifest.shape, settings)
            bert.start_from(tuned_weights(folder))
        else:
            base = BaseModel(recipe.base, recipe.base_revision)
            bert, self._base = make_bert(base.tokens, base.shape, settings), base.record
            bert.start_from(base.weights(base.shape.num_hidden_layers))
        if recipe.filters.longest + 2 > bert.shape.max_position_embeddings:
            raise JiaoduiError(f"filters.longest is past the {bert.shape.max_position_embeddings} tokens of BERT")
        if "bert.characters.weight" in warm:
            # The warm start brings a whole BERT of its own.
            origin, self._base = recipe.warm_start, None
        if settings.bert_is_frozen and recipe.cache:
            digest = sha256_of(origin / WEIGHTS) if origin else base.record.sha256
            name = f"states-{digest[:16]}{'-int8' * recipe.int8}.sqlite"
            bert.store = Store((output / WORK if recipe.cache is True else recipe.cache) / name)
        return bert

    def _make_synthetic(self, data: Path) -> list[Pair]:
        recipe = self._recipe
        if not recipe.synthetic:
            return []
        clean = HeldOut(self._dev).remove_from(read_sources(recipe.synthetic, data))
        texts = [pair.target for pair in clean if len(pair.target) <= recipe.filters.longest]
        # The same for every seed, so that runs share their cached states.
        random, slipper = Random(recipe.split_seed), Slipper(texts, self._train, "learner")
        made = (
            slipper.slip(text, _SLIPS_A_SENTENCE, random) for text in random.choices(texts, k=recipe.synthetic_pairs)
        )
        return filtered(made, recipe.filters)

    def _mistyped(self, *sets: list[Pair]) -> list[list[Pair]]:
        """Grammar corpora mark few misspellings, so a decoder would not learn to heed an encoder that sees them."""
        recipe, random = self._recipe, Random(self._recipe.split_seed)
        clean = [pair.target for pairs in sets for pair in pairs]
        typist = well_read_typist(ModelFolder(recipe.tuned_folder or SHIPPED), clean, [], "learner")
        return [
            [
                Pair(typist.mistype(Pair(source, source), recipe.typos, random).source, target)
                for source, target in pairs
            ]
            for pairs in sets
        ]

    def __len__(self) -> int:
        return self._epoch_length

    def _shuffled(self, epoch: int) -> list[Pair]:
        """Epoch -1 is the synthetic start."""
        recipe, pairs = self._recipe, self._train if epoch >= 0 else self._synthetic
        random = Random(f"{recipe.seed} epoch {epoch}")
        pairs = random.sample(pairs, len(pairs))
        return batched_by_length(pairs, recipe.schedule.batch_size, random) if recipe.batch_by_length else pairs

    def _pair(self, number: int) -> Pair:
        number -= self._start_length
        epoch, place = divmod(number, self._epoch_length) if number >= 0 else (-1, number)
        return self._order(epoch)[place]

    def parameter_groups(self, device: torch.device) -> list[dict[str, Any]]:
        if self._recipe.int8 and device.type == "cpu" and self.model.bert:
            multiply_in_int8(self.model.bert)
        schedule = self._recipe.schedule
        trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        return [{"params": trained, "lr": schedule.learning_rate, "weight_decay": schedule.weight_decay}]

    def loss(self, model: nn.Module, numbers: Sequence[int]) -> tuple[Tensor, int]:
        smoothing = self._recipe.label_smoothing
        predicted, wanted = self._predict(model, [*map(self._pair, numbers)], only_wanted=not smoothing)
        if not smoothing:
            return -predicted.sum(), len(wanted)
        loss = -(1 - smoothing) * predicted.gather(1, wanted[:, None]).sum() - smoothing * predicted.mean(dim=1).sum()
        return loss, len(wanted)

    def evaluate(self) -> Evaluation:
        loss, right, count, size = 0.0, 0, 0, self._recipe.schedule.batch_size
        for first in range(0, len(self._dev), size):
            predicted, wanted = self._predict(self.model, self._dev[first : first + size])
            loss -= predicted.gather(1, wanted[:, None]).sum().item()
            right, count = right + int((predicted.argmax(dim=1) == wanted).sum()), count + len(wanted)
        return Evaluation(-loss / count, {"loss": loss / count, "character_accuracy": right / count})

    def save(self, folder: Path) -> None:
        save_model(self.model, self._base, self._recipe.beam, self._recipe.filters.longest, folder)

    def _predict(self, model: nn.Module, pairs: Sequence[Pair], *, only_wanted: bool = False) -> tuple[Tensor, Tensor]:
        sources, target = [pair.source for pair in pairs], self.model.padded([pair.target for pair in pairs])
        wanted = target[:, 1:]
        predicted = model(sources, target[:, :-1], wanted if only_wanted else None)
        return predicted[wanted != PAD], wanted[wanted != PAD]
