"""Reads and extends a glossary file. docs/glossary.md describes the format."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from jiaodui.errors import JiaoduiError
from jiaodui.text.files import codec_for, read_lines, read_text
from jiaodui.text.saving import replacing

FORMAT_VERSION = 1
_VERSION_LINE = re.compile(r"#\s*jiaodui glossary (\d+)")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_OTHER_SEPARATOR = re.compile(r"[,;=|，；：＝]|->|→")


def read_glossary(path: Path) -> dict[str, str]:
    lines = read_lines(path)
    if lines and (marked := _VERSION_LINE.match(lines[0])) and int(marked[1]) > FORMAT_VERSION:
        raise JiaoduiError(f"{path}: made for a newer jiaodui; upgrade to read it")
    return parse_glossary(lines, str(path))


def parse_glossary(lines: Iterable[str], name: str) -> dict[str, str]:
    """Each wrong form with its right one. A protected word maps to itself."""
    entries: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        line = (_COMMENT.sub("", line) if "#" in line else line).strip()
        words = [word for word in map(str.strip, line.split("\t")) if word] if "\t" in line else line.split()
        # pycorrector's files may end a line with a frequency.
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
                f"{name}:{number}: expected one word to protect, or a wrong and a right form with a space "
                f"between them (a tab, if they hold spaces), not {line!r}"
            )
        if entries.setdefault(words[0], words[-1]) != words[-1]:
            raise JiaoduiError(f"{name}:{number}: {words[0]} is already given as {entries[words[0]]}")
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
        raise JiaoduiError(f"{path}: its encoding cannot hold {word}; save it as UTF-8") from None
    with replacing(path) as draft:
        draft.write_bytes(old + added)
