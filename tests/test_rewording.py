"""Insertions, deletions and moves in each format and front end, from a checker that always finds the same."""

import io
import json
import re

import docx
import pytest

from jiaodui import Edit, proofreader
from jiaodui.checks.glossary.file import protect_in_file, read_glossary
from jiaodui.checks.model.candidate import Score
from jiaodui.checks.model.loading import Loaded
from jiaodui.checks.model.plain import PLAIN_THRESHOLDS
from jiaodui.documents.prose import Prose
from jiaodui.lexicon.usage import Usage
from jiaodui.lexicon.words import Lexicon
from jiaodui.server.languagetool import _answer
from jiaodui.text.alignment import Change

RULES = {"(?<=迫不及)(?=地)": "待", "护保": "保护", "赘": "", "(?<=注意)(?=这)": "："}


class Fixed:
    longest, simplified_only, weighs_context, thresholds = 100, True, False, PLAIN_THRESHOLDS

    def scores(self, sentence, effort):
        found = ((match, new) for pattern, new in RULES.items() for match in re.finditer(pattern, sentence))
        return [Score(Change(*match.span(), new), False, 1, 1) for match, new in found]


@pytest.fixture(autouse=True)
def fixed_checker(monkeypatch):
    monkeypatch.setattr(proofreader, "load_scorer", lambda *_, **__: Loaded(Fixed(), Lexicon(Usage.empty())))


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("txt", "他迫不及地护保了赘它。\r\n", "他迫不及待地保护了它。\r\n"),
        ("txt", "他迫不及地說要护保它，這樣才對。", "他迫不及待地說要保护它，這樣才對。"),
        ("md", "他**迫不及地**护保它，**很赘**好。", "他**迫不及待地**保护它，**很**好。"),
        ("html", "<p>他迫不及地来赘了", "<p>他迫不及待地来了"),
        ("txt", '他说"好"赘，对。', '他说"好"，对。'),
        ("jsonl", json.dumps({"a": "迫不及地"}), json.dumps({"a": "迫不及待地"})),
        ("csv", "句,数\n赘迫不及地,1\n", "句,数\n迫不及待地,1\n"),
    ],
)
def test_text_formats_take_them(cli, kind, before, after):
    assert cli("fix", "-", "--type", kind, "--apply", "grammar", stdin=before.encode()).text == after


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("md", "很**赘**好。"),
        ("md", "他[迫不及](a)地来。"),
        ("html", "<p>要<del>护</del>保它"),
        ("md", "**请注意**这一点。"),
        ("md", "赘# 不是标题"),
        ("csv", "句,数\n赘=好的,1\n"),
        ("srt", "1\n00:00:01,000 --> 00:00:02,000\n赘\n好的\n"),
    ],
)
def test_what_would_harm_the_markup_is_left_to_the_user(cli, kind, text):
    result = cli("fix", "-", "--type", kind, "--apply", "grammar", stdin=text.encode())
    assert result.text == text
    assert "left for you" in result.err


def test_check_points_at_the_gap(cli):
    assert cli("check", "-", stdin="迫不及地".encode()).text.splitlines()[::2] == [
        "-:1:4: +待: “待” seems to be missing [grammar.missing 1.00]",
        " " * 10 + "^",
    ]
    found = json.loads(cli("check", "-", "--format", "json", stdin="迫不及地".encode()).out)
    assert (found["start"], found["end"], found["column"]) == (3, 3, 4)


def test_word_tracks_an_insertion_without_a_deletion(cli, tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph()
    paragraph.add_run("他迫不及").bold = True
    paragraph.add_run("地来赘了。")
    document.save(tmp_path / "a.docx")
    tracked = docx.Document(io.BytesIO(cli("fix", "a.docx", "-o", "-").out)).element.body
    assert tracked.xpath("//w:ins/w:r[not(w:rPr/w:b)]/w:t/text()") == ["待"]
    assert [deleted.xpath("string()") for deleted in tracked.xpath("//w:del")] == ["赘"]
    accepted = docx.Document(io.BytesIO(cli("fix", "a.docx", "--accept", "--apply", "grammar", "-o", "-").out))
    assert [run.text for run in accepted.paragraphs[0].runs] == ["他迫不及", "待地来了。"]


@pytest.mark.parametrize(("bold", "result"), [(False, "要保护它"), (True, "要护保它")])
def test_in_word_a_move_crosses_runs_only_if_they_look_alike(cli, tmp_path, bold, result):
    document = docx.Document()
    paragraph = document.add_paragraph("要护")
    paragraph.add_run("保它").bold = bold or None
    document.save(tmp_path / "a.docx")
    assert (
        docx.Document(io.BytesIO(cli("fix", "a.docx", "--accept", "--apply", "grammar", "-o", "-").out))
        .paragraphs[0]
        .text
        == result
    )


def test_an_edit_that_keeps_a_character_is_still_shown_whole():
    prose = Prose()
    prose.add("我认为好", 0)
    [match] = _answer(
        "我认为好",
        prose,
        [Edit(1, 3, "认为", "以为", "word_choice", 1, ("觉得",), rule="grammar.word_choice")],
        "zh-CN",
        "en",
    )["matches"]
    assert (match["length"], match["replacements"]) == (2, [{"value": "以为"}, {"value": "觉得"}])


def test_a_protected_term_may_hold_a_comma(tmp_path):
    protect_in_file(tmp_path / "terms", "好，我")
    assert read_glossary(tmp_path / "terms") == {"好，我": "好，我"}


@pytest.mark.parametrize(("place", "offset", "value"), [(2, 1, "来了"), (0, 0, "了他")])
def test_languagetool_clients_get_a_character_to_replace(place, offset, value):
    prose = Prose()
    prose.add("他来", 0)
    [match] = _answer(
        "他来", prose, [Edit(place, place, "", "了", "missing", 1, rule="grammar.missing")], "zh-CN", "en"
    )["matches"]
    assert (match["offset"], match["length"], match["replacements"]) == (offset, 1, [{"value": value}])
    assert match["rule"]["id"] == "ZH_MISSING"
