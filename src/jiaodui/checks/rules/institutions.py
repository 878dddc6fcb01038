"""Slips in the names of well-known institutions."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ahocorasick_rs import AhoCorasick

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.exemptions import is_in_title, keeps_its_spelling
from jiaodui.checks.rules.forms import is_plain_slip, matcher_of, respelling
from jiaodui.hanzi.similarity import is_slip_for
from jiaodui.lexicon.lists import rows_of
from jiaodui.lexicon.segmentation import is_boundary, stands_alone, words_over

# A shorter name with a character missing is too often a fair abbreviation.
_LONG = 7
_RANKS = "局厅处科委办署司所院馆部会社报"


def _slips_of(name: str) -> Iterator[str]:
    """With two characters swapped, or one doubled or dropped, inside the name."""
    for at in range(1, len(name) - 1):
        yield name[: at + 1] + name[at:]
        if len(name) > 4:
            yield name[:at] + name[at + 1] + name[at] + name[at + 2 :]
        if len(name) >= _LONG and at > 1 and name[at] not in "和族":
            yield name[:at] + name[at + 1 :]


class _Names:
    def __init__(self) -> None:
        rows = rows_of("institutions")
        self.known = {name for name, *_ in rows}
        self.listed = {wrong: name for name, *wrongs in rows for wrong in wrongs}
        self.slips = {slip: name for name, *_ in rows for slip in _slips_of(name) if slip not in name}
        # With one character wrong, either a name's first half or its second is whole.
        self.by_half: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for name, *_ in rows:
            middle = len(name) // 2
            self.by_half[name[:middle]].append((name, 0))
            self.by_half[name[middle:]].append((name, middle))
        self.matcher: AhoCorasick = matcher_of([*self.listed, *self.slips, *self.by_half])


_names = cache(_Names)


def _is_unexplained(text: str, start: int, typed: str, name: str) -> bool:
    """Whether the odd characters make no word, as they do in another body's name or in an abbreviation."""
    change = respelling(start, typed, name)
    odd = words_over(text, change.start - (change.start == change.end), change.end + (change.start == change.end))
    return any(len(word.text) == 1 for word in odd) or len(name) >= _LONG + 2


def _is_slip(typed: str, name: str) -> bool:
    """The longer the name, the less alike the odd character need be."""
    if len(typed) != len(name) or sum(map(str.__ne__, typed, name)) != 1:
        return False
    # Local bodies differ from national ones in the last character (生态环境局), and other phrases begin alike.
    if typed[0] != name[0] or typed[-1] != name[-1]:
        return typed[-1] not in _RANKS and (
            is_plain_slip(typed, name) or (len(name) >= _LONG and is_slip_for(typed, name))
        )
    return is_plain_slip(typed, name) or (len(name) > 5 and is_slip_for(typed, name))


def _near_misses(text: str) -> Iterator[tuple[int, str, str]]:
    names = _names()
    for _, start, end in names.matcher.find_matches_as_indexes(text, overlapping=True):
        found = text[start:end]
        if found in names.listed:
            yield start, found, names.listed[found]
        elif found in names.slips and _is_unexplained(text, start, found, names.slips[found]):
            yield start, found, names.slips[found]
        for name, offset in names.by_half.get(found, ()):
            typed = text[max(0, start - offset) : start - offset + len(name)]
            if (
                typed not in names.known
                and _is_slip(typed, name)
                and _is_unexplained(text, start - offset, typed, name)
            ):
                yield start - offset, typed, name


def _find(context: Context) -> Iterator[Hit]:
    text = context.text
    for start, typed, name in _near_misses(text):
        end = start + len(typed)
        # A title may pun on a short name, but the titles of laws and reports give long ones as they are.
        is_exempt = keeps_its_spelling(text, start, end) and not (len(name) >= _LONG and is_in_title(text, start, end))
        # The end of a long name may make a word by chance, as 国民 in 共和国民法典.
        is_whole = stands_alone(text, start, end) or (
            len(name) >= _LONG and typed[-1] == name[-1] and is_boundary(text, start)
        )
        if is_whole and not is_exempt:
            yield respelling(start, typed, name)


RULES = [
    Rule(
        name="name.institution",
        title=Wording("A slip in the name of a well-known institution", "知名机构的名称有误"),
        source=Wording("The institutions' own names", "各机构的正式名称"),
        message=Wording("the name is {meant}, not {typed}", "正式名称是“{meant}”，不是“{typed}”"),
        simplified_only=True,
        wrong={
            "爷爷参加过中华人民解放军。": "爷爷参加过中国人民解放军。",
            "案件已移送人民检查院。": "案件已移送人民检察院。",
            "他是中华人民共合国公民。": "他是中华人民共和国公民。",
            "依照《中华人民共合国民法典》办理。": "依照《中华人民共和国民法典》办理。",
            "报告由国际货币金组织发布。": "报告由国际货币基金组织发布。",
        },
        right=["她考上了济南大学。", "他在中国科学报工作。", "南京师范大学在南京。"],
        find=_find,
    ),
]
