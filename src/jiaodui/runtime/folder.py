"""A model folder: its files and its manifest. docs/model-folders.md describes the format."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.hanzi.glyphs import read_glyphs
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.messages import tr
from jiaodui.runtime.vocabulary import Vocabulary

FORMAT_VERSION = 4
SHIPPED = Path(__file__).parent.parent / "models" / "default"

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
GRAPH = "graph.onnx"
TOKENS = "tokens.json"
GLYPHS = "glyphs.tsv.gz"
ENCODER_FILES = (WEIGHTS, GRAPH, TOKENS, GLYPHS)
COUNTS = "counts.safetensors"
SLIPS = "slips.json"
IDIOMS = "idioms.txt"
USAGE_FILES = (COUNTS, SLIPS, IDIOMS)
RANKER_FILES = {check: (f"{check}-ranker.onnx", f"{check}-triage.onnx") for check in ("spelling", "grammar")}
EDITED_RANKERS = {check: tuple(f"edited-{name}" for name in names) for check, names in RANKER_FILES.items()}
USAGE_RANKER = "edited-usage-ranker.onnx"
FIELD_COUNTS = "field-counts.safetensors"
FIELD_SLIPS = "field-slips.json"
EDITED_FILES = (*EDITED_RANKERS["spelling"], *EDITED_RANKERS["grammar"], USAGE_RANKER, FIELD_COUNTS, FIELD_SLIPS)


class Record(BaseModel):
    """A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True)


AnyRecord = TypeVar("AnyRecord", bound=Record)


class BaseWeights(Record):
    name: str
    """A Hugging Face repository or a folder."""
    revision: str | None = None
    sha256: str


class EncoderShape(Record):
    """Named as in a BERT `config.json`."""

    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    intermediate_size: int
    max_position_embeddings: int


class Tagger(Record):
    insertions: tuple[str, ...] = ()
    """Strings that it can name itself; any other is filled in by masked prediction."""
    marks: tuple[str, ...] = ()
    """Punctuation that it can put in place of a token."""
    width: int = 256


class Screen(Record):
    layers: int
    """How many of the encoder's layers it needs."""
    width: int = 192


class Network(Record):
    variant: Literal["plome", "bert"] = "plome"
    """`bert` has no GRUs and no pronunciation head; pre-trained with confusion masking, it is cBERT."""
    prediction: Literal["joint", "character"] = "joint"
    outputs: Literal["vocabulary", "simplified"] = "vocabulary"
    lora_rank: int = 0
    lora_scale: float = 2.0
    prior: bool = False
    tagger: Tagger | None = None
    screen: Screen | None = None

    @property
    def predicts_jointly(self) -> bool:
        return self.variant == "plome" and self.prediction == "joint"


class Thresholds(Record):
    low: float
    normal: float
    high: float
    particle_margin: float = 0
    """At `normal`, one of 的地得 for another needs this much less: training sets leave many such slips unmarked."""
    low_particle_margin: float = 0

    def required(self, sensitivity: str, typed: str, meant: str) -> float:
        bars = {"low": self.low, "normal": self.normal, "thorough": self.high, "high": self.high}
        if {typed, meant} <= PARTICLES:
            bars["normal"] = max(self.high, self.normal - self.particle_margin)
            bars["low"] = max(bars["normal"], self.low - self.low_particle_margin)
        return bars[sensitivity]


class Verification(Record):
    doubt: float = 0.02
    """A candidate this likely in the first pass is considered."""
    reach: int = 16
    """Tokens on each side of the masked one."""
    candidates: int = 3
    suspicion: float = -100
    """With a screen, characters are predicted only at and beside tokens to which it gives these log-odds."""
    partner: float = 1
    """Two neighbouring corrections this likely, which make a word, are each verified with the other made."""


class Triage(Record):
    """A ranker that sees the first pass alone, and spares verification where a correction is hopeless."""

    features: list[str]
    worth: float
    """The least probability that is verified."""
    worth_when_fast: float
    worth_below_high: float = 0
    """At `normal` and `low`, whose thresholds the weaker proposals hardly ever reach."""


class RankerRecord(Record):
    encoder: str
    """The `encoder_hash` of the weights that it and its thresholds were fitted on."""
    carried_from: str | None = None
    """If the encoder was trained a little further since, as by `jiaodui adapt`: the hash that it was fitted on."""
    features: list[str]
    verification: Verification
    thresholds: Thresholds
    triage: Triage | None = None
    suspicion_when_fast: float = 0
    """In `fast` mode, the screen's log-odds at which a token gets the other layers."""


class Bars(Record):
    low: float
    normal: float


class EditedRecord(Record):
    """The rankers for edited text. They take the other rankers' results as features, and so share their encoder."""

    features: dict[str, list[str]]
    """By the name of each ranker's file."""
    worth: float
    """The triage's least probability that is verified."""
    slope: float
    shift: float
    """These two turn the last ranker's log-odds into those of an ordinary document."""
    error_rate: float
    """The errors that it can find in such a document, for each character."""
    faulty_share: float
    """The share of texts that are taken to be drafts, before any is read."""
    thresholds: Bars
    particle_thresholds: Bars
    insertion_thresholds: Bars | None = None


class Manifest(Record):
    format: int = FORMAT_VERSION
    kind: Literal["plome"] = "plome"
    base: BaseWeights | None
    """None if the folder holds every weight."""
    shape: EncoderShape
    network: Network
    files: dict[str, str]
    """The SHA-256 of each other file."""
    spelling_ranker: RankerRecord | None = None
    grammar_ranker: RankerRecord | None = None
    edited: EditedRecord | None = None

    @property
    def rankers(self) -> dict[str, RankerRecord]:
        records = {"spelling": self.spelling_ranker, "grammar": self.grammar_ranker}
        return {check: record for check, record in records.items() if record}

    @property
    def encoder_hash(self) -> str:
        parts = [self.base.sha256 if self.base else "", str(self.network.lora_scale)]
        return hashlib.sha256(" ".join(parts + [self.files[n] for n in ENCODER_FILES]).encode()).hexdigest()

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stored_manifest(folder: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise JiaoduiError(tr("{folder}: made by a newer jiaodui; upgrade to open it", folder=folder))
        return stored
    except OSError:
        raise JiaoduiError(
            tr("{folder}: not a model folder (no readable {file})", folder=folder, file=MANIFEST)
        ) from None
    except (ValueError, KeyError, TypeError):
        raise JiaoduiError(tr("{path}: not a jiaodui model manifest", path=folder / MANIFEST)) from None


def kind_of(folder: Path) -> str:
    return str(_stored_manifest(folder).get("kind", "plome"))


def read_manifest(folder: Path, form: type[AnyRecord]) -> AnyRecord:
    try:
        return form.model_validate(_stored_manifest(folder))
    except ValidationError as error:
        raise JiaoduiError(f"{folder / MANIFEST}: {describe_invalid(error)}") from None


def require_files(folder: Path, needed: Iterable[str], checksums: Mapping[str, str]) -> None:
    for name in {*needed, *checksums}:
        if not (folder / name).is_file() or sha256_of(folder / name) != checksums.get(name):
            raise JiaoduiError(tr("{path}: missing or damaged; restore the model folder", path=folder / name))


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = manifest = read_manifest(path, Manifest)
        require_files(path, ENCODER_FILES, manifest.files)
        for ranker in manifest.rankers.values():
            if ranker.encoder != manifest.encoder_hash:
                raise JiaoduiError(
                    tr("{path}: its ranker was fitted on another encoder; train the ranker again", path=path)
                )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        stored = json.loads((self.path / TOKENS).read_bytes())
        return Vocabulary(stored["tokens"], read_glyphs(self.path / GLYPHS), stored["outputs"])
