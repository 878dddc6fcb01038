"""不合逻辑: a negation too many, an impossible quantity, two sides against one."""

from jiaodui.checks.rule import Context, Wording
from jiaodui.checks.rules.patterns import Match, compiled, matching
from jiaodui.checks.rules.sentences.parts import CLAUSE, END, PAUSE, fault, opening_clause
from jiaodui.checks.rules.surroundings import begins_word, follows, on_words, sentence_after
from jiaodui.lexicon.segmentation import words_of

_OPPOSITE = Wording(
    "“{first}” already negates, so “{old}” says the opposite", "“{first}”已含否定，再用“{old}”意思就反了"
)
_HARM = "发生|出现|重演|上演|蔓延|扩散|扩大|恶化|反弹|复发|泛滥|犯|受到?(?:伤害|损失|污染|破坏|侵害)"
_PLACE_ENDINGS = "乡园原野村镇城山湖林"
_EITHER = "能否|是否|能不能|有没有|有无"
# Words with two sides of their own.
_TWO_SIDED = (
    f"{_EITHER}|与否|可否|成败|好坏|高低|优劣|强弱|大小|多少|得失|胜负|快慢|兴衰|存亡"
    "|程度|情况|衡量|判断|检验|评[价判估]|决定|影响|区[分别]|考[察验虑量核]|问题|取决|关[注心]"
)


def _is_one_sided(match: Match, context: Context) -> bool:
    return not compiled(_TWO_SIDED).search(match["other"])


def _is_an_aim(match: Match, context: Context) -> bool:
    """In 火势得到遏制不再蔓延 the preventing is done, and 不再 tells what came of it."""
    return not follows(match, "(?:得到|得以|经过|[已被])[^，。]{0,4}")


def _is_a_place(match: Match, context: Context) -> bool:
    return any(word.tag == "ns" for word in words_of(match["place"])) or match["place"].endswith((*_PLACE_ENDINGS,))


def _again(match: Match) -> str:
    return "" if match["harm"][0] in "重复受蔓扩恶泛" else "再次"


def _lacks_negation(match: Match, context: Context) -> bool:
    return not compiled("[不没无未]").search(sentence_after(context.text, match.end())[:12])


RULES = [
    fault(
        "negation.prevent",
        Wording("防止……不再 says the opposite", "“防止……不再”否定不当"),
        matching(
            f"(?P<first>防止|避免|杜绝|预防|以防|以免|遏制|严防|谨防)(?![住了得和与])(?:(?![并使让保而、]|[之以]后){CLAUSE}){{0,14}}?(?P<at>不再)(?P<harm>{_HARM})",
            _again,
            when=_is_an_aim,
        ),
        matching(
            f"(?P<first>防止|避免|杜绝)(?:(?![并使让保因、而该]){CLAUSE}){{0,10}}?(?P<at>不要?)(?:发生|重演|反弹|扩散|蔓延|受到?(?:伤害|损失|污染|破坏|侵害))(?!的)",
            "",
            when=_is_an_aim,
        ),
        message=_OPPOSITE,
        profile="general",
        wrong={
            "要防止类似事故不再发生。": "要防止类似事故再次发生。",
            "戴头盔能避免头部不受伤害。": "戴头盔能避免头部受伤害。",
        },
        right=["要防止事故发生，使悲剧不再重演。", "要避免不再使用的对象占用内存。"],
    ),
    fault(
        "negation.forbid",
        Wording("切忌不要 says the opposite", "“切忌不要”“禁止……不得”否定不当"),
        # With 的 the negation belongs to what is forbidden, as 不可 does in 禁止不可降解塑料.
        matching(
            f"(?P<first>切忌|切勿|严禁|禁止)(?P<at>不要|(?<!严禁|禁止)不可|不得|不准)(?![不命]|{CLAUSE}{{0,4}}的)",
            "",
            when=on_words,
        ),
        matching(
            "(?P<first>严禁|禁止|劝阻|阻止)(?:任何|所有)?(?:人员?|游客|学生|单位|个人|车辆|[他她我你]们?|大家)(?P<at>不得|不准|不许|不要)(?!不)",
            "",
        ),
        message=_OPPOSITE,
        profile="general",
        wrong={"服药期间切忌不要饮酒。": "服药期间切忌饮酒。", "景区严禁游客不得吸烟。": "景区严禁游客吸烟。"},
        right=["服药期间切记不要饮酒。", "应当禁止不可信的代码运行。"],
    ),
    fault(
        "negation.deny",
        Wording("谁也不能否认……不是 says the opposite", "“不能否认……不是”否定不当"),
        matching(
            f"(?:谁[也都]不[能会]|没有人[能会]?|谁又?能)(?P<first>否认)(?:(?![而但]){CLAUSE}){{1,14}}?(?P<at>不是){CLAUSE}{{2,24}}[。？?！]"
        ),
        message=_OPPOSITE,
        wrong={"谁也不能否认地球不是圆的。": None},
        right=["谁也不能否认地球是圆的。"],
    ),
    fault(
        "negation.always",
        Wording("无时无刻 without 不", "“无时无刻”后缺“不”"),
        matching("(?P<at>无时无刻)(?=都|地|在)", "每时每刻", when=_lacks_negation),
        message=Wording("无时无刻 means “at no time”, and needs 不", "“无时无刻”是“没有哪一刻”，须与“不”连用"),
        wrong={"我无时无刻都在想念家乡。": "我每时每刻都在想念家乡。"},
        right=["我无时无刻不在想念家乡。"],
    ),
    fault(
        "negation.lack",
        Wording("缺乏……不足 says the lack twice", "“缺乏……不足”否定不当"),
        matching(
            f"(?P<first>缺乏|缺少)(?:经验|信心|资金|人才|人手|锻炼|了解|认识|准备|动力|知识|耐心)(?P<at>不足|不够){END}",
            "",
        ),
        message=_OPPOSITE,
        profile="general",
        wrong={"他失败是因为缺乏经验不足。": "他失败是因为缺乏经验。"},
        right=["他失败是因为经验不足。"],
    ),
    fault(
        "quantity.times",
        Wording("Something falls by a multiple, as in 减少两倍", "用倍数表示减少，如“减少两倍”"),
        matching(
            "(?:减少|降低|下降|缩短|减轻|下跌|下滑|缩减|减小|节省|节约|削减|缩小|减慢|下调|压缩了|[少低短小轻]了|便宜|比(?:原来|以前|过去|[去上往]年)[少低短小轻])"
            "了?(?:将?近|约|整整|至少)?"
            " ?(?:[0-9][0-9.]{0,6}|[一两二三四五六七八九十百千几数]{1,4}) ?多?倍(?![频率数增于])"
        ),
        message=Wording(
            "nothing can fall by a multiple of itself; give a fraction or a percentage",
            "减少不能用倍数，应改用分数或百分数",
        ),
        profile="general",
        wrong={"隐患数量比上年减少了两倍。": None, "成本降低了3倍。": None},
        right=["产量增加了两倍。", "成本降低了一半。"],
    ),
    fault(
        "sides.condition",
        Wording("能否 is matched with one outcome", "“能否”两面对一面"),
        matching(
            f"(?P<at>{_EITHER})(?:(?!是){CLAUSE}){{2,24}}(?<![于问看道定虑认断])[，,]?是(?!否)(?P<other>{CLAUSE}{{2,24}})的(?:关键|前提|保证|基础|根本|重要条件|必要条件)(?:所在)?[。！；]",
            when=_is_one_sided,
        ),
        matching(
            f"{opening_clause('要想|要')}(?P<other>{CLAUSE}{{2,20}}){PAUSE}关键(?:在于|是|要看){CLAUSE}{{0,8}}?(?P<at>{_EITHER})",
            when=_is_one_sided,
        ),
        matching(
            f"(?P<at>{_EITHER}|好坏|成败|高低|优劣){CLAUSE}{{0,24}}{PAUSE}(?:关键(?:在于|是)(?:要(?!看))?|取决于)"
            f"(?P<other>(?:坚持|刻苦|勤奋|努力|加强|提高|做好|抓好|认真|持之以恒){CLAUSE}{{0,20}})[。！]",
            when=_is_one_sided,
        ),
        message=Wording(
            "“{old}” has two sides, and the other half of the sentence one", "“{old}”是两面，句子的另一半只有一面"
        ),
        wrong={"能否落实责任，是做好安全工作的关键。": None},
        right=["能否落实责任，是工作成败的关键。", "能否落实责任，是能否做好工作的关键。"],
    ),
    fault(
        "sides.confidence",
        Wording("Confidence in 能否", "“对能否……充满信心”两面对一面"),
        matching(
            f"对于?{CLAUSE}{{0,8}}?(?P<at>能否|能不能)(?:(?![没不非未]){CLAUSE}){{2,24}}[，,]?(?:充满了?信心|很有信心|满怀信心|深信不疑)",
            "能",
        ),
        matching("(?:坚信|深信)(?:[我你他她]们?|自己)(?P<at>能否|能不能)", "能", when=begins_word),
        message=Wording("one is confident of one outcome, and “{old}” has two", "有信心的只能是一面，“{old}”却是两面"),
        profile="general",
        wrong={"他对自己能否考上大学充满信心。": "他对自己能考上大学充满信心。"},
        right=["他对自己能否考上大学没有把握。"],
    ),
    fault(
        "season",
        Wording("A place is said to be a season", "主语与宾语不搭配，如“秋天的北京是……季节”"),
        matching(
            f"[春夏秋冬][天季]的(?P<place>[一-鿿]{{2,5}})是{CLAUSE}{{0,14}}的(?P<at>季节){END}",
            "地方",
            when=_is_a_place,
        ),
        message=Wording("a place is not a season", "主语是地方，宾语却是“季节”"),
        profile="general",
        wrong={"秋天的北京是一个美丽的季节。": "秋天的北京是一个美丽的地方。"},
        right=["北京的秋天是一个美丽的季节。"],
    ),
    fault(
        "honorific",
        Wording("A humble word for another's kin, or a respectful one for one's own", "谦辞、敬辞用反"),
        matching("[你您]的(?P<at>家父|家母|家兄|舍弟|舍妹|犬子|拙作|寒舍)"),
        matching("我的(?P<at>令尊|令堂|令郎|令爱|令兄)(?![敬心解])", when=on_words),
        message=Wording("“{old}” is said of the other party", "“{old}”的谦敬对象用反了"),
        profile="general",
        wrong={"您的家父身体还好吗？": None, "我的令尊今年七十岁了。": None},
        right=["令尊身体还好吗？", "你家父母都好吗？"],
    ),
]
