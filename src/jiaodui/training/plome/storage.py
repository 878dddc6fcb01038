"""Starts a PLOME from BERT, at random or from a model folder, and writes it to one."""

import json
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor, nn

from jiaodui.errors import JiaoduiError
from jiaodui.hanzi.glyphs import all_glyphs, write_glyphs
from jiaodui.runtime import folder as layout
from jiaodui.runtime.base import BASE_WEIGHTS
from jiaodui.runtime.folder import BaseWeights, Manifest, ModelFolder, Network, sha256_of
from jiaodui.runtime.vocabulary import Vocabulary
from jiaodui.runtime.weights import PEAKS, STEPS, Weights, stored_weights
from jiaodui.text.script import is_traditional_only
from jiaodui.training.base_model import BaseModel
from jiaodui.training.encoder import Dense
from jiaodui.training.plome.batches import Batch
from jiaodui.training.plome.export import export_graph
from jiaodui.training.plome.network import Plome
from jiaodui.training.recipe import PlomeRecipe

_LARGE_MATRIX = 40_000


def start_model(recipe: PlomeRecipe) -> tuple[Plome, BaseWeights | None]:
    """The model, and the base weights that it will need beside its own."""
    if recipe.start_folder:
        folder = ModelFolder(recipe.start_folder)
        had = folder.manifest.network
        # A later stage may add a head.
        free = {"prediction": had.prediction} | {head: None for head in ("tagger", "screen") if not getattr(had, head)}
        if recipe.network.model_copy(update=free) != had:
            raise JiaoduiError(f"the recipe's [network] must be that of {recipe.start}: {had}")
        model = load_model(folder, recipe.network, recipe.dropout)
        _average(model, folder, [*map(ModelFolder, recipe.averaged_with)])
        return model, folder.manifest.base
    if recipe.start == "random" and recipe.network.lora_rank:
        raise JiaoduiError("a random start trains every weight, so network.lora_rank must be 0")
    base = BaseModel(recipe.base, recipe.base_revision)
    shape, tokens = base.shape, base.tokens
    glyphs, everything = all_glyphs(), recipe.network.outputs == "vocabulary"
    outputs = [i for i, t in enumerate(tokens) if everything or (t in glyphs and not is_traditional_only(t))]
    model = Plome(Vocabulary(tokens, glyphs, outputs), shape, recipe.network, recipe.dropout)
    if recipe.start == "random":
        return model, None
    _load(model, base.weights(shape.num_hidden_layers), strict=False)
    if recipe.network.lora_rank and not base.opens_without_pytorch:
        raise JiaoduiError(f"low-rank deltas need a base with {BASE_WEIGHTS}, and {recipe.base} has none")
    return model, base.record if recipe.network.lora_rank else None


def load_model(folder: ModelFolder, settings: Network | None = None, dropout: float = 0.0) -> Plome:
    model = Plome(folder.vocabulary, folder.manifest.shape, settings or folder.manifest.network, dropout)
    new_heads = {f"heads.{name}": tensor.numpy() for name, tensor in model.heads.state_dict().items()}
    stored = {name: array for name, array in stored_weights(folder).items() if not name.endswith(PEAKS)}
    _load(model, new_heads | stored, strict=True)
    return model


def _average(model: Plome, start: ModelFolder, others: list[ModelFolder]) -> None:
    """Stages of one run drift about the same good weights, and their mean evens out that drift."""

    def form(folder: ModelFolder) -> tuple[object, ...]:
        return folder.manifest.base, folder.manifest.shape, folder.manifest.network, folder.vocabulary.tokens

    means = model.state_dict()
    for count, other in enumerate(others, 2):
        if form(other) != form(start):
            raise JiaoduiError(f"averaged_with: {other.path} has another network than {start.path}")
        for name, array in stored_weights(other).items():
            if not name.endswith(PEAKS):
                means[name].lerp_(torch.from_numpy(array), 1 / count)


def _load(model: Plome, weights: Weights, *, strict: bool) -> None:
    model.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()}, strict=strict)


def _input_peaks(model: Plome, sample: Batch) -> dict[str, Tensor]:
    peaks = {}

    def note(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[f"{name}.{PEAKS}"] = inputs[0].abs().amax(dim=0).float()

    # What comes out of attention has no outliers.
    layers = {n: m for n, m in model.named_modules() if isinstance(m, Dense) and not n.endswith("attention_out")}
    with ExitStack() as hooks, torch.no_grad():
        for name, layer in layers.items():
            hooks.enter_context(layer.register_forward_pre_hook(partial(note, name)))
        model.eval()(sample.ids, sample.present, sample.asked)
    return peaks


def _compact(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Large matrices in eight bits, which is more than the int8 build keeps, and the rest in sixteen."""
    compact = {name: tensor.half() for name, tensor in weights.items()}
    for name, matrix in weights.items():
        if matrix.ndim == 2 and matrix.numel() >= _LARGE_MATRIX:
            steps = matrix.abs().amax(dim=int(matrix.shape[1] >= matrix.shape[0]), keepdim=True).clamp(min=1e-12) / 127
            compact |= {name: (matrix / steps).round().to(torch.int8), f"{name}.{STEPS}": steps}
    return compact


def save_model(model: Plome, base: BaseWeights | None, sample: Batch, folder: Path) -> None:
    """`sample` shows the int8 build how large each layer's inputs run."""
    weights = {name: tensor.cpu() for name, tensor in (model.state_dict() | _input_peaks(model, sample)).items()}
    if base:
        frozen = {"characters.weight", "encoder.positions.weight"} | {
            f"{name}.{part}"
            for name, module in model.named_modules()
            if isinstance(module, Dense)
            for part in ("weight", "bias")
        }
        weights = _compact({name: tensor for name, tensor in weights.items() if name not in frozen})
    vocabulary = model.vocabulary
    (folder / layout.WEIGHTS).write_bytes(save(weights))
    (folder / layout.GRAPH).write_bytes(export_graph(model))
    write_glyphs(folder / layout.GLYPHS, vocabulary.glyphs.values())
    tokens = {"tokens": vocabulary.tokens, "outputs": vocabulary.outputs.tolist()}
    (folder / layout.TOKENS).write_text(json.dumps(tokens, ensure_ascii=False), encoding="utf-8")
    files = {name: sha256_of(folder / name) for name in layout.ENCODER_FILES}
    Manifest(base=base, shape=model.encoder_shape, network=model.settings, files=files).write(folder)
