"""What an Office file keeps from being edited, what its places are called, and whether LibreOffice opens ours."""

import io
import os
import shutil
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from lxml import etree
from openpyxl.worksheet.datavalidation import DataValidation
from structure import findings_in, rewritten
from test_office import write_docx
from test_word import W, paragraph, select, word_file

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document
from jiaodui.messages import speaking

SLIP = {"建康": "健康"}
RUN = "<w:r><w:t>身体建康</w:t></w:r>"


def found_in(content, extension):
    return findings_in(open_document(content, extension, ReadOptions()), SLIP)


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("properties", "writable"),
    [
        ('<w:lock w:val="sdtContentLocked"/>', False),
        ('<w:lock w:val="contentLocked"/>', False),
        ("<w:dropDownList/>", False),
        ("<w:comboBox/>", False),
        ("<w:dataBinding/>", False),
        ("<w:showingPlcHdr/>", False),
        ('<w:lock w:val="sdtLocked"/>', True),
        ("<w:text/>", True),
    ],
)
def test_a_sealed_control_is_reported_and_left(properties, writable):
    inline, block = f"<w:p>{control(properties, RUN)}</w:p>", control(properties, paragraph("身体建康"))
    row = f"<w:tbl>{control(properties, f'<w:tr><w:tc><w:p>{RUN}</w:p></w:tc></w:tr>')}</w:tbl>"
    content = word_file(inline + block + row + paragraph("身体建康"))
    assert [finding.writable for finding in found_in(content, "docx")] == [writable] * 3 + [True]


def test_a_comment_goes_around_a_sealed_control_and_only_once(by_glossary):
    Path("a.docx").write_bytes(before := word_file(f"<w:p>{control('<w:dropDownList/>', RUN)}</w:p>"))
    assert [by_glossary("fix", "a.docx").status for _ in range(2)] == [0, 0]
    after = Path("a.docx").read_bytes()
    assert etree.tostring(*select(after, "//w:sdt")) == etree.tostring(*select(before, "//w:sdt"))
    assert len(select(after, "//w:p/w:commentRangeStart")) == 1


@pytest.mark.parametrize(
    ("edit", "enforced", "writable"), [("readOnly", 1, False), ("readOnly", 0, True), ("trackedChanges", 1, True)]
)
def test_a_protected_document_is_left(edit, enforced, writable):
    (document := docx.Document()).add_paragraph("身体建康")
    rule = f'<w:documentProtection xmlns:w="{W["w"]}" w:edit="{edit}" w:enforcement="{enforced}"/>'
    document.settings.element.append(parse_xml(rule))
    assert [finding.writable for finding in found_in(saved(document), "docx")] == [writable]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no tzset")
def test_a_change_is_dated_in_local_time(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        content = rewritten("docx", word_file(paragraph("建康")), SLIP, tracked=True)
    time.tzset()
    [date] = select(content, "//w:ins/@w:date")
    assert round((datetime.fromisoformat(date) - datetime.now(UTC)) / timedelta(hours=1)) == 8


def test_places_in_word_are_named_as_an_editor_would(by_glossary):
    write_docx("a.docx")
    with speaking("zh"):
        places = [finding.place.in_words() for finding in found_in(Path("a.docx").read_bytes(), "docx")]
    assert [*filter(None, places)] == ["表格第 1 行第 1 列", "文本框", "脚注", "页眉"]
    assert "header: " in by_glossary("check", "a.docx").text


def test_text_that_a_workbook_relies_on_is_left():
    sheet = (book := openpyxl.Workbook()).active
    for row in (["建康状况", '=COUNTIF(A:A,"不建康")'], ["不建康"], ["很建康"], [None, None, "很建康"]):
        sheet.append(row)
    sheet.add_data_validation(DataValidation(type="list", formula1="$C$4:$C$9", sqref="A3:A9"))
    left = [finding.place.where for finding in found_in(saved(book), "xlsx") if not finding.writable]
    assert left == ["Sheet!A2", "Sheet!A3", "Sheet!C4"]


def test_a_workbook_counts_by_cell_and_names_a_hidden_sheet():
    (book := openpyxl.Workbook()).active.append(["身体建康"] * 2)
    (hidden := book.create_sheet("旧")).append(["身体建康"])
    hidden.sheet_state = "hidden"
    places = [finding.place.in_words() for finding in found_in(saved(book), "xlsx")]
    assert places == ["Sheet!A1", "Sheet!B1", "旧!A1 (hidden sheet)"]
    assert [part.characters() for part in open_document(saved(book), "xlsx", ReadOptions()).parts()] == [12]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_what_we_write(by_glossary, tmp_path):
    write_docx("a.docx")
    (book := openpyxl.Workbook()).active.append(["身体建康", 7])
    book.save("a.xlsx")
    slides = pptx.Presentation()
    slides.slides.add_slide(slides.slide_layouts[0]).shapes.title.text = "身体建康"
    slides.save("a.pptx")
    assert by_glossary("fix", "a.docx", "a.xlsx", "a.pptx").status == 0

    def opened(name, flat):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--headless", "--convert-to", flat, name], check=True, timeout=300)
        return etree.parse(f"a.{flat}").find("{*}body")

    text = opened("a.docx", "fodt")
    for kind in ("insertion", "deletion"):
        assert "jiaodui" in {author.text for author in text.iterfind(f".//{{*}}{kind}//{{*}}creator")}
    assert "健康" in "".join(text.find(".//{*}table-cell").itertext())
    assert any("建康 → 健康" in "".join(comment.itertext()) for comment in text.iter("{*}annotation"))
    assert [cell.findtext("{*}p") for cell in opened("a.xlsx", "fods").iter("{*}table-cell")][:2] == ["身体健康", "7"]
    assert "身体健康" in "".join(opened("a.pptx", "fodp").itertext())
