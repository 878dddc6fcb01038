"""The user's own rules: what they find, and how a faulty file is refused."""

import re
from pathlib import Path

import pytest

from jiaodui import JiaoduiError, Proofreader
from jiaodui.checks.own import searches
from jiaodui.checks.own.file import parse_rules
from jiaodui.messages import speaking
from jiaodui.proofreader import pipeline_of

MANUAL = (Path(__file__).parent.parent / "docs" / "own-rules.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
RULE = '[[rule]]\nname = "a"\n'


@pytest.fixture(scope="module")
def check():
    pipeline = pipeline_of(Proofreader(checks=["rules"], glossary={"帐号": "账号"}))

    def check(rules, text, **preferences):
        return next(pipeline.varied(own=(parse_rules(rules, "house.toml"),), **preferences).check_many([text]))

    return check


def test_the_manuals_example(check):
    text = "最佳的国家级自然保护区，电话13812345678。副局长林晓梅说，安全第一预防为先。【最佳帐号，，6月31日】"
    report = check(EXAMPLE, text)
    assert [(note.rule, note.original, note.message) for note in report.notes] == [
        ("own.superlative", "最佳", "广告用语，请核实"),
        ("own.phone", "13812345678", "手机号码不得公开"),
    ]
    assert report.corrected == text.replace("副局长", "局长").replace("预防为先", "，预防为主")
    assert [note.rule for note in check(EXAMPLE, text, ignore=["own"], select=["own.phone"]).notes] == ["own.phone"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "house.toml").write_text(EXAMPLE, encoding=encoding, newline="\r\n")
    report = Proofreader(checks=[], rules=tmp_path / "house.toml").check("顶级")
    assert [note.rule for note in report.notes] == ["own.superlative"]


@pytest.mark.parametrize(
    ("keys", "text", "corrected"),
    [
        ("words = ['和服']\nreplacement = '浴衣'", "她穿着和服，介绍产品和服务。", "她穿着浴衣，介绍产品和服务。"),
        ("words = ['app']\nreplacement = '应用'", "下载app，不是apple。", "下载应用，不是apple。"),
        ("pattern = '市长张三'\nreplacement = '副市长张三'", "市长张三，副市长张三", "副市长张三，副市长张三"),
        ("pattern = '(\\d+)块(钱)?'\nreplacement = '$1元\\2'", "𠮷花了5块。", "𠮷花了5元。"),
        ("pattern = '(?P<n>[\\u4e00-\\u9fff])某某'\nreplacement = '\\g<n>某'", "张某某", "张某"),
        ("pattern = '^嗯+|啊*$'\nreplacement = ''", "嗯好嗯\n嗯啊好啊", "好嗯\n啊好"),
        ("pattern = '甲[^丙]乙'\nreplacement = '丁'", "甲\n乙", "甲\n乙"),
    ],
)
def test_replacing(check, keys, text, corrected):
    assert check(RULE + keys, text).corrected == corrected


def test_a_long_paragraph_is_searched_whole(check):
    text = "甲乙丙丁戊己庚" * 1000
    assert [n.start for n in check(RULE + "pattern = '丙.{5}'", text).notes] == [*range(2, 6993, 7)]
    assert [n.start for n in check(RULE + "pattern = '^.|.$'", text).notes] == [0, 6999]


def test_a_message_is_only_text(check):
    assert check(RULE + "words = ['顶级']\nmessage = '{old} {'", "顶级").notes[0].message == "{old} {"


def test_no_pattern_hangs_a_check(check, monkeypatch):
    assert not check(RULE + "pattern = '(啊+)+$'", "啊" * 5000 + "！").notes
    monkeypatch.setattr(searches, "_SECONDS", -1)
    with pytest.raises(JiaoduiError, match=r"house\.toml:1: the rules take too long"):
        check(RULE + "pattern = '啊'", "啊")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("# ours\nversion = 2", ":2: made for a newer"),
        (RULE + "words = [“最佳”]", ":3: not valid TOML: '“' must be typed half-width"),
        (RULE + 'pattern = "\\d"', ":3: not valid TOML: put a pattern .* in single quotes"),
        (RULE + "words = ['甲',", ":3: not valid TOML"),
        (RULE + "words = ['甲']\n" + RULE + "\npattern = '(甲'", r":7: not a valid pattern: missing \): \(甲"),
        (RULE + "pattern = '(?<!副)市长'", ":3: a pattern cannot look"),
        (RULE + "pattern = '(.{999}){999}'", ":3: not a valid pattern"),
        (RULE + "pattern = '甲'\nreplacement = '\\1'", "no such group"),
        (RULE + "word = ['甲']", ":3: word: unknown key"),
        (RULE + "words = '甲'", ":3: words: .* list"),
        (RULE + "words = ['甲', '']", ":3: a word is empty"),
        (RULE + "words = ['甲']\nreplacement = \"\\n\"", ":4: .* line break"),
        (RULE + "words = ['甲']\npattern = '乙'", ":1: give either"),
        ("\n[[protect]]", ":2: give either"),
        ("\n[[rule]]\nwords = ['甲']", ":2: name: .*required"),
        ("[[rule]]\nname = 'a b'\nwords = ['甲']", ":2: a name is"),
        ("\n[rule]\nname = 'a'", r":2: rule: write each as \[\[rule]]"),
        ("\n\n[[rules]]", ":3: rules: unknown key"),
    ],
)
def test_a_faulty_file_gets_its_line_and_the_cause(text, said):
    with pytest.raises(JiaoduiError, match=said):
        parse_rules(text, "house.toml")


@pytest.mark.parametrize("text", ["禁用词 最佳", RULE + "pattern = '(甲'"])
def test_a_cause_in_chinese_has_none_of_a_librarys_english(text):
    with speaking("zh"), pytest.raises(JiaoduiError, match=r"^规则:\d[^a-z]+$"):
        parse_rules(text, "规则")
