"""Spaces and unseen characters that OCR, PDF and web pages leave in a text."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.habits import is_habit
from jiaodui.checks.rules.numerals import DIGITS
from jiaodui.checks.rules.patterns import Match, any_of, compiled, hit_at
from jiaodui.checks.rules.punctuation import standard
from jiaodui.checks.rules.surroundings import HAN, after, before, follows, in_prose, precedes
from jiaodui.lexicon.segmentation import is_listed, words_of, words_over

_SPACE = "[ \xa0]"
_MARKS = "，。、；：？！"
_SPACED_OUT = (
    rf"[{HAN}](?={_SPACE})(?<![{HAN}].)(?:{_SPACE}[{HAN}{_MARKS}](?![{HAN}])){{6,200}}(?:{_SPACE}?[{_MARKS}])?"
)
_BETWEEN_HAN = rf"{_SPACE}(?<=[{HAN}].)(?=[{HAN}])"
# Markdown needs the space in `**好。** 他说`, so after a mark only those count that seldom end an emphasis.
_BESIDE_MARK = rf"{_SPACE}(?:(?<=[{HAN}].){_SPACE}?(?=[{_MARKS}])|(?<=[{HAN}][，、；].)(?=[{HAN}]))"
_UNSEEN = "[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
_INVISIBLE = rf"{_UNSEEN}(?<=[{HAN}].){_UNSEEN}*+(?=[{HAN}{_MARKS}])"
_LATIN_EDGE = rf"(?<=[{HAN}]) ?(?=[A-Za-z]{{2}})|(?<=[A-Za-z]{{2}}) ?(?=[{HAN}])"
_LEAST_TO_A_HABIT = 5
_SETS_OFF = 16
"""A link or a word in bold may have a space on both sides, this far apart."""


def _spaced_out(context: Context) -> Iterator[Hit]:
    """A title is spaced on purpose, and so is a list of characters, but neither is a sentence."""
    for match in compiled(_SPACED_OUT).finditer(context.text):
        joined = "".join(match[0].split())
        in_words = sum(len(word.text) for word in words_of(joined) if len(word.text) > 1)
        if compiled("[，。？！]").search(joined) and 3 * in_words > len(joined):
            yield hit_at(match, joined)


def _spaces(text: str) -> dict[str, int]:
    return {"beside": len(compiled(_BESIDE_MARK).findall(text)), "marks": sum(map(text.count, _MARKS))}


def _sets_off(match: Match) -> bool:
    return follows(match, f"{_SPACE}[^{_MARKS}]+", _SETS_OFF) or precedes(
        match, f"[^{_MARKS}\n]{{1,{_SETS_OFF}}}?{_SPACE}"
    )


def _in_a_word(context: Context) -> Iterator[Hit]:
    text = context.text
    for match in compiled(_BETWEEN_HAN).finditer(text):
        left, right = before(text, match.start()), after(text, match.end())
        # Without marks, as in a subtitle or a form, a space stands for a pause or aligns a label.
        is_in_sentence = compiled("[，。；？！]").search(right) and compiled(f"[{HAN}]{{5}}").search(
            left[-4:] + right[:4]
        )
        if not is_in_sentence or _sets_off(match) or left.endswith(tuple(DIGITS + "十两百千")):
            continue
        for word in words_over(left + right, len(left), len(left)):
            halves = word.text[: len(left) - word.start], word.text[len(left) - word.start :]
            are_words = len(words_of(left[-8:])[-1].text) > 1 and len(words_of(right[:8])[0].text) > 1
            if not are_words and not all(len(half) > 1 and is_listed(half) for half in halves):
                yield hit_at(match, "")


def _beside_a_mark(context: Context) -> Iterator[Hit]:
    counts = context.counts(_spaces)
    if not is_habit(context, counts["beside"], counts["marks"] - counts["beside"]):
        for match in compiled(_BESIDE_MARK).finditer(context.text):
            is_label = precedes(match, "：") and follows(match, r"^\s*\w{1,4}")
            # After such a word the space is itself spoken of, or is what is left of a tag.
            is_object = follows(match, "[如为是符]")
            if not (is_label or is_object or _sets_off(match)) and in_prose(match, context):
                yield hit_at(match, "")


def _invisible(context: Context) -> Iterator[Hit]:
    for match in compiled(_INVISIBLE).finditer(context.text):
        yield hit_at(match, "", code=f"U+{ord(match[0][0]):04X}")


def _latin_edges(text: str) -> Iterator[str]:
    return iter(compiled(_LATIN_EDGE).findall(text))


def _against_the_habit(context: Context) -> Iterator[Hit]:
    counts = context.counts(_latin_edges)
    usual, odd = sorted((" ", ""), key=counts.__getitem__, reverse=True)
    if counts[usual] >= _LEAST_TO_A_HABIT * counts[odd] > 0:
        for match in compiled(_LATIN_EDGE).finditer(context.text):
            # A space also follows a heading's number or a label.
            is_apart = follows(match, r"卡拉|^\s*(?:第\w{1,4}[章节条]|附录|[图表])") or precedes(match, "K歌")
            if match[0] == odd and not is_apart and (in_prose(match, context) or precedes(match, ".{0,40}[，。]")):
                yield hit_at(match, usual)


RULES = [
    Rule(
        name="script.invisible",
        title=Wording("An invisible character within Chinese text", "中文里夹有不可见字符"),
        message=Wording("the invisible {code} here defeats searching", "此处有不可见字符 {code}，会妨碍搜索"),
        source=cite("Unicode UAX #44"),
        safe=True,
        kind="extra",
        find=_invisible,
        wrong={"保存配\u200b置以后，需要重启。": "保存配置以后，需要重启。"},
        right=["一家人👨\u200d👩\u200d👧都来了。"],
    ),
    Rule(
        name="punctuation.space",
        title=Wording("A stray space within a word or beside a Chinese mark", "词语中间或中文标点旁多了空格"),
        message=Wording("Chinese takes no space here", "此处不应有空格"),
        source=standard(),
        kind="punctuation",
        find=any_of(_spaced_out, _in_a_word, _beside_a_mark),
        tallies=[_spaces],
        wrong={
            "明 天 上 午 全 体 开 会 。": "明天上午全体开会。",
            "学校决定扩大招 生规模，增加宿舍。": "学校决定扩大招生规模，增加宿舍。",
            "雨停以后 ，我们就出发。": "雨停以后，我们就出发。",
            "雨停以后， 我们就出发。": "雨停以后，我们就出发。",
        },
        right=["关 于 召 开 年 会 的 通 知", "姓 名：张三，男。", "我们到了 大家请下车", "详见 安装指南 。"],
    ),
    Rule(
        name="punctuation.latin_space",
        title=Wording("Spacing between Chinese and Latin against the text's habit", "中西文之间的空格与全文不一致"),
        message=Wording(
            "the rest of the text spaces Chinese and Latin the other way", "中西文之间是否加空格，全文应当一致"
        ),
        source=Wording("the document's own usage", "文中的用法"),
        profile="publishing",
        kind="punctuation",
        find=_against_the_habit,
        tallies=[_latin_edges],
        wrong={
            "先装 Python 和 Git，再用 pip 安装Docker。": "先装 Python 和 Git，再用 pip 安装 Docker。",
            "先装Python和Git，再用pip安装 Docker。": "先装Python和Git，再用pip安装Docker。",
        },
        right=["先装Python，再装 Git。"],
    ),
]
