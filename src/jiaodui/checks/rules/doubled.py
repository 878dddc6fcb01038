"""A character typed twice inside a word. The model can take the pair for a word of its own, as 公公 in 办公公室."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import HAN
from jiaodui.text.script import to_simplified

# As log counts.
_COMMON_WORD, _USUAL_WORD = 6.0, 4.5


def _doubled_inside_a_word(context: Context) -> Iterator[Hit]:
    for match in compiled(rf"(?<=[{HAN}])([{HAN}])\1(?=[{HAN}])").finditer(context.text):
        first, char, _, last = list(to_simplified(context.text[match.start() - 1 : match.end() + 1]))
        word, twice, second_half = context.lexicon.log_counts([first + char + last, char * 2, char + last])
        # 大学学生 is two words, and 他妈妈的 has a commoner one.
        if first != char and word > max(_COMMON_WORD, twice) and second_half < _USUAL_WORD:
            yield Hit(match.end() - 1, match.end(), "")


RULES = [
    Rule(
        name="word.doubled",
        title=Wording("A character typed twice inside a word", "词中的字重复"),
        message=Wording("“{old}” is repeated", "“{old}”重复"),
        source=cite("现代汉语词典"),
        find=_doubled_inside_a_word,
        wrong={"她在图书书馆自习。": "她在图书馆自习。"},
        right=["这所大学学生很多。", "他很担心他妈妈的病情。"],
    )
]
