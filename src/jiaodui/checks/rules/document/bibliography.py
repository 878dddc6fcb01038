"""A numbered list of references, by GB/T 7714."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.document.sources import TYPE_CODE, YEAR, Citation, Source, citations_in, sources_in
from jiaodui.checks.rules.patterns import compiled

_PAGES = (
    r"(?:[:：]|pp?\.)\s?(?P<at>(?P<first>\d{1,5}) ?[-–—－~～]{1,2} ?(?P<last>\d{1,5}))(?=[.。．,，;\[\s]|\Z)(?!\.\d)"
)
_LONGEST_ARTICLE = 60
_TYPE, _YEAR = Wording("type, such as [M] or [J]", "文献类型标识，如[M]、[J]"), Wording("year", "出版年或日期")
_ADDRESS = r"https?://\S+|(?i:doi)[:：]? ?\S+"
_UNDATED = r"不详|n\.d\.|出版中|待刊|(?i:in press)|[光宣同道康乾嘉咸民][绪统治光熙隆庆丰国]\w{1,4}年"


def _lists(context: Context) -> list[list[Source]]:
    return [[*group] for _, group in groupby(sources_in(context.text, context.layout), key=lambda s: s.list_start)]


def _on(source: Source, **details: object) -> Hit:
    return Hit(source.start, source.start + len(source.text), None, {"number": source.number} | details)


def _has_its_year(entry: str) -> bool:
    """A year in the title, the pages or the address is not that of publication, though a standard's number has it."""
    code = compiled(TYPE_CODE).search(entry)
    head, rest = (entry[: code.start()], entry[code.end() :]) if code and "[S" not in code[0] else ("", entry)
    follows_authors = compiled(rf"[.,，．(（] ?{YEAR}[a-z]?[.)）．]").search(head)
    rest = compiled(f"{_ADDRESS}|{_PAGES}").sub(" ", rest)
    return bool(follows_authors or compiled(f"{YEAR}|{_UNDATED}|\ufffc").search(rest))


def _incomplete(context: Context) -> Iterator[Hit]:
    for sources in _lists(context):
        untyped = [source for source in sources if not compiled(TYPE_CODE).search(source.text)]
        # A list without any type code follows another style.
        if len(untyped) < len(sources):
            yield from (_on(source, lack=_TYPE) for source in untyped)
            yield from (_on(source, lack=_YEAR) for source in sources if not _has_its_year(source.text))


def _backward_pages(context: Context) -> Iterator[Hit]:
    for source in sources_in(context.text, context.layout):
        for pages in compiled(_PAGES).finditer(source.text):
            first, last = pages["first"], pages["last"]
            # 1234-56 is short for 1234-1256, but 102-95 is hardly for 102-195.
            meant = int(first[: max(0, len(first) - len(last))] + last)
            if int(last) < int(first) and not 0 < meant - int(first) < _LONGEST_ARTICLE:
                yield Hit(source.start + pages.start("at"), source.start + pages.end("at"))


def _work(source: Source) -> str:
    """Its authors, title and year. Two editions or two volumes are two works."""
    code = compiled(TYPE_CODE).search(source.text)
    year = compiled(YEAR).search(source.text, code.end()) if code else None
    return compiled(r"[\W_]").sub("", source.text[: year.end() if year else None]).casefold()


def _duplicates(context: Context) -> Iterator[Hit]:
    for sources in _lists(context):
        first: dict[str, Source] = {}
        for source in (source for source in sources if compiled(f"{TYPE_CODE}|{YEAR}").search(source.text)):
            if len(work := _work(source)) > 9 and first.setdefault(work, source) is not source:
                yield _on(source, earlier=first[work].number)


def _skipped_numbers(context: Context) -> Iterator[Hit]:
    for sources in _lists(context):
        expected = 0
        for earlier, source in pairwise(sources):
            # After a wrong number, the list may go on from the right one.
            if source.number not in (earlier.number + 1, expected + 1):
                expected = earlier.number + 1
                yield _on(source, earlier=earlier.number)
            else:
                expected = source.number


def _out_of_order(context: Context) -> Iterator[Hit]:
    citations, at = citations_in(context.text, context.layout), 0
    for sources in _lists(context):
        first: dict[int, Citation] = {}
        while at < len(citations) and citations[at].start < sources[0].list_start:
            first |= {number: citations[at] for number in citations[at].covered if number not in first}
            at += 1
        listed = {source.number for source in sources}
        order = [number for number in first if number in listed]
        # A chapter that comes with the whole work's list cites only some of it, and what earlier chapters did.
        if order and (order[0] == 1 or len(order) == len(listed)):
            early = [(one, next_) for one, next_ in pairwise(order) if next_ < one and first[one] != first[next_]]
            # A list in another order, as by author, is one fault.
            for number, skipped in early[: 1 if 4 * len(early) > len(order) > 12 else None]:
                yield Hit(first[number].start, first[number].end, None, {"number": number, "skipped": skipped})


_SOURCE = cite("GB/T 7714—2015")
_ONE = "[1] 甲. 城市交通[M]. 北京: 某社, 2015.\n"
_TWO = "[2] 乙. 道路规划[J]. 某刊, 2018, 3(2): 45-52."

RULES = [
    Rule(
        name="citation.incomplete",
        title=Wording("An entry in the references without its type or its year", "参考文献缺少类型标识或出版年"),
        message=Wording("entry [{number}] lacks its {lack}", "文献[{number}]缺少{lack}"),
        source=_SOURCE,
        profile="publishing",
        remembers=True,
        find=_incomplete,
        wrong={_ONE + _TWO.replace("[J]", ""): None, _ONE + _TWO.replace(" 2018,", ""): None},
        right=[_ONE + _TWO],
    ),
    Rule(
        name="citation.pages",
        title=Wording("Pages that run backwards in the references", "参考文献的起止页码颠倒"),
        message=Wording("the last page of {old} is before the first", "页码“{old}”的止页小于起页"),
        source=_SOURCE,
        profile="publishing",
        find=_backward_pages,
        wrong={_TWO.replace("45-52", "52-45"): None},
        right=[_TWO.replace("45-52", "1245-52")],
    ),
    Rule(
        name="citation.duplicate",
        title=Wording("A work that the references list twice", "参考文献重复著录"),
        message=Wording("entry [{number}] is the same work as [{earlier}]", "文献[{number}]与文献[{earlier}]重复"),
        source=_SOURCE,
        profile="publishing",
        remembers=True,
        find=_duplicates,
        wrong={_ONE + _ONE.replace("[1]", "[2]").strip(): None},
        right=[_ONE + _ONE.replace("[1]", "[2]").replace("2015", "2020").strip()],
    ),
    Rule(
        name="citation.sequence",
        title=Wording("A number that the references skip or repeat", "参考文献的序号跳号、重号"),
        message=Wording("entry [{number}] follows [{earlier}]", "文献[{earlier}]之后是[{number}]，序号不连续"),
        source=_SOURCE,
        profile="publishing",
        remembers=True,
        find=_skipped_numbers,
        wrong={_ONE + _TWO.replace("[2]", "[3]"): None},
        right=[_ONE + _TWO],
    ),
    Rule(
        name="citation.order",
        title=Wording(
            "Sources that are not numbered in the order of their first citation", "文献未按首次引用的顺序编号"
        ),
        message=Wording("[{number}] is first cited before [{skipped}]", "文献[{number}]的首次引用早于文献[{skipped}]"),
        source=_SOURCE,
        profile="publishing",
        remembers=True,
        find=_out_of_order,
        wrong={f"有人谈过道路[2]，也有人谈过交通[1]。\n{_ONE}{_TWO}": None},
        right=[f"有人谈过交通[1]和道路[2]，前者[1]较早。\n{_ONE}{_TWO}"],
    ),
]
