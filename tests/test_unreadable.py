"""What cannot be read is never called clean, and what is no document is never rewritten."""

import io
import zipfile
from pathlib import Path

import pytest
from structure import findings_in
from test_proofs import book, entries, proof
from test_structure import ASS, CUES
from test_word import paragraph, word_file

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.formats import open_document
from jiaodui.messages import speaking


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pdf", lambda: proof()[:900]),
        ("a.pdf", lambda: proof() + b"99 0 obj\n<< /Type /Pa"),
        ("a.pptx", lambda: word_file("")[:300]),
        ("a.epub", lambda: book()[:600]),
        ("a.tex", lambda: "\\begin{verbatim}\n建康"),
        ("a.ipynb", lambda: '{"cells": ['),
        ("a.po", lambda: 'msgid "a'),
    ],
)
def test_a_damaged_file_in_a_folder_is_an_error(by_glossary, name, content):
    write("good.md", "很好")
    write(name, content())
    result = by_glossary("check", ".", "--format", "github")
    assert (result.status, f"{name}: " in result.err, result.text.startswith("::error")) == (2, True, True)


@pytest.mark.parametrize("extension", ["docx", "xlsx", "pptx", "epub", "pdf", "ipynb"])
def test_a_file_of_no_bytes_is_called_empty(by_glossary, extension):
    write(f"a.{extension}", b"")
    result = by_glossary("check", f"a.{extension}")
    assert (result.status, "is empty" in result.err) == (2, True)


@pytest.mark.parametrize("name", ["CMakeLists.txt", "requirements-dev.txt", "vocab.txt", "Makefile"])
def test_a_programs_file_is_no_plain_text(by_glossary, name):
    write("a.txt", "很好")
    write(name, text := "# 身体建康\ninstall(FILES 建康 DESTINATION 建康)\n##建康\n")
    by_glossary("fix", ".")
    assert Path(name).read_text("utf-8") == text
    by_glossary("fix", name)
    assert Path(name).read_text("utf-8") == text.replace("建", "健", 1)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_a_gitignore_as_windows_saves_it(by_glossary, encoding):
    write(".gitignore", "# 这些是不用提交的草稿\r\n草稿.md\r\nold.md\r\n".encode(encoding))
    for name in ("草稿.md", "old.md"):
        write(name, "建康")
    write("a.md", "很好")
    assert by_glossary("check", ".").status == 0


def with_unflagged_names(content, encoding):
    class Unflagged(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in (entries(content) | {"封面.png": b"."}).items():
            archive.writestr(Unflagged(name), data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"), [("a.epub", book()), ("a.docx", word_file(paragraph("建康")))], ids=[*"ew"]
)
def test_names_in_a_zip_are_utf8_with_or_without_the_flag(by_glossary, name, content):
    write(name, with_unflagged_names(content, "utf-8"))
    result = by_glossary("fix", name, "--accept")
    assert (result.status, "missing" in result.err, "fixed" in result.err) == (0, False, True)
    assert [*entries(Path(name).read_bytes())] == [*entries(content), "封面.png"]
    write(name, with_unflagged_names(content, "gbk"))
    assert "are not UTF-8" in by_glossary("fix", name).err


@pytest.mark.parametrize(
    ("extension", "content", "place"),
    [
        ("srt", CUES.format(",").replace("\n2\n", "\n12\n"), "第 12 条字幕（00:00:03,000）"),
        ("vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n好\n\n00:03.000 --> 00:04.000\n再见\n", "第 2 条字幕（00:03.000）"),
        ("ass", ASS, "第 1 条字幕（0:00:01.000）"),
    ],
)
def test_a_cue_is_named_by_its_number_and_time(extension, content, place):
    with speaking("zh"):
        [finding] = findings_in(open_document(content.encode(), extension, ReadOptions()), {"再见": "再会"})
        assert finding.place.in_words() == place
