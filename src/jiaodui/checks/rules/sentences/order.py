"""语序不当: words in an order that grammar or time forbids."""

from jiaodui.checks.rule import Wording
from jiaodui.checks.rules.patterns import Match, matching
from jiaodui.checks.rules.sentences.parts import END, fault
from jiaodui.checks.rules.surroundings import begins_word, on_words

# Each later step, with the steps that must come before it.
_STEPS = {
    "研究": "听取",
    "采纳": "听取|征求",
    "解决": "发现",
    "改正": "发现|认识",
    "纠正": "发现",
    "克服": "发现",
    "发扬": "继承",
    "通过": "讨论|审议",
    "推广": "研制|试验",
    "执行": "制定|制订",
    "完善": "建立",
    "健全": "建立",
    "出版": "编写",
    "成长": "诞生|出生",
    "实施": "制定|制订",
    "分析": "收集|搜集",
    "掌握": "学习",
    "贯彻": "学习",
}
_OUT_OF_ORDER = "|".join(f"{later}(?:和|并|并且)(?:{earlier})" for later, earlier in _STEPS.items())


def _swapped(match: Match) -> str:
    return match[0][-2:] + match[0][2:-2] + match[0][:2]


RULES = [
    fault(
        "order.steps",
        Wording("Two steps in the wrong order, as in 解决并发现", "先后颠倒，如“解决并发现”"),
        matching(_OUT_OF_ORDER, _swapped, when=on_words),
        message=Wording("the steps come the other way round: {new}", "按事理的先后，应为“{new}”"),
        wrong={
            "要广泛研究和听取群众的意见。": "要广泛听取和研究群众的意见。",
            "大会通过并讨论了报告。": "大会讨论并通过了报告。",
        },
        right=["要及时发现并解决问题。"],
    ),
    fault(
        "order.negation",
        Wording("A negation after 把 and its object", "否定词放在“把”字短语之后"),
        matching(
            "(?P<at>(?P<object>把(?![握柄戏关持守])(?:(?![的得了是有都也还就当看视])[一-鿿]){1,6})(?P<not>没有|没|不))(?:做完|写完|做好|搞好|学好|办好|放在|当回事|交给|告诉|说清|弄清|完成|解决|带来)(?![^，。]{0,8}的)",
            r"\g<not>\g<object>",
            when=begins_word,
        ),
        message=Wording("the negation goes before 把", "否定词应放在“把”字之前"),
        wrong={"他把作业没有做完就出去了。": "他没有把作业做完就出去了。"},
        right=["他把没有做完的作业带回了家。"],
    ),
    fault(
        "comparison",
        Wording("很 or 非常 in a comparison with 比", "“比”字句中用“很”“非常”"),
        matching(
            f"比(?:[我你他她它]们?|[去往前]年|昨天|以前|过去|从前|原来)(?P<at>很|非常|十分)(?:[高大好快冷热胖瘦强忙贵慢]|漂亮|聪明|方便|努力|干净|便宜|容易){END}",
            "更",
            when=begins_word,
        ),
        message=Wording("a comparison takes 更, not {old}", "“比”字句用“更”，不用“{old}”"),
        profile="general",
        wrong={"今天比昨天很冷。": "今天比昨天更冷。"},
        right=["今天比昨天冷很多。"],
    ),
]
