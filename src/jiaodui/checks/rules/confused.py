"""Pairs of real words that are taken for each other, where the words around them decide."""

from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import AhoCorasick

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.exemptions import keeps_its_spelling
from jiaodui.checks.rules.forms import matcher_of, respelling
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.lexicon.segmentation import is_boundary, words_of

_REACH = 24
_IN_CLAUSE = "[^，,。；！？\n]"
_END = "(?:[，,。；！？]|$)"
_TIME = "(?:目前|现在|今[天日年]|昨[天日]|[去本上][年月周]|当前|当[天日][，,]|发稿|记者发稿| ?[0-9]{1,4} ?[年月日时])"
# After 反应 an object shows that 反映 was meant, but a length of time does not.
_SHOWN = f"(?:了|出(?![奇乎]))(?![什啥]|{_END}|{_IN_CLAUSE}{{0,3}}(?:[天会秒久]|小时|分钟)(?<![社机]会))"
_MANY = "(?<!对[我你他她])们|大家|人人|[民众]|上下|各界|所有|[全举][一-鿿]|的人|者"
_INDIFFERENT = "不关心|不在[乎意]|不当(?:一?回)事|[没不未]有?放在心上|置之不理|置若罔闻|听之任之|大意|掉以轻心"

# What was typed, what was meant, and patterns for the text just before it and just after it.
_CONFUSIONS = (
    ("截止", "截至", "(?:^|[，,。；！？：（(\n]|但|而)", _TIME),
    ("截至", "截止", "(?:报名|申报|投稿|征稿|投票|的)", "(?:日期|时间)"),
    ("截至", "截止", "", "到(?:目前|现在|[今昨去本上 0-9])"),
    ("截至", "截止", "(?:[日时点]|已经?|即将)", _END),
    (
        "必需",
        "必须",
        "(?<![所非是的活生未何不势想务体])",
        "(?:要(?![素求件])|先|明确|遵守|坚持|保证|严格|认真|立即|按照|经过|在|把|得到|做到|加强|完成|具备|提供|使用|进行|满足|佩戴|携带|出示|填写|遵循|服从|注意|符合)(?![^，。]{0,4}的)",
    ),
    ("必需", "必须", "(?:[我你他她]们?|咱们|大家|[就都还但则])", "(?![的品之])[一-鿿]{2}"),
    ("截止", "截至", "(?:数据|统计)", "(?:目前|现在|今天|昨天)"),
    ("反应", "反映", "(?:[我你您们众民户]|大家)", "的(?:问题|情况|意见|困难|诉求)"),
    ("旅行", "履行", "[要应须未不]", "(?:职责|义务|承诺|诺言|合同)(?![的中])"),
    ("必须", "必需", "(?:生活|生产)", "品(?![质尝德种牌])"),
    ("必须", "必需", "", "(?:氨基酸|脂肪酸)"),
    (
        "反应",
        "反映",
        "(?:如实|真实地?|客观地?|充分地|向(?:上级|领导|有关部门|老师)|群众)",
        f"(?:{_SHOWN}|的?{_IN_CLAUSE}{{0,6}}(?:问题|情况|意见))",
    ),
    ("反应", "反映", "(?:这也?|真实|它|[据果象]也?)", _SHOWN),
    ("反映", "反应", "(?:化学|过敏|不良|连锁|应激|排异|高原)", f"(?:{_END}|[的和时后])"),
    ("反映", "反应", "", "(?:迟钝|敏捷|灵敏|不过来)"),
    ("权利", "权力", "(?:滥用|行使)(?:行政|公共|国家)", ""),
    ("权力", "权利", "(?:公民|消费者|劳动者|当事人|职工|妇女|儿童)的?合法", ""),
    ("权利", "权力", "(?<!争取|维护|捍卫)(?<!为)", "(?:机关|寻租|斗争|欲望|的笼子)(?!的?[人于])"),
    ("权力", "权利", "(?:受教育的?|被?选举的|休息的|知情的|剥夺政治)", ""),
    ("纪录", "记录", "(?<![项个的新])", "(?:在案|下来|下了|了下来|本[上里])"),
    ("纪录", "记录", "(?:会议|聊天|通话|浏览|详细|如实|及时|认真)", "(?!片)"),
    ("记录", "纪录", f"(?:打破|刷新|创造|创下|保持){_IN_CLAUSE}{{0,12}}(?:世界|全国|亚洲|奥运会?|吉尼斯)", ""),
    (
        "旅行",
        "履行",
        "(?:认真|依法|切实|严格|全面|忠实|正确|拒不|积极)",
        f"{_IN_CLAUSE}{{0,8}}(?:职责|义务|合同|职能|承诺|责任|诺言)",
    ),
    ("启示", "启事", "(?:招聘|寻人|寻物|征文|招领|征稿|征婚|遗失)", "(?![了着]|[我人]们)"),
    ("启事", "启示", "(?:深刻的|有益的|重要的|得到了?|给了?我们?的?)", _END),
    (
        "渡过",
        "度过",
        "",
        "了?(?:一个|这个)?(?:(?:愉快|美好|难忘|幸福|快乐)的)?(?:假期|暑假|寒假|童年|晚年|周末|时光|春节|夜晚|一天(?!中)|余生)",
    ),
    ("过度", "过渡", "", "(?:时期|阶段|政府(?![干管监支投])|动画|句|段落|金属)"),
    ("过渡", "过度", "", "(?:劳累|疲劳|紧张|开发|依赖|饮酒|捕捞|放牧|消费|包装|拟合|解读)(?![期阶模])"),
    ("过渡", "过度", "(?:劳累|疲劳|饮酒|用眼|悲伤|兴奋|惊吓)", _END),
    ("登陆", "登录", "", "(?:密码|账号|帐号|账户|页面|界面|邮箱|官网|官方网站)"),
    ("登陆", "登录", "(?:请|[可需]以?)", "(?:网站|系统)"),
    ("检察", "检查", "(?:安全|卫生|身体|例行|质量|体格)", f"(?:{_END}|[时中后])"),
    ("检查", "检察", "", "(?:官(?![方员网兵])|长(?=[，。、]))"),
    ("形式", "形势", "", "(?:十分|依然|非常|日益|更加)?(?:严峻|危急|一片大好)"),
    (
        "做为",
        "作为",
        "(?:^|[，,。；！？\n]|[可以被来将其它并能]|[把将][^，。]{1,16}(?<![样么]))",
        "(?![了什何啥期好]|[^，。]{1,4}(?:服务|着想))",
    ),
    ("一幅", "一副", "", "(?:眼镜|手套|对联|春联|扑克|碗筷|耳机|嘴脸)(?![的画图])"),
    ("一副", "一幅", "", f"(?:[美壮秀][丽观]的)?(?:画卷|油画|国画|山水画|水墨画|图画|地图|画(?={_END}))(?![般似])"),
    (
        "带着",
        "戴着",
        "(?:头上|脸上|鼻梁上|手腕上|脖子上)",
        f"(?:一[顶副条块只个])?{_IN_CLAUSE}{{0,4}}(?:帽子?|眼镜|口罩|手表|项链|红领巾)(?!{_IN_CLAUSE}{{0,4}}[印痕])",
    ),
    # 莫不 is "none but", so it needs many for its subject: 人们莫不关心.
    ("莫不关心", "漠不关心", f"(?:^|[，,。；！？\n])(?:(?!{_MANY}){_IN_CLAUSE})+", f"(?:{_END}|[的地])"),
    ("爆发", "暴发", "(?:山洪|洪水)", "(?!力)"),
    ("以至", "以致", "", f"(?:造成|酿成){_IN_CLAUSE}{{0,8}}(?:事故|损失|后果|大错|悲剧)"),
    # 不以为然 is to disagree, which those who do not care do not.
    ("不以为然", "不以为意", "", f"[，,、]{_IN_CLAUSE}{{0,6}}(?:{_INDIFFERENT})"),
    ("不以为然", "不以为意", "对[^，。]{0,10}(?:隐患|危险|风险|病情|伤势|症状|小病)[都却也]?", ""),
)


def _confusions(context: Context) -> Iterator[Hit]:
    text = context.text
    for index, start, end in _matcher().find_matches_as_indexes(text, overlapping=True):
        typed, meant, left, right = _CONFUSIONS[index]
        if (
            compiled(right).match(text, end)
            and compiled(f"{left}{typed}\\Z").search(text, max(0, start - _REACH), end)
            and (left or is_boundary(text, start))
            and not keeps_its_spelling(text, start, end)
        ):
            yield respelling(start, typed, meant)


def _ends_with_classifier(match: Match, context: Context) -> bool:
    """Not where it begins a word, as in 这俩位置. 个人 is a word only by chance."""
    following = words_of(context.text[match.end() - 1 : match.end() + 4])[0].text
    return len(following) == 1 or following == "个人"


@cache
def _matcher() -> AhoCorasick:
    return matcher_of([typed for typed, *_ in _CONFUSIONS])


RULES = [
    Rule(
        name="word.confused",
        title=Wording(
            "A word in place of one that sounds like it, such as 截止 for 截至", "易混词用错，如“截止”与“截至”"
        ),
        source=cite("现代汉语词典"),
        message=Wording("the word here is {meant}, not {typed}", "此处应当用“{meant}”，不用“{typed}”"),
        kind="spelling",
        simplified_only=True,
        wrong={
            "截止去年年底，全市共有学校86所。": "截至去年年底，全市共有学校86所。",
            "报告要如实反应存在的问题。": "报告要如实反映存在的问题。",
            "各单位必需明确专人负责。": "各单位必须明确专人负责。",
            "他对家里的事莫不关心。": "他对家里的事漠不关心。",
            "检测结果要纪录在案。": "检测结果要记录在案。",
        },
        right=[
            "报名截止2025年3月1日。",
            "截止到目前，已有百人报名。",
            "这些参数是必需的。",
            "这势必需要更多人手。",
            "人们莫不关心此事。",
            "两种物质充分反应了两个小时。",
            "他对这个观点不以为然。",
        ],
        find=_confusions,
    ),
    Rule(
        name="word.two",
        title=Wording("二 or 俩 where a classifier needs 两", "量词前误用“二”或“俩”"),
        source=cite("现代汉语词典"),
        message=Wording("before a classifier the word is 两", "量词前应当用“两”"),
        kind="word_choice",
        simplified_only=True,
        wrong={"教室里有二个人。": "教室里有两个人。", "我买了俩个苹果。": "我买了两个苹果。"},
        right=["他是第二个到的。", "盒子里有十二个鸡蛋。", "他们俩个子都很高。"],
        find=any_of(
            # Laws write 二个以上.
            matching("(?P<at>二)(?<=[有了这那是买用前后]二)[个只张件辆棵双](?!以上|[体是])", "两"),
            matching(
                "(?P<at>俩)(?<=[有了这那是买用前后要来]俩)[个位只本张件条种天年次]", "两", when=_ends_with_classifier
            ),
        ),
    ),
]
