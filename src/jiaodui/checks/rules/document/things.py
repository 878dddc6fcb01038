"""What a document numbers: its figures, tables, formulas, clauses, chapters, attachments and sources."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from jiaodui.checks.rules.document.lines import Line, lines_of
from jiaodui.checks.rules.document.sources import sources_in
from jiaodui.checks.rules.numerals import value_of
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.text.layout import Layout

Number = tuple[int, ...]

SPACE = "[ \t\u3000\xa0]"
COUNT = r"(?:\d{1,4}|[一二三四五六七八九十百千零〇]{1,9})"
# Word parts a caption's numbers with a hyphen that is an object.
_PARTED = r"\d{1,3}(?:[.．\-－–—‑\ufffc]\d{1,3}){0,3}(?!\d)"
DOTTED = r"\d{1,2}(?:[.．]\d{1,2}){1,4}(?!\d)"
LABEL = (
    rf"(?=[附图圖表算定])(?:(?P<caption>附?[图圖表]|[图圖]表|算法|定理){SPACE}?(?P<parted>{_PARTED})"
    rf"|(?P<annex>附[件录錄图圖表]|[图圖表](?![A-Z])){SPACE}?(?P<count>(?:{_PARTED}|[一二三四五六七八九十]{{1,3}}|[A-Z](?![A-Za-z]))))"
)
FORMULA = rf"[（(] ?(?P<formula>{_PARTED})[a-z]? ?[）)]"

_ITEM = rf"(?:(?P<dotted>{DOTTED})[.．、]?|[（(](?P<inner>{COUNT})[）)]|(?P<plain>{COUNT})(?P<mark>[.．、）)]|{SPACE}))"
_DIVISION = rf"第{SPACE}?(?P<number>{COUNT}|{DOTTED}){SPACE}?(?P<unit>[章节節条條])"
_DECORATION = rf"(?>(?:{SPACE}|[#*>•·【\[-]|续|續)*)"
_GOES_ON = (
    "[给列绘画]出|显示|表明|展示|反映|说明|描述|表示|(?:总结|汇总|比较|对比|呈现)[了的]|可[以知见]|[约规]定|所[述列]"
    "|[的是为则还也将第]|中[，的可所给列各]|[和与及至到] ?[图表附第]"
)
_RUN_IN = rf"(?<=[^一-鿿，、（(]){LABEL}(?:[:：]|{SPACE}+[^\s，。]{{2,40}}(?:\s|\Z))"
_TAG = rf"(?:{FORMULA}|\\tag\{{({_PARTED})\}})[\s$]*\Z"
_LIKE_A_FORMULA = r"[=＝≤≥<>≈∑\ufffc]|\A(?:公?式)?\s*\Z"
_CLOSING = "致 *谢|后 *记|结 *束 *语"
_LAST_CHAPTER = "结论|总结|展望|结语|结束语|附则|尾声"
_LONGEST_TITLE = 30
_DENSE = 0.6
"""A run that lacks more of its numbers is an excerpt."""
_NO_LAYOUT = Layout()


class Thing(NamedTuple):
    kind: str
    """The word that refers to it. `.` stands for 3.2, `1` and `一` for bare numbers, and `[` for a source."""
    number: Number
    label: str
    title: str = ""
    is_sure: bool = True
    """False if the line may only speak of it, as an outline or a table of contents does."""


def kind_of(word: str) -> str:
    return word.translate(str.maketrans("圖錄節條項", "图录节条项"))


def number_of(written: str) -> Number:
    if written.isascii() and written.isalpha():
        return (ord(written) - ord("A") + 1,)
    return tuple(map(value_of, compiled(r"[^\W_]+").findall(written)))


def labelled(match: Match) -> tuple[str, Number]:
    """The kind and the number of a match of `LABEL`."""
    return kind_of(match["caption"] or match["annex"]), number_of(match["parted"] or match["count"])


def title_of(text: str) -> str:
    title = compiled(r"[\s：:、.．《》“”（）()【】*；;。—-]").sub("", text[: 3 * _LONGEST_TITLE])
    return title if len(title) <= _LONGEST_TITLE else ""


def _is_a_sentence(rest: str) -> bool:
    """Whether a line that opens with a label and goes on like this only refers to the thing."""
    words = compiled(r"\A ?[（(][a-z][）)]").sub("", rest).lstrip()
    if compiled(r"[，。、；,）)～~]|所示|[至到和与—–-] ?[图表附]\W?\d").match(words):
        return True
    return bool(compiled("。|[：；]$").search(rest) and (rest[:1].isalpha() or compiled(_GOES_ON).match(words)))


def _opening(text: str, *, is_heading: bool) -> Iterator[Thing]:
    """The things whose labels open a line. An item of a list may itself open with one."""
    text = compiled(_DECORATION).sub("", text, 1)
    in_contents = bool(compiled(r"(?:\t|[.…·]{3}) ?\d{1,3}$").search(text[-9:]))
    if match := compiled(_DIVISION).match(text):
        rest, kind, number = text[match.end() :], kind_of(match["unit"]), number_of(match["number"])
        # A clause's text may follow its number, but an outline only says what a chapter is about.
        is_sure = not in_contents and (kind == "条" or not compiled("[，。；]").search(rest))
        if kind != "条" or not compiled("[约规]定|所[述列]|[的第]").match(rest):
            yield Thing(kind if len(number) == 1 else ".", number, match[0], title_of(rest), is_sure)
        return
    if match := compiled(_ITEM).match(text):
        rest = text[match.end() :].lstrip()
        if match["dotted"] and rest and not compiled("小?[节節](?![点能约])|[条條](?![件款])").match(rest):
            is_sure = not in_contents and bool(compiled(r"[^\W\d]|[“《【\ufffc]").match(rest))
            yield Thing(".", number_of(match["dotted"]), match["dotted"], title_of(rest), is_sure)
        elif match["plain"] and compiled(r"[^\W\d]").match(rest):
            is_title = is_heading or (len(rest) < _LONGEST_TITLE and not compiled("[，。；]").search(rest))
            if is_title or match["mark"] == "、":
                kind = "1" if match["plain"].isdecimal() else "一"
                label = match[0] + rest[:8]
                yield Thing(kind, number_of(match["plain"]), label, title_of(rest), is_title or kind == "一")
        text = rest
    if (match := compiled(f"[（(]?{LABEL}[）)]?").match(text)) and not _is_a_sentence(rest := text[match.end() :]):
        # A preface says what each appendix covers.
        is_told_of = "。" in rest and (match[0].startswith(("附录", "附錄")) or compiled(r"\s*\w{1,3}了").match(rest))
        yield Thing(*labelled(match), match[0], title_of(rest), not is_told_of)


def _run_in_captions(line: Line) -> Iterator[Thing]:
    """Two figures side by side have their captions on one line, and a PDF may run one into other text."""
    return (Thing(*labelled(match), match[0], is_sure=False) for match in compiled(_RUN_IN).finditer(line.text))


def _formulas(line: Line) -> Iterator[Thing]:
    # Word numbers the items of a list as (1) too.
    tags = [compiled(f"式?{FORMULA}").fullmatch(n) for n in line.numbers if n.startswith("式") or not line.text]
    typed = compiled(_TAG).search(line.text, max(0, len(line.text) - 24))
    if typed and compiled(_LIKE_A_FORMULA).search(lead := line.text[: typed.start()]):
        is_referred_to = compiled(r"[^\s\ufffc公]公?式 ?\Z").search(lead[-4:])
        tags.append(None if is_referred_to else typed)
    for written in (tag[tag.lastindex or 0] for tag in tags if tag):
        yield Thing("式", number_of(written), f"式（{written}）")


def _listed_annexes(line: Line) -> Iterator[Thing]:
    """A paragraph may list them all: 附件包括：附件一《…》、附件二《…》."""
    if line.text.count("附件") > 1:
        labels = [match for match in compiled(LABEL).finditer(line.text) if match["annex"] == "附件"]
        numbers = [number_of(match["count"]) for match in labels]
        opens_a_list = labels and compiled(r"(?:[：:]|包括|为|即|有)\s*\Z").search(line.text[: labels[0].start()][-4:])
        if opens_a_list and numbers[:2] == [(1,), (2,)]:
            yield from (Thing("附件", number, match[0]) for match, number in zip(labels, numbers, strict=True))


def _parts_of(clause: Thing, lines: list[str]) -> Iterator[Thing]:
    """A 款 is a numbered paragraph, or any paragraph if none is numbered. A 项 is an item."""
    items = [match for line in lines[1:] if (match := compiled(_ITEM).match(line))]
    run_in = compiled(rf"[（(]({COUNT})[）)]").findall("".join(lines))
    dotted = [number for item in items if len(number := number_of(item["dotted"] or "")) == len(clause.number) + 1]
    outer = [number[-1] for number in dotted] or [value_of(item["plain"]) for item in items if item["plain"]]
    inner = [*outer, *map(value_of, run_in), *(value_of(item["plain"]) for item in items if item["plain"])]
    paragraphs = len(lines) - ("。" not in lines[0] and "：" not in lines[0])
    for kind, most in (("款", max(outer or [paragraphs, *inner])), ("项", max(inner, default=0))):
        yield from (
            Thing(kind, (*clause.number, at), f"{clause.label}第{at}{kind}") for at in range(1, min(most, 99) + 1)
        )


def _items_as_annexes(lines: Sequence[Line]) -> Iterator[Thing]:
    """An official document lists them as 附件：1.… 2.…"""
    is_in_list = False
    for shown in (line.shown for line in lines):
        heading = compiled(r".{0,12}附件(?:清单|目录|如下|包括)?(?:[：:]|\Z)\s*").match(shown)
        item = compiled(rf"[（(]?({COUNT})[.．、）)]").match(shown, heading.end() if heading else 0)
        is_in_list = bool(heading or (is_in_list and item))
        if is_in_list and item and "。" not in shown[:-1] and not compiled(LABEL).search(shown, item.end()):
            yield Thing("附件", number_of(item[1]), f"附件{item[1]}", title_of(shown[item.end() :]))


def _clauses(lines: Sequence[Line], openings: Sequence[list[Thing]]) -> Iterator[tuple[Thing, list[str]]]:
    """Each with its paragraphs."""
    unfinished: list[tuple[Thing, list[str]]] = []
    for line, things in zip(lines, openings, strict=True):
        opened = next((thing for thing in things if thing.is_sure and thing.kind in ("条", "章", ".", "附件")), None)
        while opened and unfinished:
            outer = unfinished[-1][0].number
            if opened.kind == "." and opened.number[:-1][: len(outer)] == outer:
                break
            yield unfinished.pop()
        for _, paragraphs in unfinished:
            if opened or not line.is_wrapped or compiled(_ITEM).match(line.shown) or paragraphs[-1].endswith("。"):
                paragraphs.append(line.shown)
        if opened and opened.kind in ("条", "."):
            unfinished.append((opened, [line.shown]))
    yield from unfinished


def things_in(text: str, layout: Layout = _NO_LAYOUT) -> Iterator[Thing]:
    lines, openings = [*lines_of(text, layout)], []
    for line in lines:
        readings = (*(f"{number} {line.text}" for number in line.numbers), line.text)
        openings.append([thing for reading in readings for thing in _opening(reading, is_heading=line.is_heading)])
        yield from (*openings[-1], *_run_in_captions(line), *_formulas(line), *_listed_annexes(line))
        if compiled(_CLOSING).fullmatch(line.text):
            yield Thing("end", (1,), line.text)
    if "附件" in text:
        yield from _items_as_annexes(lines)
    for clause, paragraphs in _clauses(lines, openings):
        yield from _parts_of(clause, paragraphs)
    yield from (Thing("[", (source.number,), f"[{source.number}]") for source in sources_in(text, layout))


class Inventory:
    """Tells what a document lacks. It judges only a run of numbers that it holds from the first."""

    def __init__(self, things: Iterable[Thing]) -> None:
        self._all: set[tuple[str, Number]] = set()
        self._runs: dict[tuple[str, Number], dict[int, Thing]] = defaultdict(dict)
        self._titles: dict[tuple[str, str], dict[Number, Thing]] = defaultdict(dict)
        for thing in things:
            self._all.add((thing.kind, thing.number))
            if thing.is_sure:
                self._runs[thing.kind, thing.number[:-1]].setdefault(thing.number[-1], thing)
                self._titles[thing.kind, thing.title].setdefault(thing.number, thing)
        self._last = {
            key: run[max(run)] for key, run in self._runs.items() if 1 in run and len(run) > _DENSE * max(run)
        }
        self._depths = {(kind, len(parent) + 1): last for (kind, parent), last in self._last.items()}

    def has(self, kind: str, number: Number) -> bool:
        return (kind, number) in self._all

    def has_any(self, kind: str, parent: Number = ()) -> bool:
        return (kind, parent) in self._runs

    def at(self, kind: str, number: Number) -> Thing | None:
        return self._runs.get((kind, number[:-1]), {}).get(number[-1])

    def titled(self, kind: str, title: str) -> dict[Number, Thing]:
        return self._titles.get((kind, title), {})

    def last(self, kind: str, parent: Number = (), least: int = 1) -> Thing | None:
        """The end of a run that the document holds whole."""
        last = self._last.get((kind, parent))
        return last if last and last.number[-1] >= least else None

    def any_last(self, kind: str, depth: int) -> Thing | None:
        return self._depths.get((kind, depth))

    def last_chapter(self) -> Thing | None:
        """None unless the document is a whole work."""
        first = self.at("1", (1,))
        is_bare = not self.has_any("章") and first and first.title in ("绪论", "导论")
        last = self.last("1" if is_bare else "章", least=2)
        return last if last and (compiled(_LAST_CHAPTER).search(last.title) or self.has_any("end")) else None
