"""An encoder-decoder's model folder. docs/model-folders.md describes the format."""

import hashlib
import json
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Literal

import torch
from safetensors.torch import load_file, save

from jiaodui.errors import JiaoduiError
from jiaodui.runtime import folder as layout
from jiaodui.runtime.folder import BaseWeights, EncoderShape, Record, read_manifest, require_files, sha256_of
from jiaodui.training.base_model import BaseModel
from jiaodui.training.recipe import Seq2SeqNetwork
from jiaodui.training.seq2seq.bert import Bert
from jiaodui.training.seq2seq.data import Alphabet
from jiaodui.training.seq2seq.network import Seq2Seq

_FILES = (layout.WEIGHTS, layout.TOKENS)


class Seq2SeqManifest(Record):
    format: int = layout.FORMAT_VERSION
    kind: Literal["seq2seq"] = "seq2seq"
    base: BaseWeights | None
    """None if the folder holds every weight."""
    shape: EncoderShape | None
    network: Seq2SeqNetwork
    beam: int
    longest: int
    files: dict[str, str]


def make_bert(tokens: Sequence[str], shape: EncoderShape, settings: Seq2SeqNetwork) -> Bert:
    bert = Bert(tokens, shape, 0 if settings.bert_is_frozen else settings.dropout, with_head=settings.bert_head)
    if settings.bert_is_frozen or settings.lora_rank:
        bert.freeze(settings.lora_rank)
    return bert


def save_model(model: Seq2Seq, base: BaseWeights | None, beam: int, longest: int, folder: Path) -> None:
    """Without a `base` to find them in, the frozen weights are stored too."""
    weights = {name: each.detach().cpu() for name, each in model.named_parameters() if each.requires_grad or not base}
    (folder / layout.WEIGHTS).write_bytes(save(weights))
    tokens = {"characters": model.alphabet.characters, "bert": model.bert.tokens if model.bert else []}
    (folder / layout.TOKENS).write_text(json.dumps(tokens), encoding="utf-8")
    manifest = Seq2SeqManifest(
        base=None if len(weights) == len([*model.parameters()]) else base,
        shape=model.bert.shape if model.bert else None,
        network=model.settings,
        beam=beam,
        longest=longest,
        files={name: sha256_of(folder / name) for name in _FILES},
    )
    (folder / layout.MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def stored_model(folder: Path) -> tuple[Seq2SeqManifest, dict[str, list[str]], dict[str, torch.Tensor]]:
    manifest = read_manifest(folder, Seq2SeqManifest)
    require_files(folder, _FILES, manifest.files)
    return manifest, json.loads((folder / layout.TOKENS).read_bytes()), load_file(folder / layout.WEIGHTS)


def _bert_identity(manifest: Seq2SeqManifest, weights: dict[str, torch.Tensor]) -> Hashable:
    stored = {name: each for name, each in weights.items() if name.startswith("bert.")}
    return manifest.base, manifest.network.bert_head, hashlib.sha256(save(stored)).digest()


def load_models(folders: Sequence[Path]) -> list[tuple[Seq2Seq, Seq2SeqManifest]]:
    """Models on the same frozen BERT share it."""
    loaded, frozen = [], dict[Hashable, Bert]()
    for folder in folders:
        manifest, tokens, weights = stored_model(folder)
        key = _bert_identity(manifest, weights) if manifest.network.bert_is_frozen else None
        bert = frozen.get(key)
        if manifest.shape and bert is None:
            bert = make_bert(tokens["bert"], manifest.shape, manifest.network)
            if wanted := manifest.base:
                base = BaseModel(wanted.name, wanted.revision)
                if base.record.sha256 != wanted.sha256:
                    raise JiaoduiError(f"{folder} needs a {wanted.name} whose SHA-256 is {wanted.sha256}")
                bert.start_from(base.weights(manifest.shape.num_hidden_layers))
            if key:
                frozen[key] = bert
        model = Seq2Seq(manifest.network, Alphabet("".join(tokens["characters"])), bert if manifest.shape else None)
        model.load_state_dict(weights, strict=False)
        loaded.append((model.eval(), manifest))
    return loaded
