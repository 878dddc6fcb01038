"""What OCR and PDF leave in place of a character that looks the same."""

import unicodedata
from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.exemptions import is_mentioned
from jiaodui.checks.rules.patterns import Match, any_of, compiled, hit_at, matching
from jiaodui.checks.rules.surroundings import sentence_after, sentence_before
from jiaodui.lexicon.segmentation import words_of, words_over
from jiaodui.text.script import has_han

# Radicals that are drawn as a whole character, and to which Unicode gives no decomposition.
_RADICALS = dict(
    zip(
        "⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻬⻮⻰⻳⺟⺒⺎⺝",
        "民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾齐齿龙龟母巳兀月",
        strict=True,
    )
)
# Kangxi radicals decompose to the old dictionary's forms.
_MODERN = {"戶": "户", "黃": "黄", "靑": "青"}
_FOREIGN = dict(zip("カロエタトニハーチオㄧㄚㄦㄠ囗巿", "力口工夕卜二八一千才一丫儿幺口市", strict=True))
_ABOUT_RADICALS = "部首|偏旁|字旁|[字部]头|假名|注音|Unicode|U\\+"
_AFTER_ONE = tuple("个些种次条张位名件项份家只本台场段批套定样般直起切旦致边点步下年天共")
_BEFORE_ONE = tuple("是有了这那每另第唯同某哪的为成到出进在统之们他她我你就也都还")
_DIGITS = str.maketrans("OoОΟlI", "000011")


def _is_discussed(match: Match) -> bool:
    text, (start, end) = match.string, match.span()
    return is_mentioned(text, start, end) or bool(
        compiled(_ABOUT_RADICALS).search(sentence_before(text, start) + sentence_after(text, end))
    )


def _radicals(context: Context) -> Iterator[Hit]:
    text = context.text
    for match in compiled("[\u2e80-\u2fd5\uf900-\ufad9]").finditer(text):
        char = _RADICALS.get(match[0]) or unicodedata.normalize("NFKC", match[0])
        if has_han(char) and not _is_discussed(match):
            yield hit_at(match, _MODERN.get(char, char) if not context.traditional else char)


def _other_scripts(context: Context) -> Iterator[Hit]:
    """A lone kana, bopomofo letter or disused character that completes a Chinese word."""
    text = context.text
    for match in compiled(f"[{''.join(_FOREIGN)}]").finditer(text):
        at, char = match.start(), _FOREIGN[match[0]]
        left, right = text[max(0, at - 6) : at], text[at + 1 : at + 7]
        if compiled("[\u3041-\u30ff\u3105-\u312f]").search(left + right) or _is_discussed(match):
            continue
        if len(words_over(left + char + right, len(left), len(left) + 1)[0].text) > 1:
            yield hit_at(match, char)


def _is_one(left: str, right: str) -> bool:
    """Whether only 一 makes sense between these texts. Between two nouns a dash is a connector."""
    [word] = words_over(f"{left}一{right}", len(left), len(left) + 1)
    if word.start < len(left):
        # 统一 and 不屑一顾, if the dash leaves their first half in pieces.
        return len(words_of(left)[-1].text) == 1 and (len(word.text) > 3 or left.endswith(_BEFORE_ONE))
    if not right.startswith(_AFTER_ONE):
        return False
    is_loose = len(words_of(right)[0].text) == 1
    return (is_loose and right[0] in "个些种旦般切") or (
        left.endswith(_BEFORE_ONE) and (is_loose or left[-1] in "这那每另")
    )


def _dashes(context: Context) -> Iterator[Hit]:
    text = context.text
    for match in compiled("[—―─](?<=[一-鿿].)(?![—―─])").finditer(text):
        at = match.start()
        is_alone = not any(dash in sentence_before(text, at) + sentence_after(text, at + 1) for dash in "—―─")
        if is_alone and _is_one(text[max(0, at - 4) : at], text[at + 1 : at + 7]):
            yield hit_at(match, "一")


def _is_number(match: Match, context: Context) -> bool:
    """Not a Roman numeral, a name such as I2, or litres."""
    return not compiled("[0-9.]+|[^0-9]+|I[1-9]|[0-9.]+l|.*[.]").fullmatch(match[0])


RULES = [
    Rule(
        name="script.lookalike",
        title=Wording("A radical, a kana or a dash that only looks like the character", "形似汉字的部首、假名或横线"),
        source=cite("Unicode UTS #39"),
        message=Wording(
            "this only looks like {new}, as happens in text from OCR or a PDF",
            "这不是“{new}”，只是形似，多见于 OCR 或 PDF 转出的文字",
        ),
        safe=True,
        kind="spelling",
        wrong={
            "这座城市的⼈口增⻓很快。": "这座城市的人口增长很快。",
            "大家都很努カ。": "大家都很努力。",
            "入囗处有保安。": "入口处有保安。",
            "这是—个好办法。": "这是一个好办法。",
        },
        right=["部首⼈在第二画。", "他喜欢唱卡拉OK（カラオケ）。", "北京—天津的列车开了。", "结论是——个个都行。"],
        find=any_of(_radicals, _other_scripts, _dashes),
    ),
    Rule(
        name="script.digit",
        title=Wording("A letter in place of a digit", "数字中混入形似的字母"),
        source=cite("GB/T 15835—2011"),
        message=Wording("{old} has a letter where {new} has a digit", "“{old}”中混入了字母，应为“{new}”"),
        kind="spelling",
        wrong={"工程于2O25年完工。": "工程于2025年完工。", "共有l20人参加，增长了1O%。": "共有120人参加，增长了10%。"},
        right=["H2O2是过氧化氢。", "这是O2O平台。", "加入10l水。", "他买了i5处理器。"],
        find=matching(
            "[1-9lI](?<![A-Za-z0-9_.\\\\/-].)[0-9OoОΟlI.]{1,8}(?= ?(?:[%％年月日万亿元人名个岁吨米天]|公[里斤顷]))",
            lambda match: match[0].translate(_DIGITS),
            when=_is_number,
        ),
    ),
]
