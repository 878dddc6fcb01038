import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from lxml import html
from typer.core import TyperGroup

SLIP = "祝你身体建康！".encode()
FIXED = "祝你身体健康！".encode()


def write(name, content=SLIP):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_check_underlines_by_width(cli):
    write("a.txt", "你好。\r\n\r\nOK🎂\t祝你身体建康！")
    result = cli("check", "a.txt")
    heading, line, underline = result.text.splitlines()
    assert (result.status, line, underline) == (1, "    OK🎂 祝你身体建康！", " " * 17 + "^^")
    assert heading.startswith("a.txt:3:9: 建 → 健")


def test_json_has_the_place_and_every_field_of_the_edit(cli):
    finding = json.loads(cli("check", "-", "--format", "json", "--checks", "spelling", stdin=b"\n" + SLIP).out)
    assert list(finding.values())[:8] == ["-", 2, 5, 5, 6, "建", "健", "spelling"]
    assert list(finding) == [
        "path",
        "line",
        "column",
        "start",
        "end",
        "original",
        "replacement",
        "kind",
        "confidence",
        "alternatives",
        "message",
        "rule",
        "safe",
        "sentence",
    ]
    assert finding["sentence"] == SLIP.decode()


def test_fix_writes_in_place_to_a_file_or_to_standard_output(cli):
    write("a.txt")
    assert cli("fix", "-", stdin=SLIP)[:2] == (0, FIXED)
    assert cli("fix", "a.txt", "-o", "b.txt").status == 0
    assert (Path("a.txt").read_bytes(), Path("b.txt").read_bytes()) == (SLIP, FIXED)
    assert cli("fix", "a.txt").status == cli("check", "a.txt").status == 0
    assert Path("a.txt").read_bytes() == FIXED


def test_a_diff_applies_with_git_and_writes_nothing(by_glossary):
    write("a.txt", b"\xef\xbb\xbfone\r\n" + SLIP)
    diff = by_glossary("fix", "a.txt", "--diff").out
    assert Path("a.txt").read_bytes().endswith(SLIP)
    subprocess.run(["git", "apply", "-p0"], input=diff, check=True)
    assert Path("a.txt").read_bytes() == b"\xef\xbb\xbfone\r\n" + FIXED


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "missing.txt"],
        ["check", "a.txt", "--encoding", "klingon"],
        ["check", "a.txt", "--glossary", "missing"],
        ["check", "a.txt", "--sensitivity", "max"],
        ["fix", "a.txt", "a.txt", "-o", "b.txt"],
        ["fix", "a.txt", "-o", "missing/b.txt"],
        ["fix", "a.txt", "-o", "b.docx"],
        ["check", "a.txt", "--encoding", "undefined"],
        ["fix", "-", "--interactive"],
    ],
)
def test_failures_exit_with_2_and_a_message(by_glossary, arguments):
    write("a.txt")
    result = by_glossary(*arguments)
    assert (result.status, result.out, bool(result.err)) == (2, b"", True)


@pytest.mark.parametrize(
    "disaster",
    [
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))",
        "os.fsync = lambda _: os.kill(os.getpid(), 9)",
    ],
    ids=["full disk", "kill"],
)
def test_a_disaster_during_fix_leaves_the_original_whole(by_glossary, disaster):
    write("a.txt", SLIP * 100)
    program = f"import os; from jiaodui.cli import main; {disaster}; main()"
    result = subprocess.run([sys.executable, "-B", "-c", program, "fix", "a.txt"], capture_output=True)
    assert (result.returncode in (2, -9), b"Traceback" in result.stderr) == (True, False)
    assert Path("a.txt").read_bytes() == SLIP * 100


def test_a_pipe_as_output_is_written_to_and_not_replaced(by_glossary):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        by_glossary("fix", "-", "-o", "pipe", stdin=SLIP)
        assert (pipe.read(), Path("pipe").is_fifo()) == (FIXED, True)


def test_interactive(by_glossary):
    write("a.txt", "建康，建康，建康，建康")
    by_glossary("fix", "a.txt", "-i", stdin=b"n\nwhat\ny\nq\n")
    assert Path("a.txt").read_text("utf-8") == "建康，健康，建康，建康"
    by_glossary("fix", "a.txt", "-i", stdin=b"n\na\n")
    assert Path("a.txt").read_text("utf-8") == "建康，健康，健康，健康"


def test_folders_follow_gitignore_and_excludes(by_glossary):
    Path(".git").mkdir()
    write(".gitignore", "build/\n*.csv\n")
    write("docs/.gitignore", "!\n!kept.csv\n")
    write("jiaodui.toml", 'checks = []\nexclude = ["/docs/old"]\nglossary = "docs/words.txt"')
    write("docs/words.txt", "建康 健康")
    for name in ("a.md", "build/b.md", "c.csv", "kept.csv", "old/d.md", "e.py", ".f.md", "draft.md"):
        write(f"docs/{name}")
    found = by_glossary("check", "docs", "docs/old/d.md", "--exclude", "draft*", "--format", "json").out.splitlines()
    assert [Path(json.loads(line)["path"]).as_posix() for line in found] == ["docs/a.md", "docs/kept.csv"]


def test_in_a_folder_type_is_ignored_and_a_document_that_cannot_be_read_fails(by_glossary):
    write("docs/a.md", "`建康`")
    write("docs/b.doc")
    result = by_glossary("check", "docs", "--type", "txt")
    assert (result.status, "b.doc: jiaodui does not read .doc" in result.err) == (2, True)
    assert by_glossary("check", "docs", "--type", "txt", "--exclude", "*.doc").status == 0


def test_settings_come_from_the_nearest_file_and_flags_overrule_them(cli, monkeypatch):
    write("pyproject.toml", '[tool.jiaodui]\nchecks = []\nlanguage = "zh"\nglossary = "words"')
    write("words", "建康 健康")
    write("sub/pyproject.toml", "[project]")
    monkeypatch.chdir("sub")
    assert "词表" in cli("check", "-", stdin=SLIP).text
    assert "the glossary" in cli("check", "-", "--language", "en", stdin=SLIP).text
    for content, cause in (
        ("sensitivty = 'low'", "sensitivty: unknown key"),
        ("version = 2", "newer"),
        ("=", "jiaodui.toml:1"),
    ):
        write("jiaodui.toml", content)
        assert cause in cli("check", "-").err


def test_github_annotations_escape_their_values(by_glossary):
    write("a,b.txt", "高数")
    assert by_glossary("check", "a,b.txt", "--format", "github").text.startswith(
        "::warning file=a%2Cb.txt,line=1,col=1,endColumn=2,title=jiaodui glossary.form::a,b.txt:1:1: 高数 → 高等数学"
    )


def test_github_is_told_of_a_file_that_cannot_be_read(by_glossary):
    write("a.md", "好")
    write("cut.docx")
    result = by_glossary("check", ".", "--format", "github")
    assert (result.status, result.text.startswith("::error file=cut.docx,title=jiaodui::cut.docx: ")) == (2, True)


def test_on_windows_paths_are_expanded_and_patterns_are_not(by_glossary, monkeypatch, tmp_path):
    names = "a.md", "draft1.md", "draft2.md", "报告[1].txt", "报告1.txt"
    for name in names:
        write(name)
    monkeypatch.setattr("jiaodui.cli.windows.ON_WINDOWS", True)
    # Typer expands nothing elsewhere, so it is asked what it would have done.
    usual, asked = TyperGroup.main, []
    monkeypatch.setattr(TyperGroup, "main", lambda *a, **k: asked.append(k["windows_expand_args"]) or usual(*a, **k))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    result = by_glossary("fix", "*.md", "报告[1].txt", "--exclude", "draft*.md", "--glossary", "~/jiaodui.glossary")
    assert (result.status, asked) == (0, [False])
    assert [name for name in names if Path(name).read_bytes() == FIXED] == ["a.md", "报告[1].txt"]


@pytest.mark.parametrize("code_page", ["cp1252", "gbk"])
def test_piped_output_is_utf8_whatever_the_code_page(by_glossary, monkeypatch, code_page):
    write("甲.txt")
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding=code_page, write_through=True) for _ in range(2))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stderr", err)
        by_glossary("check", "甲.txt", "乙.txt")
    assert ("建康 → 健康" in out.buffer.getvalue().decode(), "乙.txt" in err.buffer.getvalue().decode()) == (True, True)


def test_sarif(by_glossary):
    write("文 档.txt")
    [result] = json.loads(by_glossary("check", ".", "--format", "sarif").out)["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%E6%96%87%20%E6%A1%A3.txt"},
        "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 7},
    }


def test_users_text_stays_text_in_a_page_and_a_terminal(by_glossary):
    write("<i>.txt", "<script>\x1b[2J[b]建康")
    page = html.fromstring(by_glossary("check", ".", "--format", "html").text.replace("\x1b", ""))
    assert (page.xpath("//script | //i | //*[@src or @href]"), page.findtext(".//h2")) == ([], "<i>.txt")
    assert "<script> [2J[b]建康" in by_glossary("check", ".").text


def test_the_pre_commit_hook(by_glossary, tmp_path):
    """With this environment's jiaodui, where users' pre-commit would install its own."""
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text().replace("language: python", "language: system")
    write(
        ".pre-commit-config.yaml", "repos:\n- repo: local\n  hooks:\n" + "".join(f"  {h}\n" for h in hooks.splitlines())
    )
    write("a.md")
    write("b.py")
    subprocess.run(["git", "init", "-q"], check=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [sys.executable, "-m", "pre_commit", "run", "jiaodui", "--files", "a.md", "b.py"],
        env=os.environ | {"PATH": path, "PRE_COMMIT_HOME": str(tmp_path / ".home")},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "a.md:1:5" in result.stdout, "b.py" in result.stdout) == (1, True, False)
