"""Reads the source, so that a message which no other test provokes is found too."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from rich.cells import cell_len
from typer.main import get_command

import jiaodui
from jiaodui.cli.commands import app
from jiaodui.messages import catalogue

SOURCE = Path(jiaodui.__file__).parent
# Training and scoring are for researchers, and speak English.
ENGLISH_ONLY = ("training/", "scoring/", "cli/evaluate.py", "reports/scores.py", "reports/grammar_scores.py")
FOR_PROGRAMS = ("server/languagetool", "server/metrics.py", "reports/diff.py")
SHOWS_ITS_ARGUMENTS = {"JiaoduiError", "ProgressBar", "print", "say", "warn", "_warn"}
# Patterns, help, programmers' mistakes, and what comes with its own Chinese.
NOT_A_MESSAGE = {"tr", "Wording", "compile", "split", "execute", "executescript", "Option", "Argument", "Field"}
NOT_A_MESSAGE |= {"filterwarnings", "AttributeError", "TypeError", "_checking", "_files"}
A_WORD = re.compile(r"(?<![\w./-])(?!jiaodui)[A-Za-z][a-z]+(?![\w/-])")
A_PHRASE = re.compile(r"\b[A-Za-z][a-z]*,? [a-z]+,? [a-z]{2,}\b")
CHINESE = re.compile("[\u3001-\u9fff\uff01-\uff5e]")


@cache
def modules():
    return {p.relative_to(SOURCE).as_posix(): ast.parse(p.read_bytes()) for p in sorted(SOURCE.rglob("*.py"))}


def called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else None


def templates():
    for name, tree in modules().items():
        for call in (node for node in ast.walk(tree) if called(node) == "tr"):
            assert isinstance(call.args[0], ast.Constant), f"{name}:{call.lineno}: tr takes a literal"
            yield f"{name}:{call.lineno}", call.args[0].value, {keyword.arg for keyword in call.keywords}
    for command in (group := get_command(app), *group.commands.values()):
        shown = [parameter for parameter in command.params if not parameter.hidden]
        texts = [command.help, *(text for each in shown for text in (each.help, each.rich_help_panel) if text)]
        yield from ((f"{command.name} --help", text, set()) for text in texts)


def fields(template):
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def bare_english(node, sign=A_PHRASE):
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str) and sign.search(node.value) and not CHINESE.search(node.value):
            yield node
        return
    # The API's schema describes each status.
    if isinstance(node, ast.Dict) and any(isinstance(getattr(key, "value", None), int) for key in node.keys):
        return
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Assert) or called(node) in NOT_A_MESSAGE:
        return
    if called(node) in SHOWS_ITS_ARGUMENTS:
        sign = A_WORD
    elif isinstance(node, ast.Subscript | ast.Compare | ast.Dict) or called(node) in ("getattr", "get"):
        sign = A_PHRASE
    for child in ast.iter_child_nodes(node):
        yield from bare_english(child, sign)


def test_every_message_has_its_chinese():
    missing = [f"{where}: {template!r}" for where, template, _ in templates() if template not in catalogue()]
    assert not missing, "add these to a file of messages/zh:\n" + "\n".join(missing)


def test_the_catalogue_has_no_message_that_the_code_lacks():
    unused = catalogue().keys() - {template for _, template, _ in templates()}
    assert not unused


def test_a_message_and_its_chinese_take_the_values_that_are_given():
    for where, template, given in templates():
        assert None in given or {name for name, *_ in fields(template)} == given, where
    for template, chinese in catalogue().items():
        assert fields(chinese) == fields(template), template
        assert CHINESE.search(chinese), template


def test_no_message_goes_round_the_catalogue():
    bare = [
        f"{name}:{text.lineno}: {text.value!r}"
        for name, tree in modules().items()
        if not name.startswith(ENGLISH_ONLY + FOR_PROGRAMS)
        # Tables hold names, or the reasons of findings in both languages.
        for definition in tree.body
        if isinstance(definition, ast.FunctionDef | ast.ClassDef)
        for text in bare_english(definition)
    ]
    assert not bare, "pass these through tr:\n" + "\n".join(bare)


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ('say(f"{count} fixed")', 1),
        ('problem = "the file is too large"', 1),
        ('raise JiaoduiError(tr("too large"), hint="split it")', 1),
        ("say(f\"jiaodui: {tr('no documents found')}\")", 0),
    ],
)
def test_what_counts_as_going_round(code, count):
    assert len(list(bare_english(ast.parse(code)))) == count


@pytest.mark.parametrize("way", ["flag", "setting", "locale"])
def test_the_command_line_speaks_chinese(by_glossary, monkeypatch, way):
    Path("a.txt").write_text("祝你身体建康！", encoding="utf-8")
    Path("b.docx").write_bytes(b"PK")
    if way == "setting":
        Path("jiaodui.toml").write_text('checks = []\nlanguage = "zh"')
    if way == "locale":
        monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    result = by_glossary("fix", "a.txt", "b.docx", "c.txt", *["--language", "zh"] * (way == "flag"))
    assert result.status == 2
    for said in ("a.txt: 已改正 1 处", "b.docx: 文件已损坏", "c.txt: 没有这个文件或文件夹"):
        assert said in result.err


@pytest.mark.parametrize("settings", ["checks = [", "fast = true\nfast = false", "profile = “甲”", "exclude = ['!']"])
def test_a_librarys_english_stays_out_of_a_chinese_message(cli, settings):
    Path("jiaodui.toml").write_text(settings, encoding="utf-8")
    result = cli("check", ".", "--language", "zh")
    assert (result.status, bool(CHINESE.search(result.err))) == (2, True)
    assert not re.search("[A-Za-z]+ [a-z]+", result.err)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check", "a", "--profile", "x"], "--profile 只能是 general, publishing, official 之一"),
        (["serve", "--port", "x"], "--port 的取值不对"),
        (["check", "a", "--profil"], "没有 --profil 这个选项"),
        (["check"], "缺少参数"),
    ],
)
def test_the_parser_complains_in_chinese(cli, arguments, said):
    result = cli(*arguments, "--language", "zh")
    assert (result.status, said in result.err) == (2, True)


@pytest.mark.parametrize(
    ("locale", "words"), [("zh_CN.UTF-8", ("用法：", "（默认：8081）")), ("C.UTF-8", ("Usage: ", "(default: 8081)"))]
)
def test_help_follows_the_language_and_fits_the_terminal(cli, monkeypatch, locale, words):
    monkeypatch.setenv("LC_ALL", locale)
    monkeypatch.setenv("COLUMNS", "64")
    results = [cli(*name, "--help") for name in ([], *([name] for name in get_command(app).commands))]
    assert {(result.status, result.text.startswith(words[0])) for result in results} == {(0, True)}
    assert max(cell_len(line) for result in results for line in result.text.splitlines()) < 64
    assert words[1] in " ".join(cli("serve", "--help").text.split())
    assert cli().text.strip() == results[0].text.strip()
