import json
from pathlib import Path

import openpyxl
import pytest
from lxml import html
from test_cli import write
from test_proofs import pdf, proof

from jiaodui.documents.document import Finding
from jiaodui.documents.outline import sentence_around
from jiaodui.reports import sarif
from jiaodui.reports.identity import identity
from jiaodui.text.edit import Edit

NOTICE = "# 报名\n\n大家好。请于6月31日前报名，\n祝你**身体**建康。\n"


@pytest.fixture
def check(by_glossary):
    write("a.md", NOTICE)
    return lambda *arguments: by_glossary("check", "--checks", "rules", *arguments)


def sheets(**options):
    return [list(sheet.values) for sheet in openpyxl.load_workbook("errata.xlsx", **options)]


def test_the_errata_sheet(check):
    write("b.doc")
    assert check(".", "--format", "xlsx", "--output", "errata.xlsx", "--language", "zh")[:2] == (2, b"")
    errata, summary = sheets(data_only=True)
    sentence = "请于6月31日前报名，祝你身体建康。"
    assert [row[:9] + row[10:] for row in errata] == [
        ("序号", "文件", "页", "所在标题", "行或段", "原句", "误", "正", "类别", "依据", "规则"),
        (1, "a.md", None, "报名", 3, sentence, "6月31日", "（待核）", "日期和时间", "公历", "date.impossible"),
        (2, "a.md", None, "报名", 4, sentence, "建康", "健康", "词表", "用户词表", "glossary.form"),
    ]
    totals = {name: values for name, *values in summary}
    assert (totals["已查字数"][0], totals["词表"][0], totals["合计"]) == (24, 1, [2, pytest.approx(2e4 / 24)])
    assert ".docx" in totals["b.doc"][0]
    assert sheets()[1][4][1] == "=COUNTIF(勘误表!I:I,A5)"
    # The last sheet, which quotes the errors, is no document.
    assert "findings: 2" in check(".", "-o", "errata.xlsx").err


def test_the_sheet_gives_a_proofs_pages(check):
    write("a.pdf", proof())
    check("a.pdf", "-o", "errata.xlsx")
    assert [row[2] for row in sheets()[0][1:] if row[6] == "建康"] == [1, 1, 2]


def test_users_text_stays_text_in_the_sheet(check):
    write("jiaodui.glossary", "建康 =1+1\n高数 <r><t>数</r>\n")
    write("=a.txt", "=建康\x01+A1\n\n高数")
    check("=a.txt", "-o", "errata.xlsx")
    rows = list(openpyxl.load_workbook("errata.xlsx").active.iter_rows(min_row=2))
    assert [(row[1].value, row[5].value, row[7].value.strip()) for row in rows] == [
        ("=a.txt", "=建康 +A1", "=1+1"),
        ("=a.txt", "高数", "<r><t>数</r>"),
    ]
    assert "f" not in {cell.data_type for row in rows for cell in row}


@pytest.mark.parametrize(
    "flags",
    [["--format", "xlsx"], ["-o", "a.md"], ["-o", "b.docx"], ["-o", "jiaodui.glossary"], ["-o", "missing/a.html"]],
)
def test_a_report_takes_no_documents_place(check, flags):
    result = check("a.md", *flags)
    assert (result.status, result.out, Path("a.md").read_text("utf-8")) == (2, b"", NOTICE)


def test_the_page_has_sentences_as_read_the_totals_and_what_was_not_checked(check):
    write("b.jsonl", json.dumps({"text": "今天很建康。"}))
    write("cut.docx")
    write("scan.pdf", pdf(None))
    assert check(".", "-o", "report.html").status == 2
    page = html.parse("report.html")

    def rows(name):
        return [[cell.text_content() for cell in row] for row in page.xpath(f"//table[@class='{name}']/tr[td]")]

    assert [row[1] for row in rows("findings")][1:] == ["请于6月31日前报名，祝你身体建康健康。", "今天很建康健康。"]
    assert (page.findtext(".//mark"), "date.impossible" in rows("findings")[0][2]) == ("6月31日", True)
    assert rows("totals") == [
        ["Dates and times", "1", "333.33"],
        ["Glossary", "2", "666.67"],
        ["Total", "3", "1000.00"],
    ]
    assert [row[0] for row in rows("unchecked")] == ["cut.docx", "scan.pdf"]
    assert check("report.html").status == 0


def test_a_note_and_a_warning_in_the_formats_for_programs(check):
    note, edit = map(json.loads, check("a.md", "--format", "json", "--warn", "date").out.splitlines())
    assert (note["original"], note["replacement"], note["warning"], "warning" in edit) == (
        "6月31日",
        "6月31日",
        True,
        False,
    )
    first, second = check("a.md", "--format", "github", "--warn", "date").text.splitlines()
    assert first.startswith(
        "::notice file=a.md,line=3,col=7,endColumn=11,title=jiaodui date.impossible::a.md:3:7: 6月31日: "
    )
    assert second.startswith("::warning ")


def test_sarif_describes_its_rules_and_keeps_fingerprints_when_lines_move(check):
    def run():
        return json.loads(check(".", "--format", "sarif", "--warn", "date").out)["runs"][0]

    before = run()
    write("a.md", f"前言\n\n{NOTICE}\n{NOTICE}")
    write("cut.docx")
    after = run()
    assert [(r["ruleId"], r["level"]) for r in before["results"]] == [("date.impossible", "note"), ("glossary.form", "warning")]  # fmt: skip
    for rule, result in zip(before["tool"]["driver"]["rules"], before["results"], strict=True):
        assert rule["id"] == result["ruleId"]
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    old, new = ([r["partialFingerprints"]["jiaoduiFinding/v1"] for r in log["results"]] for log in (before, after))
    assert (new[:2], len({*new})) == (old, 4)
    assert [log["invocations"][0]["executionSuccessful"] for log in (before, after)] == [True, False]
    assert "cut.docx" in after["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_sarif_holds_what_github_takes_and_says_what_it_lacks(check, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 1)
    result = check("a.md", "--format", "sarif", "--warn", "date")
    [kept] = json.loads(result.out)["runs"][0]["results"]
    assert (kept["ruleId"], list(kept["partialFingerprints"])) == ("glossary.form", ["jiaoduiFinding/v1"])
    assert all("only 1 of 2 findings" in text for text in (result.text, result.err))


@pytest.mark.parametrize(
    ("text", "sentence", "entry"),
    [
        ("天黑了。他说：“走吧。”。好的。", "他说：“走吧。”。", "[。]"),
        ("天黑了。他走了。”\n\n好的。", "他走了。”", "[”]"),
    ],
)
def test_a_stray_mark_is_shown_with_its_sentence_and_keeps_its_entry(text, sentence, entry):
    end = text.index(sentence) + len(sentence)
    shown = sentence_around(text, end - 1, end)
    finding = Finding(Edit(end - 1, end, sentence[-1], "", "punctuation", 1, rule="r"), None, [], sentence=shown)
    assert ("".join(shown), identity(finding)) == (sentence, f"r {entry}")
