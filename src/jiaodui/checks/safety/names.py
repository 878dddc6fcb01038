"""People's and things' names, which may be spelt in any way."""

from collections.abc import Iterator

from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import after, before
from jiaodui.hanzi.particles import PARTICLES
from jiaodui.hanzi.surnames import ALSO_WORDS, RARE_SURNAMES, SURNAMES
from jiaodui.lexicon.segmentation import words_over
from jiaodui.text.edit import Edit
from jiaodui.text.script import to_simplified

_REACH = 10
_ADDRESS = "同志|先生|女士|小姐"
_TITLE = (
    f"{_ADDRESS}|老师|师傅|教授|博士|院士|医生|大夫|律师|同学|主任|书记|经理|主席|警官|阿姨|叔叔|爷爷|奶奶"
    "|[局处科部院校厅所县市省镇村队组班会行]长"
)
_ROLE = f"{_TITLE}|姓名|记者|作者|作家|演员|导演|学生|村民|[系责告人]人|感谢|[名我他她]叫"
_NO_GIVEN_NAME = "[^一-鿿]|[的了是在和与把被你我他她您这那们就都也还不没]"
_NAMING = "(?:(?<![喊尖大])叫[做作]?|[名号称]为|名字|[取网笔艺店署姓]名|昵称|品牌|商标|·)[是：:]?[一-鿿]{0,3}\\Z"
_NAMED = "[一-鿿]{0,2}(?:·|有限|集团|药业|商行|大厦|[村镇乡街巷牌](?![子民道上里]))"


def _surnames(text: str, edit: Edit) -> Iterator[tuple[str, str, str]]:
    """Each surname that begins a word at the edit or just before it: the text before it, it, and the text after."""
    left = before(text, edit.start, _REACH)
    typed = left + after(text, edit.start, _REACH)
    near = to_simplified(typed)
    for at in range(max(0, len(left) - 2), len(left) + bool(edit.original)):
        is_surname = typed[at] in RARE_SURNAMES or near[at] in SURNAMES | ALSO_WORDS
        if is_surname and not compiled(_NO_GIVEN_NAME).search(near, at + 1, len(left) + 1):
            word = words_over(near, at, at + 1)[0]
            # 小李 and 老王 are words.
            if word.start == at or near[word.start : word.end] in ("小" + near[at], "老" + near[at]):
                yield near[:at], near[at : max(at + 1, min(word.end, len(left)))], near[at + 1 :]


def is_in_a_name(text: str, edit: Edit) -> bool:
    """Where the words around it leave no doubt: 於老师, 黄莲同志, 姓名：黄莲."""
    reach = len(before(text, edit.start, _REACH))
    return edit.original not in PARTICLES and any(
        (len(lead) == reach and compiled(_TITLE).match(rest))
        or any(
            compiled(f"(?:(?!{_NO_GIVEN_NAME}).){{{size}}}(?:{_ADDRESS})").match(rest)
            for size in range(max(1, reach - len(lead)), 3)
        )
        or compiled("姓名[：:] ?\\Z").search(lead)
        for lead, _, rest in _surnames(text, edit)
    )


def may_be_in_a_name(text: str, edit: Edit) -> bool:
    lead, rest = before(text, edit.start, _REACH), after(text, edit.end, _REACH)
    if edit.original in PARTICLES:
        return False
    if compiled(_NAMING).search(lead) or compiled(_NAMED).match(rest):
        return True
    return any(
        # As a cell, a signature or an item of a list.
        (not compiled("[一-鿿]\\Z").search(lead) and compiled("[一-鿿]{1,2}(?![一-鿿])").match(rest))
        or compiled(f"(?:{_ROLE})[：:]?\\Z").search(lead)
        or compiled(f".{{0,2}}(?:{_TITLE})").match(rest)
        for lead, word, rest in _surnames(text, edit)
        if len(word) == 1
    )


def may_start_a_name(text: str, edit: Edit) -> list[int]:
    """The offsets of the surnames whose given name the edit could be in, though nothing around says so."""
    origin = edit.start - len(before(text, edit.start, _REACH))
    return [origin + len(lead) for lead, word, _ in _surnames(text, edit) if len(word) == 1]
