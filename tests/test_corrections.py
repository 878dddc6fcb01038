"""Corrections from outside, which an LLM's reply, `fix --from` and the MCP server share."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jiaodui import Edit, JiaoduiError, Proofreader, Report
from jiaodui.checks.outside.corrections import Correction, entries_in
from jiaodui.checks.outside.merging import Merger
from jiaodui.documents import given as given_module
from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document
from jiaodui.documents.given import find_given, parse_corrections, read_corrections
from jiaodui.proofreader import pipeline_of

ENTRY = {"original": "都要反还", "corrected": "都要返还", "reason": "别字"}
REPLY = json.dumps({"corrections": [ENTRY]}, ensure_ascii=False)


def merged(text, *rows, edits=(), notes=(), protected=()):
    merger = Merger(Report(text, list(edits), list(notes)), protected, "llm")
    for original, corrected in rows:
        merger.add(text.index(original), Correction(original=original, corrected=corrected, reason="理由"))
    return merger.report


def written(source, *rows, ending="md", **keywords):
    """The file with its writable findings put in, and why the others were dropped."""
    document = open_document(source.encode(), ending, ReadOptions())
    corrections = [Correction(**dict(zip(("original", "corrected", "paragraph"), row, strict=False))) for row in rows]
    findings, dropped = find_given(document, corrections, pipeline_of(Proofreader(checks=[], llm="", **keywords)))
    document.write(output := io.BytesIO(), [finding for finding in findings if finding.writable], tracked=False)
    return output.getvalue().decode(), dropped


@pytest.mark.parametrize(
    "reply",
    [
        REPLY,
        f"```json\n{REPLY}\n```",
        f"好的，结果如下 {{见下}}：\n```\n{REPLY}\n```\n还需要什么？",
        f'<think>也许是 {{"corrections": []}}</think>\n{REPLY}',
        f'先试 {{"corrections": [1]}}</think>{REPLY}',
        json.dumps([ENTRY]),
    ],
)
def test_json_is_found_in_what_surrounds_it(reply):
    assert entries_in(reply) == [ENTRY]


@pytest.mark.parametrize(
    "reply", ["", "没有错误。", "{}", REPLY[:-5], f"<think>{REPLY}", '{"corrections": null}', "[" * 5000]
)
def test_a_broken_reply_is_not_an_empty_list(reply):
    assert entries_in(reply) is None


@pytest.mark.parametrize(
    ("text", "corrected", "changes"),
    [
        ("双方都要反还定金", "双方都要返还定金", [("反", "返", "llm.spelling")]),
        ("白马股更机构的青睐", "白马股更受机构的青睐", [("", "受", "llm.missing")]),
        ("这种做法大约有十年左右", "这种做法大约有十年", [("左右", "", "llm.extra")]),
        ("会议取得了很大的提高", "会议取得了很大的成果", [("提高", "成果", "llm.word_choice")]),
        ("他们讨论并听取了报告", "他们听取并讨论了报告", [("讨论并听取", "听取并讨论", "llm.order")]),
        ("天黑了我们回家吧", "天黑了，我们回家吧", [("", "，", "llm.punctuation")]),
        ("对万已经同意", "对方已经同意", [("万", "方", "llm.spelling")]),
        ("他是唯个到场的人", "他是唯一一个到场的人", [("", "一一", "llm.missing")]),
        ("你们去的时侯我在说", "你们去的时候我再说", [("侯", "候", "llm.spelling"), ("在", "再", "llm.spelling")]),
    ],
)
def test_a_correction_is_reduced_to_its_smallest_edits(text, corrected, changes):
    report = merged(text, (text, corrected))
    assert [(edit.original, edit.replacement, edit.rule) for edit in report.edits] == changes
    assert (report.corrected, report.notes) == (corrected, [])
    assert not any(edit.safe for edit in report.edits)


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("定金为300元", "定金为500元"),
        ("定金为三千元", "定金为三十元"),
        ("期限是一年", "期限是两年"),
        ("定金为30万元", "定金为30元"),
        ("增长了3.5倍", "增长了35倍"),
        ("温度是-5度", "温度是5度"),
        ("请安装 Pyhton 语言", "请安装 Python 语言"),
        ("详见说明", "详见<b>说明</b>"),
        ("运行\ufffc即可", "运行即可"),
        ("第一段。\n第二段。", "第一段。第二段。"),
        ("我们学习语文", "我们學習语文"),
        ("这个办法很不好用，大家都不喜欢。", "此法效果欠佳，因而鲜有人问津。"),
        ("他在场", "他在场"),
    ],
)
def test_what_is_not_a_proofreaders_to_change_is_a_note(text, corrected):
    report = merged(text, (text, corrected))
    [note] = report.notes
    assert (report.edits, note.rule, note.original) == ([], "llm.note", text)
    assert corrected == text or corrected.replace("\n", " ") in note.message


def test_protected_text_is_never_changed():
    text = "王晓明要反还定金"
    assert merged(text, ("王晓明要", "王小明要"), protected=[(0, 3)]) == Report(text, [])
    both = merged(text, ("王晓明要反还", "王小明要返还"), protected=[(0, 3)])
    assert (both.edits, len(both.notes)) == ([], 1)


def test_agreement_is_one_finding_and_disagreement_an_alternative():
    text, ours = "祝你身体建康", Edit(4, 6, "建康", "健康", "glossary", 1.0, rule="glossary.entry")
    assert merged(text, ("身体建康", "身体健康"), edits=[ours]) == Report(text, [ours])
    [edit] = merged(text, ("身体建康", "身体安康"), edits=[ours]).edits
    assert (edit.replacement, edit.alternatives) == ("健康", ("安康",))


def test_either_half_of_a_repeat_is_the_same_correction():
    text, ours = "我们我们走吧", Edit(0, 2, "我们", "", "extra", 1.0, rule="grammar.extra")
    assert merged(text, ("们我们走", "们走"), ("我们我们", "我们"), edits=[ours]) == Report(text, [ours])


def test_of_two_cures_for_one_place_the_second_is_a_note():
    report = merged("都要反还定金", ("要反还", "要返还"), ("反还定", "退还定"), ("都要反还", "都要返还"))
    assert (report.corrected, len(report.notes)) == ("都要返还定金", 1)


def test_a_reason_is_one_short_line_of_text():
    merger = Merger(Report("都要反还", []), [], "given")
    merger.add(0, Correction(**ENTRY | {"reason": "甲\n::error::\x1b[2J\u202e乙" + "长" * 1000}))
    [edit] = merger.report.edits
    assert edit.message.isprintable()
    assert len(edit.message) < 500


@given(st.data())
def test_any_corrections_leave_numbers_latin_and_protected_text_as_they_were(data):
    text, rows = "甲方在3月15日前用 Excel 反还定金，\n并且王晓明签了字。", []
    for _ in range(4):
        start = data.draw(st.integers(0, len(text) - 1))
        original = text[start : start + data.draw(st.integers(1, 8))]
        cut, length = data.draw(st.integers(0, len(original))), data.draw(st.integers(0, 2))
        rows.append(
            (original, original[:cut] + data.draw(st.text("返的，7x \n", max_size=2)) + original[cut + length :])
        )
    name = text.index("王晓明")
    report = merged(text, *rows, protected=[(name, name + 3)])
    assert all(text[edit.start : edit.end] == edit.original for edit in report.edits + report.notes)
    assert all(one.end <= other.start for one, other in zip(report.edits, report.edits[1:], strict=False))
    assert all(part in report.corrected for part in ("3", "15", "Excel", "王晓明", "\n"))
    assert not {"7", "x"} & {*report.corrected.replace("Excel", "")}


def test_a_quotation_is_found_through_markup_and_tidied_marks():
    source = "他说：“都要**反还**定金。”\n"
    assert written(source, ('说:"都要反还定金', '说:"都要返还定金')) == (source.replace("反", "返"), [])


def test_a_quotation_must_name_one_place():
    source = "都要反还。\r\n\r\n都要反还。\r\n"
    text, dropped = written(source, ("都要反还", "都要返还"), ("不在文中", "不在文里"), ("", "加"), ending="txt")
    assert text == source
    assert ["more than once" in why for why in dropped] == [True, False, False]
    assert written(source, ("都要反还", "都要返还", 2), ending="txt") == ("都要反还。\r\n\r\n都要返还。\r\n", [])


def test_code_terms_and_text_that_is_switched_off_stay():
    source = "请用`反还`命令。王晓明到了。\n\n<!-- jiaodui: off -->\n\n都要反还。\n"
    rows = [("反还`命令", "返还`命令"), ("王晓明", "王小明"), ("都要反还", "都要返还")]
    text, dropped = written(source, *rows, glossary={"王晓明": "王晓明"})
    assert (text, len(dropped)) == (source, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_file_of_corrections_as_users_save_it(tmp_path, encoding):
    (path := tmp_path / "c.json").write_text(f"修改如下：\n```json\n{REPLY}\n```\n", encoding=encoding, newline="\r\n")
    assert read_corrections(path) == [Correction(**ENTRY)]


@pytest.mark.parametrize(
    ("text", "said"), [(REPLY[:-3], "whole and valid JSON"), ('[{"original": "甲"}]', "correction 1: corrected")]
)
def test_bad_corrections_are_refused_whole(text, said):
    with pytest.raises(JiaoduiError, match=said):
        parse_corrections(text)


@pytest.mark.parametrize("limit", ["MOST_CORRECTIONS", "MOST_CHARACTERS"])
def test_too_much_is_refused(monkeypatch, limit):
    monkeypatch.setattr(given_module, limit, 1)
    with pytest.raises(JiaoduiError, match=r"more than|over the limit"):
        written("都要反还", ("都要", "都得"), ("反还", "返还"))
