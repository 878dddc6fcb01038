"""`--llm` and `fix --from` on the command line."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from llm_server import MockLlm, Raw, corrections, knowing
from test_adoption import configure, found
from test_cli import write
from test_word import paragraph, word_file

from jiaodui.lsp.workspace import Workspace
from jiaodui.settings import Settings

TEXT = "祝你身体建康。卖方都要反还定金。"
ROW = ("都要反还定金", "都要返还定金", "“反”应为“返”")
OURS, THEIRS = TEXT.replace("建", "健"), TEXT.replace("反", "返")
BOTH = OURS.replace("反", "返")


@pytest.fixture
def mock(monkeypatch, tmp_path):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    with MockLlm(knowing(ROW)) as mock:
        mock.flags = "--llm", mock.url, "--llm-model", "m"
        yield mock


@pytest.fixture
def named_in_the_environment(mock, monkeypatch):
    monkeypatch.setenv("JIAODUI_LLM", mock.url)
    monkeypatch.setenv("JIAODUI_LLM_MODEL", "m")


def text():
    return Path("a.md").read_text("utf-8")


def tracked_in(name):
    with zipfile.ZipFile(io.BytesIO(Path(name).read_bytes())) as package:
        return package.read("word/document.xml").count(b"<w:ins ")


def test_check_says_where_the_text_goes_and_what_it_cost(by_glossary, mock):
    write("a.md", TEXT)
    assert found(by_glossary, "a.md") == ["glossary.form"]
    result = by_glossary("check", "a.md", "--format", "json", *mock.flags)
    assert [json.loads(line)["rule"] for line in result.out.splitlines()] == ["glossary.form", "llm.spelling"]
    notice, tokens, *_ = result.err.splitlines()
    assert (result.status, "is sent to m at 127.0.0.1" in notice, "100 in, 20 out" in tokens) == (1, True, True)
    assert (len(found(by_glossary, "a.md", *mock.flags)), len(mock.requests)) == (2, 1)
    assert (len(found(by_glossary, "a.md", "--no-cache", *mock.flags)), len(mock.requests)) == (2, 2)


def test_what_it_did_not_read_fails_the_run_and_stays_in_the_baseline(by_glossary, mock):
    write("a.md", TEXT)
    by_glossary("check", "a.md", "--write-baseline", "known.json", *mock.flags)
    before, mock.answer = Path("known.json").read_bytes(), lambda _: Raw(401)
    result = by_glossary("check", "a.md", "--no-cache", "--format", "github", *mock.flags)
    assert (result.status, "a.md: the LLM did not read" in result.err) == (2, True)
    assert [line.split()[0] for line in result.text.splitlines()] == ["::warning", "::error"]
    for flags in (mock.flags, ()):
        by_glossary("check", "a.md", "--no-cache", "--write-baseline", "known.json", *flags)
        assert Path("known.json").read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "answers", "fixed"),
    [
        ([], b"", OURS),
        (["--sensitivity", "high"], b"", OURS),
        (["--apply", "llm"], b"", TEXT),
        (["-i"], b"a\nn\n", OURS),
        (["-i"], b"y\ny\n", BOTH),
    ],
)
def test_its_corrections_are_never_written_unseen(by_glossary, mock, flags, answers, fixed):
    write("a.md", TEXT)
    by_glossary("fix", "a.md", *flags, *mock.flags, stdin=answers)
    assert text() == fixed


def test_in_word_they_are_tracked_or_left(by_glossary, mock):
    write("a.docx", word_file(paragraph(TEXT)))
    assert "left for you: 1" in by_glossary("fix", "a.docx", "--accept", "-o", "b.docx", *mock.flags).err
    by_glossary("fix", "a.docx", *mock.flags)
    assert tracked_in("a.docx") == 2


@pytest.mark.parametrize("key", ["llm", "llm_model", "llm-model"])
def test_a_projects_settings_cannot_name_one(by_glossary, mock, key):
    write("a.md", TEXT)
    configure(f'{key} = "{mock.url}"')
    result = by_glossary("check", "a.md", "--llm-model", "m")
    assert (result.status, "cannot name an LLM" in result.err, mock.requests) == (2, True, [])


@pytest.mark.usefixtures("named_in_the_environment")
def test_only_commands_with_the_flag_follow_the_environment(by_glossary, mock, tmp_path):
    write("a.md", TEXT)
    write("gold.tsv", f"{TEXT}\t{BOTH}\n")
    write("c.json", corrections(ROW))
    assert by_glossary("check", "a.md", "--llm=").status == 1
    assert by_glossary("evaluate", "gold.tsv", "--checks", "").status == 0
    assert by_glossary("fix", "a.md", "--from", "c.json", "--diff").status == 0
    assert len(Workspace(Settings(checks=[]), tmp_path).check(TEXT, "untitled:1", None, float)) == 1
    assert (len(mock.requests), len(found(by_glossary, "a.md"))) == (0, 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("source", ["c.json", "-"])
def test_from_writes_those_corrections_and_none_of_ours(by_glossary, source, encoding):
    write("a.md", TEXT)
    write("c.json", content := corrections(ROW).encode(encoding))
    assert THEIRS in by_glossary("fix", "a.md", "--from", source, "--diff", stdin=content).text
    assert (by_glossary("fix", "a.md", "--from", source, stdin=content).status, text()) == (0, THEIRS)


def test_from_tracks_in_word_and_names_what_it_drops(by_glossary):
    write("a.docx", word_file(paragraph(TEXT)))
    write("c.json", corrections(ROW, ("没有这句话", "没有那句话"), ("卖方", "卖方")))
    result = by_glossary("fix", "a.docx", "--from", "c.json")
    assert (result.status, tracked_in("a.docx"), "correction 2 " in result.err) == (2, 1, True)
    assert "1 tracked, 1 left for you in comments" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([".", "--from", "c.json"], "one input file"),
        (["a.md", "--from", "a.md"], "valid JSON"),
        (["a.md", "--from", "none.json"], "No such file"),
        (["a.md", "--from", "-", "-i"], "give --from a file"),
        (["a.md", "--from", "c.json", "-o", "c.json"], "holds the corrections"),
        (["a.md", "--from", "c.json", "--llm", "http://127.0.0.1"], "does not go with --llm"),
    ],
)
def test_a_mistake_with_from_is_named_and_writes_nothing(by_glossary, arguments, cause):
    write("a.md", TEXT)
    write("c.json", corrections(ROW))
    result = by_glossary("fix", *arguments)
    assert (result.status, cause in result.err, text()) == (2, True, TEXT)
