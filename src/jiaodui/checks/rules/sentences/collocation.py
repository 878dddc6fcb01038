"""搭配不当: a verb that does not go with its object or its subject."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Wording
from jiaodui.checks.rules.confirming import confirmed
from jiaodui.checks.rules.patterns import Match, compiled, hit_at
from jiaodui.checks.rules.sentences.parts import END, fault
from jiaodui.lexicon.segmentation import words_of

# Nouns, the verbs that do not go with them, and the one that does.
_MISMATCHES = (
    ("水平|质量|素质|觉悟", "增加|增多|扩大|加大", "提高"),
    ("水平", "改善|改进|培养|加强", "提高"),
    ("效率", "扩大|加大|加强|增多", "提高"),
    ("力度", "提高|扩大|加快", "加大"),
    ("步伐", "提高|增加|加强|扩大", "加快"),
    ("速度", "扩大|加强", "加快"),
    ("规模|范围", "加强|增强|加快", "扩大"),
    ("信心|体质", "扩大|加大|加快", "增强"),
    ("作用", "发扬", "发挥"),
    ("传统|作风", "发挥", "发扬"),
    ("错误|缺点", "改善", "改正"),
    ("负担", "缩小|缩短", "减轻"),
    ("差距", "减轻", "缩小"),
    ("权利", "履行", "行使"),
    ("义务", "行使", "履行"),
    ("建议|意见", "采取", "采纳"),
    ("措施", "采纳", "采取"),
    ("眼界", "增长|增加|增强", "开阔"),
    ("习惯", "养育", "养成"),
)
_VERBS = "|".join(dict.fromkeys(verb for _, verbs, _ in _MISMATCHES for verb in verbs.split("|")))
_NOUNS = "|".join(dict.fromkeys(noun for nouns, _, _ in _MISMATCHES for noun in nouns.split("|")))
_FITTING = {
    (v, n): fitting for nouns, verbs, fitting in _MISMATCHES for v in verbs.split("|") for n in nouns.split("|")
}
# 水平 is also a measured level and 质量 a mass, and those do grow in amount.
_OF_SKILL = (
    "业务|技术|生活|管理|服务|教学|写作|阅读|文化|知识|理论|英语|外语|汉语|思想|工作|医疗|专业|认识|科研|产品|工程"
)
_DEGREE = "(?:明显|显著|很大的?|较大的?|大幅度?|不断|逐步|进一步|大大|日益|普遍)"
_OBJECT = f"(?P<at>{_VERBS})(?![的和与及])了?(?P<between>[一-鿿]{{0,6}}?)(?P<noun>{_NOUNS}){END}"
_FAR_OBJECT = f"(?P<at>{_VERBS})(?![的和与及])[一-鿿]{{0,14}}?(?P<noun>{_NOUNS})"
_SUBJECT = f"(?P<noun>{_NOUNS})[也都]?(?:有了|得到了?|有所|在)?{_DEGREE}?(?P<at>{_VERBS})了?{END}"


def _is_meant_so(match: Match) -> bool:
    left = match.string[max(0, match.start("noun") - 3) : match.start("noun")]
    return match["noun"] not in ("水平", "质量") or bool(compiled(f"(?:{_OF_SKILL})的?$").search(left))


def _governs(between: str) -> bool:
    """Not if another verb, a conjunction or another of the nouns stands before the noun. 执法力度 is one phrase."""
    words = words_of(between)
    if words and words[-1].tag == "v" and words[-1].text not in _FITTING.values():
        words.pop()
    return not any(word.tag in ("v", "c", "p", "d") or word.text in _NOUNS.split("|") for word in words)


def _mismatches(context: Context, pattern: str) -> Iterator[Hit]:
    for match in compiled(pattern).finditer(context.text):
        fitting = _FITTING.get((match["at"], match["noun"]))
        if fitting and _is_meant_so(match) and _governs(match.groupdict().get("between", "")):
            yield hit_at(match, fitting)


def _likely(context: Context) -> Iterator[Hit]:
    """The object may be far off, or the clause go on after it."""
    certain = {hit.start for hit in _mismatches(context, _OBJECT)}
    for match in compiled(_FAR_OBJECT).finditer(context.text):
        fitting = _FITTING.get((match["at"], match["noun"]))
        if not fitting or match.start() in certain or not _is_meant_so(match):
            continue
        if confirmed(context, *match.span("at"), [fitting]):
            yield hit_at(match, fitting)


_MESSAGE = Wording("{noun} goes with {new}, not {old}", "“{noun}”应与“{new}”搭配，不与“{old}”搭配")

RULES = [
    fault(
        "collocation.object",
        Wording("A verb that does not go with its object", "动词与宾语搭配不当"),
        lambda context: _mismatches(context, _OBJECT),
        message=_MESSAGE,
        wrong={"要改善人民的生活水平。": "要提高人民的生活水平。", "党员要发扬模范作用。": "党员要发挥模范作用。"},
        right=["要改善条件提高生活水平。", "要增加投入的力度。"],
    ),
    fault(
        "collocation.subject",
        Wording("A verb that does not go with its subject", "主语与谓语搭配不当"),
        lambda context: _mismatches(context, _SUBJECT),
        message=_MESSAGE,
        wrong={"保护员的业务水平有了明显增加。": "保护员的业务水平有了明显提高。"},
        right=["患者的血糖水平明显增加。", "这种病由不良的饮食习惯造成。"],
    ),
    fault(
        "collocation.likely",
        Wording("A verb that does not go with an object further off", "动词与相隔较远的宾语搭配不当（由模型确认）"),
        _likely,
        message=_MESSAGE,
        needs_encoder=True,
        wrong={"我们要努力扩大产品质量和服务水平。": "我们要努力提高产品质量和服务水平。"},
        right=["要发扬优良传统并发挥模范作用。"],
    ),
]
