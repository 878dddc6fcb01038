"""PLOME's figures 4 and 5: the 30 characters nearest to one by each GRU, laid out by t-SNE, over a control.

python benchmarks/plome_neighbours.py CHARACTER PICTURE.png [MODEL]

It needs scikit-learn and a font with Chinese characters.
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib import font_manager
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE

from jiaodui.runtime.folder import SHIPPED, ModelFolder
from jiaodui.runtime.weights import run_gru, stored_weights

NEIGHBOURS = 30


def font_with(character):
    for path in sorted(font_manager.findSystemFonts()):
        if font_manager.get_font(path).get_char_index(ord(character)):
            return font_manager.FontProperties(fname=path)
    sys.exit(f"no installed font has {character}")


def spread(points, columns, rows):
    """Each point moves to a cell of its own in a grid, so that no label covers another."""
    cells = np.indices((columns, rows)).reshape(2, -1).T / (columns - 1, rows - 1)
    scaled = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return cells[linear_sum_assignment(cdist(scaled, cells, "sqeuclidean"))[1]]


def untrained(weights, name):
    """A GRU of the same size, as PyTorch starts one."""
    random, bound = np.random.default_rng(0), len(weights["characters.weight"][0]) ** -0.5
    gates = {key: random.uniform(-bound, bound, of.shape) for key, of in weights.items() if key.startswith(f"{name}.")}
    return gates | {f"{name}.signs.weight": random.normal(size=weights[f"{name}.signs.weight"].shape)}


def draw(axes, vectors, labels, font):
    """The first vector's neighbours, which are returned."""
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
    nearest = np.argsort(-vectors @ vectors[0], kind="stable")[: NEIGHBOURS + 1]
    points = TSNE(perplexity=15, metric="cosine", random_state=0).fit_transform(vectors[nearest])
    for point, index in zip(spread(points, 20 if len(labels[0]) == 1 else 8, 14), nearest, strict=True):
        axes.text(*point, labels[index], fontproperties=font, size=13, ha="center", color="black" if index else "red")
    axes.set(xticks=[], yticks=[], xlim=(-0.08, 1.08), ylim=(-0.05, 1.1))
    return {*nearest[1:]}


def main(character, picture, model=SHIPPED):
    folder = ModelFolder(Path(model))
    vocabulary, weights, font = folder.vocabulary, stored_weights(folder), font_with(character)
    if not vocabulary.is_correctable(character) or folder.manifest.network.variant != "plome":
        sys.exit(f"this model has no sound and shape embeddings for {character}")
    common = [token for token, standard in zip(vocabulary.output_tokens, vocabulary.standard, strict=True) if standard]
    characters = [*dict.fromkeys([character, *common])]
    rows = [vocabulary.ids[char] for char in characters]
    figure = Figure(figsize=(10, 7.5), layout="constrained")
    grus = {"shape": vocabulary.stroke_sequences()[rows], "phonic": vocabulary.letter_sequences()[rows]}
    for (above, below), (name, sequences) in zip(figure.subplots(2, 2).T, grus.items(), strict=True):
        # Homophones have one phonic embedding, so each syllable is drawn once.
        distinct = np.sort(np.unique(sequences, axis=0, return_index=True)[1])
        chars = [characters[index] for index in distinct]
        labels = chars if name == "shape" else [vocabulary.glyphs[char].syllables[0] for char in chars]
        trained = draw(above, run_gru(weights, name, sequences[distinct]), labels, font)
        control = draw(below, run_gru(untrained(weights, name), name, sequences[distinct]), labels, font)
        above.set_title(f"{name} GRU")
        below.set_title(f"untrained: {len(trained & control)} of the same {NEIGHBOURS}")
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
