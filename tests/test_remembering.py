"""Results that are kept on disk save work, and never change what is found."""

import math
import os
import random
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from test_cli import write

from jiaodui import proofreader as assembly
from jiaodui.checks.model import disk
from jiaodui.checks.model.cache import SentenceCache
from jiaodui.checks.model.candidate import Score
from jiaodui.checks.model.disk import FILE_NAME, DiskCache
from jiaodui.checks.model.loading import Loaded
from jiaodui.checks.model.origin import origin_of
from jiaodui.checks.model.plain import PLAIN_THRESHOLDS
from jiaodui.lexicon.usage import Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.lsp.workspace import Workspace
from jiaodui.pipeline import Pipeline
from jiaodui.runtime.folder import MANIFEST, SHIPPED
from jiaodui.settings import Settings
from jiaodui.text.alignment import Change
from jiaodui.text.edit import Edit

TEXT = "今天的天气很好。我们以经到了,请于6月31日前来。\n\n祝你身体建康！\n"


class Speller:
    """Stands in for the model, and notes what it is asked."""

    longest, simplified_only, weighs_context, thresholds = 100, False, False, PLAIN_THRESHOLDS

    def __init__(self):
        self.asked = []

    def scores(self, sentence, effort):
        self.asked.append(sentence)
        at = sentence.find("以经")
        return [Score(Change(at, at + 1, new), True, p, p) for new, p in (("已", 0.7), ("业", 0.1)) if at >= 0]


@pytest.fixture
def asked(cli, monkeypatch):
    speller = Speller()
    monkeypatch.setattr(assembly, "load_scorer", lambda *_, **__: Loaded(speller, Lexicon(Usage.empty())))
    write("a.md", TEXT)
    write("clean.md", "这里没有错。")
    write("warned.md", "<!-- jiaodui: disable -->\n这里也没有。")
    return speller.asked


def stored():
    return Path(os.environ["JIAODUI_RESULTS"], FILE_NAME)


def test_only_what_changed_is_checked_again(cli, asked, monkeypatch):
    cli("check", ".", "--no-cache")
    assert not stored().exists()
    cli("check", ".")
    write("b.md", TEXT + "\n新的一段。")
    expected = cli("check", ".", "--no-cache", "--format", "html")
    passages, usual = [], Pipeline.check_passage
    monkeypatch.setattr(Pipeline, "check_passage", lambda *given: passages.append(given[1]) or usual(*given))
    asked.clear()
    assert cli("check", ".", "--format", "html") == expected
    assert (asked, len(passages)) == (["新的一段。"], 1)
    assert not any(words.encode() in stored().read_bytes() for words in ("天气", "到了", "新的一段", "a.md"))


@pytest.mark.parametrize(
    "flags",
    [
        ["--sensitivity", "low"],
        ["--language", "zh"],
        ["--ignore", "date"],
        ["--checks", "spelling"],
        ["--glossary", "words"],
        ["--type", "txt"],
    ],
)
def test_other_choices_get_their_own_results(cli, asked, flags):
    write("a.md", f"`以经`{TEXT}")
    write("words", "建康 健康")
    usual = cli("check", "a.md")
    assert usual != cli("check", "a.md", *flags) == cli("check", "a.md", *flags, "--no-cache")


def test_an_edited_glossary_is_followed(cli, asked):
    for entry, status in (("别的", 0), ("这里 此处", 1)):
        write("jiaodui.glossary", entry)
        assert cli("check", "clean.md").status == status


def test_fix_and_the_language_server_share_the_results(cli, asked, tmp_path):
    assert len(Workspace(Settings(), tmp_path).check(TEXT, "untitled:1", None, float)) == 3
    asked.clear()
    for name in ("first.md", "second.md"):
        cli("fix", "a.md", "--sensitivity", "normal", "-o", name)
        assert Path(name).read_text("utf-8") == TEXT.replace("以经到了,", "已经到了，")
    assert asked == []


def test_the_origin_follows_the_model_and_how_it_is_run(tmp_path):
    (tmp_path / MANIFEST).write_bytes((SHIPPED / MANIFEST).read_bytes() + b" ")
    runs = [(SHIPPED, None, False), (SHIPPED, None, True), (SHIPPED, ["spelling"], False), (tmp_path, None, False)]
    assert len({origin_of([folder], checks, "cpu", fast=fast) for folder, checks, fast in runs}) == 4


class Pair(NamedTuple):
    edits: list[Edit]
    scores: list[float]


def test_a_value_comes_back_as_it_was_and_only_to_its_origin(tmp_path):
    value = Pair([Edit(np.int64(1), 2, "以", "", "extra", np.float32(0.1), ("已",), "\0")], [-math.inf, 1 / 3])
    for origin, computed, expected in ((b"a", value, value), (b"a", None, value), (b"b", Pair([], []), Pair([], []))):
        cache = SentenceCache(Pair)
        with closing(DiskCache(tmp_path, origin)) as cache.disk:
            assert cache.get(b"key", lambda computed=computed: computed) == expected


def fill(folder, numbers, size=1):
    with closing(DiskCache(folder, b"")) as cache:
        for number in numbers:
            cache.put(b"%d" % number, b"%d" % number * size)


def kept(folder, numbers):
    with closing(DiskCache(folder, b"")) as cache:
        return {number: value for number in numbers if (value := cache.get(b"%d" % number))}


@pytest.mark.filterwarnings("ignore:results are not remembered")
@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_file_gives_nothing_wrong(tmp_path, seed):
    fill(tmp_path, range(300))
    content, chance = bytearray((tmp_path / FILE_NAME).read_bytes()), random.Random(seed)
    for _ in range(4 ** (seed % 6)):
        content[chance.randrange(len(content))] = chance.randrange(256)
    (tmp_path / FILE_NAME).write_bytes(content[: len(content) // 2] if seed > 8 else content)
    assert all(value == b"%d" % number for number, value in kept(tmp_path, range(300)).items())


def test_what_is_no_database_is_begun_anew(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"x" * 5000)
    assert kept(tmp_path, [1]) == {}
    fill(tmp_path, [1])
    assert kept(tmp_path, [1]) == {1: b"1"}


def test_runs_at_once_lose_nothing(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda first: fill(tmp_path, range(first, first + 600)), range(0, 2000, 500)))
    assert len(kept(tmp_path, range(2100))) == 2100


def test_a_locked_or_unwritable_cache_is_done_without(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "_WAIT_SECONDS", 0)
    fill(tmp_path, [1])
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for folder in (tmp_path, tmp_path / FILE_NAME / "under a file"):
            with pytest.warns(UserWarning, match="not remembered") as said:
                assert kept(folder, [1, 2]) == {}
            assert len(said) == 1
    assert kept(tmp_path, [1]) == {1: b"1"}


def test_the_file_is_bounded_and_keeps_what_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "MOST_BYTES", 400_000)
    for day in range(10):
        monkeypatch.setattr(disk, "_today", lambda day=day: day)
        fill(tmp_path, range(day * 1000, day * 1000 + 1000), size=20)
        assert kept(tmp_path, [0])
    assert ((tmp_path / FILE_NAME).stat().st_size < 500_000, list(kept(tmp_path, [1, 9999]))) == (True, [9999])


def test_threads_that_ask_at_once_share_one_computation():
    cache, begun, calls = SentenceCache(int), threading.Barrier(4), []

    def compute():
        calls.append(1)
        time.sleep(0.05)
        return 7

    def ask(_):
        begun.wait()
        return cache.get(b"key", compute)

    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(ask, range(4))] == [7] * 4
    assert calls == [1]


def test_a_failure_is_not_remembered():
    cache = SentenceCache(int)
    with pytest.raises(ZeroDivisionError):
        cache.get(b"key", lambda: 1 // 0)
    assert cache.get(b"key", lambda: 7) == 7
