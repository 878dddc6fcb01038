"""The marks made of dots and strokes: ellipses, dashes and connectors."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.habits import is_habit
from jiaodui.checks.rules.patterns import Match, any_of, compiled, matching
from jiaodui.checks.rules.punctuation import standard
from jiaodui.checks.rules.surroundings import HAN, follows, in_prose, precedes

_LABEL = r"\w[“「]\w{2,12}"
"""Quoted within a sentence, as a menu's 另存为... is."""
_DOTS = rf"[.。·…](?<=[{HAN}”》].)[.。·…]*+(?![A-Za-z/]| ?(?:\d+ *$|按钮|菜单|图标))"
_LONGEST_ELLIPSIS = 12
_WAITS = "一|等我|到|着|待|候|于|我|你|他|她|会|下|了|级"
_COUNTED = "[个年月日天周岁人名次倍元万亿页章米克度斤吨秒%℃]|公[里斤]|千[米克]|厘米|毫[米升]|小时|分钟|世纪"


def _is_ellipsis(dots: str) -> bool:
    return dots == "…" or (2 < len(dots) <= _LONGEST_ELLIPSIS and len({*dots}) == 1 and dots[0] != "…")


def _ellipses(text: str) -> dict[str, int]:
    return {"makeshift": sum(map(_is_ellipsis, compiled(_DOTS).findall(text))), "……": text.count("……")}


def _makeshift_ellipses(context: Context) -> Iterator[Hit]:
    counts = context.counts(_ellipses)
    if not is_habit(context, counts["makeshift"], counts["……"]):
        for match in compiled(_DOTS).finditer(context.text):
            if match[0] == "..." and follows(match, _LABEL, 16) and context.text.startswith(("”", "」"), match.end()):
                continue
            # Three dots are the Western ellipsis, which many keep on purpose.
            if _is_ellipsis(match[0]) and (context.strict or match[0] not in ("…", "...")) and in_prose(match, context):
                yield Hit(*match.span(), "……")


def _is_a_dash(match: Match, context: Context) -> bool:
    """Not the steps of a route or a menu, nor two hyphens that are spoken of."""
    is_step = follows(match, r"--\w{1,6}") or precedes(match, r"\w{1,6}--|符号|是?注释")
    return not is_step and in_prose(match, context)


def _is_span(match: Match, context: Context) -> bool:
    low, high = match["low"], match["high"]
    is_padded = compiled("0[1-9]").match(low)
    is_code = is_padded or follows(match, r"[A-Za-z.:/_+*#-]|(?:[图表式例第号]|电话) ?")
    return not is_code and float(low) < float(high) and in_prose(match, context)


def _connector(match: Match) -> str:
    return "—" if match["unit"] in ("年", "月", "日", "页", "章", "世纪") else "～"


RULES = [
    Rule(
        name="punctuation.ellipsis",
        title=Wording("An ellipsis made of other marks", "省略号的形式不对"),
        message=Wording("the Chinese ellipsis is ……", "省略号应写作“……”"),
        source=cite("图书编校质量差错认定细则 第35条"),
        find=_makeshift_ellipses,
        tallies=[_ellipses],
        wrong={"让我再想想。。。": "让我再想想……", "远处传来了歌声......": "远处传来了歌声……"},
        right=["第一章 绪论......12", "点击“另存为...”按钮。", "他只说了句 well... 就走了。", "好吧。。。再说吧。。。"],
    ),
    Rule(
        name="punctuation.ellipsis_etc",
        title=Wording("An ellipsis together with 等", "省略号与“等”并用"),
        message=Wording("…… and 等 say the same; keep one", "省略号与“等”不能同时使用"),
        source=standard("A.9.2"),
        profile="publishing",
        simplified_only=True,
        kind="punctuation",
        find=any_of(
            matching(rf"、[^，。；！？、\n]{{1,20}}?(?P<at>、?(?:……|\.{{3,6}})，?)(?=等(?!{_WAITS}))", ""),
            matching(r"、[^，。；！？、\n]{1,20}?等等(?P<at>……)$", "。"),
        ),
        wrong={"园里有桃、李、杏……等果树。": "园里有桃、李、杏等果树。", "有桃、李等等……": "有桃、李等等。"},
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
            matching(rf"[-－–](?<=[{HAN}”》）].)[-－–]{{1,3}}(?=[{HAN}“《])", "——", when=_is_a_dash),
            matching(rf"—(?<=[{HAN}”》）].)——(?=[{HAN}“《])", "——"),
        ),
        wrong={"这就是我的故乡--绍兴。": "这就是我的故乡——绍兴。"},
        right=["北京—天津的列车很多。", "加上参数--help即可。", "依次点开设置--账户--安全。"],
    ),
    Rule(
        name="punctuation.span",
        title=Wording("A hyphen in a span of numbers", "数值或时间的起止用了短横线"),
        message=Wording("a span takes — or ～", "表示起止应使用一字线或浪纹线"),
        source=cite("图书编校质量差错认定细则 第36条"),
        profile="publishing",
        simplified_only=True,
        kind="punctuation",
        find=any_of(
            matching(
                rf"(?P<low>\d(?<!\d\d)\d{{0,5}}(?:\.\d{{1,3}})?)[年月日%万]?(?P<at>[-－])"
                rf"(?P<high>\d{{1,6}}(?:\.\d{{1,3}})?) ?(?P<unit>{_COUNTED})",
                _connector,
                when=_is_span,
            ),
            matching(r"\d[年月日]?(?P<at>——|--)\d{1,4}[年月日]", "—"),
        ),
        wrong={
            "花期在3-5月。": "花期在3—5月。",
            "再煮10-15分钟。": "再煮10～15分钟。",
            "1368年——1644年": "1368年—1644年",
        },
        right=["见图2-3。", "电话是010-12345678。", "他们以3-1获胜。", "截至2024-03-05日终。"],
    ),
]
