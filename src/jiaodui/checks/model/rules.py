"""The rules that the model's findings go by."""

from jiaodui.checks.rule import Rule, Wording
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.text.edit import Edit

_SOURCE = Wording("the model", "模型")


def _error(name: str, title: Wording, wrong: str, right: str) -> Rule:
    return Rule(name=name, title=title, source=_SOURCE, safe=True, wrong={wrong: right}, right=[right])


def _taste(name: str, title: Wording, wrong: str, right: str) -> Rule:
    return Rule(
        name=name,
        title=title,
        source=_SOURCE,
        profile="publishing",
        general_at_high=True,
        safe=True,
        wrong={wrong: right},
        right=[right],
    )


RULES = [
    _error(
        "spelling.character",
        Wording("A wrong character that sounds or looks like the right one", "音近或形近的别字"),
        "祝你身体建康！",
        "祝你身体健康！",
    ),
    _error(
        "spelling.particle",
        Wording("的, 地 and 得 mixed up", "“的”“地”“得”混用"),
        "他跑的很快。",
        "他跑得很快。",
    ),
    _error("grammar.extra", Wording("An extra character or word", "多字"), "这是我的的书。", "这是我的书。"),
    _error(
        "grammar.missing",
        Wording("A missing character or word", "漏字"),
        "他迫不及地打开了信。",
        "他迫不及待地打开了信。",
    ),
    _error(
        "grammar.order",
        Wording("Characters or words in the wrong order", "字词颠倒"),
        "我们要护保环境。",
        "我们要保护环境。",
    ),
    _error(
        "grammar.word_choice",
        Wording("A word that does not fit", "用词不当"),
        "他的汉语水平增加了。",
        "他的汉语水平提高了。",
    ),
    _error(
        "grammar.punctuation",
        Wording("A mark that the sentence lacks, or that does not suit it", "标点缺漏或与句意不合"),
        "你叫什么名字。",
        "你叫什么名字？",
    ),
    _taste(
        "style.disputed",
        Wording("A form on which careful writers differ, such as 其它 or 做 for 作", "有分歧的写法，如“其它”“做/作”"),
        "其它问题以后再谈。",
        "其他问题以后再谈。",
    ),
    _taste(
        "style.optional",
        Wording("A word that may be added or left out", "可加可不加的字词"),
        "我们对这个问题进行了深入的研究。",
        "我们对这个问题进行了深入研究。",
    ),
    _taste(
        "style.comma",
        Wording("A comma that may be added or left out", "可加可不加的逗号"),
        "如果明天下雨我们就不去了。",
        "如果明天下雨，我们就不去了。",
    ),
]


TASTE = frozenset(rule.name for rule in RULES if rule.family == "style")


def rule_of(edit: Edit) -> str:
    if edit.kind != "spelling":
        return f"grammar.{edit.kind}"
    return "spelling.particle" if {edit.original, edit.replacement} <= PARTICLES else "spelling.character"
