"""A run's log, as JSON lines and as a picture."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

_LOG = "log.jsonl"


def read_log(folder: Path) -> list[dict[str, float]]:
    return [*map(json.loads, (folder / _LOG).read_bytes().splitlines())]


def write_curves(log: Sequence[Mapping[str, float]], folder: Path) -> None:
    (folder / _LOG).write_text("".join(json.dumps(entry) + "\n" for entry in log), encoding="utf-8")
    figure = Figure(figsize=(10, 4), layout="constrained")
    losses, scores = figure.subplots(1, 2, sharex=True)
    for name in dict.fromkeys(name for entry in log for name in entry if name not in ("step", "seconds")):
        points = np.array([(entry["step"], entry[name]) for entry in log if name in entry])
        smoothed = np.array([part.mean(axis=0) for part in np.array_split(points, min(len(points), 100))])
        axes = losses if name.endswith("loss") else scores
        axes.plot(*smoothed.T, label=name.replace("_", " "), marker="o" if name.startswith("dev") else None)
        axes.legend()
    losses.set(xlabel="step", ylabel="loss", yscale="log")
    scores.set(xlabel="step", ylabel="score")
    figure.savefig(folder / "curves.png", dpi=100)
