import asyncio
import os
import sys
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from llm_server import MockLlm
from mcp import Client, StdioServerParameters

from jiaodui.mcp import answers, tools
from jiaodui.mcp.server import create_server
from jiaodui.settings import load_settings

RETURN = {"original": "都要反还定金", "corrected": "都要返还定金", "reason": "“反”应为“返”"}
SUM = {"original": "定金为300元", "corrected": "定金为500元", "reason": "与附件不符"}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "jiaodui.toml").write_text('checks = []\nexclude = ["private/"]')
    (folder / "jiaodui.glossary").write_text("建康 健康\n", encoding="utf-8")
    (folder / "a.md").write_text(
        "# 合同\n\n双方都要**反还**定金。定金为300元。\n\n祝你身体建康 `建康`。\n", encoding="utf-8"
    )
    return folder


@pytest.fixture
def call(folder):
    """The tool's answer, or its error as a string."""

    async def ask(tool, arguments, progress):
        async with Client(create_server(folder, load_settings(folder)[0])) as client:
            return await client.call_tool(tool, arguments, progress_callback=progress)

    def call(tool, progress=None, **arguments):
        result = asyncio.run(ask(tool, arguments, progress))
        return result.content[0].text if result.is_error else result.structured_content

    return call


def test_the_command_serves_the_sdks_client(folder, tmp_path):
    async def converse(llm):
        environment = {**os.environ, "JIAODUI_LLM": llm, "JIAODUI_LLM_MODEL": "m"}
        command = ["-m", "jiaodui", "mcp", str(folder)]
        server = StdioServerParameters(command=sys.executable, args=command, env=environment, cwd=tmp_path)
        async with Client(server) as client:
            return (await client.list_tools()).tools, await client.call_tool("check_file", {"path": "a.md"})

    with MockLlm() as mock:
        offered, result = asyncio.run(converse(mock.url))
    reads = {tool.name: tool.annotations.read_only_hint for tool in offered}
    assert reads == {"check_text": True, "check_file": True, "read_file": True, "correct_file": False}
    assert [finding["change"] for finding in result.structured_content["findings"]] == ["建康 → 健康"]
    assert not mock.requests


def test_the_command_wants_a_folder(cli):
    result = cli("mcp", "absent")
    assert (result.status, result.out, result.err) == (2, b"", "jiaodui: absent is not a folder\n")


def test_prose_comes_in_numbered_paragraphs(call):
    paragraphs = [(found["paragraph"], found["text"]) for found in call("read_file", path="a.md")["paragraphs"]]
    assert paragraphs == [(1, "合同"), (2, "双方都要反还定金。定金为300元。"), (3, "祝你身体建康 \ufffc。")]


def test_pages_give_all_of_a_long_text_once(call, folder, monkeypatch):
    for module in (answers, tools):
        monkeypatch.setattr(module, "PAGE_CHARACTERS", 200)
    lines = ["祝你身体建康。" * 3, "很长的一句话。" * 50, "长" * 300]
    (folder / "b.txt").write_bytes("\r\n\r\n".join(lines).encode("gbk"))

    def whole(tool, key):
        pages = call(tool, path="b.txt")["pages"]
        assert pages > 1
        assert f"from 1 to {pages}" in call(tool, path="b.txt", page=pages + 1)
        return [item for page in range(1, pages + 1) for item in call(tool, path="b.txt", page=page)[key]]

    stretches = whole("read_file", "paragraphs")
    assert ["".join(s["text"] for s in stretches if s["paragraph"] == number) for number in (1, 2, 3)] == lines
    assert len(whole("check_file", "findings")) == 3


def test_findings_can_be_handed_back_as_corrections(call, folder):
    text = "祝你身体建康。\n祝你身体建康。\n甲说：我们祝你身体建康，万事都如意。乙说：我们祝你身体建康，万事都如意。\n"
    (folder / "b.txt").write_text(text, encoding="utf-8")
    findings = call("check_file", path="b.txt")["findings"]
    assert findings == call("check_text", text=text)["findings"]
    assert call("correct_file", path="b.txt", corrections=findings)["not_written"] == []
    assert (folder / "b-校对.txt").read_text(encoding="utf-8") == text.replace("建康", "健康")


def test_a_check_takes_a_profile_and_tells_its_progress(call, folder):
    (folder / "jiaodui.toml").write_text('checks = ["rules"]')
    told = []

    async def progress(done, total, message):
        told.append(done / total)

    assert call("check_text", text="请汇款3～5万元。")["findings"] == []
    [finding] = call("check_text", progress, text="请汇款3～5万元。", profile="publishing")["findings"]
    assert finding["corrected"] == "请汇款3万～5万元。"
    assert told[-1] > 0.98


def test_word_gets_tracked_changes_and_comments_in_a_copy(call, folder):
    document = docx.Document()
    document.add_paragraph("双方都要反还定金。定金为300元。")
    document.save(folder / "合同.docx")
    before = (folder / "合同.docx").read_bytes()
    absent = {"original": "没有这句话", "corrected": "没有那句话"}
    answer = call("correct_file", path="合同.docx", corrections=[RETURN, SUM, absent])
    assert (answer["output"], answer["tracked"], len(answer["not_written"])) == ("合同-校对.docx", True, 1)
    assert (folder / "合同.docx").read_bytes() == before
    with zipfile.ZipFile(folder / answer["output"]) as copy:
        body, comments = (copy.read(f"word/{name}.xml").decode() for name in ("document", "comments"))
    assert (body.count("<w:ins "), body.count("<w:del "), "500" in body) == (1, 1, False)
    assert "“反”应为“返”" in comments
    assert "与附件不符（建议：定金为500元）" in comments


def test_where_there_are_no_comments_the_answer_names_what_is_left(call, folder):
    answer = call("correct_file", path="a.md", corrections=[RETURN, SUM])
    original = (folder / "a.md").read_text(encoding="utf-8")
    assert (folder / answer["output"]).read_text(encoding="utf-8") == original.replace("反还", "返还")
    assert "定金为500元" in answer["not_written"][0]
    assert call("correct_file", path="a.md", corrections=[SUM])["output"] is None


def test_a_text_that_many_cells_show_is_one_finding(call, folder):
    book = openpyxl.Workbook()
    book.active.append(["祝你身体建康"] * 2)
    book.save(folder / "b.xlsx")
    findings = call("check_file", path="b.xlsx")["findings"]
    call("correct_file", path="b.xlsx", corrections=findings, output="c.xlsx")
    assert list(openpyxl.load_workbook(folder / "c.xlsx").active.values) == [("祝你身体健康",) * 2]


def test_no_file_is_overwritten(call, folder):
    names = [call("correct_file", path="a.md", corrections=[RETURN])["output"] for _ in range(2)]
    assert names == ["a-校对.md", "a-校对-2.md"]
    assert "exists" in call("correct_file", path="a.md", corrections=[RETURN], output="a.md")
    assert "must end as" in call("correct_file", path="a.md", corrections=[RETURN], output="run.sh")
    assert "反还" in (folder / "a.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name",
    ["../out.md", "{outside}/out.md", "link.md", "up/out.md", "loop/../link.md", ".hid/b.md", "private/b.md", "\0"],
)
def test_nothing_outside_the_folder_is_read_or_written(call, folder, tmp_path, name):
    for path in (tmp_path / "out.md", folder / ".hid/b.md", folder / "private/b.md"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("都要反还定金", encoding="utf-8")
    for link, target in {"link.md": "../out.md", "up": "..", "loop": "loop"}.items():
        (folder / link).symlink_to(target)
    name = name.format(outside=tmp_path)
    assert "only the folder's own" in call("read_file", path=name)
    assert "only the folder's own" in call("check_file", path=name)
    assert "only the folder's own" in call("correct_file", path=name, corrections=[RETURN])
    assert "only the folder's own" in call("correct_file", path="a.md", corrections=[RETURN], output=name)
    assert call("read_file", path=".")["documents"] == ["a.md"]


def test_a_link_to_nothing_does_not_lead_a_copy_outside(call, folder, tmp_path):
    (folder / "a-校对.md").symlink_to("../new.md")
    assert call("correct_file", path="a.md", corrections=[RETURN])["output"] == "a-校对-2.md"
    assert "only the folder's own" in call("correct_file", path="a.md", corrections=[RETURN], output="a-校对.md")
    assert not (tmp_path / "new.md").exists()


def test_a_bad_file_is_an_error_in_words(call, folder):
    Path(folder, "b.docx").write_bytes(b"PK")
    assert "damaged" in call("check_file", path="b.docx")
    assert "No such file" in call("read_file", path="c.md")
    assert "not a file" in call("check_file", path=".")
