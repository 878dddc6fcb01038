"""reStructuredText, with Sphinx's directives. docutils gives no place within a line, and knows none of them."""

from jiaodui.documents.rst.blocks import read_rst

__all__ = ["read_rst"]
