"""成分残缺: a preposition and a verb of causing leave a sentence without its subject."""

from jiaodui.checks.rule import Context, Wording
from jiaodui.checks.rules.patterns import Match, compiled, matching
from jiaodui.checks.rules.sentences.parts import CLAUSE, PAUSE, fault, opening

_PEOPLE = "[我他她你]|大家|同学|学生|孩子|人们|员工|全体|广大"
_DONE = "(?<![为除])了(?!解)|明显|显著|大幅|大为|(?:认识|意识|感受|体会)到|受益|[深备倍]受|懂得"
# 让 may propose (让我们开始) or instruct, so it must tell of a result. 使他烦恼的事 is itself a subject.
_CAUSE = (
    f"(?:终于|才)?(?P<at>使得?|[让令](?={_PEOPLE})(?={CLAUSE}{{1,20}}(?:{_DONE})))"
    f"(?![用得命者馆节之其团唤劲能]|(?:{_PEOPLE})们?[^们的]{{2}}的){CLAUSE}{{4}}"
)
_CAUSES = PAUSE + _CAUSE


def _tells_a_story(match: Match, context: Context) -> bool:
    """In a plan or an instruction, such as 通过调整参数，使误差最小, the doer is merely understood."""
    return bool(
        compiled(f"[我他她]们?(?![们的国省市校])|{CLAUSE}{{2,20}}(?:{_DONE})").match(context.text, match.end("at"))
    )


_MESSAGE = Wording(
    "with “{old}” the sentence has no subject; drop it or the preposition", "介词和“{old}”同用，句子缺主语；应删去其一"
)

RULES = [
    fault(
        "subject.through",
        Wording("通过……使 leaves no subject", "“通过……使”缺主语"),
        matching(f"{opening('通过|经过')}(?![了的]){CLAUSE}{{2,30}}{_CAUSES}", "", when=_tells_a_story),
        matching(
            f"{opening('通过|经过')}(?![了的]){CLAUSE}{{2,20}}(?<![即促迫致驱行假纵])(?=使我们?[^们的国省市校]){_CAUSE}",
            "",
        ),
        message=_MESSAGE,
        wrong={
            "通过这次活动，使我们开阔了眼界。": "通过这次活动，我们开阔了眼界。",
            "通过老师的讲解使我明白了道理。": "通过老师的讲解我明白了道理。",
            "经过老师的耐心辅导，使他的成绩提高了。": "经过老师的耐心辅导，他的成绩提高了。",
        },
        right=[
            "我们通过这次活动，使大家开阔了眼界。",
            "通过调整参数，使误差最小。",
            "Preact 通过精简模块，让应用小了很多。",
            "通过这次培训，使用者都学会了。",
        ],
    ),
    fault(
        "subject.after",
        Wording("看了……，使 leaves no subject", "“看了……，使”缺主语"),
        matching(
            f"{opening('看了|听了|读了|看完|听完|读完|参观了')}{CLAUSE}{{2,30}}{_CAUSES}", "", when=_tells_a_story
        ),
        message=Wording("with “{old}” the sentence has no subject", "用了“{old}”，句子就缺主语"),
        wrong={"看了这部电影，使我深受感动。": "看了这部电影，我深受感动。"},
        right=["这部电影使我深受感动。", "看了这部电影，使我难忘的是结尾。"],
    ),
    fault(
        "subject.under",
        Wording("在……下，使 leaves no subject", "“在……下，使”缺主语"),
        matching(
            f"{opening('在')}{CLAUSE}{{1,24}}(?:帮助|教育|领导|指导|影响|鼓励|支持|努力|带动|关怀|启发|培养|教导|引导|推动|关心|帮扶|熏陶|带领|感召)下{_CAUSES}",
            "",
        ),
        matching(f"{opening('从')}{CLAUSE}{{2,24}}[中里]{_CAUSES}", ""),
        message=_MESSAGE,
        wrong={
            "在同学们的帮助下，使我很快适应了新环境。": "在同学们的帮助下，我很快适应了新环境。",
            "从这件小事中，使我明白了一个道理。": "从这件小事中，我明白了一个道理。",
        },
        right=["在同学们的帮助下，我很快适应了新环境。", "在不增加成本的情况下，使产量翻番。"],
    ),
    fault(
        "subject.because",
        Wording("由于……使 or 随着……使 leaves no subject", "“由于……使”“随着……使”缺主语"),
        matching(f"{opening('由于|随着')}{CLAUSE}{{2,30}}{_CAUSES}", ""),
        message=_MESSAGE,
        wrong={
            "随着经济的发展，使人们的生活越来越好。": "随着经济的发展，人们的生活越来越好。",
            "由于技术的进步，使得成本大幅下降。": "由于技术的进步，成本大幅下降。",
        },
        right=["随着经济的发展，使用手机的人越来越多。", "技术的进步使成本大幅下降。"],
    ),
]
