"""异形词: words with two spellings, of which the mainland recommends one."""

from collections.abc import Iterator
from functools import cache

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.forms import is_used_as_word, listed_in, respelling
from jiaodui.checks.rules.patterns import any_of, compiled
from jiaodui.lexicon.lists import right_forms

# Later standards took these back, or they have a meaning of their own: in mathematics, machinery or names.
_ALLOWED = (
    "标识 噘嘴 蹚地 蹚水 蹚浑水 联接 图象 车箱 鸿图 鸿福 丁宁 胡蝶 沈思 浩淼 盘石 黎黑 傅会 蓝缕 独脚戏 余辉 思惟"
)
# These are far more often two words that happen to meet.
_CHANCE = (
    "分付 端五 花着 刻日 刻期 干与 寄与 预会 预闻 御手 子细 左证 支解 枝解 斩新 委过 要末 这末 "
    "班白 颁白 平空 无宁 元来 案语 狼头 脚门 希奇 胞子"
)
# These count only in such company.
_IN_COMPANY = {
    "份子": "(?<=知识|积极|恐怖|犯罪|不法|先进|极端|武装|腐败|投机|活跃|激进)份子|(?<=的一)份子",
    "就坐": "(?:(?<=前排|依次|入席|对号)|(?<=主席台)|(?<=请))就坐(?=[，。！；的])",
    "入坐": "(?<=依次|对号|纷纷|来宾|嘉宾|客人)入坐",
    "磁器": "(?<![脱消退励电])磁器(?!口)",
    "沙鱼": "(?<!巴)沙鱼",
    "原由": "原由(?=[，。；！？是])",
    "架式": "(?<=[的副这那种开好个])架式",
    "热中": "热中(?=于)",
    "联绵": "联绵(?![字词])",
    "图象": "图象(?=处理|识别|文件|质量|分割|压缩|传输|很?清晰|采集|格式)",
}


@cache
def _recommended() -> dict[str, str]:
    return right_forms("variant_words") | right_forms("variant_families")


def _first_list() -> dict[str, str]:
    apart = {*_ALLOWED.split(), *_CHANCE.split(), *_IN_COMPANY}
    return {variant: word for variant, word in _recommended().items() if variant not in apart}


def _in_company(context: Context) -> Iterator[Hit]:
    for variant, pattern in _IN_COMPANY.items():
        for match in compiled(pattern).finditer(context.text) if variant in context.text else ():
            if is_used_as_word(context.text, match.start(), variant, _recommended()[variant]):
                yield respelling(match.start(), variant, _recommended()[variant])


_MESSAGE = Wording("{meant} is the recommended form of {typed}", "“{typed}”是异形词，推荐词形为“{meant}”")

RULES = [
    Rule(
        name="style.variant",
        title=Wording(
            "A spelling that the national list of variant words advises against", "《第一批异形词整理表》不推荐的词形"
        ),
        source=cite("GF 1001—2001"),
        message=_MESSAGE,
        profile="publishing",
        kind="spelling",
        simplified_only=True,
        wrong={
            "应当检测材料的成份。": "应当检测材料的成分。",
            "藏品帐目应当完整。": "藏品账目应当完整。",
            "他是一位知识份子。": "他是一位知识分子。",
        },
        right=[
            "请提交个人材料。",
            "大家凑份子买了礼物。",
            "他就坐在门口。",
            "我们去了磁器口。",
            "子曰：“展转反侧，吾不知其可也。”",
        ],
        find=any_of(listed_in(_first_list), _in_company),
    ),
    Rule(
        name="style.variant.dictionary",
        title=Wording("A spelling that the dictionary puts second", "词典不推荐的词形"),
        source=cite("现代汉语词典"),
        message=_MESSAGE,
        profile="publishing",
        kind="spelling",
        simplified_only=True,
        wrong={"要把注意事项交待清楚。": "要把注意事项交代清楚。", "这是惟一的办法。": "这是唯一的办法。"},
        right=["提交待审核的材料。", "我想像他一样勇敢。"],
        find=listed_in(lambda: right_forms("second_spellings")),
    ),
]
