"""Characters that do not belong in simplified text: traditional ones and 异体字."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import AhoCorasick

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.exemptions import enclosure, follows_surname, is_classical, is_in_title
from jiaodui.checks.rules.forms import matcher_of
from jiaodui.checks.rules.patterns import any_of, compiled, hit_at
from jiaodui.checks.rules.surroundings import sentence_after, sentence_before
from jiaodui.lexicon.lists import rows_of
from jiaodui.lexicon.segmentation import words_over
from jiaodui.text.script import han_of, to_simplified, to_traditional, traditional_lead

# Simplified text keeps these pronouns on purpose.
_KEPT = "妳牠祂"
# More than this within a few characters are a passage in the other script.
_MOST_STRAYS, _NEAR = 2, 4
_LINES_TO_A_STRAY, _SHORTEST_LINE = 3, 5
_ABOUT_SCRIPT = (
    "[繁简异正俗][体體]|古字|本字|通假|简化|写作|写成|写法|字形|[原又亦也或古]作|日[文语]|[韩朝]文|汉字|字符"
)
_ASIDES = {"（": "）", "(": ")", "【": "】", "[": "]"}
# 著 is simplified script too, in the senses of writing and of standing out.
_ZHU = "[显卓昭名巨专原论编译合撰遗拙土新旧所之无等较颇尤最而执主知]著|著[名作称述者书录文有于《〈]"
_OWN_SENSE = "乾[隆坤卦清元陵县安道宁符德]|[承萧]乾|幺麽"
_WAITING = "(?:[都就先你我他她直]|[在还正][^，。、]{0,4})等著$"


@cache
def _standard_forms() -> dict[str, dict[str, str]]:
    return {
        kind: {pair[0]: pair[1] for pair in pairs if pair[0] not in _KEPT} for kind, *pairs in rows_of("characters")
    }


@cache
def _matcher(kind: str) -> AhoCorasick:
    return matcher_of([*_standard_forms()[kind]])


def _is_among_simplified(text: str, at: int) -> bool:
    """False in a quotation, a title or a sentence that is traditional or classical, or that speaks of characters."""
    sentence = sentence_before(text, at) + sentence_after(text, at + 1)
    held = enclosure(text, at, at + 1) or enclosure(text, at, at + 1, _ASIDES)
    if held and traditional_lead(held.replace(text[at], "", 1)) >= 0:
        return False
    is_exempt = compiled(_ABOUT_SCRIPT).search(sentence_before(text, at) + sentence_after(text, at)) or is_in_title(
        text, at, at + 1
    )
    lead = traditional_lead(sentence) or traditional_lead(text[max(0, at - 100) : at] + text[at + 1 : at + 100])
    return lead < 0 and not (is_exempt or is_classical(text, at, at + 1))


def _makes_word(text: str, at: int, char: str) -> bool:
    left = text[max(0, at - 4) : at]
    return len(words_over(left + char + text[at + 1 : at + 5], len(left), len(left) + 1)[0].text) > 1


def _strays(text: str, kind: str) -> Iterator[Hit]:
    forms = _standard_forms()[kind]
    for _, at, end in _matcher(kind).find_matches_as_indexes(text):
        is_crowded = sum(char in forms for char in text[max(0, at - _NEAR) : end + _NEAR]) > _MOST_STRAYS
        if is_crowded or not _is_among_simplified(text, at) or follows_surname(text, at):
            continue
        # A name may keep an old form. If the standard form completes a word, it is no name.
        may_be_name = kind == "variant" or follows_surname(text, max(0, at - 1))
        if not may_be_name or _makes_word(text, at, forms[text[at]]):
            yield Hit(at, end, forms[text[at]])


def _is_particle(text: str, at: int) -> bool:
    """Whether this 著 stands for 着."""
    if compiled(_WAITING).search(text, max(0, at - 6), at + 1):
        return not text.startswith(("名", "作", "述"), at + 1)
    if not at or compiled(_ZHU).search(text, at - 1, at + 2):
        return False
    word = words_over(text, at - 1, at)[0]
    return _makes_word(text, at, "着") or (word.tag == "v" and word.end == at)


def _traditional_senses(context: Context) -> Iterator[Hit]:
    """Standard characters in a sense that only traditional script gives them."""
    text = context.text
    for match in compiled("[著於乾麽]").finditer(text):
        at, usual = match.start(), {"著": "着", "於": "于", "乾": "干", "麽": "么"}[match[0]]
        if match[0] == "著":
            is_stray = _is_particle(text, at)
        else:
            is_stray = _makes_word(text, at, usual) and not compiled(_OWN_SENSE).search(text, max(0, at - 1), at + 2)
        if is_stray and not follows_surname(text, at) and _is_among_simplified(text, at):
            yield hit_at(match, usual)


def _lines_by_script(text: str) -> Counter[bool]:
    leads = map(traditional_lead, text.splitlines())
    return Counter(lead > 0 for lead in leads if lead)


def _lines_in_the_other_script(context: Context) -> Iterator[Hit]:
    """One line between others, which is no quotation. Where such lines are many, the text means to have both."""
    text, counts = context.text, context.counts(_lines_by_script)
    if not 0 < _LINES_TO_A_STRAY * counts[not context.traditional] <= counts[context.traditional]:
        return
    sign, convert = (-1, to_traditional) if context.traditional else (1, to_simplified)
    lines = list(compiled(r"\S[^\n]*").finditer(text))
    leads = [sign * traditional_lead(line[0]) for line in lines]
    for index, line in enumerate(lines):
        near = slice(max(0, index - 1), index + 2)
        if leads[index] < 2 or sum(lead > 0 for lead in leads[near]) > 1 or len(han_of(line[0])) < _SHORTEST_LINE:
            continue
        around = "\n".join(each[0] for each in lines[near])
        is_quoted = compiled("[“「『《]").search(line[0]) or (index and lines[index - 1][0].endswith(("：", ":")))
        is_whole = sign * traditional_lead("".join(c for c in line[0] if convert(c) == c)) == 0
        if is_whole and not (is_quoted or compiled(_ABOUT_SCRIPT).search(around) or is_classical(text, *line.span())):
            yield Hit(*line.span(), convert(line[0]))


RULES = [
    Rule(
        name="script.traditional",
        title=Wording("A traditional character astray in simplified text", "简体文本中夹杂的繁体字"),
        source=cite("通用规范汉字表"),
        message=Wording("{old} is the traditional form of {new}", "“{old}”是“{new}”的繁体"),
        kind="spelling",
        simplified_only=True,
        wrong={
            "库房門窗必须完好，自觉接受群眾监督。": "库房门窗必须完好，自觉接受群众监督。",
            "她笑著说，这位著名作家还在门外等著。": "她笑着说，这位著名作家还在门外等着。",
            "这是一个关於乾净饮水的问题。": "这是一个关于干净饮水的问题。",
        },
        right=[
            "“门”的繁体是“門”。",
            "本书另有繁體中文版。",
            "招牌上写着“歡迎光臨”四个字。",
            "这本书为鲁迅所著，乾隆年间还没有。",
            "這是一份繁體中文的文件。",
        ],
        find=any_of(lambda context: _strays(context.text, "traditional"), _traditional_senses),
    ),
    Rule(
        name="script.line",
        title=Wording("A line in the other script than the rest", "整行的繁简与全文不一致"),
        source=Wording("the document's own usage", "文中的用法"),
        kind="spelling",
        tallies=[_lines_by_script],
        wrong={"先把锅烧热\n再倒进鸡蛋\n這樣就不會粘鍋\n撒点葱花": "先把锅烧热\n再倒进鸡蛋\n这样就不会粘锅\n撒点葱花"},
        right=["我们来到门口\n对联上写着：\n歡迎來到這裡\n这是老规矩"],
        find=_lines_in_the_other_script,
    ),
    Rule(
        name="style.variant.character",
        title=Wording("A variant character that the standard has retired", "已淘汰的异体字"),
        source=cite("通用规范汉字表"),
        message=Wording("{old} is a variant of the standard {new}", "“{old}”是“{new}”的异体字"),
        profile="publishing",
        kind="spelling",
        simplified_only=True,
        wrong={"我们对现场进行了检査。": "我们对现场进行了检查。", "远处的山峯还积着雪。": "远处的山峰还积着雪。"},
        right=["这幅画是张峯送给毕昇纪念馆的。"],
        find=lambda context: _strays(context.text, "variant"),
    ),
]
