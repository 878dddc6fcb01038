"""A half-width mark may be syntax (主机:端口), the subject of its sentence, or a character that was lost."""

from jiaodui.checks.rules.exemptions import enclosure
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.punctuation.mentions import governs_a_mark, is_said_of_a_mark
from jiaodui.checks.rules.surroundings import after, sentence_before
from jiaodui.text.edit import Edit
from jiaodui.text.script import to_simplified

_ASKS = r"[吗呢吧么]\Z|[什怎][么样]|如何|为何|[哪谁咋啥]|[是能]否|多[少久]|难道|(.)[不没]\1|还是"
_EXCLAIMS = "[了啊呀啦哦哟嘛吧呢哈]\\Z|[太真很好多]|谢谢|[请别]|不要"
_ANNOUNCES = (
    "(?:如下|以下.{0,8}|下面.{0,8}|[说道问曰是有如注即点]|表示|指出|认为|强调|注意|提示|说明|警告|包括|原因|建议)\\Z"
)
_PARTICLE = "[的了吗呢吧啊也]"


def ends_a_clause(text: str, edit: Edit) -> bool:
    """Whether the words on both sides show that the mark does what its full-width form would."""
    lead, rest = to_simplified(sentence_before(text, edit.start)), after(text, edit.end)
    mark, clause = edit.original[0], compiled("[，；：,;:]").split(lead)[-1]
    following = compiled("[，。；：！？,;:!?]").split(rest)[0]
    if governs_a_mark(lead) or is_said_of_a_mark(rest) or compiled(_PARTICLE).match(rest):
        return False
    # A literal, such as a program's output, is quoted with its own marks or set off by a space.
    is_literal = compiled("[^，。；：！？、]+").fullmatch(enclosure(text, edit.start, edit.end))
    if is_literal or compiled("[一-鿿] [一-鿿]{1,4}\\Z").search(lead):
        return False
    ends_line = not rest.strip("”’」』 ")
    if mark == ",":
        # Between short words in a line that is no sentence, it may part values.
        return len(clause + following) > 8 or bool(compiled("[。！？]").search(rest))
    if mark == ";":
        return len(clause) > 4 and (len(following) > 3 or (ends_line and clause != lead))
    if mark == ":":
        is_spaced = edit.original.endswith(" ") or rest.startswith(("“", "「"))
        return ends_line or is_spaced or (bool(compiled(_ANNOUNCES).search(clause)) and len(following) > 4)
    if mark == "?":
        return bool(compiled(_ASKS).search(clause))
    if mark == "!":
        return ends_line or bool(compiled(_EXCLAIMS).search(clause))
    # A point also parts a name, or a reference's author from its title.
    return ends_line or (clause != lead and len(following) > 4)
