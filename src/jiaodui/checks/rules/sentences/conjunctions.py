"""关联词搭配不当: the two halves of a pair of conjunctions come from different pairs."""

from jiaodui.checks.rule import Context, Wording
from jiaodui.checks.rules.patterns import Condition, Match, compiled, matching
from jiaodui.checks.rules.sentences.parts import CLAUSE, NUMBER, PAUSE, SUBJECT, UNIT, fault, opening, opening_clause
from jiaodui.checks.rules.surroundings import ends_word, sentence_after, sentence_before
from jiaodui.lexicon.segmentation import is_boundary, words_of

_PAIR = Wording("“{first}” goes with “{new}”, not “{old}”", "“{first}”应与“{new}”搭配，不与“{old}”搭配")
_FIRST_HALF = Wording("this clause needs “{new}”, not “{old}”", "这个分句应当用“{new}”，不用“{old}”")
# What leaves a choice open, as 不管 needs.
_OPEN = "[谁哪啥几何怎]|什么|多|是否|与否|能否|有无|还是|或|[、和与及跟/]|[不没]|是|大小|高低|好坏|男女|再"
_DEED_TAGS = "vadpil"
"""Verbs, what modifies them, and set phrases such as 努力学习."""
# What one does with somebody, so that 与其 is "with them".
_TOGETHER = "[的比同谈]|交[往流手]|合作|相处|接触|联系|来往|沟通|见面|商量|争"


def _unless(words: str) -> Condition:
    """No such word elsewhere in the sentence may claim either half, and the first half must begin a word."""

    def holds(match: Match, context: Context) -> bool:
        text, (start, end) = context.text, match.span("at")
        rest = sentence_before(text, start) + "\n" + sentence_after(text, end)
        return not compiled(words).search(rest) and is_boundary(text, match.start())

    return holds


def _on_a_deed(holds: Condition) -> Condition:
    """The clause must say what is done. Before a thing, 只有 is "has only", 只要 "wants only", 与其 "with its"."""

    def both_hold(match: Match, context: Context) -> bool:
        words = words_of(compiled(f"^(?:{SUBJECT}|自己)").sub("", match["deed"]))
        is_deed = bool(words) and words[0].tag[0] in _DEED_TAGS and words[-1].text != "的"
        return is_deed and bool(holds(match, context))

    return both_hold


RULES = [
    fault(
        "conjunction.only",
        Wording("只有……就 for 只有……才", "“只有……就”搭配不当"),
        # 只有 is also "there is only", but then a quantity follows.
        matching(
            f"(?P<first>{opening_clause('只有')}|只有(?<=[们你我]只有))(?![0-9一两二三几半少个])"
            f"(?P<deed>(?:(?!{NUMBER}{UNIT}|[而却无]|缺[乏少]|不(?![断懈])){CLAUSE}){{4,24}}){PAUSE}{SUBJECT}?(?P<at>就)(?:能|可以|一定能|会)",
            "才",
            when=_on_a_deed(_unless("才|如果|若|假如|只要|一旦|因为|由于|当|没有|的话")),
        ),
        message=_PAIR,
        profile="general",
        wrong={"只有坚持锻炼，就能保持健康。": "只有坚持锻炼，才能保持健康。"},
        right=["只有三个人，就能完成任务。", "如果只有管理员在线，就可以重启。"],
    ),
    fault(
        "conjunction.provided",
        Wording("只要……才 for 只有……才", "“只要……才”搭配不当"),
        matching(
            f"(?P<at>只要)(?P<deed>{CLAUSE}{{2,24}}){PAUSE}{SUBJECT}?(?P<first>才)(?:能|会|可以|有可能)",
            "只有",
            when=_on_a_deed(_unless("就|只有|便|即可|都")),
        ),
        message=_PAIR,
        profile="general",
        wrong={"只要不断学习，才能跟上时代。": "只有不断学习，才能跟上时代。"},
        right=["只要不断学习，就能跟上时代。"],
    ),
    fault(
        "conjunction.whatever",
        Wording("不管 for 尽管, or the reverse", "“不管”与“尽管”混用"),
        matching(
            f"(?P<at>{opening_clause('不管|无论|不论')})(?:(?!{_OPEN}){CLAUSE}){{1,10}}(?:十分|非常|极其|极端|这么|那么|如此|很)(?:(?!{_OPEN}){CLAUSE}){{1,4}}{PAUSE}{CLAUSE}{{0,8}}(?:还是|仍|依然|都|也)",
            "尽管",
        ),
        matching(
            f"(?P<at>{opening_clause('尽管')})(?![说问提讲告去来放拿])(?:(?![不没知]){CLAUSE}){{0,10}}(?:多么|怎样|如何|有多[大难远高苦]){CLAUSE}{{0,4}}{PAUSE}{CLAUSE}{{0,8}}[都也总]",
            "不管",
        ),
        message=_FIRST_HALF,
        profile="general",
        wrong={
            "不管天气十分寒冷，他还是坚持晨跑。": "尽管天气十分寒冷，他还是坚持晨跑。",
            "尽管任务多么艰巨，我们都要完成。": "不管任务多么艰巨，我们都要完成。",
        },
        right=["不管天气多么寒冷，他都坚持晨跑。", "尽管任务十分艰巨，我们也要完成。"],
    ),
    fault(
        "conjunction.but",
        Wording("不是……而且 for 不是……而是", "“不是……而且”搭配不当"),
        # The halves must be rivals: 他不是本地人，而且是第一次来 says two things.
        matching(
            f"(?P<first>不是)(?<![仅但只也又还是]不是)(?:(?P<lead>为了|因为|由于|靠|在)|不){CLAUSE}{{2,16}}{PAUSE}"
            "(?P<at>而且是)(?(lead)(?P=lead))",
            "而是",
            when=_unless("不仅|不但|而是|并不是|吗"),
        ),
        message=_PAIR,
        wrong={"他不是不想来，而且是没有时间。": "他不是不想来，而是没有时间。"},
        right=["他不但不是外人，而且是我们的老朋友。"],
    ),
    fault(
        "conjunction.also",
        Wording("不但……而是 or 不但……但是 for 不但……而且", "“不但……而是”“不但……但是”搭配不当"),
        matching(
            f"(?P<first>不但|不仅(?!仅))(?:(?![不没未无是]){CLAUSE}){{2,24}}{PAUSE}(?P<at>而是|但是)",
            "而且",
            when=_unless("而且|虽|尽管|不是|并且|不仅[在限止]|不仅.*于"),
        ),
        message=_PAIR,
        wrong={"他不但会唱歌，而是会跳舞。": "他不但会唱歌，而且会跳舞。"},
        right=["他不但不生气，而是笑了起来。"],
    ),
    fault(
        "conjunction.although",
        Wording("虽然……所以 for 虽然……但是", "“虽然……所以”搭配不当"),
        matching(
            f"(?P<first>{opening('虽然|尽管')}|虽然(?<=[我你他她们]虽然))(?:(?![但却可仍还]){CLAUSE}){{2,24}}{PAUSE}(?P<at>所以|因此|因而){CLAUSE}{{2,30}}[。！]",
            "但是",
            when=_unless("因为|由于|但|却|不过|然而"),
        ),
        message=_PAIR,
        profile="general",
        wrong={"虽然下着大雨，所以他还是来了。": "虽然下着大雨，但是他还是来了。"},
        right=["虽然下着大雨，但是他还是来了。"],
    ),
    fault(
        "conjunction.even",
        Wording("即使……但是 for 虽然……但是", "“即使……但是”搭配不当"),
        matching(
            f"(?P<at>{opening('即使|即便')})(?:(?![也仍还都]){CLAUSE}){{2,24}}{PAUSE}(?P<first>但是|可是|但(?![凡愿求]))",
            "虽然",
            when=_unless("虽然|尽管|也"),
        ),
        matching(
            f"(?P<first>{opening('即使|即便|哪怕')})(?:(?![也仍还都]){CLAUSE}){{2,24}}{PAUSE}(?P<at>但是|可是|但){SUBJECT}?也",
            "",
            when=_unless("虽然|尽管"),
        ),
        message=Wording("即使 goes with 也, and 虽然 with 但是", "“即使”与“也”搭配，“虽然”才与“但是”搭配"),
        wrong={"即使他很努力，但是成绩并不理想。": "虽然他很努力，但是成绩并不理想。"},
        right=["即使下雨，我们也要出发。"],
    ),
    fault(
        "conjunction.rather",
        Wording("与其 and 宁可 in each other's place", "“与其”与“宁可”混用"),
        matching(
            f"(?P<at>宁可|宁愿|宁肯){CLAUSE}{{2,20}}{PAUSE}{SUBJECT}?[还倒]?(?P<first>不如)(?!说)",
            "与其",
            when=_unless("与其"),
        ),
        matching(
            f"(?P<at>{opening('与其')})(?![他它余中说相有同])"
            f"(?P<deed>(?:(?!{_TOGETHER}){CLAUSE}){{2,20}}){PAUSE}(?P<first>也[决绝]?不)(?![如妨])",
            "宁可",
            when=_on_a_deed(_unless("不如|宁")),
        ),
        message=_PAIR,
        profile="general",
        wrong={
            "宁可坐着等，不如主动去找。": "与其坐着等，不如主动去找。",
            "与其自己吃亏，也不占别人便宜。": "宁可自己吃亏，也不占别人便宜。",
        },
        right=["与其坐着等，不如主动去找。", "宁可自己吃亏，也不占别人便宜。"],
    ),
    fault(
        "conjunction.position",
        Wording("不但 before a subject that both clauses share", "两个分句主语相同，“不但”却放在主语前"),
        matching(
            f"(?P<at>(?P<first>{opening('不但|不仅')})(?P<subject>[我你他她]们?))(?![的们自])(?:(?![也都]){CLAUSE}){{2,20}}{PAUSE}(?:而且|并且)?(?:还|也|会|能)(?![有是])",
            r"\g<subject>\g<first>",
            when=ends_word,
        ),
        message=Wording(
            "both clauses have one subject, so “{first}” goes after it", "两个分句主语相同，“{first}”应放在主语之后"
        ),
        wrong={"不但他会唱歌，而且会跳舞。": "他不但会唱歌，而且会跳舞。"},
        right=["不但他会唱歌，而且他妹妹也会。"],
    ),
]
