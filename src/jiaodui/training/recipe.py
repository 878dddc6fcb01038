"""What a recipe file may say. docs/training.md describes each key."""

import math
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.runtime.folder import SHIPPED, Network, Record, Thresholds
from jiaodui.text.files import read_text

Share = Annotated[float, Field(ge=0, le=1)]
Writer = Literal["native", "learner"]


class Source(Record):
    path: Path
    layout: Literal["plain", "fixes", "prose", "manuscripts"] = "plain"
    part: tuple[Share, Share] = (0, 1)
    corrected: bool = False
    grammar: bool = False


class _TaughtSource(Source):
    take: PositiveInt | None = None
    writer: Writer = "native"
    typos: NonNegativeFloat = 0
    slips: NonNegativeFloat = 0
    teaches_tagger: bool = True
    unmarked: str = ""


class TrainingSource(_TaughtSource):
    teaches_typos: bool = False
    teaches_slips: bool = False


class ExampleSource(_TaughtSource):
    weight: PositiveFloat = 1
    planted: Literal["particle", "idiom"] | None = None
    judged: bool = False

    @property
    def made_up(self) -> bool:
        return bool(self.typos or self.slips or self.planted)


class Schedule(Record):
    batch_size: PositiveInt = 32
    accumulate: PositiveInt = 1
    learning_rate: PositiveFloat = 5e-5
    epochs: PositiveFloat = 1
    steps: NonNegativeInt | None = None
    minutes: PositiveFloat | None = None
    warmup: Share = 0.1
    weight_decay: NonNegativeFloat = 0.01
    betas: tuple[Share, Share] = (0.9, 0.999)
    clip_norm: PositiveFloat = 1.0
    evaluate_every: PositiveInt = 1000
    checkpoint_every: PositiveInt = 100
    cpu_bf16: bool = False

    def steps_for(self, examples: int) -> int:
        return math.ceil(self.epochs * examples / self.batch_size) if self.steps is None else self.steps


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
    averaged_with: list[Path] = []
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
    carry_rankers: bool = False
    workers: NonNegativeInt | None = None
    # Our additions, all off as in the paper.
    window: PositiveInt | None = None
    mask_correct: Share = 0
    pronunciation_weight: NonNegativeFloat = 1
    pronunciation_ramp: Share = 0
    head_first: NonNegativeInt = 0
    grus_first: NonNegativeInt = 0
    gru_rate: NonNegativeFloat = 1
    frozen_layers: NonNegativeInt = 0
    int8: bool = False
    compile: bool = False
    well_read_typist: bool = False

    @model_validator(mode="after")
    def _require_a_start_to_average(self) -> Self:
        if self.averaged_with and not self.start_folder:
            raise ValueError("averaged_with needs a model folder as start")
        return self

    @property
    def start_folder(self) -> Path | None:
        return None if self.start in ("bert", "random") else SHIPPED if self.start == "shipped" else Path(self.start)


class Counted(Record):
    corpus: list[Source] = Field(min_length=1)
    native_errors: list[Source] = []
    learner_errors: list[Source] = []
    prose: Path | None = None
    terms: Path | None = None
    term_fields: list[str] = []

    @property
    def paths(self) -> list[Path]:
        sources = (*self.corpus, *self.native_errors, *self.learner_errors)
        return [path for path in (*(source.path for source in sources), self.prose, self.terms) if path]


class Passages(Record):
    path: Path
    false_alarms: dict[Literal["low", "normal", "thorough"], NonNegativeFloat]


class Documents(Record):
    path: Path
    false_alarms: dict[Literal["low", "normal"], NonNegativeFloat]
    take: PositiveInt | None = None
    left_out: list[str] = []


class RankerRecipe(Recipe):
    kind: Literal["ranker"]
    start: Path | None = None
    examples: list[ExampleSource] = Field(min_length=1)
    verdicts: Path | None = None
    counted: Counted
    trees: PositiveInt = 500
    least: Thresholds = Thresholds(low=0.9, normal=0.5, thorough=0.2, high=0.45)
    least_masked_gain: float | None = None
    passages: Passages | None = None
    documents: Documents | None = None


class Seq2SeqNetwork(Record):
    architecture: Literal["transformer", "bert-encoder", "bert-fused"]
    width: PositiveInt = 768
    heads: PositiveInt = 12
    feed_forward: PositiveInt = 3072
    encoder_layers: PositiveInt = 12
    decoder_layers: PositiveInt = 12
    dropout: Share = 0.1
    drop_net: Share = 1
    # Our additions, all off as in the paper.
    frozen_encoder: bool = False
    lora_rank: NonNegativeInt = 0
    copy_attention: bool = False
    copy_context: bool = False
    bert_head: bool = False
    norm_first: bool = False
    local_attention: bool = False

    @property
    def bert_is_frozen(self) -> bool:
        return self.architecture == "bert-fused" or self.frozen_encoder

    @model_validator(mode="after")
    def _require_sense(self) -> Self:
        if self.width % self.heads or self.width % 2:
            raise ValueError("width must be even, and a multiple of heads")
        if self.lora_rank and (self.architecture != "bert-encoder" or self.frozen_encoder):
            raise ValueError("lora_rank tunes the encoder of bert-encoder, so that must not be frozen")
        if self.copy_context and not self.copy_attention:
            raise ValueError("copy_context needs copy_attention")
        if self.bert_head and (self.architecture == "transformer" or not self.copy_attention):
            raise ValueError("bert_head needs copy_attention, and an architecture with a BERT")
        return self


class Filters(Record):
    keep_identical: bool = False
    farthest: PositiveInt = 15
    longest: PositiveInt = 64


class Seq2SeqRecipe(Recipe):
    kind: Literal["seq2seq"]
    network: Seq2SeqNetwork
    base: str = "hfl/chinese-roberta-wwm-ext"
    base_revision: str | None = None
    warm_start: Path | None = None
    schedule: Schedule = Schedule()
    label_smoothing: Share = 0
    beam: PositiveInt = 5
    train: list[Path] = Field(min_length=1)
    filters: Filters = Filters()
    fewest: PositiveInt = 2
    dev_sentences: PositiveInt = 5000
    split_seed: NonNegativeInt = 0
    # Our additions, all off as in the paper.
    tuned_base: Literal["shipped"] | Path | None = None
    synthetic: list[Source] = []
    synthetic_pairs: PositiveInt = 20_000
    typos: NonNegativeFloat = 0
    batch_by_length: bool = False
    cache: bool | Path = False
    int8: bool = False

    @property
    def tuned_folder(self) -> Path | None:
        return SHIPPED if self.tuned_base == "shipped" else self.tuned_base


AnyRecipe = PlomeRecipe | RankerRecipe | Seq2SeqRecipe
_ANY_RECIPE: TypeAdapter[AnyRecipe] = TypeAdapter(Annotated[AnyRecipe, Field(discriminator="kind")])


SPLITS = "splits.toml"


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise JiaoduiError(f"{path}: {error}") from None


def _with_splits(value: Any, splits: Path) -> Any:
    """A source may name a split in place of its path and part."""
    if isinstance(value, list):
        return [_with_splits(item, splits) for item in value]
    if not isinstance(value, dict):
        return value
    keys = {key: _with_splits(item, splits) for key, item in value.items() if key != "split"}
    if "split" not in value:
        return keys
    named = _read_toml(splits).get(str(value["split"])) if splits.is_file() else None
    if not isinstance(named, dict):
        raise JiaoduiError(f"{splits}: no split is named {value['split']!r}")
    return named | keys


def read_recipe(path: Path) -> AnyRecipe:
    try:
        recipe = _ANY_RECIPE.validate_python(_with_splits(_read_toml(path), path.with_name(SPLITS)))
    except ValidationError as error:
        raise JiaoduiError(f"{path}: {describe_invalid(error)}") from None
    if isinstance(recipe, RankerRecipe) and recipe.verdicts:
        return recipe.model_copy(update={"verdicts": path.parent / recipe.verdicts})
    return recipe
