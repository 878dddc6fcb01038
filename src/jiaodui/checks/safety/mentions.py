"""Text that shows a wording instead of using it: a quoted mistake, a label, a title."""

from jiaodui.checks.rules.exemptions import enclosure, is_in_title
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import after, before, sentence_after, sentence_before
from jiaodui.text.edit import Edit

_ABOUT_MISTAKES = (
    "[误误錯错](?:[写寫作打拼为為成]|别字|別字|字)|[写寫打拼][错錯](?![了误])|[别別]字|笔误|筆誤|勘[误誤]|病句|谐音|諧音|写法|寫法"
    "|原文如此|(?i:typo|\\bsic\\b)|[✗✘❌]|[（(]×[）)]|[（(][误誤错錯]"
)
_INTRODUCES = (
    "(?:[写寫打拼][成作为為了]|不[是写寫]|而非|原[文作稿句为]|(?:^|[^一-鿿])(?:[误誤错錯]|[错錯][误誤例])(?:示?例|示范)?[】\\]]?[：:]|反例|×)"
    '[：:]? ?[“「"]?'
)
_CORRECTS = (
    '[^，。；]{0,3}?[”」"]?[，,]? ?(?:应[当该]?(?:[为作是]|改|写)|應[為作改]|[改更纠]正?[为成作為]|→|[-=]>|是[错錯]的)'
)
_CLAUSE = "[一-鿿]*"
_LONGEST_LABEL = 20
_TWIN_REACH = 12


def is_in_a_label(text: str, edit: Edit) -> bool:
    """A title, or a short quotation that is no sentence: a shop's name, a pun, the words on a button."""
    quoted = enclosure(text, edit.start, edit.end)
    is_label = 0 < len(quoted) <= _LONGEST_LABEL and not compiled("[。！？!?…]").search(quoted)
    return is_label or is_in_title(text, edit.start, edit.end)


def is_an_example(text: str, edit: Edit) -> bool:
    """Whether the text itself calls this a mistake, or sets the right form beside it."""
    lead, rest = before(text, edit.start, 20), after(text, edit.end, 20)
    return bool(
        compiled(_ABOUT_MISTAKES).search(f"{sentence_before(text, edit.start)}\n{sentence_after(text, edit.end)}")
        or compiled(f'(?:{_INTRODUCES})(?:(?<=[：:“「"×])[^。]*|[^，。；]{{0,3}})\\Z').search(lead)
        or compiled(_CORRECTS).match(rest)
        or _has_its_twin_beside(text, edit)
    )


def _has_its_twin_beside(text: str, edit: Edit) -> bool:
    """As in a table of errata, whose cells are lines here."""
    head = compiled(f"{_CLAUSE}\\Z").findall(before(text, edit.start))[0]
    tail = compiled(_CLAUSE).findall(after(text, edit.end))[0]
    start, end, twin = edit.start - len(head), edit.end + len(tail), head + edit.replacement + tail
    reach = len(twin) + _TWIN_REACH
    sides = text[max(0, start - reach) : start], text[end : end + reach]
    return len(twin) > 1 and any(twin in compiled(_CLAUSE).findall(side) for side in sides)
