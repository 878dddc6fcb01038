"""Reads and extends a glossary file. docs/glossary.md describes the format."""

import io
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from jiaodui.checks.glossary.chains import final_forms
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.files import codec_for, read_lines, read_text
from jiaodui.text.saving import replacing

FORMAT_VERSION = 1
_VERSION_LINE = re.compile(r"#\s*jiaodui glossary (\d+)")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_PART_OF_SPEECH = re.compile("[a-z]{1,2}|nrt|nrfg|eng")
_OTHER_SEPARATOR = re.compile(r"[,;=|，；：＝]|->|→")


def read_glossary(path: Path) -> dict[str, str]:
    lines = read_lines(path)
    if lines and (marked := _VERSION_LINE.match(lines[0])) and int(marked[1]) > FORMAT_VERSION:
        raise JiaoduiError(tr("{path}: made for a newer jiaodui; upgrade to read it", path=path))
    entries = parse_glossary(lines, str(path))
    ends = final_forms(entries)
    if circular := [wrong for wrong, right in entries.items() if ends[wrong] == wrong != right]:
        forms = ", ".join(circular[:10])
        warnings.warn(
            tr("{path}: these forms replace each other, so they are left: {forms}", path=path, forms=forms),
            stacklevel=2,
        )
    return entries


def parse_glossary(lines: Iterable[str], name: str) -> dict[str, str]:
    """Each wrong form with its right one. A protected word maps to itself."""
    entries: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        line = (_COMMENT.sub("", line) if "#" in line else line).strip()
        words = [word for word in map(str.strip, line.split("\t")) if word] if "\t" in line else line.split()
        # pycorrector's files may end a line with a frequency, and its word lists add a part of speech.
        if len(words) == 3 and words[1].isdecimal() and _PART_OF_SPEECH.fullmatch(words[2]):
            del words[1:]
        if (
            len(words) > 1
            and words[-1].isdecimal()
            and not words[-2].isascii()
            and (len(words) > 2 or "\t" not in line)
        ):
            words.pop()
        if not words:
            continue
        if len(words) > 2 or (len(words) == 1 and not line.isascii() and _OTHER_SEPARATOR.search(line)):
            raise JiaoduiError(
                tr(
                    "{path}:{line}: expected one word to protect, or a wrong and a right form with a space "
                    "between them (a tab, if they hold spaces), not {text!r}",
                    path=name,
                    line=number,
                    text=line,
                )
            )
        if entries.setdefault(words[0], words[-1]) != words[-1]:
            raise JiaoduiError(
                tr(
                    "{path}:{line}: {wrong} is already given as {right}",
                    path=name,
                    line=number,
                    wrong=words[0],
                    right=entries[words[0]],
                )
            )
    return entries


def protect_in_file(path: Path, word: str) -> None:
    """Adds a protected word, in the file's own encoding and line ends."""
    if not path.exists():
        path.write_text(f"# jiaodui glossary {FORMAT_VERSION}\n", encoding="utf-8")
    if word in read_glossary(path):
        return
    old, text = path.read_bytes(), read_text(path)
    end = "\r\n" if "\r\n" in text else "\n"
    # Alone on its line, a word with a comma in it would be taken for a pair with the wrong separator.
    entry = f"{word}\t{word}" if _OTHER_SEPARATOR.search(word) else word
    line = ("" if text.endswith("\n") or not text else end) + entry + end
    try:
        added = line.encode(codec_for(io.BytesIO(old)))
    except UnicodeEncodeError:
        raise JiaoduiError(
            tr("{path}: its encoding cannot hold {word}; save it as UTF-8", path=path, word=word)
        ) from None
    with replacing(path) as draft:
        draft.write_bytes(old + added)
