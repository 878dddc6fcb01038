"""A Latin keyboard's marks in Chinese sentences."""

from collections import Counter
from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, paired
from jiaodui.checks.rules.exemptions import enclosure
from jiaodui.checks.rules.habits import is_habit
from jiaodui.checks.rules.patterns import Match, compiled
from jiaodui.checks.rules.punctuation import standard
from jiaodui.checks.rules.punctuation.mentions import is_spoken_of
from jiaodui.checks.rules.punctuation.names import parts_a_name
from jiaodui.checks.rules.surroundings import HAN, after, before, follows, in_prose, precedes

_FULL_WIDTH = dict(zip(",;:?!.", "，；：？！。", strict=True))
_CLOSED, _OPENED = f"[{HAN}”’》）」』]", f"[{HAN}“‘《「『]"
_HALF_WIDTH = (
    rf"[,;:?!.](?:(?<={_CLOSED}[,;:?!]) ?(?=[{HAN}“‘《「『”’」』A-Za-z0-9]|$)"
    rf'|(?<=[{HAN}]"[,;]) ?(?=[{HAN}])'
    rf"|(?<=[A-Za-z0-9%][,;]) ?(?={_OPENED})"
    # Between two characters, a point may as well be a name's dot or a field's.
    rf"|(?<=[{HAN}]{{2}}{_CLOSED}\.)(?: ?$|(?=[”」])| (?={_OPENED}))|(?<=[{HAN}]{{5}}\.)(?=[{HAN}]{{5}})"
    rf"|(?<=[{HAN}]{{2}}[了）”》」]\.)(?=[{HAN}]{{3}}))"
)
_STRAIGHT = r'"(?<![A-Za-z0-9"]")(?P<inside>[^"“”\n]{1,200})"(?!")'
_BRACKETED = rf"\((?<![A-Za-z_\]]\()(?=[^()（）\n]{{0,80}}[{HAN}])[^()（）\n]{{1,200}}\)"
_REFERENCE = (
    r"\[(?:[A-Z]|DB|CP|EB)(?:/[A-Z]{2})?\](?:\.|//)|^\s*[\[［]\d{1,3}[\]］][^。，]{1,40}?[^\d]\.[^。]*$"
    r"|[^\d]\. ?[^，。]{1,40}, ?(?:1[89]|20)\d\d(?:[.(]|, ?\d|: ?\d|$)"
)
"""GB/T 7714's references take half-width marks. One is known by its type, its number, or its source and year."""
_ABOUT_FIELDS = "输入|格式|表头|分隔|逗号"
_TEMPLATE = r"[\w<>-]{1,8}(?:[:;!.][\w<>-]{1,8})+"
_NAMES_A_FORM = "(?:格式|形式|形如|写成|写作|写法|语法)[是为如]?[：:]? ?"
_FIELD = "(?:名|名称|[号符键值]|地址|路径|端口|主机|密码|标签|版本|单元格|字段)"


def _widths(text: str) -> Counter[str]:
    half = Counter(match[0][0] for match in compiled(_HALF_WIDTH).finditer(text))
    return half + Counter({mark: text.count(mark) for mark in _FULL_WIDTH.values()})


def _is_in_a_reference(match: Match) -> bool:
    text, start = match.string, match.start()
    return bool(compiled(_REFERENCE).search(before(text, start, 120) + after(text, start, 120)))


def _is_data(match: Match, context: Context) -> bool:
    """A reference, comma-separated values or, in `general`, any line that shows no sign of being a sentence."""
    if _is_in_a_reference(match):
        return True
    line = before(match.string, match.start()) + after(match.string, match.start())
    is_row = compiled(r"(?:[^,，。！？]{0,12},){2,}[^,，。！？.?!]{0,12}").fullmatch(line)
    is_quoted_row = compiled(_ABOUT_FIELDS).search(line) and compiled(r"\w{1,4}(?:,\w{1,4})+").fullmatch(
        enclosure(match.string, *match.span())
    )
    return bool(is_row or is_quoted_row) or not (
        context.strict or len(line) > 40 or compiled("[，。；！？]").search(line)
    )


def _is_syntax(match: Match) -> bool:
    """The mark is spoken of, or joins the parts of a form such as 主机:端口, or is in a command's usage."""
    text, mark = match.string, match[0][0]
    lead, rest = before(text, match.start()), after(text, match.end())
    if is_spoken_of(lead, mark, rest) or follows(match, r"(?:^|\s)--?[a-z][a-z-]*[ =]\S*", 30):
        return True
    joins_fields = follows(match, _FIELD) and precedes(match, rf"\w{{0,4}}{_FIELD}|\w{{1,4}}[”」)）]")
    is_form = follows(match, rf"{_NAMES_A_FORM}\w{{1,8}}", 20) or precedes(match, r"\w{1,8} ?的?(?:格式|形式)")
    is_quoted = compiled(_TEMPLATE).fullmatch(enclosure(text, *match.span()))
    return mark in ":;!." and match[0] == mark and bool(joins_fields or is_form or is_quoted)


def _between_quoted_latin(match: Match) -> bool:
    return follows(match, "[A-Za-z] ?[”’]") and precedes(match, "[“‘][A-Za-z]")


def _half_width(context: Context) -> Iterator[Hit]:
    counts = context.counts(_widths)
    half, full = (sum(counts[mark] for mark in marks) for marks in (_FULL_WIDTH, _FULL_WIDTH.values()))
    if not context.strict and (not full or (half > 2 and half > full)):
        return
    for match in compiled(_HALF_WIDTH).finditer(context.text):
        mark = match[0][0]
        if is_habit(context, counts[mark], counts[_FULL_WIDTH[mark]]) or _is_data(match, context):
            continue
        is_ratio = mark == ":" and (
            compiled(r"比|:").search(after(context.text, match.end(), 12)) or follows(match, ":\\w+")
        )
        is_path = mark != "," and match.string[match.end() : match.end() + 1].isascii() and follows(match, "[/:@#].*")
        is_list = follows(match, r"[A-Za-z0-9], ?[A-Za-z0-9]+") or follows(match, r"[(\[][^)\]]*")
        is_list = is_list or _between_quoted_latin(match) or _is_syntax(match)
        if not (is_ratio or is_path or is_list or (mark == "." and parts_a_name(match))) and in_prose(match, context):
            yield Hit(*match.span(), _FULL_WIDTH[mark])


def _enclosing(match: Match, opener: str, closer: str, width: int = 1) -> tuple[Hit, Hit]:
    start, end = match.span()
    return paired(Hit(start, start + width, opener), Hit(end - width, end, closer))


def _straight_pairs(text: str) -> Iterator[Match]:
    for paragraph in compiled(r'"[^\n]*').finditer(text):
        # With an odd one among them, there is no telling which opens.
        if paragraph[0].count('"') % 2 == 0:
            pairs = compiled(r'"[^"]*"').finditer(text, *paragraph.span())
            yield from (pair for pair in pairs if compiled(_STRAIGHT).match(text, pair.start()))


def _quotes(text: str) -> dict[str, int]:
    return {'"': sum(1 for _ in _straight_pairs(text)), "“": text.count("“"), "「": text.count("「")}


def _straight_quotes(context: Context) -> Iterator[Hit]:
    counts = context.counts(_quotes)
    proper = counts["“"] + counts["「"]
    if is_habit(context, counts['"'], proper) or not (proper or context.strict):
        return
    opener, closer = "「」" if counts["「"] + context.traditional > counts["“"] else "“”"
    for pair in _straight_pairs(context.text):
        is_in_chinese = compiled(f"[{HAN}]").search(context.text, max(0, pair.start() - 1), pair.end())
        if is_in_chinese and in_prose(pair, context):
            yield from _enclosing(pair, opener, closer)


def _half_width_brackets(context: Context) -> Iterator[Hit]:
    for match in compiled(_BRACKETED).finditer(context.text):
        if in_prose(match, context) and not _is_in_a_reference(match):
            yield from _enclosing(match, "（", "）")


def _angle_brackets(context: Context) -> Iterator[Hit]:
    for match in compiled(rf"<<(?<!<<<)(?=\w{{0,9}}[{HAN}])[^<>\n]{{1,60}}>>").finditer(context.text):
        if in_prose(match, context):
            yield from _enclosing(match, "《", "》", width=2)


RULES = [
    Rule(
        name="punctuation.width",
        title=Wording("A half-width mark in a Chinese sentence", "中文句子里的半角标点"),
        message=Wording("a Chinese sentence takes the full-width {new}", "中文句子应使用全角标点“{new}”"),
        source=standard(),
        safe=True,
        find=_half_width,
        tallies=[_widths],
        wrong={
            "雨停了,我们出发吧。": "雨停了，我们出发吧。",
            "上午开会，下午讨论; 晚上休息。": "上午开会，下午讨论；晚上休息。",
            "他到了，你呢?": "他到了，你呢？",
            "天黑了，大家都回去了.": "天黑了，大家都回去了。",
        },
        right=[
            "雨停了,天晴了,我们出发吧。",
            "下面是标签。\n北京,上海",
            "会议8:30开始，共有1,200人参加。",
            "这部电影是克里斯托弗.诺兰执导的，很好看。",
            "请打开说明.txt，再调用 print(姓名,年龄)。",
            "这一课的生词有“river”, “bank”，都是名词，也都很常用。",
            "详见下文。\n[1] 王力.古代汉语[M].北京:中华书局,1999.",
            "详见下文。\n[3] 甲某. 乡村研究. 北京: 某某书店, 1985.",
            "语句以分号;结尾，地址写作“主机:端口”。",
            "The words 你好,再见 are the first that a learner meets。",
        ],
    ),
    Rule(
        name="punctuation.straight_quote",
        title=Wording("Straight quotes around Chinese", "中文用了直引号"),
        message=Wording("Chinese quotes open and close with different marks", "中文引号分前后，不用直引号"),
        source=standard(),
        find=_straight_quotes,
        tallies=[_quotes],
        wrong={'这叫“借景”，也叫"取景"。': "这叫“借景”，也叫“取景”。"},
        right=['这叫"借景"，也叫"取景"。', '“屏幕”宽 15"，写作 name = "张三"。'],
    ),
    Rule(
        name="punctuation.bracket_width",
        title=Wording("Half-width brackets around Chinese", "中文用了半角括号"),
        message=Wording("Chinese takes full-width brackets", "中文应使用全角括号"),
        source=standard(),
        profile="publishing",
        find=_half_width_brackets,
        wrong={"报名表(见附件)请于周五前交回。": "报名表（见附件）请于周五前交回。"},
        right=["中央处理器 (CPU) 很忙。", "调用 print(姓名) 即可。", "张三. 校对研究[J]. 某大学学报(哲学版), 2020."],
    ),
    Rule(
        name="punctuation.title_mark",
        title=Wording("Less-than and greater-than signs for title marks", "用小于号、大于号代替书名号"),
        message=Wording("a title stands in 《》", "书名号应写作“《》”"),
        source=standard(),
        kind="punctuation",
        find=_angle_brackets,
        wrong={"他在读<<红楼梦>>。": "他在读《红楼梦》。"},
        right=["左移写作 <<，右移写作 >>。"],
    ),
]
