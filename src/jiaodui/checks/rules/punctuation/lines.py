"""The marks made of dots and strokes: ellipses, dashes, connectors and the dot in a name."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.habits import is_habit
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.punctuation import standard
from jiaodui.checks.rules.surroundings import HAN, after, before, follows, in_prose

_DOTS = rf"[.。·…](?<=[{HAN}”》].)[.。·…]*+(?![A-Za-z/]| ?(?:\d+ *$|按钮|菜单|图标))"
_LONGEST_ELLIPSIS = 12
_WAITS = "一|等我|到|着|待|候|于|我|你|他|她|会|下|了|级"
_COUNTED = "[个年月日天周岁人名次倍元万亿页章米克度斤吨秒%℃]|公[里斤]|千[米克]|厘米|毫[米升]|小时|分钟|世纪"
_TRANSLITERATES = frozenset(
    "阿埃艾爱安昂奥巴柏拜班邦保鲍贝本比彼毕宾波伯勃博卜布查茨达戴丹道德登邓迪狄蒂丁杜顿多厄恩尔法凡菲费芬冯佛夫弗福"
    "盖甘冈高戈哥格根贡古圭哈海汉豪赫黑亨胡华怀霍基吉加贾简杰捷金喀卡凯坎康考柯科克肯库夸奎拉莱赖兰朗劳勒雷蕾黎里理"
    "利丽莉廉列烈林琳隆卢鲁路露伦罗洛马玛迈麦曼芒梅门蒙米密敏明摩莫默姆穆拿纳娜奈南内尼妮涅宁纽努诺欧帕潘庞培佩彭皮"
    "珀普齐奇琪契恰乔切钦琼丘瑞若萨塞赛桑瑟森沙莎珊尚绍舍圣施什史士舒丝斯松苏索塔泰坦汤唐特提汀廷图托陀瓦旺威薇韦维"
    "温文翁沃乌伍西希悉锡夏肖谢辛欣休逊雅亚扬耶叶伊依易因英尤雨约泽扎詹珍芝朱兹卓佐得翰治吐"
)


def _is_ellipsis(dots: str) -> bool:
    return dots == "…" or (2 < len(dots) <= _LONGEST_ELLIPSIS and len({*dots}) == 1 and dots[0] != "…")


def _ellipses(text: str) -> dict[str, int]:
    return {"makeshift": sum(map(_is_ellipsis, compiled(_DOTS).findall(text))), "……": text.count("……")}


def _makeshift_ellipses(context: Context) -> Iterator[Hit]:
    counts = context.counts(_ellipses)
    if not is_habit(context, counts["makeshift"], counts["……"]):
        for match in compiled(_DOTS).finditer(context.text):
            # Three dots are the Western ellipsis, which many keep on purpose.
            if _is_ellipsis(match[0]) and (context.strict or match[0] not in ("…", "...")) and in_prose(match, context):
                yield Hit(*match.span(), "……")


def _is_span(match: Match, context: Context) -> bool:
    low, high = match["low"], match["high"]
    is_code = follows(match, r"[A-Za-z.:/_+*#-]|(?:[图表式例第号]|编号|型号|电话) ?") or low[0] == "0" != low[
        1:2
    ].replace(".", "0")
    return not is_code and float(low) < float(high) and in_prose(match, context)


def _connector(match: Match) -> str:
    return "—" if match["unit"] in ("年", "月", "日", "页", "章", "世纪") else "～"


def _parts_a_name(match: Match, context: Context) -> bool:
    if not context.strict and match[0] not in ".．":
        return False
    given, family = before(match.string, match.start(), 2), after(match.string, match.end(), 3)
    known = [char in _TRANSLITERATES for char in given[::-1]], [char in _TRANSLITERATES for char in family]
    return known[0][0] and all(known[1][:2]) and sum(known[0]) + sum(known[1]) >= 4


RULES = [
    Rule(
        name="punctuation.ellipsis",
        title=Wording("An ellipsis made of other marks", "省略号的形式不对"),
        message=Wording("the Chinese ellipsis is ……", "省略号应写作“……”"),
        source=cite("图书编校质量差错认定细则 第35条"),
        find=_makeshift_ellipses,
        tallies=[_ellipses],
        wrong={"让我再想想。。。": "让我再想想……", "远处传来了歌声......": "远处传来了歌声……"},
        right=["第一章 绪论......12", "他只说了句 well... 就走了。", "好吧。。。再说吧。。。"],
    ),
    Rule(
        name="punctuation.ellipsis_etc",
        title=Wording("An ellipsis together with 等", "省略号与“等”并用"),
        message=Wording("…… and 等 say the same; keep one", "省略号与“等”不能同时使用"),
        source=standard("A.9.2"),
        profile="publishing",
        simplified_only=True,
        kind="punctuation",
        find=matching(rf"、[^，。；！？、\n]{{1,20}}?(?P<at>、?(?:……|\.{{3,6}})，?)(?=等(?!{_WAITS}))", ""),
        wrong={"园里有桃、李、杏……等果树。": "园里有桃、李、杏等果树。"},
        right=["钥匙、钱包……等一下，手机呢？"],
    ),
    Rule(
        name="punctuation.ellipsis_pause",
        title=Wording("A comma or a pause mark beside an ellipsis", "省略号前后保留了顿号或逗号"),
        message=Wording("an ellipsis needs no 、 or ， beside it", "省略号前后不用顿号、逗号"),
        source=cite("图书编校质量差错认定细则 第35条"),
        profile="publishing",
        simplified_only=True,
        find=matching(rf"[、，](?<=[{HAN}].)(?=……(?![、，等]))", ""),
        wrong={"园里有桃、李、杏、……": "园里有桃、李、杏……"},
        right=["取 1，2，……，n 各值。", "他走了。……"],
    ),
    Rule(
        name="punctuation.dash",
        title=Wording("A dash made of other marks", "破折号的形式不对"),
        message=Wording("the Chinese dash is ——", "破折号应写作“——”"),
        source=cite("图书编校质量差错认定细则 第38条"),
        profile="publishing",
        find=any_of(
            matching(rf"[-－–](?<=[{HAN}”》）].)[-－–]{{1,3}}(?=[{HAN}“《])", "——", when=in_prose),
            matching(rf"—(?<=[{HAN}”》）].)——(?=[{HAN}“《])", "——"),
        ),
        wrong={"这就是我的故乡--绍兴。": "这就是我的故乡——绍兴。"},
        right=["北京—天津的列车很多。", "加上参数--help即可。"],
    ),
    Rule(
        name="punctuation.span",
        title=Wording("A hyphen in a span of numbers", "数值或时间的起止用了短横线"),
        message=Wording("a span takes — or ～", "表示起止应使用一字线或浪纹线"),
        source=cite("图书编校质量差错认定细则 第36条"),
        profile="publishing",
        simplified_only=True,
        find=matching(
            rf"(?P<low>\d(?<!\d\d)\d{{0,5}}(?:\.\d{{1,3}})?)[年月日%万]?(?P<at>[-－])"
            rf"(?P<high>\d{{1,6}}(?:\.\d{{1,3}})?) ?(?P<unit>{_COUNTED})",
            _connector,
            when=_is_span,
        ),
        wrong={"花期在3-5月。": "花期在3—5月。", "再煮10-15分钟。": "再煮10～15分钟。"},
        right=["见图2-3。", "电话是010-12345678。", "他们以3-1获胜。", "截至2024-03-05日终。"],
    ),
    Rule(
        name="punctuation.name_dot",
        title=Wording("The wrong dot in a foreign name", "外国人名的间隔号不对"),
        message=Wording("the parts of a name are joined by ·", "人名各部分之间应使用间隔号“·”"),
        source=cite("图书编校质量差错认定细则 第37条"),
        simplified_only=True,
        find=matching(rf"[.．•・‧∙](?<=[{HAN}].)(?=[{HAN}]{{2}})", "·", when=_parts_a_name),
        wrong={"这是马克.吐温的小说。": "这是马克·吐温的小说。"},
        right=["这是J.K.罗琳的小说。", "读取对象.属性的值。"],
    ),
]
