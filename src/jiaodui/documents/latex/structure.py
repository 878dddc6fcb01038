"""The numbers that TeX would print, the references that it would not resolve, and the cells of tables."""

import re
from collections import Counter

from jiaodui.documents.prose import Prose

_COMMENT = re.compile(r"(\\.)|%[^\r\n]*")
_REFERENCE = r"(?:eq|page|auto|name|[cCv]|sub|fig|tab)?ref|(?:[cC]ite[a-z]*|(?:up|paren|text|super|inline|online)cite)"
_KEYS = r"\*?(?:\[[^\[\]]{0,99}\]){0,2}\s?\{([^{}\\#]{1,500})\}"
_OTHER_FILE = r"\\(?:input|include|subfile|(?:sub)?import|(?:sub)?(?:input|include)from|InputIfFileExists)(?![A-Za-z])"
_SHARES_LABELS = r"\\externaldocument|\{subfiles\}|\{standalone\}"
_OPENS_SECTION = r"(?m)^[ \t]*\\(?:chapter|(?:sub)*section)\b"
_RENUMBERED = r"\\(?:set|addto)counter\s*\{(?:chapter|section|figure|table)\}"
_FROM_PACKAGES = {"LastPage", "VeryLastPage", "LastPages", "TotPages", "lastpage", "*"}
_TABLE = re.compile(r"tabular[xy*]?|longtable|(?:long)?tblr|tabu")
_FLOAT = re.compile(r"(?:wrap|sideways|long)?(figure|table)\*?")
_SECTIONS = ("chapter", "section", "subsection", "subsubsection")


class Structure:
    """Is told of the markup in reading order. Of a file that is part of a larger work it knows no number or label."""

    def __init__(self, source: str, prose: Prose) -> None:
        self._source, self._prose = source, prose
        code = _COMMENT.sub(lambda found: found[1] or "", source)
        preamble, begins, body = code.partition(r"\begin{document}")
        # A chapter of a book about TeX may show a whole document as an example.
        is_own = begins and body.rstrip().endswith(r"\end{document}") and not re.search(_OPENS_SECTION, preamble)
        self._is_whole = bool(is_own) and not re.search(_OTHER_FILE, body) and not re.search(_SHARES_LABELS, preamble)
        self._is_counted = self._is_whole and not re.search(_RENUMBERED, code)
        # Packages and users' macros define labels in many ways, so any argument or option may be one.
        unreferring = re.sub(rf"\\(?:{_REFERENCE}){_KEYS}", "", code)
        self._labels = {key.strip() for key in re.split(r"[{}\[\],=]", unreferring)} | _FROM_PACKAGES
        self._sources = {key.strip(): n for n, key in enumerate(re.findall(rf"\\bibitem{_KEYS}", code), 1)}
        self._has_database = bool(re.search(r"\\(?:bibliography|addbibresource)\b", code))
        self._section: list[int] = []
        self._counts: Counter[tuple[str, int]] = Counter()
        self._float, self._tables = "", 0

    def environment(self, name: str, *, begins: bool) -> None:
        if found := _FLOAT.fullmatch(name):
            self._float = {"figure": "图", "table": "表"}[found[1]] if begins else ""
        if _TABLE.fullmatch(name):
            self._tables = max(0, self._tables + (1 if begins else -1))
            self._prose.mark("table" if begins else "table_end")
            self.border("\\\\" * begins)

    def border(self, token: str) -> None:
        """After a token that ends a paragraph."""
        if self._tables and token.startswith("\\\\"):
            self._prose.mark("row")
        if self._tables and token.strip().startswith(("\\\\", "&")):
            self._prose.mark("cell")

    def macro(self, name: str, at: int) -> None:
        """`at` is the end of its name."""
        argument = re.compile(_KEYS).match(self._source, at)
        keys = [key.strip() for key in argument[1].split(",")] if argument else []
        if name == "multicolumn" and self._tables and keys and re.fullmatch("[0-9]{1,2}", keys[0]):
            self._prose.widen_cell(keys[0])
        elif name == "bibitem" and keys and keys[0] in self._sources:
            self._prose.end_paragraph()
            self._prose.mark("number", f"[{self._sources[keys[0]]}]")
        elif self._is_whole and re.fullmatch(_REFERENCE, name):
            for key in filter(None, keys):
                self._refer(name, key)
        elif self._is_counted and self._source[at - 1] != "*":
            self._count(name, keys)

    def _refer(self, name: str, key: str) -> None:
        if name.endswith("ref"):
            # A theorem's or a figure's macro may put a prefix before the label that it is given.
            dangles = key not in self._labels and (key.partition(":")[2] or key) not in self._labels
        else:
            dangles = bool(self._sources) and not self._has_database and key not in self._sources
            if key in self._sources:
                self._prose.mark("cite", str(self._sources[key]))
        if dangles:
            self._prose.mark("dangling", f"\\{name}{{{key}}}")

    def _count(self, name: str, keys: list[str]) -> None:
        if name in _SECTIONS:
            depth = _SECTIONS.index(name)
            self._section = [*self._section, 0, 0, 0, 0][: depth + 1]
            self._section[depth] += 1
            number = ".".join(map(str, self._section if self._section[0] else self._section[1:]))
            self._prose.end_paragraph()
            self._prose.mark("number", number if depth else f"第{number}章")
        elif name in ("caption", "bicaption", "captionof"):
            kind = {"figure": "图", "table": "表"}.get("".join(keys), "") if name == "captionof" else self._float
            within = next(filter(None, self._section[:2]), 0)
            self._counts.update({(kind, 0), (kind, within)})
            self._prose.end_paragraph()
            # A class may count through the document or anew in each chapter.
            for number in (f"{self._counts[kind, 0]}", f"{within}.{self._counts[kind, within]}") if kind else ():
                self._prose.mark("number", kind + number)
