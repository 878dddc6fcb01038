"""A model's weights as arrays under our names. BERT's own names appear only here."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from jiaodui.runtime.base import verified_weights
from jiaodui.runtime.folder import WEIGHTS, ModelFolder

Weights = dict[str, NDArray[np.float32]]

PEAKS = "peaks"
"""Ends the name of the largest size that each input of a linear layer was seen to have."""

STEPS = "steps"
"""Ends the name of what each level is worth, in each row or column of a matrix that is stored in eight bits."""

_LAYER_PARTS = {
    "attention_out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


def renamed_bert(stored: Mapping[str, np.ndarray], layers: int) -> Weights:
    bert = {
        name.replace(".gamma", ".weight").replace(".beta", ".bias"): array.astype(np.float32, copy=False)
        for name, array in stored.items()
    }
    weights = {
        "characters.weight": bert["bert.embeddings.word_embeddings.weight"],
        # Every input is BERT's "sentence A", so that embedding is a constant.
        "encoder.positions.weight": bert["bert.embeddings.position_embeddings.weight"]
        + bert["bert.embeddings.token_type_embeddings.weight"][0],
        "character_bias": bert["cls.predictions.bias"],
    }
    for kind in ("weight", "bias"):
        weights[f"encoder.norm.{kind}"] = bert[f"bert.embeddings.LayerNorm.{kind}"]
        weights[f"transform.dense.{kind}"] = bert[f"cls.predictions.transform.dense.{kind}"]
        weights[f"transform.norm.{kind}"] = bert[f"cls.predictions.transform.LayerNorm.{kind}"]
        for index in range(layers):
            ours, theirs = f"encoder.layers.{index}", f"bert.encoder.layer.{index}"
            weights[f"{ours}.attention_in.{kind}"] = np.concatenate(
                [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            )
            for our_part, their_part in _LAYER_PARTS.items():
                weights[f"{ours}.{our_part}.{kind}"] = bert[f"{theirs}.{their_part}.{kind}"]
    return weights


def stored_weights(folder: ModelFolder) -> Weights:
    """The base model's weights, overlaid with those that the folder holds."""
    base, layers = folder.manifest.base, folder.manifest.shape.num_hidden_layers
    own = {name: array.astype(np.float32) for name, array in load_file(folder.path / WEIGHTS).items()}
    for name in [name for name in own if name.endswith(STEPS)]:
        own[name.removesuffix(f".{STEPS}")] *= own.pop(name)
    return (renamed_bert(load_file(verified_weights(base)), layers) if base else {}) | own


def inference_weights(folder: ModelFolder) -> Weights:
    """The weights that the graph takes: deltas merged, and the GRUs folded into one embedding table."""
    weights, vocabulary, network = stored_weights(folder), folder.vocabulary, folder.manifest.network
    for layer in [name.removesuffix(".down") for name in weights if name.endswith(".down")]:
        delta = weights.pop(f"{layer}.up").astype(np.float64) @ weights.pop(f"{layer}.down")
        weights[f"{layer}.weight"] = (weights[f"{layer}.weight"] + network.lora_scale * delta).astype(np.float32)
    table = weights.pop("characters.weight")
    weights["character_head.weight"] = table[vocabulary.outputs]
    weights["character_head.bias"] = weights.pop("character_bias")[vocabulary.outputs]
    if network.variant == "plome":
        table += run_gru(weights, "phonic", vocabulary.letter_sequences())
        table += run_gru(weights, "shape", vocabulary.stroke_sequences())
    weights["table.weight"] = table
    return weights


def run_gru(weights: Weights, name: str, sequences: NDArray[np.int64]) -> NDArray[np.float32]:
    """The last state of a `torch.nn.GRU` for each row of `sequences`; zeros for an empty row."""
    distinct, inverse = np.unique(sequences, axis=0, return_inverse=True)
    from_sign = weights[f"{name}.signs.weight"] @ weights[f"{name}.gru.weight_ih_l0"].T
    from_sign += weights[f"{name}.gru.bias_ih_l0"]
    recurrent, recurrent_bias = weights[f"{name}.gru.weight_hh_l0"], weights[f"{name}.gru.bias_hh_l0"]
    state = np.zeros((len(distinct), recurrent.shape[1]), dtype=np.float32)
    for signs in distinct.T:
        live = signs > 0
        sign_reset, sign_update, sign_new = np.split(from_sign[signs[live]], 3, axis=1)
        reset, update, new = np.split(state[live] @ recurrent.T + recurrent_bias, 3, axis=1)
        new = np.tanh(sign_new + _sigmoid(sign_reset + reset) * new)
        state[live] = new + _sigmoid(sign_update + update) * (state[live] - new)
    return state[inverse]


def _sigmoid(x: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray((1 + np.tanh(x / 2)) / 2)
