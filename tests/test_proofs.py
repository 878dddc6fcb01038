"""PowerPoint, EPUB and PDF."""

import io
import json
import zipfile
from pathlib import Path

import pptx
import pypdf
import pytest
from lxml import etree
from PIL import Image
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from structure import assert_structure_holds, rewritten

from jiaodui import JiaoduiError
from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document

DIAGRAM = (
    '<d xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><a:p><a:r><a:t>图示建康</a:t></a:r></a:p></d>'
)


def entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def elements(content):
    parts = (data for data in entries(content).values() if data.startswith(b"<"))
    return [(element.tag, element.items()) for data in parts for element in etree.fromstring(data).iter()]


def findings(cli, path):
    return [json.loads(line) for line in cli("check", path, "--format", "json").out.splitlines()]


def prose(content, extension, warn=str):
    return "".join(part.text for part in open_document(content, extension, ReadOptions(warn=warn)).parts())


@pytest.fixture(scope="module")
def slides():
    deck, file = pptx.Presentation(), io.BytesIO()
    second, first = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2))
    order = deck.element.sldIdLst
    order.append(order[0])
    first.shapes.title.text = "建康指南"
    runs = [first.placeholders[1].text_frame.paragraphs[0].add_run() for _ in range(3)]
    for run, text in zip(runs, ("祝你身体建", "康！", 'print("建康")'), strict=True):
        run.text = text
    runs[0].font.bold, runs[2].font.name = True, "Consolas"
    first.notes_slide.notes_text_frame.text = "备注建康"
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "组合建康"
    table = second.shapes.add_table(1, 3, 0, 0, 9, 9).table
    for column, text in enumerate(("建", "康", "表格建康")):
        table.cell(0, column).text = text
    for kind in ("diagramData", "diagramDrawing"):
        part = Part(PackURI(f"/ppt/diagrams/{kind}.xml"), "application/xml", deck.part.package, DIAGRAM.encode())
        second.part.relate_to(part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}")
    deck.save(file)
    return file.getvalue()


def test_slides_are_checked_in_the_order_shown_and_keep_their_formatting(by_glossary, slides):
    Path("a.pptx").write_bytes(slides)
    places = ["slide 1", "slide 1", "slide 1 notes", "slide 2", "slide 2", "slide 2 SmartArt"]
    assert [found["where"] for found in findings(by_glossary, "a.pptx")] == places
    fixed = by_glossary("fix", "a.pptx", "-o", "-").out
    runs = pptx.Presentation(io.BytesIO(fixed)).slides[0].placeholders[1].text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold) for run in runs] == [
        ("祝你身体健", True),
        ("康！", None),
        ('print("建康")', None),
    ]
    before, after = entries(slides), entries(fixed)
    assert "图示健康" in after["ppt/diagrams/diagramDrawing.xml"].decode()
    assert all(after[name] == data for name, data in before.items() if "建".encode() not in data)


def book(folder="", **more):
    page = '<?xml version="1.0"?>\r\n<!DOCTYPE html>\r\n<html><head><script src="a.js"/></head><body>{}</body></html>'
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
        '<item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>'
        '<item id="a" href="%E4%B8%80.xhtml" media-type="application/xhtml+xml"/>'
        '<item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>'
        '<spine><itemref idref="a"/><itemref idref="b"/></spine></package>',
        "OPS/b.xhtml": page.format("<!-- jiaodui: off --><p>建康</p><!-- jiaodui: on --><p>又说建康，大家都很好。</p>"),
        "OPS/一.xhtml": page.format("<h1 id='建康'>建康</h1><p>身体<b>建</b>康，万事如意。<code>建康</code></p>"),
        "OPS/toc.ncx": '<ncx><navLabel><text>建康</text></navLabel><content src="一.xhtml#建康"/></ncx>',
        "OPS/style.css": "/* 建康 */",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/epub+zip")
        for name, text in (files | more).items():
            archive.writestr(folder + name, text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def test_a_book_changes_only_in_its_prose(by_glossary):
    Path("a.epub").write_bytes(book())
    places = ["OPS/一.xhtml", "OPS/一.xhtml", "OPS/b.xhtml", "OPS/toc.ncx"]
    assert [found["where"] for found in findings(by_glossary, "a.epub")] == places
    fixed = by_glossary("fix", "a.epub", "-o", "-").out
    assert fixed[30:58] == b"mimetypeapplication/epub+zip"
    assert b"".join(entries(fixed).values()).decode().count("健") == 4
    assert {name: data.replace("健".encode(), "建".encode()) for name, data in entries(fixed).items()} == entries(
        book()
    )


def test_a_book_packed_with_its_folder():
    assert prose(book("书/"), "epub") == prose(book(), "epub")


def test_encrypted_fonts_are_no_obstacle_but_encrypted_text_is():
    encrypted = '<encryption><CipherReference URI="OPS/{}"/></encryption>'
    assert "万事如意" in prose(book(**{"META-INF/encryption.xml": encrypted.format("font.otf")}), "epub")
    with pytest.raises(JiaoduiError, match="DRM"):
        prose(book(**{"META-INF/encryption.xml": encrypted.format("b.xhtml")}), "epub")


def test_no_edit_changes_the_structure_of_slides_or_a_book(slides):
    assert_structure_holds("pptx", slides, elements, rounds=3)
    assert_structure_holds("epub", book(), elements, rounds=5)


FULL = "我们沿着河边的小路一直往北走过去祝你身体建"


def pdf(*pages, **options):
    """Each page is a list of (x, y, size, text), under a watermark, or None for a scan."""
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(file := io.BytesIO(), (600, 800), **options)
    for page in pages:
        if page is None:
            canvas.drawImage(ImageReader(Image.new("L", (4, 4))), 0, 0, 600, 800)
        for x, y, size, text in page or []:
            canvas.setFont("STSong-Light", size)
            canvas.drawString(x, y, text)
        if page:
            canvas.rotate(45)
            canvas.drawString(400, 0, "内部资料")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def proof():
    def page(number, *lines):
        return [(50, 770, 9, "建康手册"), *lines, (290, 30, 9, f"- {number} -")]

    return pdf(
        page(1, (50, 720, 16, "第一章城建"), (50, 690, 12, FULL), (50, 670, 12, "康。"), (50, 120, 12, FULL), (50, 80, 8, "脚注。")),
        page(2, (50, 720, 12, "康，万事如意。"), (50, 700, 12, "城建"), (200, 700, 12, "康复"), (50, 680, 12, "身体建康。")),
    )  # fmt: skip


def test_sentences_run_across_lines_pages_and_footnotes_without_the_running_heads():
    paragraphs = ["第一章城建", f"{FULL}康。", f"{FULL}康，万事如意。", "脚注。", "城建", "康复", "身体建康。"]
    assert prose(proof(), "pdf").splitlines() == paragraphs


def test_smaller_code_does_not_cut_a_sentence_but_a_bullet_does():
    mixed = [(50, 680, 12, "康，请先运行命令"), (146, 680, 9, "abcdefgh" * 2), (215, 680, 12, "再祝你身体建")]
    lines = [(50, 700, 12, FULL), *mixed, (50, 660, 12, "康。"), (50, 600, 12, FULL), (50, 580, 12, "◇康复")]
    paragraphs = [f"{FULL}康，请先运行命令{'abcdefgh' * 2}再祝你身体建康。", FULL, "◇康复"]
    assert prose(pdf(lines), "pdf").splitlines() == paragraphs


def test_a_proof_that_opens_without_a_password_is_marked():
    locked = pdf([(50, 700, 12, "身体建康。")], encrypt=StandardEncryption("", "owner", strength=128))
    [mark] = pypdf.PdfReader(io.BytesIO(rewritten("pdf", locked, {"建康": "健康"}))).pages[0]["/Annots"]
    assert "健康" in mark.get_object()["/Contents"]


def test_columns_and_vertical_setting():
    columns = [(30, 700, 12, FULL), (30, 680, 12, "康。"), (30, 100, 12, FULL), (320, 700, 12, "康！")]
    assert prose(pdf(columns), "pdf").splitlines() == [f"{FULL}康。", f"{FULL}康！"]
    upright = [(x, 700 - 12 * n, 12, char) for x, text in ((500, FULL), (480, "康。")) for n, char in enumerate(text)]
    assert prose(pdf(upright), "pdf") == f"{FULL}康。\n"


def test_characters_drawn_singly_are_read_and_marked_whatever_fonts_the_machine_has(by_glossary):
    singly = [(50 + 12 * n, 600, 12, char) for n, char in enumerate("身体建康。")]
    Path("a.pdf").write_bytes(original := pdf([(50, 700, 12, "今天很好。"), *singly]))
    assert prose(original, "pdf").splitlines() == ["今天很好。", "身体建康。"]
    assert by_glossary("fix", "a.pdf", "-o", "b.pdf").status == 0
    before, after = (pypdf.PdfReader(name).pages[0] for name in ("a.pdf", "b.pdf"))
    [mark] = (annotation.get_object() for annotation in after["/Annots"])
    left, bottom, right, top = mark["/Rect"]
    assert (round(left), round(right), bottom < 600 < top) == (74, 86, True)
    assert after.get_contents().get_data() == before.get_contents().get_data()


def test_a_repeated_line_is_read_each_time():
    assert prose(pdf([(30, 500 - 15 * row, 12, f"{FULL}康。") for row in range(3)]), "pdf").count(FULL) == 3


def test_a_proof_gets_highlights_in_a_copy(by_glossary):
    Path("a.pdf").write_bytes(original := proof())
    assert [found["where"] for found in findings(by_glossary, "a.pdf")] == ["page 1", "page 1", "page 2"]
    refused = by_glossary("fix", "a.pdf")
    assert (refused.status, "-o" in refused.err) == (2, True)
    assert (by_glossary("fix", "a.pdf", "-o", "b.pdf").status, Path("a.pdf").read_bytes()) == (0, original)
    pages = pypdf.PdfReader("b.pdf").pages
    [mark] = (annotation.get_object() for annotation in pages[1]["/Annots"])
    left, bottom, right, top = mark["/Rect"]
    assert (mark["/Subtype"], mark["/T"], "建康 → 健康" in mark["/Contents"]) == ("/Highlight", "jiaodui", True)
    assert (round(left), round(right), bottom < 680 < top, len(pages[0]["/Annots"])) == (74, 86, True, 2)
    assert prose(Path("b.pdf").read_bytes(), "pdf") == prose(original, "pdf")


def test_pages_and_slides_are_named_in_chinese(by_glossary, slides):
    Path("a.pdf").write_bytes(proof())
    Path("a.pptx").write_bytes(slides)
    report = by_glossary("check", "a.pdf", "a.pptx", "--language", "zh").text
    assert ("第 2 页: 建康" in report, "第 1 张幻灯片的备注: 建康" in report) == (True, True)


def test_a_second_fix_of_a_proof_marks_only_what_is_new():
    def marks(content):
        annotations = (each.get_object() for each in pypdf.PdfReader(io.BytesIO(content)).pages[0]["/Annots"])
        return [(mark["/Contents"][:2], round(mark["/Rect"][0])) for mark in annotations]

    once = rewritten("pdf", pdf([(50, 700, 12, "建康建康，高树。")]), {"建康": "健康"})
    assert marks(once) == [("建康", 50), ("建康", 74)]
    assert marks(rewritten("pdf", once, {"建康": "健康", "高树": "高数"})) == [*marks(once), ("高树", 122)]


def test_a_scanned_page_is_named():
    warnings = []
    assert prose(pdf([(50, 700, 12, "正文。")], None, []), "pdf", warnings.append) == "正文。\n"
    assert [warning.rpartition(": ")[2] for warning in warnings] == ["2"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(None), "scan"),
        (lambda: pdf([(50, 700, 12, "正文。")], encrypt="secret"), "password"),
        (lambda: proof()[:300], "damaged"),
        (lambda: pdf([], [], [], []), "more pages"),
        (proof, "more characters"),
    ],
)
def test_a_pdf_that_cannot_be_checked_says_why(monkeypatch, make, cause):
    monkeypatch.setattr(limits, "PDF_PAGES", 3)
    monkeypatch.setattr(limits, "PDF_CHARACTERS", 50)
    with pytest.raises(JiaoduiError, match=cause):
        prose(make(), "pdf")
