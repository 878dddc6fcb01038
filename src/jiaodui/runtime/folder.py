"""A model folder: its files and its manifest. docs/model-folders.md describes the format."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.hanzi.glyphs import read_glyphs
from jiaodui.messages import tr
from jiaodui.runtime.vocabulary import Vocabulary

FORMAT_VERSION = 5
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
FIELD_COUNTS = "field-counts.safetensors"
FIELD_SLIPS = "field-slips.json"
TRIAGE = "triage.onnx"
RANKER = "ranker.onnx"
RANKER_FILES = (COUNTS, SLIPS, IDIOMS, FIELD_COUNTS, FIELD_SLIPS, TRIAGE, RANKER)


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
    """The least confidence at each sensitivity."""

    low: float
    normal: float
    thorough: float
    high: float


class RankerRecord(Record):
    encoder: str
    """The `encoder_hash` of the weights that it serves."""
    carried_from: str | None = None
    """The hash that it was fitted on, if that is another: after `jiaodui adapt`, say."""
    triage_features: list[str]
    features: list[str]
    slope: float = 1
    shift: float = 0
    """These two turn the ranker's log-odds for a native writer into those of a raw manuscript."""
    least_masked_gain: float | None = None
    """How much better than what is written a respelling must fit its masked place to be as likely as not, in logs."""
    thresholds: Thresholds

    def carried_to(self, encoder: str) -> "RankerRecord":
        return self.model_copy(update={"encoder": encoder, "carried_from": self.carried_from or self.encoder})


class Manifest(Record):
    format: int = FORMAT_VERSION
    kind: Literal["plome"] = "plome"
    base: BaseWeights | None
    """None if the folder holds every weight."""
    shape: EncoderShape
    network: Network
    files: dict[str, str]
    """The SHA-256 of each other file."""
    ranker: RankerRecord | None = None

    @property
    def checks(self) -> list[str]:
        return ["spelling", "grammar"] if self.network.tagger else ["spelling"]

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


def read_manifest(folder: Path, form: type[AnyRecord], without: Collection[str] = ()) -> AnyRecord:
    try:
        return form.model_validate(
            {key: value for key, value in _stored_manifest(folder).items() if key not in without}
        )
    except ValidationError as error:
        raise JiaoduiError(f"{folder / MANIFEST}: {describe_invalid(error)}") from None


def require_files(folder: Path, needed: Iterable[str], checksums: Mapping[str, str]) -> None:
    for name in {*needed, *checksums}:
        if not (folder / name).is_file() or sha256_of(folder / name) != checksums.get(name):
            raise JiaoduiError(tr("{path}: missing or damaged; restore the model folder", path=folder / name))


def _upgraded(path: Path) -> Manifest:
    """A folder of formats 1 to 4 keeps its encoder and counts. It gets today's ranker if it has the same base."""
    manifest = read_manifest(path, Manifest, without=("spelling_ranker", "grammar_ranker", "edited"))
    require_files(path, ENCODER_FILES, manifest.files)
    files = {name: checksum for name, checksum in manifest.files.items() if name in (*ENCODER_FILES, *RANKER_FILES)}
    ranker = manifest.ranker
    if _stored_manifest(path).get("spelling_ranker") and manifest.base:
        shipped = read_manifest(SHIPPED, Manifest)
        if shipped.ranker and shipped.base and shipped.base.sha256 == manifest.base.sha256:
            ranker = shipped.ranker.carried_to(manifest.encoder_hash)
    return manifest.model_copy(update={"format": FORMAT_VERSION, "files": files, "ranker": ranker})


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.manifest = path, _upgraded(path)
        if self.manifest.ranker and self.manifest.ranker.encoder != self.manifest.encoder_hash:
            raise JiaoduiError(
                tr("{path}: its ranker was fitted on another encoder; train the ranker again", path=path)
            )

    def file(self, name: str) -> Path:
        """The package lends an upgraded folder what it lacks."""
        return (self.path if name in self.manifest.files else SHIPPED) / name

    @cached_property
    def vocabulary(self) -> Vocabulary:
        stored = json.loads((self.path / TOKENS).read_bytes())
        return Vocabulary(stored["tokens"], read_glyphs(self.path / GLYPHS), stored["outputs"])
