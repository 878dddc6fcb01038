"""PLOME's loss and its score on the development set (sections 3.5 and 3.6)."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from jiaodui.checks.model.distributions import pronunciation_scores
from jiaodui.errors import JiaoduiError
from jiaodui.runtime.workers import usable_cores
from jiaodui.scoring.spelling import HEADLINE, changes_between, score_spelling
from jiaodui.training.int8 import multiply_in_int8
from jiaodui.training.loop import Evaluation, training_device
from jiaodui.training.plome.batches import Batch, collate
from jiaodui.training.plome.examples import Example, Examples
from jiaodui.training.plome.head_start import fit_grus, fit_pronunciation_head
from jiaodui.training.plome.network import Outputs
from jiaodui.training.plome.prior import Priors
from jiaodui.training.plome.storage import save_model, start_model
from jiaodui.training.prefetch import Prefetcher
from jiaodui.training.recipe import PlomeRecipe

# The prior's entries are log-probabilities, far larger than the other weights.
_PRIOR_RATE = 5
_SAMPLE_EXAMPLES = 24
_INT8_ROWS = 24
_HEAD_RATE = 1.5
_SCREEN_WEIGHT = 0.5


class PlomeTask:
    def __init__(self, recipe: PlomeRecipe, data: Path) -> None:
        self._recipe = recipe
        torch.manual_seed(recipe.seed)
        self.model, self._base = start_model(recipe)
        if recipe.max_length > (room := self.model.encoder_shape.max_position_embeddings - 2):
            raise JiaoduiError(f"max_length is {recipe.max_length}, but this encoder has room for {room}")
        if recipe.int8 and not recipe.network.lora_rank:
            raise JiaoduiError("int8 multiplies by frozen weights, so it needs network.lora_rank")
        self._examples = Examples(recipe, self.model.vocabulary, data)
        self._priors = Priors(self.model.vocabulary)
        self.model.to(training_device())
        if recipe.network.variant == "plome":
            self._prepare_new_parts()
        if recipe.frozen_layers:
            self.model.encoder.freeze(recipe.frozen_layers)
        spare = (usable_cores() - 1) * torch.cuda.is_available()
        workers = spare if recipe.workers is None else recipe.workers
        self._prefetcher = Prefetcher(self._batch, recipe.schedule.batch_size, workers)

    def _prepare_new_parts(self) -> None:
        recipe, size = self._recipe, self._recipe.schedule.batch_size
        if recipe.grus_first:
            fit_grus(self.model, recipe.grus_first)
        if not recipe.gru_rate:
            self.model.freeze_grus()
        if recipe.head_first:
            # Every position counts, not only those that pre-training masks.
            examples = [self._examples[number]._replace(predicted=None) for number in range(recipe.head_first * size)]
            batches = (self._collate(examples[first : first + size]) for first in range(0, len(examples), size))
            fit_pronunciation_head(self.model, batches)

    def __len__(self) -> int:
        return len(self._examples)

    def parameter_groups(self, device: torch.device) -> list[dict[str, Any]]:
        if self._recipe.int8 and device.type == "cpu":
            multiply_in_int8(self.model.encoder)
        if self._recipe.compile:
            self.model.encoder.compile_for_training()
        gru_rate = self._recipe.gru_rate
        rates = {"phonic": gru_rate, "shape": gru_rate, "prior": _PRIOR_RATE, "heads": _HEAD_RATE}
        schedule = self._recipe.schedule
        return [
            {
                "params": [parameter],
                "lr": schedule.learning_rate * rates.get(name.split(".")[0], 1),
                "weight_decay": schedule.weight_decay if parameter.ndim > 1 and name != "prior" else 0,
            }
            for name, parameter in self.model.named_parameters()
            if parameter.requires_grad
        ]

    def loss(self, model: nn.Module, numbers: Sequence[int]) -> tuple[Tensor, int]:
        batch = self._prefetcher.batch(numbers).to(self.model.outputs.device)
        schedule = self._recipe.schedule
        rising = self._recipe.pronunciation_ramp * schedule.steps_for(len(self))
        risen = min(1, numbers[0] // schedule.batch_size / rising) if rising else 1
        return torch.stack([*self._losses(batch, self._logits(model, batch), risen).values()]).sum(), len(batch.asked)

    def evaluate(self) -> Evaluation:
        vocabulary, dev, size = self.model.vocabulary, self._examples.dev, self._recipe.schedule.batch_size
        made: list[dict[int, str]] = [{} for _ in dev]
        losses: dict[str, float] = defaultdict(float)
        count, character_loss = 0, 0.0
        for first in range(0, len(dev), size):
            batch = self._collate(dev[first : first + size])
            outputs = self._logits(self.model, batch)
            characters, pronunciations = outputs[:2]
            for name, loss in self._losses(batch, outputs).items():
                losses[name] += loss.item()
            count += len(batch.asked)
            character_loss += _summed(characters, batch.characters).item()
            scores = characters.float().cpu().numpy()
            if pronunciations is not None and self.model.settings.predicts_jointly:
                scores += pronunciation_scores(vocabulary, pronunciations.float().cpu().numpy())
            predicted = zip(batch.places.tolist(), batch.ids[batch.asked].tolist(), scores.argmax(1), strict=True)
            for (number, offset), token, column in predicted:
                typed, meant = vocabulary.tokens[token], vocabulary.output_tokens[column]
                if meant != typed and vocabulary.is_correctable(typed) and vocabulary.is_correctable(meant):
                    made[first + number][offset] = meant
        metrics = score_spelling([changes_between(*example.pair) for example in dev], made).metrics
        figures = {
            **{name: loss / max(count, 1) for name, loss in losses.items()},
            "character_loss": character_loss / max(count, 1),
            f"{HEADLINE}_f1": metrics[HEADLINE].f1,
            "character_detection_f1": metrics["character_detection_all_sentences"].f1,
        }
        by_loss = -sum(losses.values()) / max(count, 1)
        return Evaluation(metrics[HEADLINE].f1 if self._recipe.pick_by == "f1" else by_loss, figures)

    def save(self, folder: Path) -> None:
        self._prefetcher.close()
        sample = self._batch(range(max(_SAMPLE_EXAMPLES, self._recipe.schedule.batch_size)))
        save_model(self.model, self._base, sample.to(self.model.outputs.device), folder)

    def _batch(self, numbers: Sequence[int]) -> Batch:
        batch = collate([self._examples[number] for number in numbers], self.model.vocabulary, torch.device("cpu"))
        return batch.filled_to(_INT8_ROWS) if self._recipe.int8 else batch

    def _collate(self, examples: Sequence[Example]) -> Batch:
        return collate(examples, self.model.vocabulary, self.model.outputs.device)

    def _logits(self, model: nn.Module, batch: Batch) -> Outputs:
        outputs: Outputs = model(batch.ids, batch.present, batch.asked)
        if outputs.prior is None:
            return outputs
        return outputs._replace(characters=outputs.characters + self._priors(outputs.prior, batch.ids[batch.asked]))

    def _losses(self, batch: Batch, outputs: Outputs, risen: float = 1) -> dict[str, Tensor]:
        """Summed over the batch: the paper's loss, and those of our heads."""
        losses = {"loss": _summed(outputs.characters, batch.characters)}
        if outputs.pronunciations is not None:
            spoken = _summed(outputs.pronunciations, batch.pronunciations)
            losses["loss"] = losses["loss"] + risen * self._recipe.pronunciation_weight * spoken
        action, gap, misspelt, tagged = batch.head_labels.T
        if outputs.tags is not None and (tagger := self.model.heads.tagger):
            actions, gaps = outputs.tags.tensor_split(tagger.classes[:1], dim=1)
            losses["tagger_loss"] = _summed(actions, action) + _summed(gaps, gap)
        if outputs.suspicion is not None:
            spelling, grammar = outputs.suspicion.chunk(2, dim=1)
            losses["screen_loss"] = _SCREEN_WEIGHT * (_summed(spelling, misspelt) + _summed(grammar, tagged) / 2)
        return losses


def _summed(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels, reduction="sum")
