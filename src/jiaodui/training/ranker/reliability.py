"""Draws how often a correction of each confidence was right."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

_EDGES = np.linspace(0.2, 1, 9)


def write_reliability(outcomes: Mapping[str, Sequence[tuple[float, bool]]], path: Path) -> None:
    """`outcomes` holds each check's choices on examples that its ranker never saw: the confidence, and if right."""
    figure = Figure(figsize=(5.2, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", label="perfect calibration")
    for check, choices in outcomes.items():
        confidence, right = np.array(choices, dtype=float).reshape(-1, 2).T
        bins = np.digitize(confidence, _EDGES[:-1])
        groups = [bins == number for number in np.unique(bins) if number]
        sizes, means = np.array([g.sum() for g in groups]), np.array([confidence[g].mean() for g in groups])
        shares = np.array([right[group].mean() for group in groups])
        gap = float(np.abs(shares - means) @ sizes / max(sizes.sum(), 1))
        label = f"{check}: {int(sizes.sum()):,} findings, mean gap {gap:.3f}"
        axes.errorbar(means, shares, 1.96 * np.sqrt(shares * (1 - shares) / sizes), marker="o", capsize=3, label=label)
    axes.set(xlabel="confidence", ylabel="share that was right (95% interval)", xlim=(0.15, 1), ylim=(0.1, 1.02))
    axes.legend(loc="upper left", fontsize="small")
    figure.savefig(path, dpi=120)
