"""LaTeX."""

from jiaodui.documents.latex.reading import read_latex

__all__ = ["read_latex"]
