"""`fix` writes what it showed and no more, and says what it left."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from test_adoption import configure
from test_cli import write

from jiaodui.checks.glossary.checker import GlossaryChecker

TEXT = "2024年10月1日（星期三）放假。请于6月31日前报名,祝你身体建康。\n"
SAFE = TEXT.replace(",", "，").replace("建康", "健康")
ALL = SAFE.replace("星期三", "星期二")
OWN = '[[rule]]\nname = "title"\nwords = ["副局长"]\nreplacement = "局长"\n[[protect]]\npattern = "【.+?】"\n'


@pytest.fixture
def fix(by_glossary):
    """Gives what becomes of a text, and what is said."""
    configure("")

    def run(*flags, text=TEXT, stdin=b""):
        write("a.txt", text)
        result = by_glossary("fix", "a.txt", *flags, stdin=stdin)
        assert result.status == 0, result.err
        return Path("a.txt").read_text("utf-8"), result.err

    return run


@pytest.mark.parametrize(
    ("flags", "fixed"),
    [([], SAFE), (["--apply", "date"], ALL), (["-i"], ALL), (["--warn", "punctuation"], SAFE.replace("，", ","))],
)
def test_the_diff_is_what_the_same_command_writes(fix, by_glossary, flags, fixed):
    assert fix(*flags, stdin=b"a\n")[0] == fixed
    write("a.txt", TEXT)
    subprocess.run(
        ["git", "apply", "-p0"], input=by_glossary("fix", "a.txt", "--diff", *flags, stdin=b"a\n").out, check=True
    )
    assert Path("a.txt").read_text("utf-8") == fixed


def test_it_counts_what_check_then_shows(fix, by_glossary):
    assert "left for you: 2; jiaodui check shows them" in fix()[1]
    assert "findings: 2" in by_glossary("check", "a.txt").err
    assert "left" not in fix(text="身体建康。")[1]


def test_what_the_baseline_accepts_is_left_unless_asked_for(fix, by_glossary):
    write("a.txt", TEXT)
    by_glossary("check", "a.txt", "--write-baseline", "known.json")
    configure('baseline = "known.json"')
    text, said = fix(text=TEXT + "高数")
    assert (text, "the baseline accepts them: 4" in said, "left for you" in said) == (TEXT + "高等数学", True, False)
    assert fix("-i", stdin=b"a\n")[0] == TEXT
    assert fix("--no-baseline")[0] == SAFE
    # Either copy may be the accepted one.
    text, said = fix(text=f"祝你身体建康。\n\n{TEXT}")
    assert (text.count("建康"), "left for you: 1;" in said) == (2, True)


def test_what_only_warns_is_left_unless_asked_for(fix):
    configure('warn = ["glossary"]')
    text, said = fix(text="建康")
    assert (text, "only warn: 1" in said) == ("建康", True)
    assert fix("--apply", "glossary", text="建康")[0] == fix("-i", text="建康", stdin=b"y\n")[0] == "健康"


def doubt_the_glossary(monkeypatch):
    def check(self, passages, preferences):
        """Like the model where it is not sure."""
        for verdict in usual(self, passages, preferences):
            yield verdict._replace(
                edits=[replace(e, safe=False, kind="spelling", rule="spelling.character") for e in verdict.edits]
            )

    usual = GlossaryChecker.check
    monkeypatch.setattr(GlossaryChecker, "check", check)


@pytest.mark.parametrize("sensitivity", ["normal", "thorough", "high"])
def test_only_the_flag_lowers_the_bar(fix, monkeypatch, sensitivity):
    doubt_the_glossary(monkeypatch)
    configure(f'sensitivity = "{sensitivity}"')
    assert fix(text="祝你身体建康。")[0] == "祝你身体建康。"
    assert fix("--sensitivity", sensitivity, text="祝你身体建康。")[0] == "祝你身体健康。"


@pytest.mark.parametrize("sensitivity", ["thorough", "high"])
def test_what_is_safe_only_at_the_settings_sensitivity_is_left(fix, monkeypatch, sensitivity):
    def check(self, passages, preferences):
        for verdict in usual(self, passages, preferences):
            yield verdict.keeping(lambda edit: edit.original != "建康" or preferences.sensitivity == sensitivity)

    usual = GlossaryChecker.check
    monkeypatch.setattr(GlossaryChecker, "check", check)
    configure(f'sensitivity = "{sensitivity}"')
    text, said = fix(text="高数很难，祝你身体建康。")
    assert (text, "left for you: 1;" in said) == ("高等数学很难，祝你身体建康。", True)


@pytest.mark.parametrize(("name", "value"), [("profile", "official"), ("select", "official.date")])
def test_a_rule_that_only_the_settings_turn_on_is_found_but_not_written(fix, name, value):
    text = "江州市教育局\n2024年03月05日\n"
    configure(f"{name} = {json.dumps(value if name == 'profile' else [value])}")
    left, said = fix(text=text)
    assert (left, "left for you: 1;" in said) == (text, True)
    for flags in ([f"--{name}", value], ["--apply", "official"]):
        assert fix(*flags, text=text)[0] == text.replace("03月05", "3月5")


def test_a_pair_of_marks_is_one_question(fix):
    text = '开展"回头看"活动，祝你建康，推行"双随机"检查。'
    fixed, said = fix("-i", "--profile", "publishing", text=text, stdin=b"n\nn\ny\n")
    assert (fixed, said.count("Change it?")) == (text.replace('"双随机"', "“双随机”"), 3)


def test_own_rules_protect_and_are_written_when_asked_for(fix, by_glossary):
    write("house.toml", OWN)
    configure('rules = "house.toml"')
    assert fix(text="副局长说【建康】")[0] == "副局长说【建康】"
    assert json.loads(by_glossary("check", ".", "--format", "json").out)["rule"] == "own.title"
    assert "* own.title" in by_glossary("rules", "own").text
    assert fix("--apply", "own", text="副局长说【建康】")[0] == "局长说【建康】"


def test_own_entries_in_a_baseline_stay_while_the_rules_are_not_given(fix, by_glossary):
    write("house.toml", OWN)
    write("a.txt", "副局长")
    by_glossary("check", "a.txt", "--rules", "house.toml", "--write-baseline", "known.json")
    write("a.txt", "局长")
    for flags, dropped in (([], 0), (["--rules", "house.toml"], 1)):
        assert (
            f"dropped: {dropped}"
            in by_glossary("check", "a.txt", "--baseline", "known.json", "--prune-baseline", *flags).err
        )
