"""A sentence may speak of a mark: 以分号;结尾, 加上?修饰符."""

from jiaodui.checks.rules.patterns import compiled

_NAMES = {",": "逗", ";": "分", ":": "冒", "?": "问問", "!": "叹嘆", ".": "句点點"}
_GOVERNS = (
    "(?:(?<![好有适適作费費应應信通实實耐够夠享])用了?|(?<![可所])以|[加带帶写寫打]上|添加|去掉|省略|[输輸]入|一[个個]|其中|字符是?|符[号號]是?"
    "|(?:换|換|改|写|寫)[成为為]|[，。][把将將而]|(?<![总温缓柔饱调暖])和|[与與或])"
)
_SAID_OF = (
    "(?:来|來|进行|進行)?(?:分[隔割开開]|隔[开開]|[结結][尾束]|[开開][头頭]|[连連拼]接)(?:[，。的即]|$)"
    "|(?:修[饰飾]|[运運]算|操作|通配|分[隔割]|占位|[标標][识識]|字)符|[后後前][缀綴]|符[号號]|[逗分冒问叹句]号"
)


def governs_a_mark(lead: str) -> bool:
    """Whether this text ends as if the mark after it were its object."""
    return compiled(f"(?:{_GOVERNS}) ?\\Z").search(lead[-6:]) is not None


def is_said_of_a_mark(rest: str) -> bool:
    return compiled(_SAID_OF).match(rest) is not None


def is_spoken_of(lead: str, mark: str, rest: str) -> bool:
    """Whether it is named, or the words on both sides treat it as a thing."""
    is_named = compiled(f"[{_NAMES[mark]}][号號] ?\\Z").search(lead[-3:]) and mark != ","
    return bool(is_named) or (is_said_of_a_mark(rest) and (governs_a_mark(lead) or mark in "?!."))
