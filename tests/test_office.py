import json
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.worksheet.table import Table

from jiaodui.documents import limits

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = {"w": MAIN}
SPACES = f'xmlns:w="{MAIN}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
THEIRS = 'w:author="编辑" w:date="2020-01-01T00:00:00Z"'
BOX = "<w:txbxContent><w:p><w:r><w:t>框里建康</w:t></w:r></w:p></w:txbxContent>"


def write_docx(path):
    document = docx.Document()
    paragraph = document.add_paragraph("我学高")
    paragraph.add_run("数，祝你建").bold = True
    paragraph.add_run("康\t又建康 ")
    document.add_table(1, 1).cell(0, 0).text = "表格建康"
    document.sections[0].header.paragraphs[0].text = "页眉建康"
    document.add_comment(document.add_paragraph().add_run("旧批注"), "保留")
    for inner in (
        f'<w:ins w:id="1" {THEIRS}><w:r><w:t>插入建康内容</w:t></w:r></w:ins>'
        f'<w:del w:id="2" {THEIRS}><w:r><w:delText>删除建康</w:delText></w:r></w:del>',
        '<w:hyperlink w:anchor="建康"><w:r><w:t>链接建康</w:t></w:r></w:hyperlink>'
        "<w:r><w:instrText>REF 建康</w:instrText></w:r>",
        f'<w:r><mc:AlternateContent><mc:Choice Requires="w"><w:drawing>{BOX}</w:drawing></mc:Choice>'
        f"<mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r>",
    ):
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {SPACES}>{inner}</w:p>"))
    notes = f'<w:footnotes {SPACES}><w:footnote w:id="3"><w:p><w:r><w:t>脚注建康</w:t></w:r></w:p></w:footnote></w:footnotes>'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
    part = Part(PackURI("/word/footnotes.xml"), kind, notes.encode(), document.part.package)
    document.part.relate_to(part, "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes")
    document.save(path)


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def select(path, query, parts=("document", "header1", "footnotes")):
    stored = contents(path)
    return [
        found for part in parts for found in etree.fromstring(stored[f"word/{part}.xml"]).xpath(query, namespaces=W)
    ]


def accepted(path):
    return "".join(select(path, "//w:t/text()"))


def test_word_findings_have_places(by_glossary):
    write_docx("a.docx")
    found = map(json.loads, by_glossary("check", "a.docx", "--format", "json").out.splitlines())
    assert [(f.get("where", ""), f["line"], f["column"]) for f in found] == [
        ("", 1, 3), ("", 1, 8), ("", 1, 12), ("", 2, 3), ("", 4, 3), ("", 5, 3), ("", 7, 3),
        ("footnotes", 1, 3), ("header1", 1, 3),
    ]  # fmt: skip


def test_tracked_changes_can_be_accepted_or_rejected(by_glossary):
    write_docx("a.docx")
    assert by_glossary("fix", "a.docx", "-o", "b.docx").status == 0
    assert accepted("b.docx") == accepted("a.docx").replace("建康", "健康").replace("高数", "高等数学")
    ours = "[@w:author='jiaodui']"
    rejected = f"//w:t[not(ancestor::w:ins{ours})]/text() | //w:del{ours}//w:delText/text()"
    assert "".join(select("b.docx", rejected)) == accepted("a.docx")
    assert "".join(select("b.docx", "//w:r[w:rPr/w:b]/w:t/text()")) == "等数学，祝你健"
    assert "".join(select("b.docx", "//*[@w:author='编辑']//text()")) == "插入建康内容删除建康"
    assert select("b.docx", "//w:ins//w:ins") == []
    assert select("b.docx", "//w:instrText/text()") == ["REF 建康"]
    ids = select("b.docx", "//w:ins/@w:id | //w:del/@w:id")
    assert len(ids) == len({*ids})
    comments = {comment.comment_id: comment.text for comment in docx.Document("b.docx").comments}
    assert {"保留", "建康 → 健康: 词表规定的写法"} <= {*comments.values()}
    assert sorted(map(int, select("b.docx", "//w:commentReference/@w:id"))) == sorted(comments)
    assert by_glossary("check", "b.docx").status == 0
    before, after = contents("a.docx"), contents("b.docx")
    assert {Path(name).stem for name in after if after[name] != before[name]} == {
        "document",
        "header1",
        "footnotes",
        "comments",
    }


def test_comments_are_english_only_on_request(by_glossary):
    write_docx("a.docx")
    assert by_glossary("fix", "a.docx", "--language", "en").status == 0
    assert "建康 → 健康: the glossary gives this form" in {c.text for c in docx.Document("a.docx").comments}


def test_accept_writes_no_revisions(by_glossary):
    write_docx("a.docx")
    expected = accepted("a.docx").replace("建康", "健康").replace("高数", "高等数学")
    assert "+2: 表格健康" in by_glossary("fix", "a.docx", "--diff").text
    by_glossary("fix", "a.docx", "--accept")
    assert (accepted("a.docx"), select("a.docx", "//*[@w:author='jiaodui']")) == (expected, [])


def test_a_file_without_comments_gains_them_and_a_clean_one_is_kept(by_glossary):
    for name, text in (("a.docx", "建康"), ("clean.docx", "健康")):
        document = docx.Document()
        document.add_paragraph(text)
        document.save(name)
    by_glossary("fix", "a.docx")
    assert len(docx.Document("a.docx").comments) == 1
    assert by_glossary("fix", "clean.docx", "-o", "-").out == Path("clean.docx").read_bytes()


def test_excel_changes_only_the_picked_text(by_glossary):
    book = openpyxl.Workbook()
    rich = CellRichText("身体", TextBlock(InlineFont(b=True), "建"), "康")
    for row in (["建康报表"], [], ["建康", "内容", "数"], ["建康", "建康", 1.5], ["x", rich, '="建康"']):
        book.active.append(row)
    book.active.add_table(Table(displayName="T", ref="A3:C5"))
    book.save("a.xlsx")

    def values(path):
        return [list(row) for row in openpyxl.load_workbook(path).active.values]

    assert "Sheet!B4" in by_glossary("check", "a.xlsx", "--field", "内容").text
    by_glossary("fix", "a.xlsx", "--field", "内容", "-o", "b.xlsx")
    assert values("b.xlsx") == [*values("a.xlsx")[:3], ["建康", "健康", 1.5], ["x", "身体健康", '="建康"']]
    assert openpyxl.load_workbook("b.xlsx", rich_text=True).active["B5"].value[1].font.b
    by_glossary("fix", "a.xlsx")
    assert [row[0] for row in values("a.xlsx")] == ["健康报表", None, "建康", "健康", "x"]
    assert by_glossary("check", "a.xlsx", "--field", "正文").status == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<a>" * 1000 + "</a>" * 1000, "nested deeper"),
        ("<a>", "not XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "document type"),
        ("<a/>", "not an ordinary Word file"),
        (" " * 3_000_000, "unpacked size"),
    ],
    ids=range(5),
)
def test_a_bad_package_is_refused(by_glossary, monkeypatch, body, cause):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2 * limits.MEGABYTE)
    write_docx("a.docx")
    with zipfile.ZipFile("b.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (contents("a.docx") | {"word/document.xml": body}).items():
            archive.writestr(name, content)
    assert cause in by_glossary("check", "b.docx").err
    Path("c.docx").write_bytes(Path("a.docx").read_bytes()[:5000])
    assert "damaged" in by_glossary("check", "c.docx").err
