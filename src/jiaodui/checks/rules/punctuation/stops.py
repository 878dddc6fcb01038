"""Commas, colons and the marks that end a sentence: too many, or in the wrong place."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.habits import is_habit
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.punctuation import standard
from jiaodui.checks.rules.surroundings import HAN, after, follows, in_prose, precedes

_STRONGEST_FIRST = "？！。：；，、"
_DOUBLED = (
    r"[，、；：。？！](?<=[\w”’》）」\ufffc%].)"
    r"(?:(?<=，)，+|(?<=[，、；：。])[，、；：。]|(?<=\w[？！])[，。]|(?<=。)[”」]。)(?![，、；：。？！])"
)
_HEADING = r"^[ \u3000]*(?:第[一二三四五六七八九十百\d]+[章节][ \u3000]|[图表] ?\d+(?:[.-]\d+)?[ \u3000])"
_DESCRIBES = "[是为了]|所示|显示|表明|说明|给出|列出|可见|介绍|讨论|描述|[章节] [会将]|\\d [中里]"
_INDIRECT = (
    r"(?:研究|探讨|讨论|分析|查明|查清|弄清|搞清|说明|解释|介绍|明确|知道|清楚|明白|了解)"
    r"[^，。；：！？“”\n]{0,12}(?:如何|怎样|怎么|是否|能否|会不会|为什么|什么|哪|谁)[^，。；：！？“”\n]{0,24}(?P<at>？)"
)
_STATES = (
    r"(?:^|[。！；，])(?:请(?![问教])|[^，。；：！？“”]{0,10}(?:正在|必须|应当|已经|还没有|尚未|本文|[我他她]们?也?不|谁也不|我们[要将]))"
    r"[^，。；：！？“”]{0,10}"
)
_ASKS = "[吗呢么吧你您]？|[你您]|难道|是不是|有没有"


def _full_stops(text: str) -> dict[str, int]:
    return {"。。": text.count("。。"), "。": text.count("。")}


def _doubled(context: Context) -> Iterator[Hit]:
    counts = context.counts(_full_stops)
    for match in compiled(_DOUBLED).finditer(context.text):
        marks = match[0]
        if marks == "。。" and is_habit(context, counts["。。"], counts["。"]):
            continue
        if marks == "：：" and context.text[match.end() : match.end() + 1].isalnum():
            continue  # It joins the parts of a name, as :: does.
        if len(marks) == 3 and marks[0] == "。":
            yield Hit(match.end() - 1, match.end(), "")
        elif not (marks[0] in "？！" and follows(match, "[A-Za-z]")):
            kept, *others = sorted({*marks}, key=_STRONGEST_FIRST.index)
            yield Hit(*match.span(), kept, alternatives=tuple(others))


def _toned_down(match: Match) -> str:
    return "？！" if len({*match[0]}) > 1 else match[0][:3]


def _stop_after_heading(context: Context) -> Iterator[Hit]:
    text = context.text
    numbered = (match.start() for match in compiled(_HEADING).finditer(text))
    for start in {*context.layout.headings, *numbered}:
        line = after(text, start, 60).rstrip()
        is_sentence = start not in context.layout.headings and compiled(f"，|{_DESCRIBES}").search(line)
        if len(line) < 40 and line.endswith("。") and line.count("。") == 1 and not is_sentence:
            yield Hit(start + len(line) - 1, start + len(line), "")


def _is_statement(match: Match, context: Context) -> bool:
    asked_outright = follows(match, "(?:[你您谁]|如何|怎[么样]|是否|能否|为什么|什么|哪)[^也。！？]*", 30)
    asks = asked_outright or compiled(_ASKS).search(match[0]) or precedes(match, "还是")
    return follows(match, _STATES, 30) and not asks


RULES = [
    Rule(
        name="punctuation.doubled",
        title=Wording("Two marks where one belongs", "标点重复或连用"),
        message=Wording("one mark is enough here", "此处只需一个标点"),
        source=standard(),
        kind="punctuation",
        find=_doubled,
        tallies=[_full_stops],
        wrong={
            "雨停了，，我们出发。": "雨停了，我们出发。",
            "大家都到齐了，。": "大家都到齐了。",
            "他说：“走吧。”。": "他说：“走吧。”",
        },
        right=["真的吗？！", "归入“网络：：配置”一类。", "常用的点号有“，。；”等。", "好吧。。那就这样。。"],
    ),
    Rule(
        name="punctuation.emphasis",
        title=Wording("More than three ？ or ！, or ！ before ？", "问号、叹号叠用超过三个，或叹号在问号之前"),
        message=Wording("at most three in a row, and ？ before ！", "问号、叹号最多叠用三个，连用时问号在前"),
        source=standard("4.2.3.3, 4.3.3.3, 4.3.3.4"),
        profile="publishing",
        find=matching("[？！]{2,}", _toned_down),
        wrong={"快跑！！！！！": "快跑！！！", "你竟敢骗我！？": "你竟敢骗我？！"},
        right=["快跑！！！", "你竟敢骗我？！"],
    ),
    Rule(
        name="punctuation.colon",
        title=Wording("A colon within another's reach", "冒号套用"),
        message=Wording("a sentence takes one colon; reword one of them", "一个句子里冒号不宜套用"),
        source=cite("图书编校质量差错认定细则 第31条"),
        profile="publishing",
        kind="punctuation",
        find=matching(
            rf"：(?<=[{HAN}]：)[{HAN}]{{1,12}}(?P<at>：)(?=[{HAN}])",
            when=lambda match, _: follows(match, "通知|如下|指出|规定|认为|表示|强调|要求|说|是|注意|提醒"),
        ),
        wrong={"现通知如下：时间：明天上午。": None},
        right=["时间：明天上午；地点：礼堂。", "他说：“注意：路滑。”", "通知如下：\n时间：明天上午。"],
    ),
    Rule(
        name="punctuation.quote_stop",
        title=Wording("A full stop outside a whole quotation", "完整引语的句号放在了引号之外"),
        message=Wording("a whole quotation keeps its stop inside", "独立引语的句号应放在引号之内"),
        source=cite("图书编校质量差错认定细则 第32条"),
        profile="publishing",
        find=any_of(
            matching(r"：(?<=[说道问答曰喊嘱出调示]：)“[^“”\n]{1,300}(?<=\w)(?P<at>”。)", "。”"),
            matching(r"：(?<=[说道问答曰喊嘱出调示]：)“[^“”\n]{1,300}[？！]”(?P<at>。)", ""),
        ),
        wrong={"她说：“我明天就回来”。": "她说：“我明天就回来。”"},
        right=["她说自己“明天就回来”。"],
    ),
    Rule(
        name="punctuation.heading_stop",
        title=Wording("A full stop after a heading or a caption", "标题或图题、表题末尾用了句号"),
        message=Wording("a heading or a caption ends without a full stop", "标题、图题和表题末尾不用句号"),
        source=standard(),
        profile="publishing",
        find=_stop_after_heading,
        wrong={"第一章 总则。": "第一章 总则", "图2 系统结构。": "图2 系统结构"},
        right=["（一）自查阶段。各单位先行自查。", "图2 给出了系统的结构。", "第一章 我是谁？"],
    ),
    Rule(
        name="punctuation.line_start",
        title=Wording("A paragraph that starts with a comma or a stop", "点号出现在段首"),
        message=Wording("{old} belongs at the end of the line before", "“{old}”不应出现在行首"),
        source=standard(),
        profile="publishing",
        kind="punctuation",
        find=matching(rf"\n(?<=[{HAN}]\n)(?P<at>[，。；、？！])(?=[{HAN}])"),
        wrong={"雨停了\n，我们出发。": None},
        right=["雨停了，\n我们出发。", "他走了\n……再也没回来。"],
    ),
    Rule(
        name="punctuation.question",
        title=Wording("A question mark after a statement", "陈述句或祈使句末尾用了问号"),
        message=Wording("this sentence holds a question word but asks nothing", "句中虽有疑问词，但全句不是问句"),
        source=standard(),
        profile="publishing",
        find=matching(
            _INDIRECT, "。", when=lambda match, context: _is_statement(match, context) and in_prose(match, context)
        ),
        wrong={"专家正在研究事故是怎样发生的？": "专家正在研究事故是怎样发生的。"},
        right=["你知道事故是怎样发生的？", "请问你了解如何报名吗？", "我们应当如何研究什么是美？"],
    ),
]
