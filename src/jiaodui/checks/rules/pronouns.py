"""他 and 她 sound the same, so dictation and pinyin input mix them up."""

from jiaodui.checks.rule import Context, Rule, Wording, cite
from jiaodui.checks.rules.patterns import Condition, Match, any_of, compiled, matching
from jiaodui.checks.rules.surroundings import before
from jiaodui.lexicon.segmentation import words_of

_WOMEN = "妈妈?|母亲|奶奶|外婆|姥姥|祖母|姐姐?|妹妹?|表[姐妹]|女儿|孙女|妻子|老婆|太太|阿姨|姑[姑妈]|舅妈|嫂子|女朋?友"
_MEN = "爸爸?|父亲|爷爷|外公|姥爷|祖父|哥哥?|弟弟?|表[哥弟]|儿子|孙子|丈夫|老公|叔叔|伯伯|舅舅|男朋?友"
_BRINGS_IN_ANOTHER = "[说问叫让给找见跟和与同对向把被带请等陪接送他她：“]|告诉|喜欢|觉得|认为|知道|担心|谁"
_A_PERSON = "[人师生员长者友子手家士工民板客户贼主孩]$"


def _names_no_one_else(match: Match, others: str) -> bool:
    """What follows 是 is the subject again."""
    said = match["said"].partition("是")[0]
    earlier = before(match.string, match.start(), 200)
    if compiled(_BRINGS_IN_ANOTHER).search(match["said"]) or compiled(others).search(earlier + match["said"]):
        return False
    nouns = (word for word in words_of(said) if word.tag.startswith("n"))
    return not any(word.tag.startswith("nr") or compiled(_A_PERSON).search(word.text) for word in nouns)


def _after(subjects: str, pronoun: str) -> str:
    clause = rf"(?P<subject>{subjects})(?![的们家俩])(?P<said>[^，。；！？\n]{{2,16}})[，。]"
    return f"{clause}(?P<at>{pronoun})(?![们俩人乡日])"


def _is_about(others: str) -> Condition:
    def holds(match: Match, context: Context) -> bool:
        is_subject = compiled(r"(?:\A|[。！？])\s*(?:我们?家?的?)?\Z").search(before(match.string, match.start(), 8))
        return bool(is_subject) and _names_no_one_else(match, others)

    return holds


RULES = [
    Rule(
        name="word.pronoun",
        title=Wording("他 for a woman, or 她 for a man", "“他”“她”与所指的人性别不符"),
        message=Wording("this seems to stand for {subject}", "此处指的似乎是“{subject}”，应当用“{new}”"),
        source=cite("现代汉语词典"),
        kind="spelling",
        find=any_of(
            matching(_after(_WOMEN, "他"), "她", when=_is_about(f"{_MEN}|他|男|先生")),
            matching(_after(_MEN, "她"), "他", when=_is_about(f"{_WOMEN}|她|女|姑娘")),
        ),
        wrong={
            "我姐姐在银行工作，他每天都很忙。": "我姐姐在银行工作，她每天都很忙。",
            "爷爷今年八十岁了。她身体很好。": "爷爷今年八十岁了。他身体很好。",
        },
        right=["妈妈叫来了小明，他很不高兴。", "弟弟摔倒了。妈妈赶紧跑过来，他还在哭。"],
    ),
]
