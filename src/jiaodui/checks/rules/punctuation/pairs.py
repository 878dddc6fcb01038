"""Quotes, brackets and title marks: that they pair up, and how they nest."""

from collections.abc import Iterator
from typing import NamedTuple

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite, paired
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.punctuation import standard
from jiaodui.checks.rules.surroundings import HAN, after, before, is_prose

_CLOSER = dict(zip("“‘「『（(【〔《〈", "”’」』）)】〕》〉", strict=True))
_OPENER = {closer: opener for opener, closer in _CLOSER.items()}
_SORTS = ("“‘「『”’」』", "（(【〔）)】〕", "《〈》〉")
_SORT = {mark: sort for sort in _SORTS for mark in sort}
_MARK = f"[{''.join(_SORTS)}]"
_NO_PAIR = (
    # A mark that is only mentioned, an apostrophe, minutes and inches, an interval, a face.
    rf"(?<=[“‘「（(]){_MARK}(?=[”’」）)])|(?<=([\"'`])){_MARK}(?=\1)"
    r"|(?<=[A-Za-z])[’‘](?=[A-Za-z])|(?<=\d)[’”](?=\d|[NSEW]\b)"
    r"|[（(](?=[-+\w.∞ ]{1,12}[,，][-+\w.∞ ]{1,12}[\]］])|(?<=[:;^-])[(（](?![\w\ufffc“《])"
    # What is left of a word or a year, and a sign of less or more.
    r"|’(?=s\b|\d0(?:s|年代))|(?<=[A-Za-z\d])[〈〉](?=[A-Za-z\d])"
)
# What stands before a bracket that closes nothing: an item's number, an interval, the eyes of a face.
_ITEM = (
    r"(?:^|[\s，。；：、,;:和及或与见为第])(?:\d{1,2}(?:\.\d+)*|[A-Za-z]|[ivx]+|[一二三四五六七八九十]{1,2})\Z"
    r"|\[[^\[\]]*\Z|[:：;^-]\Z"
)
_NAMED_DOCUMENT = rf"《[{HAN}]{{2,30}}?(?:办法|条例|规定|通知|意见|细则|法)(?=的|等|第|和《|、《|规定|要求|有关)"
_DEEPEST = 8
_LONGEST_PAIR = 2000
"""Of one that runs over several paragraphs."""


class _Pair(NamedTuple):
    """The offsets of its marks. One is None if it is missing."""

    opener: int | None
    closer: int | None


def _pairs_in(text: str, start: int, end: int) -> Iterator[_Pair]:
    """Within a paragraph. Marks of one sort pair up even if they differ, where neither has a better partner."""
    marks = [m.start() for m in compiled(_MARK).finditer(text, start, end)]
    marks = [at for at in marks if not compiled(_NO_PAIR).match(text, at)]
    left = dict.fromkeys(_SORT, 0)
    for at in marks:
        left[text[at]] += 1
    opened: list[int] = []
    for at in marks:
        mark = text[at]
        left[mark] -= 1
        if mark in _CLOSER:
            opened.append(at)
            if len(opened) > _DEEPEST:
                yield _Pair(opened.pop(0), None)
            continue
        alike = [opener for opener in opened if text[opener] in _SORT[mark]]
        own = [opener for opener in alike if text[opener] == _OPENER[mark]]
        if alike and alike[-1] not in own:
            inner = text[alike[-1]]
            is_closed_later = left[_CLOSER[inner]] > left[inner]
            if not is_closed_later and left[mark] - left[_OPENER[mark]] >= len(own):
                own = alike
        if own:
            opened.remove(own[-1])
        yield _Pair(own[-1] if own else None, at)
    yield from (_Pair(opener, None) for opener in opened)


def _paragraphs(text: str) -> Iterator[list[_Pair]]:
    for rest in compiled(rf"{_MARK}[^\n]*").finditer(text):
        yield list(_pairs_in(text, *rest.span()))


def _unpaired(context: Context) -> Iterator[Hit]:
    text, alone = context.text, []
    for pairs in _paragraphs(text):
        turned = _turned_quotes(text, pairs)
        yield from turned
        for opener, closer in pairs:
            if turned and text[opener or closer or 0] in "“”":
                continue
            if opener is None or closer is None:
                alone.append(opener or closer or 0)
            elif _CLOSER[text[opener]] != text[closer] and is_prose(text, opener, closer):
                at, new = (opener, _OPENER[text[closer]]) if text[opener] == "(" else (closer, _CLOSER[text[opener]])
                yield Hit(at, at + 1, new)
    for sort in _SORTS:
        hits = _lone_marks(text, sorted(at for at in alone if text[at] in sort and text[at] not in "()"))
        yield from (hit for hit in hits if is_prose(text, hit.start, hit.end))


def _turned_quotes(text: str, pairs: list[_Pair]) -> list[Hit]:
    """An input method alternates “ and ”, and gets out of step. Empty unless turning some round mends them all."""
    quotes = sorted(at for pair in pairs for at in pair if at is not None and text[at] in "“”")
    is_broken = any(None in pair and text[pair.opener or pair.closer or 0] in "“”" for pair in pairs)
    if not is_broken or len(quotes) % 2 or not is_prose(text, quotes[0], quotes[0]):
        return []
    quoted = (text[start + 1 : end] for start, end in zip(quotes[::2], quotes[1::2], strict=True))
    if not all(compiled("[^，。；：、！？）].{0,200}(?<![：（])").fullmatch(words) for words in quoted):
        return []
    hits: list[Hit] = []
    for start, end in zip(quotes[::2], quotes[1::2], strict=True):
        marks = Hit(start, start + 1, "“"), Hit(end, end + 1, "”")
        hits += paired(*marks) if text[start] + text[end] == "”“" else marks
    return hits


def _lone_marks(text: str, alone: list[int]) -> Iterator[Hit]:
    """Takes the marks of one sort that have no partner in their paragraph. It may be in a later one."""
    partner = None
    for at, following in zip(alone, [*alone[1:], None], strict=False):
        if at == partner:
            continue
        if following and following - at < _LONGEST_PAIR and text[following] == _CLOSER.get(text[at]):
            partner = following
        elif hit := _lone_opener(text, at) if text[at] in _CLOSER else _lone_closer(text, at):
            yield hit


def _lone_opener(text: str, at: int) -> Hit | None:
    mark, rest = text[at], after(text, at + 1, _LONGEST_PAIR)
    # A quotation of several paragraphs opens each of them, and closes only the last.
    if mark in _SORTS[0] and text[at + 1 + len(rest) : at + len(rest) + 20].lstrip().startswith(mark):
        return None
    stand_in = {"“": '"', "‘": "'", "《": ">", "【": "]", "〔": "]"}.get(mark)
    if stand_in and rest.count(stand_in) == 1:
        offset = at + 1 + rest.index(stand_in)
        return Hit(offset, offset + 1, _CLOSER[mark])
    if named := compiled(_NAMED_DOCUMENT).match(text, at):
        return Hit(named.end(), named.end(), "》")
    clause = compiled("[^，。；！？]{0,40}").findall(rest)[0]
    return Hit(at, at + 1 + len(clause))


def _lone_closer(text: str, at: int) -> Hit | None:
    mark, lead = text[at], before(text, at, _LONGEST_PAIR)
    if mark in _SORTS[1] and compiled(_ITEM).search(lead[-24:]):
        return None
    stand_in = {"”": '"', "’": "'", "》": "<", "】": "["}.get(mark)
    if stand_in and lead.count(stand_in) == 1:
        offset = at - len(lead) + lead.index(stand_in)
        return Hit(offset, offset + 1, _OPENER[mark])
    if mark == "》" and compiled("^[^《]*》.*》").search(lead[-24:] + after(text, at, 24)):
        return None  # The steps of a menu.
    return None if mark in "”’" and compiled(r"(?:\d|s)\Z").search(lead[-1:]) else Hit(at, at + 1)


def _nested_alike(context: Context) -> Iterator[Hit]:
    text = context.text
    for pairs in _paragraphs(text):
        whole = [(a, b) for a, b in pairs if a is not None and b is not None and _CLOSER[text[a]] == text[b]]
        outer: list[tuple[int, int, str]] = []
        for start, end in sorted(whole) if len(whole) == len(pairs) else ():
            outer = [pair for pair in outer if pair[1] > start]
            mark = text[start]
            around = next((pair for pair in reversed(outer) if pair[2] in _SORT[mark]), None)
            if around and around[2] == mark and mark in "“「《（" and is_prose(text, start, end):
                if mark != "（":
                    mark = {"“": "‘", "「": "『", "《": "〈"}[mark]
                    yield from paired(Hit(start, start + 1, mark), Hit(end, end + 1, _CLOSER[mark]))
                elif compiled(f"[{HAN}]").search(text, start, end):
                    yield from paired(Hit(around[0], around[0] + 1, "〔"), Hit(around[1], around[1] + 1, "〕"))
            outer.append((start, end, mark))


RULES = [
    Rule(
        name="punctuation.pair",
        title=Wording("A quote, bracket or title mark without its partner", "引号、括号或书名号不成对"),
        message=Wording("these marks come in matching pairs", "标点不成对"),
        source=cite("图书编校质量差错认定细则 第32、34条"),
        kind="punctuation",
        find=_unpaired,
        wrong={
            "坚持“安全第一的方针，不能松懈。": None,
            "详见附录二），此处从略。": None,
            "他说：“记住‘欲速则不达”这句话。”": "他说：“记住‘欲速则不达’这句话。”",
            "这就是“工匠精神“的含义。": "这就是“工匠精神”的含义。",
            "分为”甲类“、”乙类“两种。": "分为“甲类”、“乙类”两种。",
            "报名表（见附件)请交回。": "报名表（见附件）请交回。",
            "根据《档案管理条例的规定办理。": "根据《档案管理条例》的规定办理。",
        },
        right=[
            "他说：“先说第一点。\n“再说第二点。”",
            "“床前明月光，\n疑是地上霜。”",
            "选一个盘符（例如 Z:）即可：）",
            "分两步：1）洗净；2）切片。",
            "左括号写作“（”，取值范围是（0, 1]。",
            '这叫“特殊数值（"special values"）”。',
            "他说了一句 I don’t know 就走了。",
        ],
    ),
    Rule(
        name="punctuation.nesting",
        title=Wording("The same quotes, brackets or title marks inside each other", "同形的引号、括号或书名号套用"),
        message=Wording("a pair inside another takes a different form", "套用时内外应使用不同形式"),
        source=standard(),
        profile="publishing",
        find=_nested_alike,
        wrong={
            "他问：“这个“道”字怎么讲？”": "他问：“这个‘道’字怎么讲？”",
            "他写了《读《史记》有感》。": "他写了《读〈史记〉有感》。",
            "见下文（第二节（乙））。": "见下文〔第二节（乙）〕。",
        },
        right=["他说：“她问‘“道”怎么讲’。”", "“甲”和“乙”都对。"],
    ),
]
