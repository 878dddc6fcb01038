"""A document checked against itself."""

import random
import re
from itertools import product
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from jiaodui import Proofreader
from jiaodui.checks.registry import all_rules
from jiaodui.documents import textfile
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import open_document
from jiaodui.proofreader import pipeline_of

NAMES = [name for name, rule in all_rules().items() if rule.find and ".rules.document." in rule.find.__module__]
PLANTED = re.compile("⟦(.*?)→(.*?)⟧")


@pytest.fixture(scope="module")
def pipeline():
    others = [name for name in all_rules() if name not in NAMES]
    return pipeline_of(Proofreader(checks=["rules"], profile="publishing", ignore=others))


def cases():
    text = Path(__file__).with_name("self_checks.txt").read_text("utf-8")
    for rule, lines in re.findall(r"(?m)^\[([a-z_.]+)\]\n((?:.+\n)+)", text):
        yield pytest.param(rule, [line.replace("⏎", "\n") for line in lines.splitlines()], id=rule)


@pytest.mark.parametrize(("rule", "texts"), [*cases()])
def test_a_planted_mistake_is_noted_and_right_text_is_not(pipeline, rule, texts):
    wrong = pipeline.check_many(PLANTED.sub(r"\1", text) for text in texts if PLANTED.search(text))
    missed = [report.text for report in wrong if {note.rule for note in report.notes} != {rule}]
    right = pipeline.check_many(PLANTED.sub(r"\2", text) for text in texts)
    assert (missed, [(report.text, note.message) for report in right for note in report.notes]) == ([], [])


def notes_in(pipeline, path):
    findings = find_in(open_document(path, path.suffix[1:], ReadOptions()), pipeline)
    return [(finding.edit.rule, finding.edit.original) for finding in findings]


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_words_own_numbers_and_merged_cells_are_read(pipeline, tmp_path):
    document = docx.Document()
    numbering = document.part.numbering_part.element
    level = (
        '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1条"/></w:lvl>'
    )
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{level}</w:abstractNum>'))
    listed = numbering.add_num(90).numId
    for title in ("标的", "价款", "违约"):
        document.add_paragraph(title)._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = listed
    document.add_paragraph("价款见第二条和表2-1，争议按第七条和表2-4处理。")
    caption = document.add_paragraph("表2")
    caption.add_run()._r.append(parse_xml(f"<w:noBreakHyphen {nsdecls('w')}/>"))
    caption.add_run("1 设备")
    rows = [["品名", "数量", "金额"], ["桌", "2", "600"], ["椅", "", "400"], ["合计", "", "1,100"]]
    table = document.add_table(len(rows), 3)
    table.cell(3, 0).merge(table.cell(3, 1))
    for row, column in product(range(len(rows)), range(3)):
        table.cell(row, column).paragraphs[0].add_run(rows[row][column])
    document.save(tmp_path / "a.docx")
    assert notes_in(pipeline, tmp_path / "a.docx") == [
        ("reference.missing", "第七条"),
        ("reference.missing", "表2-4"),
        ("number.table", "1,100"),
    ]


def test_markdowns_captions_tables_and_formulas_are_read(pipeline, tmp_path):
    text = (
        "如图1、图3、[图4](other.md)、式(2)和式(3)所示<sup>[1][3]</sup>。\n\n![图1 装置](a.png)\n\n<center>图2 结构</center>\n\n"
        "$$ x \\tag{1} $$\n\n$$\ny \\qquad (2)\n$$\n\n| 项目 | 金额 |\n|--|--|\n| 甲 | 3 |\n| | 4 |\n| **合计** | **9** |\n\n"
        "## 参考文献\n\n[1] 甲. 城市[M]. 北京: 某社, 2015.\n[2] 乙. 道路[M]. 上海: 某社, 2018.\n"
    )
    assert [old for _, old in notes_in(pipeline, written(tmp_path, "a.md", text))] == ["图3", "式(3)", "[3]", "9"]


TEX = r"""\section{方法}\label{here}
见第\ref{here}节、图\ref{gone}、表1和表3，又见\cite{one,none}。
\begin{table}\caption{费用}\begin{tabular}{cc}\toprule
项目 & 金额 \\ \midrule 甲 & 3 \\ 乙 & 4 \\ 合计 & 9 \\ \bottomrule\end{tabular}\end{table}
\begin{thebibliography}{9}
\bibitem{one} 甲. \newblock 城市[J]. \newblock 某刊, 2015: 19--12.
\end{thebibliography}
"""


def test_a_whole_latex_file_has_its_labels_and_a_chapter_need_not(pipeline, tmp_path):
    whole = rf"\documentclass{{ctexart}}\begin{{document}}{TEX}\end{{document}}"
    always = ["number.table", "citation.pages"]
    assert [rule for rule, _ in notes_in(pipeline, written(tmp_path, "a.tex", whole))] == [
        "reference.missing"
    ] * 3 + always
    example = r"\begin{verbatim}\documentclass{article}\begin{document}\end{document}\end{verbatim}"
    for part in (TEX, TEX + example, whole.replace(r"\section", r"\input{more}\section")):
        assert [rule for rule, _ in notes_in(pipeline, written(tmp_path, "b.tex", part))] == always


def test_a_streamed_file_is_one_document(pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr(textfile, "STRETCH_CHARACTERS", 5)
    text = "先看图2和图3。\n\n图1 外观\n\n中间是正文。\n\n图2 结构\n"
    assert notes_in(pipeline, written(tmp_path, "a.txt", text)) == [("reference.missing", "图3")]


def test_every_sum_written_by_the_banks_rules_agrees_with_its_digits(pipeline):
    def in_capitals(number):
        places = zip(reversed(str(number)), "分角元拾佰仟万拾佰仟亿拾佰", strict=False)
        text = "".join("零壹贰叁肆伍陆柒捌玖"[int(digit)] + place for digit, place in reversed([*places]))
        text = re.sub("零+", "零", re.sub("零[拾佰仟角分]", "零", text))
        return (
            re.sub("零([亿万元])", r"\1", text)
            .replace("亿万", "亿零")
            .replace("零零", "零")
            .replace("零元", "元")
            .rstrip("零")
        )

    chance = random.Random(0)
    cents = [int("1" + "".join(chance.choices("00037", k=chance.randint(2, 12)))) for _ in range(300)]
    reports = pipeline.check_many(f"人民币{in_capitals(n)}（¥{n // 100}.{n % 100:02}）" for n in cents)
    assert [report.text for report in reports if report.notes] == []


def test_scrambled_documents_raise_no_error(pipeline):
    pieces = [piece for case in cases() for text in case.values[1] for piece in re.findall(r"(?s)\d+|\D{1,6}", text)]
    pieces += ["0", "0%", "0.0", "\ufffc", "９" * 40, "٣", "\n"] * 20
    chance, texts = random.Random(0), []
    for start in chance.choices(range(len(pieces)), k=200):
        texts.append("".join(chance.choice(pieces) if chance.random() < 0.1 else p for p in pieces[start : start + 60]))
    notes = [(note, report.text) for report in pipeline.check_many(texts) for note in report.notes]
    assert notes
    assert all(note.original == text[note.start : note.end] != "" for note, text in notes)


def test_a_references_half_width_marks_are_right():
    text = "前人已有研究[1]，后人又作补充[2]。\n参考文献\n[1] 王建华, 李明. 城市交通研究[M]. 北京: 某某出版社, 2015.\n"
    text += "[2] 某某研究院. 城市道路规划导论研究. 上海: 某某出版社, 2018(3): 1-9."
    report = Proofreader(checks=["rules"], profile="publishing").check(text)
    assert (report.edits, [note.rule for note in report.notes]) == ([], ["citation.incomplete"])


def test_a_person_whom_the_users_other_texts_know_is_believed():
    text, known = "法定代表人：张伟\n法定代表人（签字）：张玮", ["联系人：张玮"]
    assert [len(Proofreader(checks=["rules"], corpus=corpus).check(text).notes) for corpus in ([], known)] == [1, 0]
