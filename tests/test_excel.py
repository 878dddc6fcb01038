import io
import zipfile

import openpyxl
import pytest
from lxml import etree
from structure import findings_in, rewritten

from jiaodui import JiaoduiError
from jiaodui.documents import limits
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document

USUAL = "http://schemas.openxmlformats.org/{}/2006/{}"
STRICT = "http://purl.oclc.org/ooxml/{}/{}"
SLIP = {"建康": "健康"}


def workbook(strings, cells, table="", *, names=USUAL, strings_part="xl/sharedStrings.xml"):
    """One column. A cell is the number of a shared string, or the XML of an inline one."""
    main, kinds = names.format("spreadsheetml", "main"), names.format("officeDocument", "relationships")

    def links(**targets):
        each = (f'<Relationship Id="{k}" Type="{kinds}/{k}" Target="{target}"/>' for k, target in targets.items())
        return f'<Relationships xmlns="{USUAL.format("package", "relationships")}">{"".join(each)}</Relationships>'

    held = (f't="s"><v>{cell}</v>' if isinstance(cell, int) else f't="inlineStr"><is>{cell}</is>' for cell in cells)
    rows = "".join(f'<row r="{n}"><c r="A{n}" {cell}</c></row>' for n, cell in enumerate(held, 1))
    parts = {
        "_rels/.rels": links(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{kinds}"><sheets><sheet name="表" r:id="worksheet"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links(worksheet="sheet.xml", sharedStrings="sharedStrings.xml"),
        strings_part: f'<sst xmlns="{main}">{"".join(f"<si>{string}</si>" for string in strings)}<extLst/></sst>',
        "xl/sheet.xml": f'<worksheet xmlns="{main}" xmlns:r="{kinds}"><cols/><sheetData>{rows}</sheetData><pageMargins/></worksheet>',
    }
    if table:
        parts["xl/_rels/sheet.xml.rels"] = links(table="table.xml")
        parts["xl/table.xml"] = f'<table xmlns="{main}" {table}/>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def part(content, name):
    return zipfile.ZipFile(io.BytesIO(content)).read(name)


def shown(content):
    return [line.partition(": ")[2].strip() for line in open_document(content, "xlsx", ReadOptions()).lines()]


def test_a_tables_header_and_totals_are_left():
    book = workbook(["<t>建康</t>"], [0, 0, 0, 0], 'ref="A1:A3" totalsRowCount="1"')
    assert shown(rewritten("xlsx", book, SLIP)) == ["健康", "健康"]
    assert etree.fromstring(part(rewritten("xlsx", book, SLIP), "xl/sheet.xml")).xpath("//text()") == [*"0101"]


@pytest.mark.parametrize(
    ("glossary", "guides"),
    [
        ({"我们们": "我们"}, [("1", "2"), ("3", "4"), ("4", "5")]),
        ({"我": "𠮷"}, [("2", "3"), ("3", "4"), ("5", "6"), ("6", "7")]),
        ({"学校": "学校里"}, [("1", "2"), ("2", "3"), ("4", "5"), ("5", "7")]),
    ],
)
def test_pronunciation_guides_follow_their_text(glossary, guides):
    marks = "".join(f'<rPh sb="{at}" eb="{at + 1}"><t>yin</t></rPh>' for at in (1, 2, 4, 5))
    fixed = rewritten("xlsx", workbook([f"<r><t>我们们的</t></r><r><t>学校</t></r>{marks}"], [0]), glossary)
    added = etree.fromstring(part(fixed, "xl/sharedStrings.xml"))[1]
    assert [(guide.get("sb"), guide.get("eb")) for guide in added.iter("{*}rPh")] == guides


def test_a_string_is_checked_once_and_reported_in_each_cell():
    book = workbook(["<t>身体建康</t>", "<t>建康</t>"], [0, 1, 0, "<t>建康</t>"] * 50)
    document = open_document(book, "xlsx", ReadOptions())
    assert [stretch.text for stretch in document.parts()] == ["身体建康\n建康\n"]
    findings = findings_in(document, SLIP)
    assert [(f.place.where, f.place.column) for f in findings[:3]] == [("表!A1", 3), ("表!A2", 1), ("表!A3", 3)]
    document.write(output := io.BytesIO(), findings[1:], tracked=False)
    assert shown(output.getvalue()) == ["身体建康", "健康", "身体健康", "健康", *["身体健康", "健康"] * 98]
    assert part(output.getvalue(), "xl/sharedStrings.xml").count(b"<si>") == 4


@pytest.mark.parametrize("form", [{"names": STRICT}, {"strings_part": "xl/SharedStrings.XML"}])
def test_strict_files_and_names_in_another_case_are_fixed_and_keep_their_form(form):
    fixed = rewritten("xlsx", workbook(["<t>建康</t>"], [0, "<t>建康</t>"], **form), SLIP)
    meant = workbook(["<t>建康</t>", "<t>健康</t>"], [1, "<t>健康</t>"], **form)
    assert zipfile.ZipFile(io.BytesIO(fixed)).namelist() == zipfile.ZipFile(io.BytesIO(meant)).namelist()
    assert part(fixed, "xl/sheet.xml").endswith(part(meant, "xl/sheet.xml"))
    assert shown(fixed) == ["健康", "健康"]


def test_sheets_are_not_held_as_trees(monkeypatch):
    book = openpyxl.Workbook()
    for number in range(3000):
        book.active.append([number, "建康"])
    book.save(file := io.BytesIO())
    monkeypatch.setattr(limits, "UNPACKED_XML_BYTES", 100_000)
    fixed = openpyxl.load_workbook(io.BytesIO(rewritten("xlsx", file.getvalue(), SLIP)))
    assert list(fixed.active.values) == [(number, "健康") for number in range(3000)]
    with pytest.raises(JiaoduiError, match="over the limit"):
        shown(workbook(["<r/>" * 50_000], [0]))


@pytest.mark.parametrize("cell", [1, -1, 10**30], ids=range(3))
def test_a_cell_that_points_nowhere_is_damage(cell):
    with pytest.raises(JiaoduiError, match="damaged"):
        shown(workbook(["<t>建康</t>"], [cell]))
