"""A model folder: its files and its manifest. docs/model-folders.md describes the format."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.hanzi.glyphs import read_glyphs
from jiaodui.runtime.vocabulary import Vocabulary

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "models" / "default"

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
GRAPH = "graph.onnx"
TOKENS = "tokens.json"
GLYPHS = "glyphs.tsv.gz"
ENCODER_FILES = (WEIGHTS, GRAPH, TOKENS, GLYPHS)
RANKER = "spelling-ranker.onnx"
COUNTS = "counts.safetensors"
SLIPS = "slips.json"
IDIOMS = "idioms.txt"
RANKER_FILES = (RANKER, COUNTS, SLIPS, IDIOMS)


class Record(BaseModel):
    """A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True)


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


class Network(Record):
    variant: Literal["plome", "bert"] = "plome"
    """`bert` has no GRUs and no pronunciation head; pre-trained with confusion masking, it is cBERT."""
    prediction: Literal["joint", "character"] = "joint"
    outputs: Literal["vocabulary", "simplified"] = "vocabulary"
    lora_rank: int = 0
    lora_scale: float = 2.0
    prior: bool = False

    @property
    def predicts_jointly(self) -> bool:
        return self.variant == "plome" and self.prediction == "joint"


class Thresholds(Record):
    low: float
    normal: float
    high: float
    particle_margin: float = 0
    """At `normal`, one of 的地得 for another needs this much less: training sets leave many such slips unmarked."""

    def required(self, sensitivity: str, typed: str, meant: str) -> float:
        if sensitivity == "normal" and {typed, meant} <= set("的地得"):
            return max(self.high, self.normal - self.particle_margin)
        return {"low": self.low, "normal": self.normal, "high": self.high}[sensitivity]


class Verification(Record):
    doubt: float = 0.02
    """A candidate this likely in the first pass has its position verified."""
    reach: int = 16
    """Tokens on each side of the masked one."""
    candidates: int = 3


class RankerRecord(Record):
    encoder: str
    """The `encoder_hash` of the weights that it and its thresholds were fitted on."""
    features: list[str]
    verification: Verification
    thresholds: Thresholds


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

    @property
    def encoder_hash(self) -> str:
        parts = [self.base.sha256 if self.base else "", str(self.network.lora_scale)]
        return hashlib.sha256(" ".join(parts + [self.files[n] for n in ENCODER_FILES]).encode()).hexdigest()

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_manifest(path: Path) -> Manifest:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise JiaoduiError(f"{path.parent}: made by a newer jiaodui; upgrade to open it")
        return Manifest.model_validate(stored)
    except OSError:
        raise JiaoduiError(f"{path.parent}: not a model folder (no readable {MANIFEST})") from None
    except ValidationError as error:
        raise JiaoduiError(f"{path}: {describe_invalid(error)}") from None
    except (ValueError, KeyError, TypeError):
        raise JiaoduiError(f"{path}: not a jiaodui model manifest") from None


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = _read_manifest(path / MANIFEST)
        for name in {*ENCODER_FILES, *self.manifest.files}:
            if not (path / name).is_file() or sha256_of(path / name) != self.manifest.files.get(name):
                raise JiaoduiError(f"{path / name}: missing or damaged; restore the model folder")
        ranker = self.manifest.spelling_ranker
        if ranker and ranker.encoder != self.manifest.encoder_hash:
            raise JiaoduiError(f"{path}: its ranker was fitted on another encoder; train the ranker again")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        stored = json.loads((self.path / TOKENS).read_bytes())
        return Vocabulary(stored["tokens"], read_glyphs(self.path / GLYPHS), stored["outputs"])
