"""What a recipe file may say. docs/training.md describes each key."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
)

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.runtime.folder import Network, Record, Verification
from jiaodui.text.files import read_text

Share = Annotated[float, Field(ge=0, le=1)]


class Source(Record):
    path: Path
    part: tuple[Share, Share] = (0, 1)
    corrected: bool = False
    grammar: bool = False


class TrainingSource(Source):
    take: PositiveInt | None = None
    typos: NonNegativeFloat = 0
    teaches_typos: bool = False
    slips: NonNegativeFloat = 0
    teaches_slips: bool = False
    teaches_tagger: bool = True


class Schedule(Record):
    batch_size: PositiveInt = 32
    accumulate: PositiveInt = 1
    learning_rate: PositiveFloat = 5e-5
    epochs: PositiveFloat = 1
    steps: NonNegativeInt | None = None
    warmup: Share = 0.1
    weight_decay: NonNegativeFloat = 0.01
    clip_norm: PositiveFloat = 1.0
    evaluate_every: PositiveInt = 1000
    checkpoint_every: PositiveInt = 100


class ConfusionFiles(Record):
    sound: Path
    shape: Path


class Recipe(Record):
    output: Path
    seed: NonNegativeInt = 0


class PlomeRecipe(Recipe):
    kind: Literal["plome"]
    stage: Literal["pretrain", "finetune"]
    start: str = "bert"
    base: str = "google-bert/bert-base-chinese"
    base_revision: str | None = None
    network: Network = Network()
    schedule: Schedule = Schedule()
    max_length: PositiveInt = 180
    dropout: Share = 0.1
    pick_by: Literal["f1", "loss"] = "f1"
    confusion: ConfusionFiles | None = None
    train: list[TrainingSource] = Field(min_length=1)
    dev: list[Source] = Field(min_length=1)
    reserved: list[Source] = []
    # Our additions, all off as in the paper.
    window: PositiveInt | None = None
    mask_correct: Share = 0
    pronunciation_weight: NonNegativeFloat = 1
    gru_rate: NonNegativeFloat = 1
    int8: bool = False


class CascadeFit(Record):
    verification: Verification = Verification()
    worth: Share = 0
    worth_when_fast: Share = 0
    screened_share: Share = 0.25
    trees: PositiveInt = 400


class GrammarFit(CascadeFit):
    examples: list[Source] = Field(min_length=1)
    clean: list[Source] = []
    slips: list[Source] = []
    slip_examples: PositiveInt = 1500
    known_errors: list[Source] = []
    normal_false_alarms: Share = 0.03
    low_false_alarms: Share = 0.0002


class RankerRecipe(Recipe, CascadeFit):
    kind: Literal["rankers", "spelling-ranker"]
    start: Path
    examples: list[Source] = Field(min_length=1)
    made_up: list[Source] = []
    particles: list[Source] = []
    particle_examples: PositiveInt = 500
    known_errors: list[Source] = []
    corpus: list[Source] = Field(min_length=1)
    documents: list[Source] = Field(min_length=1)
    normal_false_alarms: Share = 0.02
    particle_margin: Share = 0
    low_fixes: Share = 0.25
    grammar: GrammarFit | None = None


_ANY_RECIPE: TypeAdapter[PlomeRecipe | RankerRecipe] = TypeAdapter(
    Annotated[PlomeRecipe | RankerRecipe, Field(discriminator="kind")]
)


def read_recipe(path: Path) -> PlomeRecipe | RankerRecipe:
    try:
        return _ANY_RECIPE.validate_python(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise JiaoduiError(f"{path}: {error}") from None
    except ValidationError as error:
        raise JiaoduiError(f"{path}: {describe_invalid(error)}") from None
