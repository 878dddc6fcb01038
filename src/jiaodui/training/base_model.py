"""The files of the BERT that a recipe starts from."""

import json
from functools import cached_property
from pathlib import Path

import torch
from safetensors.numpy import load_file

from jiaodui.errors import JiaoduiError
from jiaodui.runtime.base import BASE_WEIGHTS, base_location, fetch
from jiaodui.runtime.folder import BaseWeights, EncoderShape, sha256_of
from jiaodui.runtime.weights import Weights, renamed_bert

_OLDER_WEIGHTS = "pytorch_model.bin"


class BaseModel:
    def __init__(self, name: str, revision: str | None) -> None:
        self._name, self._revision = name, revision

    def _file(self, name: str) -> Path:
        return fetch(base_location(self._name), name, self._revision)

    @cached_property
    def shape(self) -> EncoderShape:
        config = json.loads(self._file("config.json").read_bytes())
        return EncoderShape(**{key: config[key] for key in EncoderShape.model_fields})

    @cached_property
    def tokens(self) -> list[str]:
        return self._file("vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")

    @cached_property
    def _weights_file(self) -> Path:
        """hfl/chinese-roberta-wwm-ext, the grammar paper's, is older than safetensors."""
        try:
            return self._file(BASE_WEIGHTS)
        except JiaoduiError as error:
            try:
                return self._file(_OLDER_WEIGHTS)
            except JiaoduiError:
                raise error from None

    def weights(self, layers: int) -> Weights:
        path = self._weights_file
        if path.name == BASE_WEIGHTS:
            return renamed_bert(load_file(path), layers)
        stored = torch.load(path, map_location="cpu", weights_only=True)
        return renamed_bert({name: tensor.float().numpy() for name, tensor in stored.items()}, layers)

    @property
    def opens_without_pytorch(self) -> bool:
        return self._weights_file.name == BASE_WEIGHTS

    @cached_property
    def record(self) -> BaseWeights:
        name = str(Path(self._name).resolve()) if Path(self._name).is_dir() else self._name
        return BaseWeights(name=name, revision=self._revision, sha256=sha256_of(self._weights_file))
