"""Text that was once passed over or refused. ✗ marks a slip that must be fixed and ○ one that must be left."""

import csv
import io

import pytest
from structure import rewritten

from jiaodui import Edit, JiaoduiError
from jiaodui.documents import limits, textfile
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document
from jiaodui.text.files import codec_for


def marked(sample, fixed):
    return sample.replace("○", "建").replace("✗", "健" if fixed else "建")


@pytest.mark.parametrize(
    "sample",
    [
        "<p><ruby>汉<rt>○康</ruby>✗康</p><p>✗康</p>",
        "<ruby>汉<rp>(<rt>○康<rp>)<rb>✗康<rt>○康</ruby>✗康",
        '<p lang="ja">○康<h2>✗康</h2><div>✗康</div>',
        "<ul><li lang=ja>○康<ul><li>○康</ul>○康<li>✗康<li><p lang=ko>○康</li>✗康</ul>",
        "<dl><dt lang=ja>○康<dd>✗康<dd lang=ja><b>○康<dt>✗康</dl>",
        "<table><thead lang=ja><tr><th>○康<tbody><tr lang=ja><td>○康<tr><td lang=ja><table><td>○康</table><th>✗康",
        "<p><code><div>○康</div>○康</code>✗康",
    ],
)
def test_html_may_omit_end_tags(sample):
    assert rewritten("html", marked(sample, False).encode(), {"建康": "健康"}).decode() == marked(sample, True)


@pytest.mark.parametrize(
    "sample",
    [
        '○康\t内容\n"○康\t○康"\t✗康\n',
        '○康\t内容\n"○康\t""○康"""\t"✗康\t\n✗康"\n○康\t✗康\n',
        '○康\t内容\n"○康\t✗康\n○康\t✗康\n○康"\t✗康\n',
        '○康\t内容\n"○康"他说\t✗康\n',
    ],
)
def test_a_quote_in_a_tsv_opens_a_cell_or_is_only_a_quote(sample):
    assert rewritten("tsv", marked(sample, False).encode(), {"建康": "健康"}, fields=["内容"]).decode() == marked(
        sample, True
    )


@pytest.mark.parametrize("rows", [0, 1000, 9000])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "序号,单价,日期,备注\n{}1,2,3,祝你身体建康！"),
        ("cp950", "序號,單價,日期,備註\n{}1,2,3,祝你身體建康！"),
    ],
)
def test_numbers_do_not_hide_the_encoding(encoding, text, rows):
    numbers = "".join(f"{n},{n * 1.37:.2f},2024-01-{n % 28 + 1:02},\n" for n in range(rows))
    assert codec_for(io.BytesIO(text.format(numbers).encode(encoding))) == encoding


@pytest.mark.parametrize("encoding", [None, "gbk"])
@pytest.mark.parametrize("price", [b"5\x80\n", b"\x805", b"\x80"])
def test_the_euro_sign_of_windows_is_named(encoding, price):
    with pytest.raises(JiaoduiError, match=r"€.*UTF-8"):
        rewritten("csv", "名称,价格\n祝你身体建康！今天天气很好。,".encode("gbk") + price, {}, encoding=encoding)


def test_a_cell_over_the_limit_is_named(monkeypatch, request):
    usual = csv.field_size_limit(100)
    request.addfinalizer(lambda: csv.field_size_limit(usual))
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100)
    with pytest.raises(JiaoduiError, match="line 2: a cell is over the limit"):
        rewritten("csv", ('a,b\n1,"' + "长\n" * 99 + '"\n').encode(), {})


def finding_at(extension, content, word):
    for part in open_document(content.encode(), extension, ReadOptions()).parts():
        if (start := part.text.find(word)) >= 0:
            return part.finding(Edit(start, start + len(word), word, "健" * len(word), "spelling", 1.0))
    raise AssertionError(f"{word} is not in the prose")


@pytest.mark.parametrize(
    ("extension", "content", "heading"),
    [
        ("html", "<h1>总则</h1><h2>问<i>候</i></h2><p>你好。祝你<b>身体</b>&#24314;康！再见。<h2>附录</h2>", "问候"),
        ("txt", "一、总则\n二、问候\n\n" + "你好。\n" * 30 + "你好。祝你身体建康！再见。\n三、附录", "二、问候"),
        ("jsonl", '{"a": "\\u4f60\\u597d。\\u795d你身体\\u5efa康！再见。"}', ""),
    ],
)
def test_a_finding_has_its_heading_and_its_sentence_as_read(monkeypatch, extension, content, heading):
    monkeypatch.setattr(textfile, "STRETCH_CHARACTERS", 50)
    finding = finding_at(extension, content, "建")
    assert (finding.place.heading, finding.place.page, finding.sentence) == (heading, None, ("祝你身体", "建", "康！"))
