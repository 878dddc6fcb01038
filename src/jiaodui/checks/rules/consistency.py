"""A name or a term that one document spells in two ways."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.exemptions import is_mentioned
from jiaodui.checks.rules.forms import is_plain_slip, respelling
from jiaodui.checks.rules.numerals import DIGITS
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.places import is_division
from jiaodui.checks.rules.surroundings import sentence_after, sentence_before
from jiaodui.hanzi.surnames import SURNAMES
from jiaodui.lexicon.segmentation import is_boundary, is_listed, words_of
from jiaodui.text.script import to_simplified

_HAN = "[一-鿿]"
_MOST_RIVALS = 5
_BELIEVED = 3
"""A spelling that the user's other texts have this often is a name of its own."""
_FUNCTION_WORDS = "的地得是在有了和与及或等于从到当但也都就这那该各某其此本你我他她"
_SORTS = ("person", "unsure", "short", "place", "foreign", "term")
_NAME_TAGS = ("nr", "ns", "nz")
_SURNAME = f"欧阳|司马|上官|诸葛|司徒|皇甫|慕容|[{''.join(sorted(SURNAMES))}方高于金白石江]"
_TITLES = "同志|先生|女士|老师|教授|博士|院士|医生|律师|同学|主任|书记|经理|主席|[局处科部院校厅所县市省镇队组会行]长"
_ROLES = f"{_TITLES}|记者|作者|作家|演员|导演|学生|村民|居民|总裁|董事长|总监|研究员|工程师|[系责告始言]人"
_DEEDS = "说|表示|介绍|认为|指出|强调|告诉|担任|主持|出席"
_KINDS = "市|县|镇|乡|村|街道|社区|公司|集团|科技|大学|学院|中学|小学|医院|银行|水库|大桥|公园|景区"
# 城市 and 农村 end no name.
_STEM = f"{_HAN}(?![城都上超股楼]市|[农乡]村|[城乡小]镇|[城家下]乡|区县|[大中]小学|大中学){_HAN}"
# What foreign names are spelled with.
_SOUNDS = (
    "阿埃艾爱安昂奥澳巴芭拜班邦保堡鲍贝本比彼毕宾波玻伯勃博卜布查茨达大戴黛丹旦当道德得登邓迪狄蒂帝丁东杜顿敦多厄恩尔耳法凡范菲费芬"
    "佛夫弗福伏甫盖甘冈戈哥格葛根贡古瓜圭哈海罕汉豪赫黑亨胡华怀惠霍基吉季加嘉贾杰捷金京卡喀凯开坎康考柯科可克肯库夸奎拉腊莱来赖兰"
    "朗郎劳勒乐雷蕾里利丽莉黎理力立连列烈林琳隆卢鲁路露伦仑罗洛萝马玛迈麦曼芒梅美门蒙米密明摩莫默姆穆木纳娜那奈南内尼妮涅宁纽努诺欧帕"
    "派潘庞培佩彭皮匹珀普浦奇齐琪恰乔切琼丘瑞萨撒塞赛桑瑟森沙莎山尚舍申什施史士舒斯丝思司松苏索塔泰太坦汤唐特腾提汀廷通图托陀脱瓦万旺威"
    "韦维薇温文沃乌伍西希锡夏肖谢辛欣休逊雅亚扬耶叶伊依因英尤约泽扎詹芝兹佐"
)
# At either end of a name, these more likely belong to the sentence.
_ALSO_WORDS = "来当因理道开连得可那比"


def _may_be_names(text: str) -> Iterator[tuple[int, str, str]]:
    """Each with its offset and its sort. A surname and two characters are a `person` only beside a title or a deed."""
    for match in compiled(f"(?:{_SURNAME})(?=({_HAN}{{2}})({_TITLES}|{_DEEDS})?)").finditer(text):
        start = match.start()
        is_person = match[2] or compiled(f"(?:{_ROLES})[：:]?$").search(text, max(0, start - 4), start)
        yield start, match[0] + match[1], "person" if is_person else "unsure"
    for match in compiled(f"[{''.join(sorted(SURNAMES))}](?=({_HAN}))").finditer(text):
        yield match.start(), match[0] + match[1], "short"
    for match in compiled(_KINDS).finditer(text):
        if match.start() > 1 and compiled(_STEM).match(text, match.start() - 2):
            yield match.start() - 2, text[match.start() - 2 : match.end()], "place"
    for match in compiled(f"[{_SOUNDS}](?<![{_ALSO_WORDS}])[{_SOUNDS}]{{2,11}}(?<![{_ALSO_WORDS}])").finditer(text):
        yield match.start(), match[0], "foreign"
    for match in compiled(f"[“《「]({_HAN}{{3,12}})[”》」]").finditer(text):
        yield match.start(1), match[1], "term"


def _names(text: str) -> Iterator[tuple[str, str]]:
    return ((name, sort) for _, name, sort in _may_be_names(text))


def _rivals(uses: Counter[str], likenesses: Callable[[str], Iterable[str]]) -> Iterator[tuple[str, str]]:
    """Rare spellings, each with one that shares a likeness and prevails: the commonest, or of equals the first."""
    alike: dict[str, list[str]] = defaultdict(list)
    for spelling, _ in uses.most_common():
        for likeness in likenesses(spelling):
            # Two that are both used often are two names.
            rare = (usual for usual in alike[likeness] if uses[spelling] == 1 or 3 * uses[spelling] <= uses[usual])
            yield from ((spelling, usual) for usual in rare)
            if len(alike[likeness]) < _MOST_RIVALS:
                alike[likeness].append(spelling)


def _blanked(name: str) -> list[str]:
    return [f"{name[:at]}_{name[at + 1 :]}" for at in range(len(name))]


def _is_no_word(name: str, sort: str) -> bool:
    """Whether it can only be a name."""
    words = words_of(name[:2] if sort == "place" else name)
    return sort == "term" or all(
        len(word.text) == 1 or word.tag.startswith(_NAME_TAGS) or (sort == "person" and word.start) for word in words
    )


def _is_on_the_map(name: str) -> bool:
    """湛江大桥 is named after a city. Before 市 or 县 the rank must be right too."""
    return is_division(name) or (len(name) > 3 and is_division(name[:2]))


def _is_same_name(odd: str, usual: str, sort: str) -> bool:
    # Names do hold such characters (本杰明, 王在田), but neither differ by one nor have one before 公司.
    suspect = {*odd[:2], *usual[:2]} if sort == "place" else {*odd} ^ {*usual}
    if {*odd} ^ {*usual} <= {*DIGITS, "十"}:
        return False  # 十二五 and 十三五 are two plans.
    if suspect.intersection(_FUNCTION_WORDS) or to_simplified(odd) == to_simplified(usual):
        return False
    if (
        (sort in ("person", "short") and odd[0] != usual[0])
        or (sort != "person" and is_listed(odd))
        or not is_plain_slip(odd, usual)
    ):
        return False
    return _is_no_word(odd, sort) and _is_no_word(usual, sort) and not (sort == "place" and _is_on_the_map(odd))


def _respellings(counts: Counter[tuple[str, str]]) -> dict[str, str]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, sort), count in counts.items():
        uses["person" if sort == "unsure" else sort][name] += count
    of_people = {blank for name, sort in counts if sort == "person" for blank in _blanked(name)}
    with_one_third = Counter({name[:2]: count for name, count in reversed(uses["person"].most_common())})
    respellings: dict[str, str] = {}

    def blanked_people(name: str) -> list[str]:
        return [blank for blank in _blanked(name) if blank in of_people]

    for sort, names in uses.items():
        for odd, usual in _rivals(names, blanked_people if sort == "person" else _blanked):
            # One use of each is too little, unless both are plainly people.
            as_people = (counts[odd, "person"] > 0) + (counts[usual, "person"] > 0)
            is_known = as_people and names[usual] + as_people > 2 if sort == "person" else names[usual] > 1
            if sort == "short":
                # Two characters are a whole name only if no third follows them most of the time.
                is_known = names[odd] == 1 and names[usual] > max(2, 1.5 * with_one_third[usual])
            if is_known and _is_same_name(odd, usual, sort):
                respellings.setdefault(odd, usual)
    return respellings


def _two_spellings(context: Context) -> Iterator[Hit]:
    text = context.text
    if "name.consistency" not in context.memory:
        context.memory["name.consistency"] = {
            odd: usual
            for odd, usual in _respellings(context.counts(_names)).items()
            if sum(context.corpus_counts(_names)[odd, sort] for sort in _SORTS) < _BELIEVED
        }
    if respellings := context.memory["name.consistency"]:
        for start, name in dict.fromkeys(
            (start, name) for start, name, _ in _may_be_names(text) if name in respellings
        ):
            end, usual = start + len(name), respellings[name]
            is_told_apart = usual in sentence_before(text, start) + "\n" + sentence_after(text, end)
            if not is_told_apart and _is_whole(text, start, end):
                yield respelling(start, name, usual)


def _is_whole(text: str, start: int, end: int) -> bool:
    """马克斯·韦伯 is another person than 马克思, though a surname after the dot may be misspelt."""
    return is_boundary(text, start) and is_boundary(text, end) and not text.startswith("·", end)


_LATIN = "(?<![A-Za-z0-9_./\\\\@#$<-])[A-Za-z]{4,30}(?![A-Za-z0-9_(/\\\\>=-]|\\.[A-Za-z])"


def _latin_words(text: str) -> Iterator[str]:
    """Those with both cases: all capitals may be emphasis, and none a command."""
    return (word for word in compiled(_LATIN).findall(text) if not (word.islower() or word.isupper()))


def _two_cases(context: Context) -> Iterator[Hit]:
    if "name.case" not in context.memory:
        uses = context.counts(_latin_words)
        # A small first letter tells a variable from its class.
        pairs = _rivals(uses, lambda word: [word[0] + word[1:].lower()])
        context.memory["name.case"] = {
            odd: usual
            for odd, usual in pairs
            if uses[usual] > 1 and not usual.istitle() and context.corpus_counts(_latin_words)[odd] < _BELIEVED
        }
    if respellings := context.memory["name.case"]:
        for match in compiled(_LATIN).finditer(context.text):
            if match[0] in respellings and not is_mentioned(context.text, *match.span()):
                yield Hit(*match.span(), respellings[match[0]])


_SOURCE = cite("图书编校质量差错认定细则")

RULES = [
    Rule(
        name="name.consistency",
        title=Wording("A name or a term that the document spells in two ways", "同一名称前后写法不一"),
        source=_SOURCE,
        message=Wording("elsewhere the document has {meant}, and here {typed}", "此处作“{typed}”，文中别处作“{meant}”"),
        kind="spelling",
        tallies=[_names],
        wrong={
            "副局长周建华任组长。重大问题应向周建桦同志报告。": "副局长周建华任组长。重大问题应向周建华同志报告。",
            "青川市多山。清川市多雨。青川市产茶。": "青川市多山。青川市多雨。青川市产茶。",
            "蒋鸥来了。我看着蒋鸥。蒋鸥走了。蒋欧没回头。": "蒋鸥来了。我看着蒋鸥。蒋鸥走了。蒋鸥没回头。",
            "哈里森来了。大家问哈利森。哈里森走了。": "哈里森来了。大家问哈里森。哈里森走了。",
        },
        right=[
            "周建华同志和周建桦同志是兄弟。",
            "张伟同志发了言。张薇同志作了记录。",
            "他去过福州市。她去过抚州市。",
            "“十二五”已经结束。“十二五”成绩很大。“十三五”即将开始。",
            "这是一座内地城市。那是最冷的城市。",
        ],
        find=_two_spellings,
    ),
    Rule(
        name="name.case",
        title=Wording("A Latin name that the document capitalises in two ways", "同一外文名称前后大小写不一"),
        source=_SOURCE,
        message=Wording("elsewhere the document has {new}", "文中别处作“{new}”"),
        profile="publishing",
        kind="spelling",
        tallies=[_latin_words],
        wrong={"登录 GitHub，在 Github 上搜索，再退出 GitHub。": "登录 GitHub，在 GitHub 上搜索，再退出 GitHub。"},
        right=["FileReader 的实例叫 fileReader。", "Python 的命令是 python。"],
        find=_two_cases,
    ),
]
