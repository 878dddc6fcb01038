"""From a project full of findings to a check that passes, and stays useful."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from test_cli import write
from test_proofs import pdf, proof

from jiaodui import settings
from jiaodui.checks.rules.checker import RuleChecker
from jiaodui.lsp.workspace import Workspace

THREE = "请于6月31日前报名,祝你身体建康。"
DATE, COMMA, FORM = "date.impossible", "punctuation.width", "glossary.form"


@pytest.fixture
def project(by_glossary):
    configure("")
    return by_glossary


def configure(lines):
    write("jiaodui.toml", f'checks = ["rules"]\n{lines}')


def found(cli, *arguments, field="rule"):
    return [json.loads(line)[field] for line in cli("check", *arguments, "--format", "json").out.splitlines()]


def git(*arguments):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit():
    git("add", "-A")
    git("commit", "-m", "-")


def recorded():
    return json.loads(Path("known.json").read_bytes())["files"]


def test_flags_choose_rules_on_top_of_the_settings(project):
    write("a.txt", THREE + "\n他读过《红楼梦》、《水浒传》。")
    assert found(project, "a.txt") == [DATE, COMMA, FORM]
    configure('profile = "publishing"\nignore = ["date.impossible", "glossary"]')
    assert found(project, "a.txt") == [COMMA, "punctuation.pause_titles"]
    assert found(project, "a.txt", "--profile", "general", "--select", "date") == [DATE, COMMA]
    assert found(project, "a.txt", "--ignore", "punctuation,unit", "--select", COMMA) == [COMMA]
    assert found(project, "a.txt", "--checks", "", "--select", "glossary") == [FORM]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('warn = ["punctation"]', "did you mean punctuation"),
        ('ignore-by-path = {"*.md" = ["dates"]}', "did you mean date"),
        ('formats = {"*.tpl" = "jinja"}', "no format is named 'jinja'"),
        ('profile = "strict"', "profile"),
        ('corpus = "gone"', "gone: No such file"),
        ('baseline = "gone.json"', "--write-baseline makes one"),
        ('baseline = "a.txt"', "not a baseline"),
    ],
)
def test_a_wrong_setting_is_named(project, line, cause):
    write("a.txt")
    configure(line)
    result = project("check", "a.txt")
    assert (result.status, result.out, cause in result.err) == (2, b"", True)


def test_the_corpus_is_the_prose_of_the_named_documents(project, monkeypatch):
    given, usual = [], RuleChecker.__init__
    monkeypatch.setattr(RuleChecker, "__init__", lambda *own: given.append(own[-1]) or usual(*own))
    for name, text in {"a.txt": "", "book/b.md": "**甲**乙", "book/c.docx": "", "book/d.py": "# 丁", "e.txt": "丙".encode("utf-16")}.items():  # fmt: skip
        write(name, text)
    configure('corpus = "book"')
    with pytest.warns(UserWarning, match="c.docx: left out of the corpus"):
        project("check", "a.txt")
    project("check", "a.txt", "--corpus", "e.txt", "--corpus", "book/d.py")
    assert [[text.strip() for text in texts] for texts in given] == [["甲乙"], ["丙", "丁"]]
    monkeypatch.setattr(settings, "CORPUS_CHARACTERS", 1)
    assert "over the limit" in project("check", "a.txt", "--corpus", "book/b.md").err


def test_fix_applies_unseen_only_safe_rules_and_never_a_note(project):
    text = "2024年10月1日（星期三）放假。" + THREE
    safe = text.replace(",", "，").replace("建康", "健康")
    for flags in ([], ["--sensitivity", "high"]):
        result = project("fix", "-", *flags, stdin=text.encode())
        assert (result.text, "left for you" in result.err) == (safe, True)
    write("a.txt", text)
    project("fix", "a.txt", "-i", stdin=b"a\n")
    assert Path("a.txt").read_text("utf-8") == safe.replace("星期三", "星期二")


def test_rules_that_only_warn_are_shown_and_do_not_fail(project):
    write("a.txt", THREE)
    configure('warn = ["date", "glossary"]')
    assert project("check", "a.txt").status == 1
    result = project("check", "a.txt", "--warn", COMMA)
    assert (result.status, result.text.count(": warning: "), f"1  {DATE} (warning)" in result.err) == (0, 3, True)


def test_patterns_start_from_the_settings_and_hold_in_an_editor_too(project, monkeypatch, tmp_path):
    configure('[ignore-by-path]\n"/docs/old/" = ["date", "glossary.form"]\n[formats]\n"*.tpl" = "markdown"')
    write("docs/old/a.tpl", f"`建康`{THREE}")
    write("docs/b.tpl", f"`建康`{THREE}")
    monkeypatch.chdir("docs")
    assert found(project, ".") == [DATE, COMMA, FORM, COMMA]
    workspace = Workspace(*settings.load_settings(tmp_path))
    for name, rules in (("docs/old/a.tpl", [COMMA]), ("docs/b.tpl", [DATE, COMMA, FORM])):
        findings = workspace.check(f"`建康`{THREE}", (tmp_path / name).as_uri(), "plaintext", float)
        assert [finding.edit.rule for finding in findings] == rules


def test_a_folder_yields_source_code_and_data_only_on_request(project):
    files = {"a.json": '["建康"]', "b.py": "# 建康", "c.yaml": "a: 建康", "d.md": "好"}
    for name, text in files.items():
        write(name, text)
    assert "a.json, b.py, c.yaml: skipped" in project("fix", ".").err
    assert {name: Path(name).read_text("utf-8") for name in files} == files
    configure('include = ["*.yaml"]')
    assert found(project, ".", "a.json", "--include", "*.py", field="path") == ["b.py", "c.yaml", "a.json"]


@pytest.mark.parametrize("flags", [[], ["--type", "txt"]])
def test_a_folder_with_nothing_that_can_be_read_is_not_called_clean(project, flags):
    write("docs/a.adoc")
    result = project("check", "docs", *flags)
    assert (result.status, "docs/a.adoc: skipped" in result.err) == (2, True)
    assert project("check", "docs", "--exclude", "*.adoc").status == 0


def test_a_scan_in_a_folder_fails_the_check(project):
    write("docs/a.md", "好")
    write("docs/scan.pdf", pdf(None))
    result = project("check", "docs")
    assert (result.status, "scan.pdf: has no text" in result.err) == (2, True)
    write("docs/proof.pdf", content := proof())
    result = project("fix", "docs")
    assert (result.status, "proof.pdf: skipped" in result.err, Path("docs/proof.pdf").read_bytes()) == (
        0,
        True,
        content,
    )


def test_pages_that_cannot_be_read_fail_every_run(cli):
    write("a.pdf", pdf([(50, 700, 12, "正文。")], None))
    for result in (cli("check", "a.pdf", "--checks", "") for _ in range(2)):
        assert (result.status, "was not checked" in result.err) == (2, True)


def test_a_proofs_copy_is_said_to_be_marked(by_glossary):
    write("a.pdf", proof())
    assert "b.pdf: 3 marked" in by_glossary("fix", "a.pdf", "-o", "b.pdf").err


def test_the_closing_summary(project):
    for name in ("a.md", "b.md", "c.docx", "d.doc", "old/e.md", *(f"{n}.png" for n in range(6))):
        write(name, THREE if name == "a.md" else "建康")
    unread, damaged, *summary = project("check", ".", "--exclude", "old").err.splitlines()
    assert (unread[:16], damaged[:17]) == ("jiaodui: d.doc: ", "jiaodui: c.docx: ")
    assert [line.partition(": skipped: ")[0] for line in summary] == [
        "jiaodui: *.png (6)",
        "jiaodui: old",
        "jiaodui: files checked: 2, failed: 2, findings: 4",
        f"       2  {FORM}",
        f"       1  {DATE}",
        f"       1  {COMMA}",
    ]


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("date.impossible", [COMMA, FORM]),
        ("date, punctuation.width 原文如此", [FORM]),
        ("punctuation -- as in the source", [DATE, FORM]),
        ('"建康"', [DATE, COMMA]),
        ("date “建康”", [COMMA]),
        ("", []),
        ("name of a city", []),
        ("e.g. a quotation", []),
    ],
)
def test_a_comment_ignores_one_rule_or_one_finding(project, comment, left):
    write("a.md", f"<!-- jiaodui: ignore-next-line {comment} -->\n\n{THREE}\n\n又是建康。")
    assert found(project, "a.md") == [*left, FORM]


@pytest.mark.parametrize(
    ("ending", "comment", "prose"),
    [
        ("html", "<!-- %s -->", "<p>%s</p>"),
        ("mdx", "{/* %s */}", "%s"),
        ("rst", ".. %s", "%s"),
        ("tex", "%% %s", "%s"),
        ("typ", "// %s", "%s"),
        ("txt", "# %s", "%s"),
        ("yaml", "# %s", "- %s"),
        ("po", "# %s", 'msgid "a"\nmsgstr "%s"'),
        ("py", "# %s", "# %s"),
        ("c", "/* %s */", "// %s"),
    ],
)
def test_a_rule_is_switched_off_and_on_in_each_formats_own_comment(project, ending, comment, prose):
    text = prose % THREE.replace(",", "，")
    blocks = [comment % "jiaodui: off date", text, comment % "jiaodui: on date", text]
    write(f"a.{ending}", "\n\n".join(blocks) + "\n")
    assert found(project, f"a.{ending}") == [FORM, DATE, FORM]


@pytest.mark.parametrize(
    ("comment", "advice"),
    [("disable", "off, on, ignore-line"), ("off date.imposible", DATE), ("off punctation.width", COMMA)],
)
def test_a_comment_that_does_nothing_says_so(project, comment, advice):
    write("a.md", f"标题\n\n<!-- jiaodui: {comment} -->\n{THREE}")
    result = project("check", "a.md")
    assert (result.err.count("a.md: line 3: "), advice in result.err.splitlines()[0]) == (1, True)
    assert "findings: 3" in result.err


def test_a_baseline_outlasts_edits_elsewhere_and_excuses_no_new_copy(project, monkeypatch):
    write("docs/a.md", THREE)
    status, report, summary = project("check", ".", "--write-baseline", "known.json")
    assert (status, report, "findings: 3" in summary) == (0, b"", True)
    assert json.loads(Path("known.json").read_bytes()) == {
        "version": 1,
        "sketches": {"docs/a.md": "----20--6e--bf69--------90--83----372a--40----f34b----------dc--"},
        "files": {"docs/a.md": [f"{DATE} 请于[6月31日]前报名", f"{FORM} 你身体[建康]。", f"{COMMA} 前报名[,]祝你身"]},
    }
    configure('baseline = "known.json"')
    write("docs/a.md", "# 新的标题\r\n\r\n请于**6月31日**前报名,祝你\r\n身体建康。又及。".encode("gbk"))
    monkeypatch.chdir("docs")
    assert project("check", "a.md", "--encoding", "gbk")[:2] == (0, b"")
    Path("a.md").unlink()
    write("renamed.md", f"{THREE}\n\n祝你身体建康。")
    assert found(project, ".", field="line") == [3]
    assert len(found(project, ".", "--no-baseline")) == 4


@pytest.mark.parametrize("has_sketches", [True, False])
def test_a_deleted_files_entries_excuse_only_that_file_renamed(project, has_sketches):
    write("gone.md", THREE)
    write("kept.md", "高数很难。")
    project("check", ".", "--write-baseline", "known.json")
    if not has_sketches:
        write("known.json", json.dumps({"version": 1, "files": recorded()}))
    configure('baseline = "known.json"')
    Path("gone.md").unlink()
    write("kept.md", f"高数很难。{THREE}")
    write("other.md", "这是另外一篇文章。\n\n祝你身体建康。")
    assert found(project, ".", field="path") == ["kept.md"] * 3 + ["other.md"]
    for name in ("renamed.md", "then-copied.md"):
        write(name, THREE)
    assert {*found(project, ".", "--prune-baseline", field="path")} == {"kept.md", "other.md", "then-copied.md"}
    assert list(recorded()) == ["kept.md", "renamed.md"]


def test_one_typo_in_common_makes_no_renamed_file(project):
    write("a.md", "祝你身体建康。")
    project("check", ".", "--write-baseline", "known.json")
    Path("a.md").unlink()
    write("b.md", "这是另外一篇文章，讲别的事。\n\n祝你身体建康。")
    assert found(project, ".", "--baseline", "known.json") == [FORM]


def test_pruning_drops_only_what_was_looked_for_and_adds_nothing(project):
    for name in ("a.md", "b.md", "gone.md", "unread.md"):
        write(name, THREE)
    project("check", ".", "--write-baseline", "known.json")
    before = recorded()
    Path("gone.md").unlink()
    write("a.md", "请于6月31日前报名，高数很难。")
    write("unread.md", b"\xff\0\xfe")
    flags = "a.md", "unread.md", "--baseline", "known.json", "--ignore", "punctuation", "--encoding", "utf-8"
    assert ("stale entries in the baseline: 4" in project("check", *flags).err, recorded()) == (True, before)
    assert found(project, *flags, "--prune-baseline", field="original") == ["高数"]
    date, _, comma = before["a.md"]
    assert recorded() == {"a.md": [date, comma], "b.md": before["b.md"], "unread.md": before["unread.md"]}


@pytest.mark.parametrize(
    ("content", "cause"), [('{"version": 2}', "newer"), ("<<<<<<< HEAD", "merge"), ("[]", "not a")]
)
def test_what_is_no_baseline_is_not_overwritten(project, content, cause):
    write("known.json", content)
    result = project("check", "-", "--write-baseline", "known.json")
    assert (result.status, cause in result.err, Path("known.json").read_text()) == (2, True, content)


def test_since_reports_only_what_this_branch_changed(project):
    old = "".join(f"第{n}段祝你身体建康。\n\n" for n in range(5))
    git("init", "-b", "trunk")
    for name in ("same.md", "改 动.md", "old.md", "theirs.md"):
        write(name, f"{name}\n\n{old}")
    commit()
    git("branch", "work")
    write("theirs.md", "好")
    commit()
    git("checkout", "work")
    assert project("check", ".", "--since", "trunk")[:2] == (0, b"")
    git("mv", "old.md", "moved.md")
    commit()
    write("改 动.md", f"改 动.md\n\n新的一段。\n\n{old}".replace("第3段", "第三段").replace("\n", "\r\n"))
    write("untracked.md", "建康")
    places = [found(project, ".", "--since", "trunk", field=field) for field in ("path", "line")]
    assert places == [["untracked.md", "改 动.md"], [1, 11]]


def test_since_finds_a_new_copy_above_one_that_the_baseline_has(project):
    git("init")
    write("a.md", "开头。\n\n身体建康。\n")
    project("check", "a.md", "--write-baseline", "known.json")
    commit()
    write("a.md", "身体建康。\n\n开头。\n\n身体建康。\n")
    assert found(project, "a.md", "--since", "HEAD", "--baseline", "known.json", field="line") == [1]


def test_since_compares_a_submodule_with_what_the_project_recorded(project, monkeypatch):
    git("init", "-b", "trunk")
    write("z.md", "身体建康。\n")
    write("a-theme/a.md", "身体建康。\n")
    for step in (("init", "-b", "other"), ("add", "-A"), ("commit", "-m", "-")):
        git("-C", "a-theme", *step)
    commit()
    git("checkout", "-b", "work")
    assert project("check", ".", "--since", "trunk")[:2] == (0, b"")
    for name in ("z.md", "a-theme/a.md"):
        write(name, "身体建康。\n\n又是建康。\n")
    git("-C", "a-theme", "commit", "-am", "-")
    commit()
    places = [found(project, ".", "--since", "trunk", field=field) for field in ("path", "line")]
    assert places == [["a-theme/a.md", "z.md"], [3, 3]]
    monkeypatch.chdir("a-theme")
    assert found(project, ".", "--since", "other^", field="line") == [3]


def test_since_needs_a_repository_and_a_revision(project):
    write("a.md")
    assert "needs a git repository" in project("check", "a.md", "--since", "HEAD").err
    git("init")
    for revision in ("nowhere", "--output=b.md", ""):
        result = project("check", "a.md", f"--since={revision}")
        assert (result.status, "no revision" in result.err, Path("b.md").exists()) == (2, True, False)


def test_rules_lists_and_explains(project):
    marks = {line[2:].split()[0]: line[0] for line in project("rules", "date", "--ignore", DATE).text.splitlines()[:-3]}
    assert (marks[DATE], marks["date.weekday"], COMMA in marks) == (" ", "*", False)
    assert COMMA in project("rules").text
    assert all(part in project("rules", COMMA).text for part in ("Source: GB/T 15834", "Wrong: ", "Right: "))
    assert "依据：" in project("rules", COMMA, "--language", "zh").text
    assert project("rules", "nothing").status == 2


def test_the_actions_step_takes_its_inputs_as_text(project, tmp_path):
    [step] = (step for step in yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"] if step.get("id") == "check")  # fmt: skip
    for name in ("$(touch ran) 甲.md", "-b.md", "c.md", "my code/d.py", "C:\\a\\_temp/model/a.onnx"):
        write(name, f"# {THREE}")
    write("-b.md", "副局长")
    write("our rules.toml", '[[rule]]\nname = "title"\nwords = ["副局长"]\nmessage = "请核实"')
    given = {
        "PATHS": "$(touch ran) 甲.md\n-b.md\nmy code",
        "ARGUMENTS": "--ignore 'date unit'\n--ignore punctuation --include '*.py' --exclude \"$(touch ran)\"",
        "JIAODUI_CACHE": "C:\\a\\_temp",
        "FORMAT": "github",
        "SENSITIVITY": "thorough",
        "RULES": "our rules.toml",
    }
    runner = {"PYTHON": sys.executable, "GITHUB_OUTPUT": "outputs", "SINCE": "", "OUTPUT": ""}
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=os.environ | given | runner, capture_output=True)  # fmt: skip
    files = [line.partition(",")[0] for line in done.stdout.decode().splitlines()]
    assert (done.returncode, files) == (
        1,
        ["::warning file=$(touch ran) 甲.md", "::warning file=-b.md", "::warning file=my code/d.py"],
    )
    assert (Path("outputs").read_text(), Path("ran").exists()) == ("built=true\n", False)
