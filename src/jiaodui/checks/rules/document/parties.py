"""A party or a cited author whose name the document gives in two ways."""

import re
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import OSA

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.document.sources import citations_in, sources_in
from jiaodui.checks.rules.forms import is_plain_slip
from jiaodui.checks.rules.numerals import DIGITS
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.checks.rules.places import is_division
from jiaodui.checks.rules.surroundings import before, precedes, sentence_after, sentence_before
from jiaodui.hanzi.surnames import ALL_SURNAMES
from jiaodui.lexicon.segmentation import is_listed, stands_alone
from jiaodui.text.edit import Spans

_ENDING = "公司|事务所|研究[院所]|合作社|大学|学院|医院|中心|集团|银行|委员会"
_NAME = rf"[一-鿿][一-鿿（）()]{{3,28}}(?:{_ENDING})"
_ROLE = (
    "[甲乙丙丁买卖供需]方|用人单位|供应商"
    "|(?:出租|承租|[发承]包|[委受]托|出卖|买受|[转受]让|[借贷]款|担保|采购|供货|服务)[方人]"
)
_DECLARED = (
    rf"(?P<roles>(?:{_ROLE})(?:名称|单位)? ?(?:[（(][^（()）\n]{{1,10}}[）)])?) ?[：:\n]\s{{0,3}}(?P<name>{_NAME})"
    rf"|(?:^|[，。：、与和由])(?P<named>{_NAME})[（(](?:以?下)?简?称"
)
_LEAD_IN = "[以于的了对为是]|选[取择]"
_SHORT_NAME = '简称为?[：:]?[“"「]?([一-鿿]{4,8})[”"」）)]'
_GENERIC = "有限|责任|股份|集团|[省市（）()]"
_ALIKE_TRADES = ("科技 技术", "贸易 商贸", "建设 建筑", "设备 装备")
_RELATED = "[子母分]公司|关联|旗下|控股|更名|原名|前身|变更"
_MOST_PARTIES = 20
"""More are a list of firms, among which some are bound to be alike."""
_MOST_AUTHORS = 500
_AFTER_AN_AUTHOR = r" ?(?:[等和与及、（(\[［\ufffc在]|et al|and |教授|认为|指出|提出|发现)"


def _declared(text: str) -> Iterator[tuple[str, str]]:
    """Each party's name with each of its roles, or with none."""
    for match in compiled(_DECLARED).finditer(text) if compiled(_ENDING).search(text) else ():
        for role in compiled(_ROLE).findall(match["roles"] or "") or [""]:
            yield match["name"] or compiled(_LEAD_IN).split(match["named"])[-1], role


def _short_names(text: str) -> list[str]:
    return compiled(_SHORT_NAME).findall(text)


def _core(name: str) -> str:
    name = compiled(_GENERIC).sub("", name)
    for usual, other in map(str.split, _ALIKE_TRADES):
        name = name.replace(other, usual)
    return name


def _is_variant(odd: str, name: str) -> bool:
    """Two firms differ in more than a character, or in their city or their number. A name may be cut short."""
    differing = {*odd} ^ {*name}
    is_sibling = len(odd) == len(name) and differing and differing <= {*DIGITS, *"十东南西北甲乙丙丁（）()"}
    if odd in name or name in odd or is_sibling:
        return False
    if odd[:2] == name[:2]:
        return OSA.distance(odd, name) == 1 or _core(odd) == _core(name)
    return is_plain_slip(odd, name) and not (is_division(odd[:2]) and is_division(name[:2]))


def _parties(declared: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The right spelling of each name. Under one role the first holds, even against another trade or legal form."""
    first: dict[str, str] = {}
    right: dict[str, str] = {}
    for name, role in declared:
        if role:
            usual = first.setdefault(role, name)
            is_alike = name[:4] == usual[:4] and OSA.distance(name, usual) <= 4 and name not in usual
            right.setdefault(name, usual if is_alike or _is_variant(name, usual) else name)
        else:
            right.setdefault(name, next((usual for usual in right.values() if _is_variant(name, usual)), name))
    return right


def slips_of(name: str, text: str) -> Iterator[tuple[int, str]]:
    """Where the text has this name with one character that sounds or looks alike, unless it tells the two apart."""
    half = len(name) // 2
    # One half is right, and a plain search for it is quick.
    for offset, part in ((0, name[:half]), (half, name[half:])):
        for start in (match.start() - offset for match in re.finditer(part, text) if match.start() >= offset):
            odd = text[start : (end := start + len(name))]
            is_slip = is_plain_slip(odd, name) and stands_alone(text, start, end) and not is_listed(odd)
            if is_slip and name not in sentence_before(text, start) + "\n" + sentence_after(text, end):
                yield start, odd


def _misnamed_in_full(text: str, right: dict[str, str]) -> Iterator[tuple[int, str, str]]:
    names = [*dict.fromkeys(right.values())]
    for ending in compiled(_ENDING).finditer(text) if names else ():
        lead = before(text, ending.end(), 40)
        alike = [name for name in names if name.endswith(ending[0]) and not lead.endswith((*names,))]
        spellings = [(lead[-size:], name) for name in alike for size in range(max(6, len(name) - 4), len(name) + 5)]
        variants = [(odd, name) for odd, name in spellings if right.get(odd) == name or _is_variant(odd, name)]
        for odd, name in sorted(variants, key=lambda pair: OSA.distance(*pair))[:1]:
            start = ending.end() - len(odd)
            around = sentence_before(text, start) + "\n" + sentence_after(text, ending.end())
            if name not in around and not compiled(_RELATED).search(around):
                yield start, odd, name


def _misnamed_parties(context: Context) -> Iterator[Hit]:
    text, declared, short = context.text, context.counts(_declared), context.counts(_short_names)
    found = [*_misnamed_in_full(text, _parties(declared))] if len(declared) <= _MOST_PARTIES else []
    taken = Spans((start, start + len(odd)) for start, odd, _ in found)
    for name in short if len(short) <= _MOST_PARTIES else ():
        slips = ((start, odd) for start, odd in slips_of(name, text) if odd not in short)
        found += [(start, odd, name) for start, odd in slips if not taken.touch(start, start + len(odd))]
    for start, odd, name in found:
        yield Hit(
            start, start + len(odd), None, {"other": name, "where": Wording("where it is introduced", "首次出现时")}
        )


def _authors(entry: str) -> list[str]:
    """The first few, by their surnames if in Latin letters."""
    names = compiled("[一-鿿]+|[A-Za-z]{5,}").findall(compiled("[.．。]").split(entry)[0])[:6]
    return [name for name in names if name.isascii() or (len(name) in (2, 3) and name[0] in ALL_SURNAMES)]


def _near_misses(name: str, text: str, start: int, end: int) -> Iterator[Match]:
    shape = f"(?<![A-Za-z]){name[0].upper()}[A-Za-z]+" if name.isascii() else f"{name[0]}[一-鿿]{{{len(name) - 1}}}"
    for match in re.compile(shape).finditer(text, start, end):
        is_near = OSA.distance(match[0].lower(), name.lower()) == 1 and (len(name) > 2 or is_plain_slip(match[0], name))
        if is_near and precedes(match, _AFTER_AN_AUTHOR):
            yield match


def _unlike_entry(start: int, odd: str, name: str, number: int) -> Hit:
    where = Wording(f"in entry [{number}]", f"文献[{number}]")
    return Hit(start, start + len(odd), None, {"other": name, "where": where})


def _misnamed_authors(context: Context) -> Iterator[Hit]:
    """Only a near miss counts, since a name before a citation need not be its author's."""
    text, citations = context.text, citations_in(context.text, context.layout)
    sources = sources_in(text, context.layout) if citations else []
    authors = {source.number: _authors(source.text) for source in sources}
    hits = {}
    for citation in citations:
        lead = sentence_before(text, citation.start)
        listed = {name: number for number in citation.covered for name in authors.get(number, ())}
        for name, number in listed.items():
            for odd in _near_misses(name, text, citation.start - len(lead), citation.start):
                if name.lower() not in lead.lower() and odd[0] not in listed:
                    hits[odd.start()] = _unlike_entry(odd.start(), odd[0], name, number)
    # Elsewhere in the text, a name of three characters is known by its sound.
    known = {name: number for number, names in authors.items() for name in names if len(name) == 3}
    body = text[: sources[0].list_start] if 0 < len(known) <= _MOST_AUTHORS else ""
    for name in (name for name in known if name in body):
        for start, slip in slips_of(name, body):
            if slip not in known:
                hits.setdefault(start, _unlike_entry(start, slip, name, known[name]))
    yield from hits.values()


_MESSAGE = Wording("the name is {other} {where}, and {old} here", "此处作“{old}”，{where}作“{other}”")
_SOURCE = Wording("the document's own names", "文中的名称")

RULES = [
    Rule(
        name="name.party",
        title=Wording("A party whose name differs from the one that it was given", "当事人名称前后不一"),
        message=_MESSAGE,
        source=_SOURCE,
        tallies=[_declared, _short_names],
        find=_misnamed_parties,
        wrong={
            "乙方：江州华信科技有限公司\n户名：江州华讯科技有限公司": None,
            "甲方：江州远航物流有限公司\n甲方（盖章）：江州远航物流股份有限公司": None,
        },
        right=[
            "甲方：江州华信科技有限公司\n乙方：江州华讯科技有限公司",
            "乙方：北京华信科技有限公司\n由南京华信科技有限公司供货。",
        ],
    ),
    Rule(
        name="name.author",
        title=Wording("A cited author who is spelt otherwise in the references", "正文与参考文献中的作者姓名不一"),
        message=_MESSAGE,
        source=_SOURCE,
        remembers=True,
        find=_misnamed_authors,
        wrong={"王建国等[1]作过调查。\n[1] 王建华, 李明. 城市交通[M]. 北京: 某社, 2015.": None},
        right=["王建华等[1]作过调查。\n[1] 王建华, 李明. 城市交通[M]. 北京: 某社, 2015."],
    ),
]
