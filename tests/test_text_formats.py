"""In these samples ✗ marks a slip that must be fixed and ○ one that must be left."""

import json
from pathlib import Path

import pytest
import samples
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import marked

from jiaodui import Edit, JiaoduiError
from jiaodui.documents import limits, textfile
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document

MARKDOWN = """---
title: ✗康指南
○康: 1
tags: [○康]
---
# ✗康 #

身体**✗**康，[✗](○康.md "○康")康，`○康` $○康$ <code>○康</code> ![图](○康.png) https://a.cn/○康 。
**“✗**康”，[○康]和[✗康的][○康]，[[○康]]，{{ ○康 }}，注[^○康]，a_b ✗<b>康</b>。

> - 引用里的✗
>   康，还有✗\\
>   康

| ○ | 康 `○康` | a\\|✗康 |
| - | - | - |
| ✗康 | ✗康 | ✗康 |

```python
○康 = "<!-- jiaodui: off -->"
```

    ○康

$$
○康
$$

<div title="○康">✗康<pre>

○康

</pre></div>

<!-- jiaodui: off -->
○康
<!-- jiaodui: on -->

✗康
○康 <!-- jiaodui: ignore-line -->

<!-- jiaodui: ignore-next-line -->
○康

[○康]: https://a.cn "○康"
[^○康]: ✗康
"""
HTML = """<!DOCTYPE html><title>✗康</title><style>.○康{}</style><script>if (a<b) "○康"</script>
<p class="○康">身体<b>✗</b>康 &amp; ✗<br>康，✗
   康<p>○</p><p>康<code>○康</code><!-- ○康 --><ruby>✗<rt>○康</rt></ruby>康 \\(○康\\) 1 < 2 ✗康<![x]>
<table><tr><td>○<td>康</table><p lang="ja">○康</p><math><mi>○康</mi></math>
<!-- jiaodui: off --><p>○康<!-- jiaodui: on --><p>✗康"""
ASS = """[Script Info]
Title: ○康
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname
Style: ○康,○康

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:01.00,0:00:02.00,○康,,0,0,0,,○康
Dialogue: 0,0:00:01.00,0:00:02.00,○康,○康,0,0,0,,{\\fn○康}身体,✗{\\b1}康，✗\\N康
"""
SAMPLES = {
    "txt": "标题○\n\n康复\n祝你身体✗\n康。\n# jiaodui: off\n○康\n# jiaodui: on\n✗康\n\n- ○\n- 康。\n",
    "md": MARKDOWN,
    "html": HTML,
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n<font face='○康'>✗</font>康，✗\n康○\n\n2\n00:00:03,000 --> 00:00:04,000\n康复\n",
    "vtt": "WEBVTT 关于○康的影片\n\n○康\n00:01.000 --> 00:02.000 align:start\n<v ○康>✗康\n\nNOTE ○康\n\n○康\n00:03.000 --> 00:04.000\n✗康",
    "ass": ASS,
    "csv": '编号,内容,备注\n007,"他说""✗康"",\n✗康","=A1&""○康"""\n\n1e3,○,康\n',
    "tsv": '"引号开头\t✗康\n○\t康\n',
    "jsonl": '{"○康": "✗康\\n\\"✗康", "数量和价格": 1.50, "more": [{"a": "✗康"}]}\n\n"✗康"\n',
}
EVERY_SAMPLE = [*SAMPLES.items(), *samples.SAMPLES.items()]


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "gb18030"), ("\r\n", "utf-16")]
)
def test_only_prose_changes(by_glossary, line_end, encoding):
    texts = {Path(f"a{number}.{extension}"): text for number, (extension, text) in enumerate(EVERY_SAMPLE)}
    for path, text in texts.items():
        path.write_bytes(marked(text.replace("\n", line_end), False).encode(encoding))
    findings = [json.loads(line) for line in by_glossary("check", *texts, "--format", "json").out.splitlines()]
    assert by_glossary("fix", *texts).status == 0
    for path, text in texts.items():
        lines = enumerate(text.split("\n"), 1)
        places = [(row, column) for row, line in lines for column, char in enumerate(line, 1) if char == "✗"]
        assert [(found["line"], found["column"]) for found in findings if found["path"] == path.name] == places, path
        assert path.read_bytes() == marked(text.replace("\n", line_end), True).encode(encoding), path


@pytest.mark.parametrize(
    ("extension", "before", "after"),
    [
        ("md", "**高**数，研发部", "**高**等数学，R\\&D,\\<部\\>"),
        ("md", "&#24314;康", "健康"),
        ("html", "&#x5efa;康研发部", "健康R&amp;D,&lt;部&gt;"),
        ("jsonl", '{"a":"\\ud83c\\udf82\\u5efa\\u5eb7"}', '{"a":"\\ud83c\\udf82\\u5065\\u5eb7"}'),
        (
            "ipynb",
            '{"cells":[{"cell_type":"markdown","source":"\\u5efa\\u5eb7"}]}',
            '{"cells":[{"cell_type":"markdown","source":"\\u5065\\u5eb7"}]}',
        ),
        (
            "ipynb",
            '{"cells":[{"cell_type":"markdown","source":"研发部"}]}',
            '{"cells":[{"cell_type":"markdown","source":"R\\\\&D,\\\\<部\\\\>"}]}',
        ),
        ("md", "---\ntitle: Wifi\n---\n", "---\ntitle: Wi-Fi\n---\n"),
        ("tex", "研发部", "R\\&D,<部>"),
        ("typ", "研发部", "R&D,\\<部\\>"),
        ("yaml", 'a: "\\u5efa康"', 'a: "健康"'),
        ("rst", "高数\n========\n\n高数\n====\n", "高等数学\n========\n\n高数\n====\n"),
        ("csv", 'a,"研发部"\nb,研发部', 'a,"R&D,<部>"\nb,研发部'),
    ],
)
def test_new_text_is_written_as_its_format_needs(by_glossary, extension, before, after):
    assert by_glossary("fix", "-", "--type", extension, stdin=before.encode()).text == after


@pytest.mark.parametrize(
    ("extension", "sample"),
    [
        ("md", "\\[\n\\text{○康}\n\\]\n\n$ \\text{○康} $ ✗康\n$$\na\n\n○康\n$$\n\n价格$5，✗康，另加$6"),
        ("md", "<details>\n`○康` [a](○康.md) ✗康\n```\n○康\n\n○康\n```\n"),
        ("md", "![图](我的 ○康.png) {% highlight a %}\n○康\n{% endhighlight %} [http://a.cn/x](u)✗康"),
        ("md", "---\n\n✗康\n\n---\n用 <code> 标签\n\n✗康"),
        ("md", "\n---\n# 注\n○康: 1\n---\n✗康"),
        ("md", 'import A from "./○康.md";\n\n<A b={() => 1 > "○康"} /> {"○康"} ✗康'),
        ("md", "import 语句很✗康，当 i<N 且✗康 j>0 时"),
        ("md", "甲\n乙○\n: 康，✗\n康\n: - ✗康\n\n> 丙\n> : ✗康"),
        ("md", "title: ✗康\ntags: ○康\n---\n✗康"),
        ("md", '{\n"tags": ["○康"]\n}\n✗康'),
        ("md", "+++\ntitle = '✗康' # ○康\ntags = ['○康']\n+++\n✗康"),
        ("md", "---\ntitle: 问: ✗康\ntags: ○康\n---\n✗康"),
        ("md", "{{< theirs >}}\n○康\n{{< /theirs >}}\n✗康"),
        ("md", "```\n{{< highlight a >}}\n```\n✗康\n```\n{{< /highlight >}}\n○康\n```"),
        ("rst", "○康\n====\n\n见 `○康`_ ✗康\n\n.. theirs:: ○康\n\n   ○康\n\n✗康"),
        ("go", "// ✗康： \n// \n//\t○康() \n"),
        ("typ", "#if a [✗康]\u00a0else { ○康 }"),
        ("json", '["○康v2.md", "Wifi", "✗康，见 a.md"]'),
        ("tex", "\\theirs{○康}✗康 $a\n\n✗康"),
        ("tex", "\\theirs{$HOME} ✗康 $a$ ✗康"),
        ("po", 'msgid ""\nmsgstr "Language: ja\\n"\n\nmsgid "a"\nmsgstr "○康"'),
        ("html", '<?php if($a->b=="○康") ?><% "○康" %><select><option>○康</select>$x_○康$ \\begin{a}○康\\end{a} ✗康'),
        ("html", "<a>城○</a> <a>康复</a><p lang=ja>○康<p>✗康" + "<p><font>" * 300),
        ("txt", "http://www.中国.○康.cn/○康 https://a.cn/张·《○康》 ○康@a.cn （https://a.cn/x）✗康。これは○康です。"),
        ("txt", "祝你身体✗ \n康。 \n"),
        ("txt", "城○\n康复中心今天正式开业了。"),
        ("csv", "+SUM(○康!A1),-✗康"),
        ("srt", "1\n00:00:01,000 --> 00:00:02,000\n血压<90不✗康，>140\n"),
    ],
)
def test_what_only_looks_like_prose_or_like_code(by_glossary, extension, sample):
    assert by_glossary("fix", "-", "--type", extension, stdin=marked(sample, False).encode()).text == marked(
        sample, True
    )


def test_a_shorter_word_never_empties_its_markup_or_line(by_glossary):
    Path("jiaodui.glossary").write_text("因特网 网络\n的的 的", encoding="utf-8")
    result = by_glossary("fix", "-", "--type", "md", stdin="因特[网](u)，我的\n的\n书的的".encode())
    assert (result.text, "left for you" in result.err) == ("网[络](u)，我的\n的\n书的", True)


@pytest.mark.parametrize("lead", [20_000, 300_000])
def test_a_long_lead_of_ascii_does_not_hide_the_encoding(by_glossary, lead):
    sample = "1,2\n" * (lead // 4) + "祝你身体✗康，万事如意。\n" * 20
    assert by_glossary("fix", "-", stdin=marked(sample, False).encode("gbk")).out == marked(sample, True).encode("gbk")


def test_big5_keeps_its_bytes_and_gets_nothing_that_it_cannot_hold(by_glossary):
    second_code_of_ten = b"\xa2\xcc"
    before, after = (second_code_of_ten + f"年來，我們都祝你身體{c}康，這是大家的心願。".encode("big5") for c in "建健")
    assert by_glossary("fix", "-", stdin=before).out == after
    Path("jiaodui.glossary").write_text("大家 我们", encoding="utf-8")
    result = by_glossary("fix", "-", "--encoding", "big5", stdin=before)
    assert (result.out, "cannot be written" in result.err) == (before, True)


@pytest.mark.parametrize(
    ("extension", "sample", "field"),
    [
        ("csv", "○康报表\n\n○康;内容\n○康;✗康\n", "内容"),
        ("csv", "sep=|\n甲|内容\n○康|✗康,✗康\n", "内容"),
        ("tsv", '○康\t"✗康\n✗康"\n○康\t✗康\n', "2"),
        ("json", '{"id": "○康", "a": [{"b": ["✗康"], "c": "○康"}]}', "a.b"),
        ("yaml", "id: ○康\na:\n- b: [✗康]\n  c: ○康", "a.b"),
        ("jsonl", '{"id": "○康", "a": {"b": ["✗康"], "c": "○康"}}\n{"id": 2}', "a.b"),
    ],
)
def test_fields_pick_columns(by_glossary, extension, sample, field):
    fix, content = ("fix", "-", "--type", extension, "--field"), marked(sample, False).encode()
    assert by_glossary(*fix, field, stdin=content).text == marked(sample, True)
    missing = by_glossary(*fix, "正文", stdin=content)
    assert (missing.status, missing.out, "正文" in missing.err) == (2, b"", True)


@pytest.mark.parametrize("extension", ["txt", "csv", "jsonl"])
def test_line_based_files_stream(by_glossary, monkeypatch, extension):
    monkeypatch.setattr(textfile, "STRETCH_CHARACTERS", 50)
    sample, path = '"身体✗康。"\n' * 300, Path(f"a.{extension}")
    path.write_bytes(marked(sample, False).encode())
    assert len(list(open_document(path, extension, ReadOptions()).parts())) > 1
    assert by_glossary("check", path).text.count(":4: ") == 300
    assert by_glossary("fix", path, "-o", "-").text == marked(sample, True)


def test_a_line_of_a_megabyte(by_glossary):
    sample = "身体很好，" * 70_000 + "✗康"
    assert by_glossary("fix", "-", "--type", "md", stdin=marked(sample, False).encode()).text == marked(sample, True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"%PDF-1.7", "PDF"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.rb", b"x = 1", "--type txt"),
        ("a.txt", bytes(range(9)) * 99, "not a text file"),
        ("a.txt", "身体建康，我们都很好。".encode() * 9 + b"\xff", "--encoding"),
        ("a.jsonl", b'{"a": 1}\n{"a":', "line 2 is not JSON"),
        ("a.jsonl", b"[" * 9000 + b"]" * 9000, "nested deeper"),
        ("a.md", b">" * 9000 + b"a", "nested deeper"),
        ("a.html", b"<div>" * 9000, "nested deeper"),
        ("a.csv", b'a,b\n1,"open\n2,3\n', "line 2: a quoted cell"),
        ("a.srt", b"no cues", "not SRT"),
        ("a.json", b'{"a": 1,\n"b"}', "line 2 is not JSON"),
        ("a.json", b"```json\n{}\n```", "code fence"),
        ("a.json", '{"a"："很好，没有问题"}'.encode(), "full-width ："),
        ("a.jsonl", b'[\n{"a": 1}\n]', "--type json"),
        ("a.yaml", "a:\u00a0很好，没有问题\nb: 2\n".encode(), "no-break"),
        ("a.json", b"[" * 9000 + b"]" * 9000, "nested deeper"),
        ("a.yaml", b"a: 1\nb: c: d", "line 2 is not YAML"),
        ("a.yaml", b"[" * 250 + b"]" * 250, "nested deeper"),
        ("a.ipynb", b'{"worksheets": []}', "not a notebook of format 4"),
        ("a.po", b'msgid "a"\nmsgstr "open', "line 2 is not part of"),
        ("a.tex", b"a\n\\label{b", "line 2: { is never closed"),
        ("a.tex", b"\\begin{verbatim}", "never closed"),
        ("a.tex", b"\\emph{" * 9000, "nested deeper"),
        ("a.typ", b"#[" * 9000, "nested deeper"),
        ("a.md", b"".join(b"    " * depth + b"!!! note\n" for depth in range(300)), "nested deeper"),
        ("a.pptx", b"PK", "damaged"),
        ("a.epub", b"PK", "not an EPUB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_kept_and_the_rest_are_done(by_glossary, name, content, cause):
    Path(name).write_bytes(content)
    Path("z.txt").write_text("建康", encoding="utf-8")
    result = by_glossary("fix", name, "z.txt")
    assert (result.status, Path(name).read_bytes(), Path("z.txt").read_text("utf-8")) == (2, content, "健康")
    assert f"{name}: " in result.err
    assert cause in result.err


def test_too_large_a_file_is_refused(by_glossary):
    with Path("a.md").open("wb") as file:
        file.truncate(limits.WHOLE_TEXT_BYTES + 1)
    assert "limit of 32 MB" in by_glossary("check", "a.md").err


SIGNS = [
    *"建康\n\r\t |*_`$\\[]()<>&#\"',:-!\ufffd",
    "<b>",
    "</b>",
    "<!--",
    "-->",
    "&amp;",
    "[^a]",
    "\n\n",
    "---\n",
    "> ",
]


@pytest.mark.parametrize("extension", ["txt", "md", "html", "csv", "tsv", "mdx", "rst", "tex", "typ", "yaml"])
@given(pieces=st.lists(st.sampled_from(SIGNS), max_size=40))
def test_every_character_of_prose_leads_back_to_itself(extension, pieces):
    assert_prose_leads_back(extension, "".join(pieces))


def assert_prose_leads_back(extension, source):
    try:
        parts = list(open_document(source.encode(), extension, ReadOptions("utf-8")).parts())
    except JiaoduiError:
        return
    edits = [
        (part, Edit(i, i + 1, c, "健", "spelling", 1)) for part in parts for i, c in enumerate(part.text) if c in "建康"
    ]
    found = [finding for part, edit in edits if (finding := part.finding(edit))]
    assert [source[f.place.start : f.place.end] for f in found] == [f.edit.original for f in found]
    assert [f.place.start for f in found] == sorted({f.place.start for f in found})


@pytest.mark.parametrize(
    "extension", ["md", "mdx", "rst", "tex", "typ", "ipynb", "po", "json", "yaml", "py", "js", "go"]
)
@settings(max_examples=25)
@given(data=st.data())
def test_so_it_does_in_a_mangled_sample(extension, data):
    source = marked(samples.SAMPLES[extension], False)
    for _ in range(data.draw(st.integers(1, 3))):
        start, other = (data.draw(st.integers(0, len(source))) for _ in range(2))
        length, other_length = (data.draw(st.integers(0, 12)) for _ in range(2))
        source = source[:start] + source[other : other + other_length] + source[start + length :]
    assert_prose_leads_back(extension, source)
