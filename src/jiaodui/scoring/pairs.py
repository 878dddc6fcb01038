"""Reads sentence pairs: TSV, and SIGHAN's SGML."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jiaodui.errors import JiaoduiError
from jiaodui.text.files import read_lines, read_text
from jiaodui.text.script import has_han

_TITLE_ROWS = 6
_HEADING = re.compile(".{0,4}(?:句|句子|文本|原文|错误|正确|改正|修改|改后|纠正|答案|输入|输出)")
# SIGHAN's SGML is not well-formed XML: it has no root, and bare & and < in its text.
_PASSAGE = re.compile(r'<PASSAGE id="([^"]+)">(.*?)</PASSAGE>', re.DOTALL)
_MISTAKE = re.compile(
    r'<MISTAKE id="([^"]+)" location="(\d+)">\s*<WRONG>(.*?)</WRONG>\s*<CORRECTION>(.*?)</CORRECTION>', re.DOTALL
)


class Pair(NamedTuple):
    source: str
    target: str

    @property
    def aligned(self) -> bool:
        return len(self.source) == len(self.target)

    @property
    def errors(self) -> list[int]:
        """The positions at which an aligned pair differs."""
        return [i for i, (a, b) in enumerate(zip(self.source, self.target, strict=True)) if a != b]


def read_pairs(path: Path) -> list[Pair]:
    return [Pair(*row[:2]) for row in read_rows(path)]


def read_rows(path: Path) -> Sequence[Sequence[str]]:
    """Each sentence, followed by its corrections."""
    rows = _read_sgml(path) if path.suffix.lower() == ".sgml" else _read_tsv(path)
    if not rows:
        raise JiaoduiError(f"{path}: holds no sentence pairs")
    return rows


def cells_of(line: str) -> list[str]:
    """The cells of a TSV line that are not empty."""
    return [cell for cell in (_unquote(cell.strip()).strip() for cell in line.split("\t")) if cell]


def _read_tsv(path: Path) -> list[list[str]]:
    rows = [(number, cells) for number, line in enumerate(read_lines(path), 1) if (cells := cells_of(line))]
    # A title or a header may stand above the first sentence.
    first = next((i for i, (_, cells) in enumerate(rows[:_TITLE_ROWS]) if _is_pair(cells)), 0)
    for number, cells in rows[first:]:
        if len(cells) < 2:
            raise JiaoduiError(f"{path}:{number}: expected a sentence, a tab and its correction")
        if has_han(cells[1]) and not has_han(cells[0]):
            raise JiaoduiError(f"{path}:{number}: the first column should be the sentence, not {cells[0]!r}")
    return [cells for _, cells in rows[first:]]


def _is_pair(cells: list[str]) -> bool:
    if len(cells) < 2:
        return False
    source, target = cells[:2]
    return source == target or (has_han(source) and has_han(target) and not all(map(_HEADING.fullmatch, cells[:2])))


def _unquote(cell: str) -> str:
    """Undoes a spreadsheet's quoting. A CSV reader would also eat the bare quotes of data sets."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _read_sgml(path: Path) -> list[Pair]:
    text = read_text(path)
    sources = {name: html.unescape(passage.strip()) for name, passage in _PASSAGE.findall(text)}
    targets = {name: list(source) for name, source in sources.items()}
    for name, location, wrong, right in _MISTAKE.findall(text):
        if name not in sources:
            raise JiaoduiError(f"{path}: a MISTAKE names the passage {name}, which is not there")
        wrong, right = html.unescape(wrong.strip()), html.unescape(right.strip())
        starts = [match.start() for match in re.finditer(f"(?={re.escape(wrong)})", sources[name])]
        # The releases have a few locations that are off, and a few mistakes that quote no text of theirs.
        if starts and len(wrong) == len(right):
            position = int(location) - 1
            start = min(starts, key=lambda s: max(s - position, position - (s + len(wrong) - 1), 0))
            for offset in Pair(wrong, right).errors:
                targets[name][start + offset] = right[offset]
    return [Pair(source, "".join(targets[name])) for name, source in sources.items()]
