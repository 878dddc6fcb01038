"""句式杂糅: a sentence begins in one construction and ends in another."""

from jiaodui.checks.rule import Context, Wording
from jiaodui.checks.rules.patterns import Match, matching
from jiaodui.checks.rules.sentences.parts import AMOUNT, CLAUSE, END, PAUSE, fault, opening_clause
from jiaodui.checks.rules.surroundings import begins_word, on_words
from jiaodui.lexicon.segmentation import words_of

_BLEND = Wording(
    "“{first}” and “{last}” belong to two constructions; keep one", "“{first}”和“{last}”分属两种句式，只能留一种"
)


def _without(words: str, longest: int = 24) -> str:
    """A stretch of one clause that has none of these words."""
    return f"(?:(?!{words}){CLAUSE}){{2,{longest}}}?"


def _names_somebody(match: Match, context: Context) -> bool:
    """A verb, a preposition or an adverb shows that the words say how, as in 作者是在狱中写的."""
    words = words_of(match["who"])
    return not any(word.tag in ("v", "p", "d") or word.text.endswith(("样", "么", "何")) for word in words)


# These give 为 a construction of its own.
_TAKES_AS = "[以把将]|[作成列定立视变转]为"
_THEME = f"(?:“[^”\n]{{1,30}}”|{_without(_TAKES_AS, 16)})"

RULES = [
    fault(
        "blend.cause",
        Wording("Two constructions in one, as in 原因是……造成的", "“原因是……造成的”杂糅"),
        matching(
            f"(?P<first>原因)[，,]?(?:主要|就|可能|多半)?是{_without('由|因为|什么|如何|怎')}(?P<at>所?(?P<last>造成|引起|导致)的|所致){END}",
            "",
        ),
        matching(
            f"(?P<first>原因)[，,]?(?:主要|就|可能)?是(?P<last>由)(?!于){CLAUSE}{{2,24}}(?:造成|引起|导致)的{END}"
        ),
        matching(f"是(?P<first>由于|因为){_without('的')}(?P<at>(?P<last>的结果))(?=[。；！])", ""),
        message=_BLEND,
        wrong={
            "事故的原因是司机疲劳驾驶造成的。": "事故的原因是司机疲劳驾驶。",
            "他能成功，是由于长期努力的结果。": "他能成功，是由于长期努力。",
        },
        right=["事故是司机疲劳驾驶造成的。", "原因是暴雨造成的滑坡堵住了公路。"],
    ),
    fault(
        "blend.centre",
        Wording("Two constructions in one, as in 围绕……为中心", "“围绕……为中心”杂糅"),
        matching(
            f"(?P<at>(?P<first>围绕)着?以?){_THEME}(?P<last>为(?:中心|主题|核心|重点)){END}",
            "以",
        ),
        matching(
            f"(?P<at>(?P<first>围绕)着?){_THEME}(?P<last>为(?:中心|主题))(?=展开|开展|进行)",
            "以",
        ),
        message=_BLEND,
        profile="general",
        wrong={"大家围绕环境保护为中心展开了讨论。": "大家以环境保护为中心展开了讨论。"},
        right=["大家围绕环境保护展开了讨论。", "要围绕以人民为中心的思想开展工作。"],
    ),
    fault(
        "blend.principle",
        Wording("Two constructions in one, as in 本着……为原则", "“本着……为原则”杂糅"),
        matching(
            f"(?P<at>(?P<first>本着)以?){_without(_TAKES_AS)}(?P<last>为(?:原则|宗旨|目的))(?!的)",
            "以",
            when=begins_word,
        ),
        message=_BLEND,
        profile="general",
        wrong={"我们本着勤俭节约为原则办事。": "我们以勤俭节约为原则办事。"},
        right=["我们本着勤俭节约的原则办事。"],
    ),
    fault(
        "blend.purpose",
        Wording("Two constructions in one, as in 是为了……为目的", "“是为了……为目的”杂糅"),
        matching(f"(?P<first>目的是|是为了|旨在){_without(_TAKES_AS)}(?P<at>(?P<last>为目[的标])的?){END}", ""),
        message=_BLEND,
        profile="general",
        wrong={"举办比赛是为了锻炼身体为目的。": "举办比赛是为了锻炼身体。"},
        right=["比赛以锻炼身体为目的。"],
    ),
    fault(
        "blend.makeup",
        Wording("Two constructions in one, as in 成分是……配制而成", "“成分是……配制而成”杂糅"),
        matching(
            f"(?P<first>成分|原料|配料)(?:主要)?是(?![由用以]){_without('由')}(?P<at>(?P<last>(?:配制|混合)而成|组成|构成)的?){END}",
            "",
        ),
        matching(
            f"(?P<first>成分|原料|配料)(?:主要)?是(?P<at>[由用]){CLAUSE}{{2,24}}?(?P<last>(?:配制|混合)而成)的?{END}"
        ),
        matching(f"(?P<first>包括){_without('由|在内|的')}(?P<at>(?P<last>所组成|等组成|部分组成)){END}"),
        message=_BLEND,
        wrong={"这种药的主要成分是甘草和陈皮配制而成的。": "这种药的主要成分是甘草和陈皮。"},
        right=["这种药是由甘草和陈皮配制而成的。"],
    ),
    fault(
        "blend.passive",
        Wording("Two constructions in one, as in 深受……所欢迎", "“深受……所欢迎”杂糅"),
        matching(
            f"(?P<first>深受|备受|受到){_without('[为被的]', 12)}(?P<at>(?P<last>所))"
            f"(?:欢迎|喜爱|好评|关注|重视|青睐|爱戴|尊敬){END}",
            "的",
            when=on_words,
        ),
        message=_BLEND,
        profile="general",
        wrong={"这本书深受广大读者所喜爱。": "这本书深受广大读者的喜爱。"},
        right=["这本书为广大读者所喜爱。"],
    ),
    fault(
        "blend.key",
        Wording("Two constructions in one, as in 关键在于……是十分重要的", "“关键在于……是十分重要的”杂糅"),
        matching(
            f"(?P<first>关键(?:在于|是)){_without('的是|[谁哪怎]|什么|如何|是否')}(?P<at>(?P<last>是(?:十分|非常|很|最)重要的|起着?决定性?的?作用|决定的)){END}",
            "",
        ),
        message=_BLEND,
        wrong={"学好外语，关键在于多听多说是十分重要的。": "学好外语，关键在于多听多说。"},
        right=["学好外语，多听多说是十分重要的。"],
    ),
    fault(
        "blend.means",
        Wording("Two constructions in one, as in 靠的是……取得的", "“靠的是……取得的”杂糅"),
        matching(
            f"(?P<first>靠的是){CLAUSE}{{2,24}}?(?P<at>(?P<last>取得|获得|得来|换来|实现)的){END}", "", when=begins_word
        ),
        message=_BLEND,
        profile="general",
        wrong={"他的成绩靠的是勤奋取得的。": "他的成绩靠的是勤奋。"},
        right=["他的成绩是靠勤奋取得的。"],
    ),
    fault(
        "blend.source",
        Wording("Two constructions in one, as in 据……显示", "“据……显示”杂糅"),
        matching(
            f"(?P<at>(?P<first>{opening_clause('根据|据')}))(?![悉说称此了报介守点]|地的){_without('的话', 20)}"
            "(?<=数据|调查|统计|报告|结果|资料|研究)(?P<last>显示|表明)(?=[，,：:])",
            "",
        ),
        message=_BLEND,
        wrong={"根据最新调查显示，多数人睡眠不足。": "最新调查显示，多数人睡眠不足。"},
        right=["根据最新调查，多数人睡眠不足。", "数据显示，多数人睡眠不足。"],
    ),
    fault(
        "blend.topic",
        Wording("Two constructions in one, as in 对于……问题上", "“对于……问题上”杂糅"),
        matching(f"(?P<at>(?P<first>{opening_clause('对于|关于')})){_without('在')}(?P<last>问题上){PAUSE}", "在"),
        message=_BLEND,
        profile="general",
        wrong={"对于如何分配的问题上，大家意见不一。": "在如何分配的问题上，大家意见不一。"},
        right=["对于如何分配的问题，大家意见不一。"],
    ),
    fault(
        "blend.estimate",
        Wording("近……多 says both under and over", "“近……多”前后矛盾"),
        matching(
            "(?P<at>(?P<first>将近|近))(?:[0-9]{1,7}0|[一二两三四五六七八九]?[十百千万]{1,2})万?(?P<last>[多余])"
            # Before a time or a count of rounds, 近 is "the last".
            "(?!个?[来间里中内的]|[年载天日周届场期轮]|个?(?:月|星期|小时|世纪|赛季|交易日))",
            "",
            when=begins_word,
        ),
        matching(f"(?P<at>(?P<first>将近)){AMOUNT}(?P<last>以上)", ""),
        message=Wording("“{first}” says under, and “{last}” over", "“{first}”是不到，“{last}”是超过，前后矛盾"),
        profile="general",
        wrong={"会场来了将近三百多人。": "会场来了三百多人。"},
        right=["近二十多年来变化很大。", "附近200多户居民已经撤离。"],
    ),
    fault(
        "blend.pretext",
        Wording("Two constructions in one, as in 借口……为名", "“借口……为名”杂糅"),
        matching(
            f"(?P<first>借口)(?![，。是])(?:(?!以)[^。；！？\n]){{2,24}}?(?P<at>(?P<last>为名|为由)){END}",
            "",
            when=begins_word,
        ),
        message=_BLEND,
        profile="general",
        wrong={"他借口身体不好为名，拒绝出席。": "他借口身体不好，拒绝出席。"},
        right=["他找了个借口，以身体不好为由拒绝出席。"],
    ),
    fault(
        "blend.author",
        Wording("Two constructions in one, as in 作者是……之手", "“作者是……之手”杂糅"),
        matching(
            f"(?P<first>作者|设计者)是(?P<who>{_without('出自|出于|的', 16)})"
            "(?P<at>(?P<last>之手|写的|创作的|设计的))(?=[。；！])",
            "",
            when=_names_somebody,
        ),
        message=_BLEND,
        profile="general",
        wrong={"这篇小说的作者是鲁迅写的。": "这篇小说的作者是鲁迅。"},
        right=["这篇小说是鲁迅写的。"],
    ),
    fault(
        "blend.viewpoint",
        Wording("对……看来 for 对……来说", "“对……看来”杂糅"),
        matching(
            f"(?P<first>{opening_clause('对于|但对于|对')})(?![此比方手象话照面岸外内])"
            f"{_without('[在从]|的看', 16)}(?P<at>(?P<last>看来)){PAUSE}",
            "来说",
        ),
        message=_BLEND,
        profile="general",
        wrong={"对于老年人看来，这段路太长了。": "对于老年人来说，这段路太长了。"},
        right=["在老年人看来，这段路太长了。"],
    ),
]
