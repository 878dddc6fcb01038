"""A correction never breaks a link to a heading."""

import json
from pathlib import Path
from urllib.parse import quote

import pytest

from jiaodui.documents import backlinks

PAGE = "## 1. 建康 `a` 须知！\n\n身体建康\n\n## 建康常识\n\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def left_in(name):
    return [line for line in Path(name).read_text("utf-8").splitlines() if "建" in line]


@pytest.mark.parametrize(
    "link",
    [
        "[下文](#1-建康-a-须知)",
        f'[下文](<#_1-{quote("建康-a-须知")}-1> "说明")',
        "[下文]: #1-建康-a-须知",
        '<a href="#1-建康-a-须知">下文</a>',
        "[[#1. 建康 a 须知！|下文]]",
    ],
)
def test_a_heading_that_its_own_file_links_to_is_left(by_glossary, link):
    write("a.md", PAGE + link)
    assert "a link in this file leads to this heading" in by_glossary("fix", "a.md").err
    assert Path("a.md").read_text("utf-8") == PAGE.replace("体建", "体健").replace("建康常", "健康常") + link


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("README.md", "[见](docs/a.md#1-建康-a-须知)"),
        ("docs/b/c.mdx", "见 https://a.cn/a#建康须知，谢谢"),
        ("docs/_sidebar.md", "[见](a?id=_1-建康-a-须知)"),
        ("docs/b.md", '[见]({{< relref "a.md#建康须知" >}})'),
        ("docs/b.rst", ":ref:`见 <a:1. 建康 a 须知！>`"),
    ],
)
def test_so_is_one_that_a_file_outside_the_run_links_to(by_glossary, name, link):
    write("docs/a.md", PAGE)
    write(name, link)
    write("docs/own.md", "[这是它自己的标题](#建康常识)")
    assert f"a link in {Path(name).name} leads" in by_glossary("fix", "docs/a.md").err
    assert left_in("docs/a.md") == ["## 1. 建康 `a` 须知！"]


@pytest.mark.parametrize("link", [":ref:`建康须知`", ":ref:`见 <docs/a:建康须知>`", "`建康须知`_"])
def test_a_title_that_sphinx_names(by_glossary, link):
    write("a.rst", f"建康须知\n========\n\n建康常识\n========\n\n{link}")
    by_glossary("fix", "a.rst")
    assert left_in("a.rst") == ["建康须知", link]


def test_a_title_with_a_label_of_its_own_is_corrected(by_glossary):
    write("a.rst", ".. _建康:\n\n建康\n====\n\n:ref:`建康`")
    by_glossary("fix", "a.rst")
    assert left_in("a.rst") == [".. _建康:", ":ref:`建康`"]


def test_a_link_from_another_cell(by_glossary):
    cells = [{"cell_type": "markdown", "source": [text]} for text in ("# 建康", "[见](#建康)")]
    write("a.ipynb", text := json.dumps({"cells": cells}))
    assert "leads to this heading" in by_glossary("fix", "a.ipynb").err
    assert Path("a.ipynb").read_text("utf-8") == text


def test_a_heading_with_its_own_anchor_is_corrected(by_glossary):
    write("a.md", "# 建康 {#建康}\n\n[见](#建康)")
    by_glossary("fix", "a.md")
    assert Path("a.md").read_text("utf-8") == "# 健康 {#建康}\n\n[见](#建康)"


def test_among_too_many_files_every_heading_is_left(by_glossary, monkeypatch):
    monkeypatch.setattr(backlinks, "MOST_FILES", 1)
    write("a.md", "# 建康\n\n身体建康")
    assert "too many files" in by_glossary("fix", "a.md").err
    assert left_in("a.md") == ["# 建康"]
