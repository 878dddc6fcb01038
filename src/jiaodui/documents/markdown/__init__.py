"""Markdown: CommonMark with tables, footnotes, maths, front matter, and what site generators add to it."""

from jiaodui.documents.markdown.reading import add_markdown, read_markdown

__all__ = ["add_markdown", "read_markdown"]
