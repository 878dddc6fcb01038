"""The dot between the parts of a foreign name."""

from jiaodui.checks.rule import Context, Rule, Wording, cite
from jiaodui.checks.rules.patterns import Match, matching
from jiaodui.checks.rules.surroundings import HAN, after, before

_TRANSLITERATES = frozenset(
    "阿埃艾爱安昂奥巴柏拜班邦保鲍贝本比彼毕宾波伯勃博卜布查茨达戴丹道德登邓迪狄蒂丁杜顿多厄恩尔法凡菲费芬冯佛夫弗福"
    "盖甘冈高戈哥格根贡古圭哈海汉豪赫黑亨胡华怀霍基吉加贾简杰捷金喀卡凯坎康考柯科克肯库夸奎拉莱赖兰朗劳勒雷蕾黎里理"
    "利丽莉廉列烈林琳隆卢鲁路露伦罗洛马玛迈麦曼芒梅门蒙米密敏明摩莫默姆穆拿纳娜奈南内尼妮涅宁纽努诺欧帕潘庞培佩彭皮"
    "珀普齐奇琪契恰乔切钦琼丘瑞若萨塞赛桑瑟森沙莎珊尚绍舍圣施什史士舒丝斯松苏索塔泰坦汤唐特提汀廷图托陀瓦旺威薇韦维"
    "温文翁沃乌伍西希悉锡夏肖谢辛欣休逊雅亚扬耶叶伊依易因英尤雨约泽扎詹珍芝朱兹卓佐得翰治吐"
)


def parts_a_name(dot: Match) -> bool:
    """Whether the characters on both sides are those that spell out foreign sounds."""
    given = [char in _TRANSLITERATES for char in before(dot.string, dot.start(), 2)]
    family = [char in _TRANSLITERATES for char in after(dot.string, dot.end(), 3)]
    return all(given[-1:] + family[:2]) and sum(given + family) >= 4


def _is_wrong(dot: Match, context: Context) -> bool:
    """The raised dots pass for · with all but a publisher."""
    return (context.strict or dot[0] in ".．") and parts_a_name(dot)


RULES = [
    Rule(
        name="punctuation.name_dot",
        title=Wording("The wrong dot in a foreign name", "外国人名的间隔号不对"),
        message=Wording("the parts of a name are joined by ·", "人名各部分之间应使用间隔号“·”"),
        source=cite("图书编校质量差错认定细则 第37条"),
        simplified_only=True,
        find=matching(rf"[.．•・‧∙](?<=[{HAN}].)(?=[{HAN}]{{2}})", "·", when=_is_wrong),
        wrong={"这是马克.吐温的小说。": "这是马克·吐温的小说。"},
        right=["这是J.K.罗琳的小说。", "读取对象.属性的值。"],
    ),
]
