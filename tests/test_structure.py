"""No edit changes a document's structure, as other parsers see it. The further formats have this test beside them."""

import csv
import io
import json
import zipfile
from html.parser import HTMLParser

import pysubs2
import pytest
import yaml
from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from structure import assert_structure_holds, findings_in, rewritten
from test_excel import workbook
from test_word import paragraph, word_file

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document

MARKDOWN = """---
title: 艾特大家，你好
description: "引号里的话"
tags: [甲]
---
# 标题（一）

－ 正文快看！[文档](a.md)，还有**加粗**和*斜体*，~~删除~~的`代码`与<b>标签</b>[^1]。
第二行【括号】（圆括号）
一

> 引用
> - 列表
>   续行

1. 条目
2. 二

| 表头 | 二 |
| - | - |
| 单元 | 格 |

[^1]: 脚注
"""
CUES = "1\n00:00:01{0}000 --> 00:00:02{0}000\n第一行<i>斜体</i>\n二\n三行\n\n2\n00:00:03{0}000 --> 00:00:04{0}000\n好，很好，再见，明天见\n"
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]
Format: Name

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.00,样式,名字,0,0,0,,身体{\\b1}很好，你\\N好，再见，明天见，后天见
"""


def markdown(content):
    _, front, body = content.decode().split("---\n", 2)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin).use(footnote_plugin)
    tokens = (token for block in parser.parse(body) for token in [block, *(block.children or [])])
    shape = [(t.type, t.attrs, t.content * (t.type != "inline")) for t in tokens if t.type != "text"]
    return {key: type(value) for key, value in yaml.safe_load(front).items()}, shape


def html(content):
    parser, seen = HTMLParser(), []
    parser.handle_starttag = parser.handle_endtag = parser.handle_comment = lambda *event: seen.append(event)
    parser.feed(content.decode())
    return seen


def table(separator):
    def shape(content):
        rows = csv.reader(io.StringIO(content.decode(), newline=""), delimiter=separator, strict=True)
        return [[cell.startswith(("=", "+", "-", "@")) for cell in row] for row in rows]

    return shape


def json_lines(content):
    def shape(pairs):
        return [(key, "" if isinstance(value, str) else value) for key, value in pairs]

    return [json.loads(line, object_pairs_hook=shape) for line in content.splitlines()]


def subtitles(content):
    events = pysubs2.SSAFile.from_string(content.decode())
    return [(e.start, e.end, e.style, e.name, e.text.count("\\N"), e.text.count("{")) for e in events]


def elements(part):
    return lambda content: [e.tag for e in etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read(part)).iter()]


CASES = {
    "txt": ("第一行\n二\n\n三行。\n", lambda content: content.count(b"\n")),
    "md": (MARKDOWN, markdown),
    "html": ('<h1>标题</h1><p class="甲">正文 < 二<b>粗</b>和&amp;号&甲<!-- 注 --><br>下一行</p><title>名字</title>', html),
    "csv": ('编号,内容\n甲=1,"他说""好""，\n再见"\n乙,丙-丁\n', table(",")),
    "tsv": ('编号\t内容\n甲=1\t"他说""好""\t再见"\n乙\t丙"丁\n', table("\t")),
    "jsonl": ('{"键": "值\\n二", "数": 1, "内": {"文": "\\u4f60好"}}\n{"a": "\\u4f60\\u597d"}\n', json_lines),
    "srt": (CUES.format(","), subtitles),
    "vtt": ("WEBVTT\n\n" + CUES.format("."), subtitles),
    "ass": (ASS, subtitles),
    "docx": (word_file(paragraph("第一段，正文") + paragraph("二", "<w:t>前</w:t><w:tab/>")), elements("word/document.xml")),
    "xlsx": (workbook(["<r><t>你好</t></r><r><t>世界</t></r>"], [0, "<t>内联的文字</t>"]), elements("xl/sheet.xml")),
}  # fmt: skip


@pytest.mark.parametrize("extension", CASES)
def test_no_edit_changes_the_structure(extension):
    content, structure = CASES[extension]
    assert_structure_holds(extension, content.encode() if isinstance(content, str) else content, structure)


@pytest.mark.parametrize(
    ("glossary", "source"),
    [({"！": "!"}, "快看！[文档](a.md)"), ({"－": "-"}, "－ 正文"), ({"艾特": "@"}, "---\ntitle: 艾特大家\n---\n")],
)
def test_a_sign_that_would_be_markup_is_escaped_or_left_and_the_rest_are_written(glossary, source):
    [(wrong, right)], others = glossary.items(), "\n\n高数，高数。\n"
    fixed = rewritten("md", (source + others).encode(), glossary | {"高数": "高等数学"}).decode()
    safe = (source, source.replace(wrong, f"\\{right}"))
    assert fixed in [text + others.replace("高数", "高等数学") for text in safe]
    assert len(findings_in(open_document(source.encode(), "md", ReadOptions()), glossary)) == 1
