"""Each link between the project's pages leads to a file, and to a heading that it has."""

import re
from urllib.parse import unquote

import pytest
from conftest import ROOT
from markdown_it import MarkdownIt

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def tokens(page):
    return MarkdownIt("gfm-like", {"linkify": False}).parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    blocks = tokens(page)
    headings = (blocks[at + 1] for at, block in enumerate(blocks) if block.type == "heading_open")
    titles = ("".join(part.content for part in heading.children) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(page, link):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_is_dead(page):
    parts = (part for block in tokens(page) for part in block.children or ())
    links = (part.attrs.get("href") or part.attrs.get("src") for part in parts)
    assert [link for link in links if link and ":" not in link and not leads_somewhere(page, link)] == []
