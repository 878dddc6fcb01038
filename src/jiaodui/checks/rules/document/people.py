"""A person who is given two ranks, or two spellings in one post."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from rapidfuzz.distance import Hamming

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.document.parties import slips_of
from jiaodui.checks.rules.forms import is_plain_slip
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import sentence_after, sentence_before
from jiaodui.hanzi.surnames import ALL_SURNAMES
from jiaodui.lexicon.segmentation import stands_alone, words_of

_LADDERS = ("教授 副教授 讲师 助教", "研究员 副研究员 助理研究员", "主任医师 副主任医师 主治医师")
_POSTS = (
    "[局处科部院校厅所县市省州区镇乡队组会行社馆站厂]长|总经理|经理|书记|主任|主席|总裁|董事长|秘书长|总监"
    "|总工程师|总编辑|主编"
)
_ROLES = "法定代表人|授权代表|委托代理人|联系人|负责人|项目经理|指导[教老]师|导师|作者姓名|学生姓名"
_TITLE = rf"{_ROLES}|{'|'.join(' '.join(_LADDERS).split())}|(?:常务)?副?(?:{_POSTS})"
_NAME = f"(?:欧阳|司马|上官|诸葛|[{''.join(sorted(ALL_SURNAMES))}])[一-鿿]{{1,2}}"
_BEFORE_NAME = r"(?:[（(][^（()）\n]{1,8}[）)])?[为是：: \u3000]{0,2}\n?"
_AFTER_NAME = r"(?:[ \u3000]{1,2}|[（(]\w{0,6}|[，,；\s]{0,3}职[务称][：:] ?\w{0,4}?)?\Z"
_BODY = r"(?:[甲乙丙]方|[一-鿿]{2}[部处科室]|[委府协会司局院校组厅系所站]|大学|集团|中心|人大)\Z"
_DEEDS = "表示|介绍|认为|指出|强调|告诉|回忆|提到|负责|先生|女士|同志|老师"
_CHANGES = "[时曾历升出现新前继调兼接卸连年后]任|任命|当选|[晋提]升|提拔|[免辞]去|原|代理?[市县省]|当时|[评聘]为|曾"
_NOT_IN_A_NAME = "的了在是和与及等说对向为就也都把被于以从到同兼任副"
_MOST_RIVALS, _MOST_HOLDERS = 8, 20


class _Post(NamedTuple):
    name: str
    title: str
    """Empty in a sentence about a change of post."""
    body: str
    """The end of the name of what they hold it in, if that is given."""


def _name_among(text: str, spans: Iterable[tuple[int, int]]) -> tuple[int, int] | None:
    """The first that is a name, and not a word that begins with a surname's character, as 高度 does."""
    for start, end in spans:
        name = text[max(start, 0) : end]
        if len(name) == end - start and compiled(_NAME).fullmatch(name) and not {*name[1:]} & {*_NOT_IN_A_NAME}:
            first = words_of(name)[0]
            if (len(first.text) == 1 or first.tag.startswith("nr")) and stands_alone(text, start, end):
                return start, end
    return None


def _mentions(text: str) -> Iterator[tuple[int, int, _Post]]:
    """A name with a title before or after it. The span is the name's."""
    for match in compiled(f"(?:{_TITLE})(?!助理|夫人|秘书|办公)").finditer(text):
        start, end = match.span()
        link = compiled(_BEFORE_NAME).match(text, end)
        at, is_role = link.end() if link else end, compiled(_ROLES).fullmatch(match[0])
        following = [(at, at + size) for size in (3, 2) if is_role or "\n" not in text[end:at]]
        link = compiled(_AFTER_NAME).search(text, max(0, start - 12), start)
        leading = [(link.start() - size, link.start()) for size in (3, 2) if link and not is_role]
        if span := _name_among(text, [*following[:1], *leading, *following[1:]] if at == end else leading + following):
            changes = compiled(_CHANGES).search(sentence_before(text, start)[-20:] + sentence_after(text, end)[:20])
            body = compiled(_BODY).search(text, max(0, start - 3), start) if span[0] > start else None
            yield *span, _Post(text[span[0] : span[1]], "" if changes else match[0], body[0] if body else "")


def _posts(text: str) -> Iterator[_Post]:
    return (post for *_, post in _mentions(text))


def _in_one_body(one: _Post, other: _Post) -> bool:
    """One may head one body and be a deputy in another."""
    return one.body == other.body or not (one.body and other.body)


def _clash(one: _Post, other: _Post) -> bool:
    if one.title == other.title:
        # Nobody heads two departments.
        return len(one.body) == len(other.body) == 3 and one.body[-1] == other.body[-1] and one.body != other.body
    titles = {post.title.removeprefix("常务") for post in (one, other)}
    are_rungs = any(titles <= {*ladder.split()} for ladder in _LADDERS) or len({t.lstrip("副") for t in titles}) == 1
    return len(titles) == 2 and are_rungs and _in_one_body(one, other)


def _clashes(counts: Counter[_Post]) -> Iterator[tuple[_Post, _Post]]:
    """Each with the commoner title, or of equals the first."""
    held: dict[str, list[_Post]] = defaultdict(list)
    for post, _ in counts.most_common():
        held[post.name].append(post)
    for posts in (posts[:_MOST_RIVALS] for posts in held.values() if all(post.title for post in posts)):
        for usual, odd in combinations(posts, 2):
            if _clash(usual, odd) and (odd.title != posts[0].title or odd.title == usual.title):
                yield odd, usual


def _two_titles(context: Context) -> Iterator[Hit]:
    if "name.title" not in context.memory:
        context.memory["name.title"] = dict(_clashes(context.counts(_posts)))
    for start, end, post in _mentions(context.text) if context.memory["name.title"] else ():
        if usual := context.memory["name.title"].get(post):
            here, other = (each.body * (post.title == usual.title) + each.title for each in (post, usual))
            yield Hit(start, end, None, {"here": here, "other": other})


def _respellings(counts: Counter[_Post]) -> Iterator[tuple[_Post, str]]:
    """Each with the usual name. A role has one holder, but many share a title, so there the names must sound alike."""
    holders: dict[tuple[str, str, int], list[_Post]] = defaultdict(list)
    uses: Counter[str] = Counter()
    for post, count in counts.most_common():
        holders[post.title, post.name[0], len(post.name)].append(post)
        uses[post.name] += count
    for (title, _, length), posts in holders.items():
        is_role = compiled(_ROLES).fullmatch(title) and len(uses) <= _MOST_HOLDERS
        for usual, odd in combinations(posts[:_MOST_RIVALS], 2):
            is_near = is_role and length > 2 and Hamming.distance(odd.name, usual.name) == 1
            is_slip = (is_role or uses[usual.name] > 1) and is_plain_slip(odd.name, usual.name)
            if title and uses[odd.name] == 1 and (is_near or is_slip) and _in_one_body(usual, odd):
                yield odd, usual.name


def _speakers(text: str) -> Iterator[str]:
    for deed in compiled(_DEEDS).finditer(text):
        if span := _name_among(text, [(deed.start() - 3, deed.start())]):
            yield text[span[0] : span[1]]


def _slips(context: Context) -> Iterator[tuple[int, str, str]]:
    """Of the names of a few people, wherever they stand. The commoner spelling holds, or of equals the first."""
    text = context.text
    names = {post.name for post in context.counts(_posts) if len(post.name) == 3} | {*context.counts(_speakers)}
    for name in sorted(names) if len(names) <= _MOST_HOLDERS else ():
        for slip in {slip for _, slip in slips_of(name, text) if slip[0] == name[0] and name in text}:
            usual, odd = sorted((name, slip), key=lambda spelling: (-text.count(spelling), text.index(spelling)))
            # Two that are both used often are two people.
            if text.count(odd) == 1 and _name_among(slip, [(0, 3)]):
                yield text.index(odd), odd, usual


def _two_names(context: Context) -> Iterator[Hit]:
    text = context.text
    if "name.person" not in context.memory:
        context.memory["name.person"] = dict(_respellings(context.counts(_posts)))
    found = {start: (odd, usual) for start, odd, usual in _slips(context)}
    for start, end, post in _mentions(text) if context.memory["name.person"] else ():
        usual = context.memory["name.person"].get(post)
        if usual and usual not in sentence_before(text, start) + sentence_after(text, end):
            found[start] = post.name, usual
    believed = {post.name for post in context.corpus_counts(_posts)} if found else set()
    for start, (odd, usual) in found.items():
        # name.consistency may have an edit for either spelling.
        if odd not in believed and not {odd, usual} & {*context.memory.get("name.consistency", ())}:
            yield Hit(start, start + len(odd), None, {"other": usual})


_SOURCE = Wording("the document's own names", "文中的名称")

RULES = [
    Rule(
        name="name.title",
        title=Wording("A person who is given two ranks", "同一人的职务或职称前后不一"),
        message=Wording("{old} is {here} here, and {other} elsewhere", "{old}在此处是“{here}”，在文中别处是“{other}”"),
        source=_SOURCE,
        tallies=[_posts],
        find=_two_titles,
        wrong={"副市长周建华出席会议。市长周建华讲了话。": None, "导师为林晓梅教授。感谢林晓梅副教授的指导。": None},
        right=["时任副市长周建华批准了方案。市长周建华讲了话。", "市政协副主席周建华到会。商会主席周建华讲了话。"],
    ),
    Rule(
        name="name.person",
        title=Wording("A person who seems to be spelt in two ways", "人名疑似前后不一"),
        message=Wording("elsewhere the name is {other}, and here {old}", "此处作“{old}”，文中别处作“{other}”"),
        source=_SOURCE,
        tallies=[_posts, _speakers],
        find=_two_names,
        wrong={"法定代表人：张伟\n法定代表人（签字）：张玮": None},
        right=["法定代表人：张伟\n法定代表人：张敏"],
    ),
]
