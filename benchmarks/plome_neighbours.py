"""PLOME's figures 4 and 5: the 30 characters nearest to one by each GRU, laid out by t-SNE.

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


def main(character, picture, model=SHIPPED):
    folder = ModelFolder(Path(model))
    vocabulary, weights, font = folder.vocabulary, stored_weights(folder), font_with(character)
    if not vocabulary.is_correctable(character) or folder.manifest.network.variant != "plome":
        sys.exit(f"this model has no sound and shape embeddings for {character}")
    common = [token for token, standard in zip(vocabulary.output_tokens, vocabulary.standard, strict=True) if standard]
    characters = [*dict.fromkeys([character, *common])]
    rows = [vocabulary.ids[char] for char in characters]
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    grus = {"shape": vocabulary.stroke_sequences()[rows], "phonic": vocabulary.letter_sequences()[rows]}
    for axes, (name, sequences) in zip(figure.subplots(1, 2), grus.items(), strict=True):
        # Homophones have one phonic embedding, so each syllable is drawn once.
        distinct = np.sort(np.unique(sequences, axis=0, return_index=True)[1])
        vectors = run_gru(weights, name, sequences[distinct])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
        nearest = np.argsort(-vectors @ vectors[0], kind="stable")[: NEIGHBOURS + 1]
        points = TSNE(perplexity=15, metric="cosine", random_state=0).fit_transform(vectors[nearest])
        points = spread(points, 20 if name == "shape" else 8, 18)
        for point, index in zip(points, nearest, strict=True):
            char = characters[distinct[index]]
            label = char if name == "shape" else vocabulary.glyphs[char].syllables[0]
            axes.text(*point, label, fontproperties=font, size=13, ha="center", color="black" if index else "red")
        axes.set(title=f"{name} GRU", xticks=[], yticks=[], xlim=(-0.08, 1.08), ylim=(-0.05, 1.08))
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
