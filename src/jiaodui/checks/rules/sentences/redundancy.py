"""成分赘余: one thing is said twice."""

from jiaodui.checks.rule import Wording
from jiaodui.checks.rules.patterns import matching
from jiaodui.checks.rules.sentences.parts import AMOUNT, CLAUSE, END, NUMBER, UNIT, fault
from jiaodui.checks.rules.surroundings import begins_word, on_words

_TWICE = Wording("“{first}” already says what “{old}” does", "“{first}”与“{old}”语义重复")
_ABOUT = "大约|大概|约(?<![节合条契预公违签邀制相纽简隐特续解履盟和集租]约)"
_LINK = "(?:[有是为在要需达了重长高宽]|需要|达到|[花用]了|持续了?|等了|还有|要[花用走等]|[走来去]了)?"
# A noun after 以上 makes it a group to compare with: 超过60岁以上人群的平均水平.
_BOUND_ENDS = f"(?:{END}|(?=[时就才即则均都应可者])|(?<!岁..)(?=的))"

RULES = [
    fault(
        "redundant.about",
        Wording("An estimate marked twice, as in 大约……左右", "概数重复，如“大约……左右”"),
        matching(
            f"(?P<first>{_ABOUT}|将近){_LINK}{AMOUNT}(?P<at>左右(?![着夹摇逢])|上下(?![车班学游楼课山]))(?![两的]?[侧边手岸])",
            "",
        ),
        matching(f"(?P<at>{_ABOUT})(?=[有为]?{NUMBER}(?P<first>[多余])[万亿]?{UNIT})", ""),
        message=_TWICE,
        wrong={"抽查时间大约十天左右。": "抽查时间大约十天。", "这条路约有300米左右。": "这条路约有300米。"},
        right=["抽查时间在十天左右。", "每年可节约三万元左右。"],
    ),
    fault(
        "redundant.over",
        Wording("A bound marked twice, as in 超过……以上", "界限重复，如“超过……以上”"),
        matching(f"(?P<first>超过|超出|多于|高于){_LINK}{AMOUNT}(?P<at>以上|左右){_BOUND_ENDS}", "", when=begins_word),
        matching(f"(?P<first>超过|超)了?{NUMBER}(?P<at>[多余])[万亿]?{UNIT}", "", when=begins_word),
        matching(f"(?P<at>至少){_LINK}{AMOUNT}(?P<first>以上)", "", when=begins_word),
        matching(
            f"(?P<first>不足|不到|少于|低于|不超过){_LINK}{AMOUNT}(?P<at>以下){_BOUND_ENDS}", "", when=begins_word
        ),
        message=_TWICE,
        wrong={"参会者超过十人以上。": "参会者超过十人。", "合格率不足60%以下。": "合格率不足60%。"},
        right=["参会者在十人以上。", "他的身高超过了所有18岁以上的选手。"],
    ),
    fault(
        "redundant.cause",
        Wording("A cause marked twice, as in 原因是因为", "原因重复，如“原因是因为”"),
        matching("(?P<first>原因|缘故|死因|起因)[，,]?(?:主要|就|可能|正|还)?是(?P<at>因为|由于)", ""),
        matching(f"(?P<first>之所以){CLAUSE}{{2,30}}(?P<at>的原因)[，,]?(?:主要|就)?(?:是|在于)(?!因为|由于)", None),
        message=_TWICE,
        wrong={"他迟到的原因是因为堵车。": "他迟到的原因是堵车。", "他之所以成功的原因是肯吃苦。": None},
        right=["他迟到是因为堵车。", "他之所以成功，是因为肯吃苦。"],
    ),
    fault(
        "redundant.purpose",
        Wording("A purpose marked twice, as in 目的是为了", "目的重复，如“目的是为了”"),
        matching("(?P<first>目的)[，,]?(?:主要|就|正)?是(?P<at>为了)", ""),
        matching("(?P<first>旨在)(?P<at>为了)", ""),
        message=_TWICE,
        wrong={"这样做的目的是为了省电。": "这样做的目的是省电。"},
        right=["这样做是为了省电。"],
    ),
    fault(
        "redundant.preposition",
        Wording("A preposition that the verb already holds, as in 付诸于", "动词已含介词，如“付诸于”"),
        matching("[付诉见公]诸(?P<at>于)", ""),
        matching("(?:涉及|波及|殃及|攸关|事关)(?P<at>到)(?![底处达期位场会货账岗访站])", ""),
        matching("(?P<at>可以|可)堪称(?!道)", "", when=begins_word),
        matching("(?P<at>令人)堪忧", ""),
        message=Wording("the verb already says “{old}”", "动词已含“{old}”的意思"),
        wrong={"计划尚未付诸于实践。": "计划尚未付诸实践。", "这涉及到许多部门。": "这涉及许多部门。"},
        right=["计划尚未付诸实践。", "条款涉及到期债务。"],
    ),
    fault(
        "redundant.degree",
        Wording("An adverb of degree on a word that has its own", "程度副词与词义重复"),
        matching(
            "(?P<at>非常|十分|特别|极其|很|极为)(?P<first>酷爱|酷似|酷热|雪白|笔直|漆黑|冰凉|通红|崭新|硕大|至关重要|举足轻重)",
            "",
            when=begins_word,
        ),
        matching("(?P<at>过分|过度|过于)(?P<first>溺爱|苛求|奢求)", ""),
        matching("(?P<at>更加|越来越)(?P<first>日益|日趋|日渐|愈发|越发)", ""),
        matching(f"(?P<first>悬殊)(?P<at>很大|较大|巨大|太大|极大){END}", None),
        message=_TWICE,
        wrong={"他十分酷爱音乐。": "他酷爱音乐。", "两队实力悬殊很大。": None},
        right=["他十分喜爱音乐。", "两队实力悬殊。"],
    ),
    fault(
        "redundant.synonym",
        Wording("Two words in a row that mean the same", "同义词连用"),
        matching("(?P<first>有关)(?P<at>相关)(?=人员|部门|单位|规定|责任人|方面|领导)", "", when=on_words),
        matching("(?P<first>相关)(?P<at>有关)(?=人员|部门|单位|规定|责任人|方面|领导)", "", when=on_words),
        matching("(?P<first>大约|大概)(?P<at>约|差不多)(?=[0-9一二两三四五六七八九十])", ""),
        matching("(?P<at>忍不住|不禁|不由得)(?P<first>情不自禁|不由自主|忍俊不禁)", ""),
        matching("(?P<at>互相|相互)(?P<first>厮打|互助)(?![合组会])", "", when=on_words),
        matching("(?P<at>连续)(?P<first>蝉联)", ""),
        matching("(?P<at>提前|事先|预先)(?P<first>预支)", ""),
        matching("(?P<at>值得)(?P<first>可喜可贺)", ""),
        matching("(?P<first>殊荣)(?P<at>称号)", ""),
        matching("(?P<first>凯旋)(?P<at>而归|归来)", ""),
        matching("(?P<first>国际)(?P<at>之?间)(?=的|合作|交流)", "", when=begins_word),
        matching("(?P<at>独自)(?P<first>孑然一身|孤身一人)", ""),
        message=_TWICE,
        wrong={"要追究有关相关人员的责任。": "要追究有关人员的责任。", "他不禁情不自禁地哭了。": "他情不自禁地哭了。"},
        right=["这是有关相关系数的论文。"],
    ),
    fault(
        "redundant.idiom",
        Wording("Words that repeat part of an idiom", "与成语的意思重复"),
        matching("(?P<at>(?:许多|众多|广大|无数|很多)的?)(?P<first>莘莘学子|芸芸众生)", ""),
        matching("(?P<at>[被让令使]人)(?P<first>贻笑大方)", ""),
        matching("(?P<at>[目当眼]前的)(?P<first>当务之急)", ""),
        matching("(?P<at>第一[部篇个])(?P<first>处女作)", ""),
        matching("(?P<at>浑身|全身)(?P<first>遍体鳞伤)", ""),
        matching("(?P<at>百姓|人民)(?P<first>民不聊生|生灵涂炭)", ""),
        matching("(?P<at>显得)(?P<first>相形见绌)", ""),
        matching("(?P<first>难言之隐|真知灼见)(?P<at>的(?:苦衷|意见|见解))", ""),
        matching("(?P<first>书香门第)(?P<at>之家)", ""),
        matching("(?P<first>当务之急)(?P<at>的(?:工作|任务|事情?))(?=就?是)", ""),
        matching("(?P<first>忍俊不禁)(?P<at>地笑)", None),
        message=_TWICE,
        wrong={"这是众多莘莘学子的梦想。": "这是莘莘学子的梦想。", "这是他的第一部处女作。": "这是他的处女作。"},
        right=["这是众多学子的梦想。"],
    ),
    fault(
        "redundant.plural",
        Wording("们 after a number", "数量词与“们”同用"),
        matching(
            "[两二三四五六七八九十百千几0-9]多?[个位名](?<!第..)(?:同学|学生|老师|孩子|朋友|工人|专家|战士|队员|同事|游客|观众|志愿者|小朋友)"
            # Before 的 the number may count a later noun: 三个孩子们爱玩的游戏.
            f"(?P<at>们)(?!{CLAUSE}{{0,6}}的)",
            "",
        ),
        profile="general",
        message=Wording("a counted noun takes no 们", "名词前有数量词，后面不加“们”"),
        wrong={"三十名同学们参加了比赛。": "三十名同学参加了比赛。"},
        right=["各位同学们请注意。", "这是一个孩子们喜欢的游戏。"],
    ),
]
