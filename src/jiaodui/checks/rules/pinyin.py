"""Pinyin that stands in place of characters: a learner did not know them, or an input method was not switched."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.exemptions import enclosure
from jiaodui.checks.rules.patterns import Match, compiled, hit_at
from jiaodui.checks.rules.surroundings import HAN, after, before, in_prose
from jiaodui.hanzi.glyphs import all_glyphs
from jiaodui.lexicon.segmentation import words_of

_LETTER = "[a-züāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ]"
_IN_CHINESE = rf"{_LETTER}(?<![^{HAN}，。；！？\n].){_LETTER}{{1,15}}+(?=[{HAN}，。；！？])"
_NO_ENGLISH = "zh|[xqy]i|[jkxyz]u|[jz][iae]|shi|ng[^es]|[aeo]ng$|ao|uo|ia[no]|iu|ui|ua[ni]|[iu]$"
_ABOUT_SOUNDS = "拼音|[读注发字]音|[读念][作成为做]?$|音[为是]|声调|[声韵]母|输入|命令|变量|函数|用户名|目录|域名"
_BRANDS = "baidu|weixin|weibo|taobao|zhihu|douban|douyin|xiaomi|huawei|youku|meituan|jingdong|pinyin|jieba"
_COMMON_WORD = 6.0
"""As a log count."""
_MOST_USES = 2
"""One that a document has more often is a name."""


@cache
def _characters() -> dict[str, list[str]]:
    """The commonest 3,755, which are GB 2312's first level, by syllable."""
    by_syllable = defaultdict(list)
    for char, glyph in all_glyphs().items():
        if b"\xb0" <= char.encode("gb2312", "ignore") < b"\xd8":
            for syllable in glyph.syllables:
                by_syllable[syllable].append(char)
    return dict(by_syllable)


def _toneless(typed: str) -> str:
    return unicodedata.normalize("NFD", typed).replace("u\u0308", "v").encode("ascii", "ignore").decode()


def _splits(letters: str) -> Iterator[list[str]]:
    """Each way to read them as syllables."""
    for cut in range(1, min(len(letters), 6) + 1):
        if letters[:cut] in _characters():
            rests = _splits(letters[cut:]) if letters[cut:] else iter([[]])
            yield from ([letters[:cut], *rest] for rest in rests)


def _spells_a_word(syllables: list[str], lead: str, rest: str, context: Context) -> bool:
    """Two syllables do so alone, and one with the characters beside it. A place or a person does not count."""
    if len(syllables) > 2:
        return all(_spells_a_word(pair, "", "", context) for pair in (syllables[:2], syllables[-2:]))
    spelt = ["".join(chars) for chars in product(*(_characters()[syllable] for syllable in syllables))]
    if len(syllables) == 1:
        sides = [(lead[-1:], ""), (lead[-2:], ""), ("", rest[:1]), ("", rest[:2])]
        spelt = [left + char + right for char in spelt for left, right in sides if left or right]
    count, word = max(zip(context.lexicon.log_counts(spelt), spelt, strict=True), default=(0, ""))
    return count > _COMMON_WORD and not words_of(word)[0].tag.startswith(("nr", "ns", "nt", "nz"))


def _words(text: str) -> Counter[str]:
    return Counter(compiled("[a-z]{2,}").findall(text.lower()))


def _stands_for_characters(match: Match, context: Context) -> bool:
    text, letters = context.text, _toneless(match[0])
    lead, rest = before(text, match.start()), after(text, match.end())
    if compiled(_ABOUT_SOUNDS).search(f"{lead}\n{rest}") or not compiled(f"[{HAN}]").search(lead[-1:] + rest[:1]):
        return False
    if letters != match[0]:
        # After its own characters it tells how to read them. In café the mark is French.
        beside = {s for char in lead[-1:] + rest[:1] if char in all_glyphs() for s in all_glyphs()[char].syllables}
        splits = list(_splits(letters))
        return bool(splits) and all(map(beside.isdisjoint, splits))
    is_a_name = context.counts(_words)[letters] > _MOST_USES or 0 < len(enclosure(text, *match.span())) < 12
    return (
        compiled(_NO_ENGLISH).search(letters) is not None
        and not (is_a_name or compiled(_BRANDS).fullmatch(letters))
        and in_prose(match, context)
        and any(len(split) <= 4 and _spells_a_word(split, lead, rest, context) for split in _splits(letters))
    )


def _pinyin(context: Context) -> Iterator[Hit]:
    matches = compiled(_IN_CHINESE).finditer(context.text)
    return (hit_at(match) for match in matches if _stands_for_characters(match, context))


RULES = [
    Rule(
        name="spelling.pinyin",
        title=Wording("Pinyin in place of characters", "用拼音代替了汉字"),
        message=Wording("{old} looks like pinyin that stands for characters", "“{old}”像是拼音，应写成汉字"),
        source=cite("国家通用语言文字法"),
        kind="spelling",
        find=_pinyin,
        tallies=[_words],
        wrong={"我每天骑自行chē上学。": None, "这件事让我很gaoxing，谢谢大家。": None},
        right=["这个字读guǎn，是第三声。", "饕餮tāotiè是一种怪兽。", "先运行make再看change的结果。"],
    ),
]
