import os
import re
import stat

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from jiaodui.text.addresses import find_addresses
from jiaodui.text.language import language_of_locale
from jiaodui.text.saving import replacing
from jiaodui.text.script import han_of, is_chinese, traditional_lead
from jiaodui.text.sentences import split_sentences


def test_a_sentence_keeps_its_closing_quote():
    assert list(split_sentences("他说：“好！”我走了。\r\n再见", 126)) == [
        (0, "他说：“好！”"),
        (7, "我走了。"),
        (13, "再见"),
    ]


def test_a_long_sentence_is_cut_at_a_pause():
    assert [part for _, part in split_sentences("一二三四五六，七八九十一二三四五", 12)] == [
        "一二三四五六，",
        "七八九十一二三四五",
    ]


@given(st.text("字，。！” a\n"), st.integers(1, 20))
def test_splitting_loses_no_character(text, longest):
    parts = list(split_sentences(text, longest))
    assert all(text[offset:].startswith(part) and 0 < len(part) <= longest for offset, part in parts)
    assert han_of("".join(part for _, part in parts)) == han_of(text)


def test_scripts():
    assert traditional_lead("這位著名的畫家") > 0 > traditional_lead("这位著名的画家")
    assert traditional_lead("乾坤皇后") == 0
    assert not any(map(is_chinese, ["今日は天気がいい", "大韓民國은 民主共和國이다", "plain"]))
    assert is_chinese("这家店的名字里有一个の字，很特别")


def test_addresses():
    text = "见https://a.cn了解，或https://a.cn/建康?q=1，写信给li@a.cn。"
    assert [text[a:b] for a, b in find_addresses(text)] == ["https://a.cn", "https://a.cn/建康?q=1", "li@a.cn"]


@pytest.mark.parametrize(("name", "language"), [("zh_TW.UTF-8", "zh"), ("de_DE", "en"), ("C", "en")])
def test_language_follows_the_locale(monkeypatch, name, language):
    monkeypatch.setenv("LC_ALL", name)
    assert language_of_locale() == language


def test_replacing_keeps_permissions_and_both_kinds_of_link(tmp_path):
    file, soft, hard = tmp_path / "file", tmp_path / "soft", tmp_path / "hard"
    file.write_text("old text")
    file.chmod(0o640)
    soft.symlink_to(file)
    with replacing(soft) as draft:
        draft.write_text("new")
    assert (soft.is_symlink(), file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, "new", 0o640)
    os.link(file, hard)
    for content in ("a longer text", "short"):
        with replacing(file) as draft:
            draft.write_text(content)
        assert hard.read_text() == content
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "hard", "soft"]


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, so on Debian 12, `(?:ab)*+` matches wrongly (CPython issue 106052); `(?>(?:ab)*)` does not."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    sources = (ROOT / "src").rglob("*.py")
    assert [path.name for path in sources if possessive.search(path.read_text(encoding="utf-8"))] == []
