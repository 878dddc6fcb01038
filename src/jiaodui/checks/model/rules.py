"""The rules that the model's findings go by."""

from dataclasses import replace

from jiaodui.checks.rule import Rule, Wording
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.text.edit import Edit

_SOURCE = Wording("the model", "模型")
_TITLES = {
    "spelling.character": Wording("A wrong character that sounds or looks like the right one", "音近或形近的别字"),
    "spelling.particle": Wording("的, 地 and 得 mixed up", "“的”“地”“得”混用"),
    "grammar.extra": Wording("An extra character or word", "多字"),
    "grammar.missing": Wording("A missing character or word", "漏字"),
    "grammar.order": Wording("Characters or words in the wrong order", "字词颠倒"),
    "grammar.word_choice": Wording("A word that does not fit", "用词不当"),
    "grammar.punctuation": Wording("A mark that the sentence lacks, or that does not suit it", "标点缺漏或与句意不合"),
    "style.disputed": Wording(
        "A form on which careful writers differ, such as 其它 or 做 for 作", "有分歧的写法，如“其它”“做/作”"
    ),
    "style.optional": Wording("A word that may be added or left out", "可加可不加的字词"),
    "style.comma": Wording("A comma that may be added or left out", "可加可不加的逗号"),
}
_EXAMPLES = {
    "spelling.character": ("祝你身体建康！", "祝你身体健康！"),
    "spelling.particle": ("他跑的很快。", "他跑得很快。"),
    "grammar.extra": ("这是我的的书。", "这是我的书。"),
    "grammar.missing": ("他迫不及地打开了信。", "他迫不及待地打开了信。"),
    "grammar.order": ("我们要护保环境。", "我们要保护环境。"),
    "grammar.word_choice": ("他的汉语水平增加了。", "他的汉语水平提高了。"),
    "grammar.punctuation": ("你叫什么名字。", "你叫什么名字？"),
    "style.disputed": ("除了小王，其它人都来了。", "除了小王，其他人都来了。"),
    "style.optional": ("我们对这个问题进行了深入的研究。", "我们对这个问题进行了深入研究。"),
    "style.comma": ("如果明天下雨我们就不去了。", "如果明天下雨，我们就不去了。"),
}
TASTE = frozenset(name for name in _TITLES if name.startswith("style."))


def _rule(name: str, wrong: str, right: str) -> Rule:
    rule = Rule(name=name, title=_TITLES[name], source=_SOURCE, safe=True, wrong={wrong: right}, right=[right])
    return replace(rule, profile="publishing", general_at_high=True) if name in TASTE else rule


RULES = [_rule(name, *example) for name, example in _EXAMPLES.items()]


def rule_of(edit: Edit) -> str:
    if edit.kind != "spelling":
        return f"grammar.{edit.kind}"
    return "spelling.particle" if {edit.original, edit.replacement} <= PARTICLES else "spelling.character"
