"""The form of the triage and the ranker: boosted trees and a small network, averaged. Together they err less."""

import lightgbm
import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxmltools import convert_lightgbm
from onnxmltools.convert.common.data_types import FloatTensorType
from torch import nn

_TREES = {
    "objective": "binary",
    "learning_rate": 0.05,
    "num_leaves": 24,
    "min_data_in_leaf": 30,
    "extra_trees": True,
    "max_bin": 63,
    "feature_fraction": 0.5,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "lambda_l2": 10,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_WIDTH, _DROPOUT, _STEPS, _BATCH, _RATE, _DECAY = 192, 0.3, 1000, 512, 0.01, 0.1
_EPOCHS, _FEWEST_STEPS = 25, 60


class Estimator:
    def __init__(self, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, trees: int, seed: int) -> None:
        self._trees = lightgbm.train(_TREES | {"seed": seed}, lightgbm.Dataset(rows, labels, weight=weights), trees)
        # Ranks and log-odds have long tails, which asinh draws in.
        self._mean, self._spread = np.arcsinh(rows).mean(axis=0), np.arcsinh(rows).std(axis=0) + 0.1
        torch.manual_seed(seed)
        self._hidden, self._output = nn.Linear(rows.shape[1], _WIDTH), nn.Linear(_WIDTH, 1)
        self._network = nn.Sequential(self._hidden, nn.ReLU(), nn.Dropout(_DROPOUT), self._output)
        inputs, targets = self._scaled(rows), torch.from_numpy(labels).float()[:, None]
        shares = torch.from_numpy(weights).float()[:, None]
        optimizer = torch.optim.AdamW(self._network.parameters(), weight_decay=_DECAY, fused=True)
        steps = min(_STEPS, max(_FEWEST_STEPS, _EPOCHS * len(rows) // _BATCH))
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=steps)
        for batch in torch.randint(len(rows), (steps, min(_BATCH, len(rows)))):
            optimizer.zero_grad()
            logits = self._network(inputs[batch])
            nn.functional.binary_cross_entropy_with_logits(logits, targets[batch], shares[batch]).backward()
            optimizer.step()
            schedule.step()
        self._network.eval().requires_grad_(False)

    def _scaled(self, rows: np.ndarray) -> torch.Tensor:
        return torch.from_numpy((np.arcsinh(rows) - self._mean) / self._spread)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        by_network: np.ndarray = self._network(self._scaled(rows)).sigmoid()[:, 0].numpy()
        return np.asarray((np.asarray(self._trees.predict(rows)) + by_network) / 2)

    def to_onnx(self) -> bytes:
        """`features`, [candidates, features], to `confidence`, [candidates, 1]."""
        inputs = [("features", FloatTensorType([None, len(self._mean)]))]
        model = convert_lightgbm(self._trees, "ranker", inputs, zipmap=False)
        constants = {
            "mean": self._mean,
            "spread": self._spread,
            "hidden_weight": self._hidden.weight.numpy().T,
            "hidden_bias": self._hidden.bias.numpy(),
            "output_weight": self._output.weight.numpy().T,
            "output_bias": self._output.bias.numpy(),
            "positive": np.array([[0], [1]], dtype=np.float32),
        }
        steps = [
            ("Asinh", ["features"], "drawn_in"),
            ("Sub", ["drawn_in", "mean"], "centred"),
            ("Div", ["centred", "spread"], "scaled"),
            ("Gemm", ["scaled", "hidden_weight", "hidden_bias"], "summed"),
            ("Relu", ["summed"], "hidden"),
            ("Gemm", ["hidden", "output_weight", "output_bias"], "logit"),
            ("Sigmoid", ["logit"], "by_network"),
            ("MatMul", ["probabilities", "positive"], "by_trees"),
            ("Mean", ["by_network", "by_trees"], "confidence"),
        ]
        model.graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in constants.items())
        model.graph.node.extend(helper.make_node(kind, given, [made]) for kind, given, made in steps)
        del model.graph.output[:]
        model.graph.output.append(helper.make_tensor_value_info("confidence", TensorProto.FLOAT, [None, 1]))
        serialized: bytes = model.SerializeToString()
        return serialized
