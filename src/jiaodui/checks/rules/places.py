"""Cities and counties, and the provinces that they are in."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.forms import respelling
from jiaodui.checks.rules.patterns import Match, any_of, compiled
from jiaodui.checks.rules.surroundings import sentence_before
from jiaodui.hanzi.similarity import is_slip_for
from jiaodui.lexicon.lists import rows_of
from jiaodui.lexicon.segmentation import is_boundary, is_listed, words_of

_LONGEST_NAME = 15
_RANK = "(?:省|市|(?:壮族|回族|维吾尔)?自治区)"
_LONGER_NAME = ".?[路街道镇乡村县区山湖河江港]|大[学道街厦]|商会|籍|[两等]地"
# Cities whose names are everyday words too: 西藏日照充足.
_ALSO_WORDS = "日照 白银 开封 来宾 朝阳 大同 长治 安康 中山 大庆 四平 金华 黄石 普洱 东方 新余 海口 中卫"
# Borders were different before the table begins.
_HISTORY = "[明清元唐宋][朝代末初]|民国|1[0-9][0-7][0-9]年|1[0-8][0-9]{2}年|[原旧曾隶]属|当时|时属|划归|划入|改属|改称"


class _Gazetteer(NamedTuple):
    provinces: dict[str, str]
    """By short name."""
    ever: dict[str, set[str]]
    """The provinces that have had a division, by its name with and without its rank."""
    now: dict[str, list[str]]
    """Those that have it today. A city is here without its rank too."""


def _short(province: str) -> str:
    return compiled(_RANK + "$").sub("", province)


@cache
def _gazetteer() -> _Gazetteer:
    known = _Gazetteer({}, defaultdict(set), defaultdict(list))
    for province, standing, *names in rows_of("divisions"):
        known.provinces[_short(province)] = province
        for name in names:
            known.ever[name].add(province)
            # A county may have become a city, and writers are slow to follow.
            known.ever[name[:-1]].add(province)
            if standing != "former":
                known.now[name].append(province)
            if standing == "city" and name.endswith("市"):
                known.now[name[:-1]].append(province)
    return known


def _mentions(text: str) -> Iterator[tuple[Match, str]]:
    """Each province as it is written, with its full name."""
    provinces = _gazetteer().provinces
    for match in compiled(f"({'|'.join(provinces)})({_RANK})?").finditer(text):
        yield match, provinces[match[1]]


def _division_at(text: str, start: int) -> str:
    names = (text[start : start + length] for length in range(_LONGEST_NAME, 1, -1))
    return next((name for name in names if name in _gazetteer().now), "")


def _is_history(text: str, at: int) -> bool:
    return bool(compiled(_HISTORY).search(sentence_before(text, at)))


def _is_address(match: Match, name: str) -> bool:
    """Whether the division is given as lying in the province before it."""
    text, end = match.string, match.end() + len(name)
    is_ranked = name[-1] in "市县区州盟旗" and len(name) > 2
    if _gazetteer().provinces[match[1]].endswith("市"):
        # 上海南京路 is a street.
        return bool(match[2]) and is_ranked
    if not is_ranked:
        if name in _gazetteer().provinces:
            return False  # 云南吉林 lists two provinces.
        following = words_of(text[end : end + 4])[:1]
        if name in _ALSO_WORDS.split() and compiled("(?!人)[一-鿿]").match(text, end):
            return False
        if following and following[0].tag.startswith("n") and len(following[0].text) > 1:
            return False  # 湖北青岛啤酒厂 is named after its brand.
        # 江西省长治理… speaks of a governor.
        return not (match[2] and name[0] == "长") and not compiled(_LONGER_NAME).match(text, end)
    # A development zone may share its name with a district elsewhere.
    return not name.endswith("区")


def _misplaced(context: Context) -> Iterator[Hit]:
    text, known = context.text, _gazetteer()
    for match, province in _mentions(text):
        name = _division_at(text, match.end())
        if not name or province in known.ever[name] | known.ever.get(name[:-1], set()) or not _is_address(match, name):
            continue
        if (
            is_boundary(text, match.start())
            and is_boundary(text, match.end() + len(name))
            and not _is_history(text, match.start())
        ):
            homes = [home if match[2] else _short(home) for home in known.now[name]]
            yield Hit(*match.span(), homes[0] if len(homes) == 1 else None, {"place": name, "homes": "、".join(homes)})


def _misspelt_cities(context: Context) -> Iterator[Hit]:
    """A city that no province has, one slip from a city of the province before it."""
    text, known = context.text, _gazetteer()
    for match, province in _mentions(text):
        city = compiled("[一-鿿]{2,4}?(?<![城都地个])[市县]").match(text, match.end())
        if city and match[2] and city[0][:-1] not in known.ever and not _division_at(text, match.end()):
            near = [
                name for name in _divisions_of(province) if _differ_in_one(city[0], name) and is_slip_for(city[0], name)
            ]
            if len(near) == 1 and is_boundary(text, city.end()) and not _is_history(text, match.start()):
                yield respelling(city.start(), city[0], near[0])


def _misspelt_provinces(context: Context) -> Iterator[Hit]:
    """A province that does not exist: before a city of one that is written nearly so, or one slip from a real one."""
    text, known = context.text, _gazetteer()
    for match in compiled("省(?<=[一-鿿]{2}省)").finditer(text):
        start, city = match.start() - 2, _division_at(text, match.end())
        typed = text[start : match.end()]
        if typed in known.provinces.values() or _is_history(text, start):
            continue
        if not city.endswith(("市", "县")):
            yield from _slips_for_provinces(text, match.end())
            continue
        for home in known.now[city]:
            if (typed[:2] == _short(home) and home.endswith("区")) or (
                _differ_in_one(typed, home) and typed[:2] not in known.provinces
            ):
                yield respelling(start, typed, home)


def _slips_for_provinces(text: str, end: int) -> Iterator[Hit]:
    """With no city to tell by, a preposition must show that a place is meant."""
    for province in _gazetteer().provinces.values():
        start = end - len(province)
        typed = text[max(0, start) : end]
        is_place = start > 0 and text[start - 1] in "在自从到于往赴去" and typed[:-1] not in _gazetteer().provinces
        if is_place and _differ_in_one(typed, province) and is_slip_for(typed, province) and not is_listed(typed[:-1]):
            yield respelling(start, typed, province)


def _differ_in_one(typed: str, name: str) -> bool:
    return len(typed) == len(name) and typed[-1] == name[-1] and sum(map(str.__ne__, typed, name)) == 1


@cache
def _divisions_of(province: str) -> list[str]:
    return [name for name, homes in _gazetteer().now.items() if province in homes]


def is_division(name: str) -> bool:
    return name in _gazetteer().ever


RULES = [
    Rule(
        name="name.province",
        title=Wording("A city or county in the wrong province", "市、县与所属省份不符"),
        source=cite("GB/T 2260"),
        message=Wording("{place} is in {homes}, not in {old}", "{place}属于{homes}，不属于{old}"),
        kind="word_choice",
        simplified_only=True,
        wrong={
            "他们赴山西省西安市考察。": "他们赴陕西省西安市考察。",
            "工厂设在浙江昆山市。": "工厂设在江苏昆山市。",
            "他出生在湖南省武汉。": "他出生在湖北省武汉。",
        },
        right=[
            "他家在吉林省吉林市。",
            "商店在上海南京路。",
            "四川云南吉林等地有雨。",
            "1985年，他调到四川省涪陵市。",
            "他跑遍了江苏浙江的市场。",
        ],
        find=_misplaced,
    ),
    Rule(
        name="name.place",
        title=Wording("A slip in the name of a province, city or county", "省、市、县名称有误"),
        source=cite("GB/T 2260"),
        message=Wording("the place is {meant}, not {typed}", "地名应为“{meant}”，不是“{typed}”"),
        kind="spelling",
        simplified_only=True,
        wrong={
            "他来自山东省维坊市。": "他来自山东省潍坊市。",
            "会议在江办省南京市召开。": "会议在江苏省南京市召开。",
            "这批茶叶产自福健省。": "这批茶叶产自福建省。",
            "他住在广西省南宁市。": "他住在广西壮族自治区南宁市。",
        },
        right=["他来自山东省潍坊市。", "广东省各地市都已响应。"],
        find=any_of(_misspelt_cities, _misspelt_provinces),
    ),
]
