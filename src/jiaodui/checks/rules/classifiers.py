"""Classifiers that do not fit their noun."""

from collections.abc import Iterator
from functools import cache

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.confirming import confirmed
from jiaodui.checks.rules.exemptions import keeps_its_spelling
from jiaodui.checks.rules.patterns import compiled
from jiaodui.lexicon.lists import rows_of
from jiaodui.lexicon.segmentation import is_boundary, words_of

# Those that count single things of one shape. 个, measures such as 群 or 箱, and 幅 go with nearly anything.
_CLASSIFIERS = "条张棵株座辆匹头只本把架艘台位颗朵根支枝件顶首篇封盏栋幢所部枚扇间粒列双块"
_COUNTED = f"[一两二三四五六七八九十百千几每这那0-9][{_CLASSIFIERS}]"
# Ordinals, pictures of things, and pairs that are something else: 这只 (this only), 一头 (headlong), 一块 (together).
_NOT_COUNTING = (
    "(?:第[0-9一二三四五六七八九十百零]{1,5}.|[这那][只把本所块头]|(?<![着了有])[一两]头|一[块把]|八所"
    "|[0-9]位|[统唯万之周期]一.|[A-Za-z.][0-9]+.|[画剪拍印][了着过]?.张)$"
)
_ADJECTIVES = "(?:(?:很|非常|十分)?(?P<word>[一-鿿]{1,4})的)?(?:[大小新旧老]|[红黄蓝绿白黑灰]色)?"
# The dictionary takes these for names or verbs.
_ALSO_ADJECTIVES = (
    "美丽 古老 可爱 雄伟 高高 小小 长长 弯弯 破旧 动人 感人 有趣 好看 好听 心爱 红色 黄色 蓝色 绿色 白色 黑色"
)
# These show that the noun ends its phrase, as it does not in 一张汽车照片.
_AFTER_NOUN = (
    "应 应当 应该 必须 都 就 也 是 正 正在 已 已经 在 被 从 向 把 将 却 还 又 才 要 能 可以 给 和 与 时 上 里 下 "
    "用于 用来 供 作为 以及 前往 去 来"
)
_LONGEST_NOUN = 4


@cache
def _fitting() -> dict[str, str]:
    return {noun: classifiers for classifiers, *nouns in rows_of("classifiers") for noun in nouns}


def _nouns(text: str, start: int) -> Iterator[tuple[int, int, str]]:
    """The span of each noun that may head the phrase at `start`, with the classifiers that fit it."""
    fitting, adjectives = _fitting(), compiled(_ADJECTIVES).match(text, start)
    assert adjectives
    for left in sorted({start, max(start, adjectives.end("word") + 1), adjectives.end()}):
        for right in range(min(left + _LONGEST_NOUN, len(text)), left, -1):
            if classifiers := fitting.get(text[left:right]) or fitting.get("*" + text[right - 1]):
                yield left, right, classifiers


def _ends_phrase(text: str, end: int) -> bool:
    rest = compiled("[^，,。；;！!？?\n]{0,20}").match(text, end)
    if not (rest and rest[0]):
        return True
    first, *others = words_of(rest[0])
    if _fitting().keys() & {first.text, f"*{first.text}"}:
        return False  # The dictionary takes 树 for a verb.
    is_verb = first.tag == "v" and (len(first.text) == 1 or bool(others and others[0].text in "了着过"))
    return "的" not in rest[0] and (is_verb or first.text in _AFTER_NOUN.split())


def _is_phrase(text: str, at: int, start: int, end: int) -> bool:
    """Whether the classifier at `at` and the noun between `start` and `end` are words, with only adjectives between."""
    # In 一位老人的房子 it counts what comes before 的.
    modifier = text[at + 1 : start].rpartition("的")[0]
    if not all(word.tag[0] in "abdz" or word.text in _ALSO_ADJECTIVES.split() for word in words_of(modifier)):
        return False
    is_noun = text[start:end] in _fitting() or len(words_of(text[start:end])) == 1
    # The classifier may begin a word (这根本), and the noun may end inside one (一条马路).
    return is_noun and is_boundary(text, at + 1) and is_boundary(text, end)


def _misfits(text: str) -> Iterator[tuple[int, str, str, bool]]:
    """Each classifier's offset, the noun after it, the classifiers that fit, and whether the noun ends its phrase."""
    for match in compiled(_COUNTED).finditer(text):
        at = match.end() - 1
        nouns = list(_nouns(text, match.end()))
        if any(text[at] in fitting for _, _, fitting in nouns):
            continue
        counts_seats = text[at] == "座" and match[0][0] not in "一每这那" and any("辆" in fit for _, _, fit in nouns)
        if counts_seats or compiled(_NOT_COUNTING).search(text, max(0, at - 6), at + 1):
            continue
        phrases = [
            (at, text[start:end], fitting, _ends_phrase(text, end))
            for start, end, fitting in nouns
            if _is_phrase(text, at, start, end) and not keeps_its_spelling(text, match.start(), end)
        ]
        if phrases:
            yield max(phrases, key=lambda phrase: phrase[-1])


def _certain(context: Context) -> Iterator[Hit]:
    for at, noun, fitting, ends_phrase in _misfits(context.text):
        if ends_phrase:
            yield Hit(at, at + 1, fitting[0], {"noun": noun})


def _likely(context: Context) -> Iterator[Hit]:
    for at, noun, fitting, ends_phrase in _misfits(context.text):
        if not ends_phrase and (classifier := confirmed(context, at, at + 1, fitting)):
            yield Hit(at, at + 1, classifier, {"noun": noun})


_MESSAGE = Wording("{noun} is counted with {new}, not {old}", "“{noun}”的量词是“{new}”，不是“{old}”")

RULES = [
    Rule(
        name="word.classifier",
        title=Wording("A classifier that does not fit its noun", "量词与名词搭配不当"),
        source=cite("现代汉语词典"),
        message=_MESSAGE,
        kind="word_choice",
        simplified_only=True,
        wrong={
            "院子里种着一条桂花树。": "院子里种着一棵桂花树。",
            "每条古建筑应配备两张灭火器。": "每座古建筑应配备两具灭火器。",
            "门口停着一张崭新的汽车。": "门口停着一辆崭新的汽车。",
        },
        right=[
            "墙上有一张汽车照片。",
            "这是一张汽车在雨中行驶的照片。",
            "他一头撞在树上。",
            "第十条汽车应当年检。",
            "已有60件路树倒塌。",
        ],
        find=_certain,
    ),
    Rule(
        name="word.classifier.likely",
        title=Wording(
            "A classifier that does not fit, where the phrase is less plain", "量词与名词搭配不当（由模型确认）"
        ),
        source=cite("现代汉语词典"),
        message=_MESSAGE,
        kind="word_choice",
        simplified_only=True,
        needs_encoder=True,
        wrong={"一张汽车缓缓驶入了停车场。": "一辆汽车缓缓驶入了停车场。"},
        right=["墙上贴着一张汽车宣传海报。"],
        find=_likely,
    ),
]
