"""What the patterns of faulty sentences are built from."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Finder, Hit, Profile, Rule, Wording, cite
from jiaodui.checks.rules.exemptions import is_in_title, is_mentioned
from jiaodui.checks.rules.patterns import any_of
from jiaodui.text.script import is_all_han, to_simplified, to_traditional

CLAUSE = "[^，,。；;！!？?：:…—“”「」\n]"
"""A character of the same clause."""
PAUSE = "[，,] ?"
END = "(?=[，,。；;！!？?”」]|$)"
NUMBER = (
    "(?:[0-9][0-9.,]{0,12} ?[十百千万亿]{0,2}|[一二两三四五六七八九十百千半][一二两三四五六七八九十百千万亿零]{0,8})"
)
UNIT = (
    "(?:[%％]|个?半?(?:小时|月|星期|工作日)|分钟|公里|千米|厘米|毫米|平方米|公斤|千克|毫升|[美欧]元|人次|周岁"
    "|[人名位个天年周秒岁元米吨斤克亩倍成次家件种度页字台辆条所])"
)
AMOUNT = f" ?(?:百分之)?{NUMBER}(?:[%％]?[-—~～至到]{NUMBER})? ?{UNIT}?"
SUBJECT = "(?:[我你他她它]们?|咱们|大家|人们)"


def opening(words: str, marks: str = "。！？") -> str:
    """Any of these words, parted by `|`, at the start of a sentence.

    The word comes before the look behind it, since a pattern that begins with a literal is searched far faster.
    """
    inside = f"[^{marks}“「\\s]"
    return "(?:" + "|".join(f"{word}(?<!{inside}{word})(?<!{inside} {word})" for word in words.split("|")) + ")"


def opening_clause(words: str) -> str:
    return opening(words, "。！？；;，,：:")


def _in_either_script(find: Finder) -> Finder:
    """Lets patterns in simplified script read a traditional document."""

    def find_converted(context: Context) -> Iterator[Hit]:
        if not context.traditional:
            yield from find(context)
            return
        # Many rules ask for the same passage.
        text, simplified = context.memory.get(__name__, ("", ""))
        if text is not context.text:
            text, simplified = context.memory[__name__] = context.text, to_simplified(context.text)
        for hit in find(context._replace(text=simplified)):
            if hit.replacement and is_all_han(hit.replacement):
                hit = hit._replace(replacement=to_traditional(hit.replacement))
            yield hit._replace(alternatives=tuple(map(to_traditional, hit.alternatives)))

    return find_converted


def fault(
    name: str,
    title: Wording,
    *patterns: Finder,
    wrong: dict[str, str | None],
    right: list[str],
    message: Wording | None = None,
    profile: Profile = "publishing",
    needs_encoder: bool = False,
) -> Rule:
    """Most are for `publishing`: grammars condemn them, but careful writers use them."""

    def find(context: Context) -> list[Hit]:
        hits, text = any_of(*patterns)(context), context.text
        return [hit for hit in hits if not (is_in_title(text, *hit[:2]) or is_mentioned(text, *hit[:2]))]

    return Rule(
        name=f"sentence.{name}",
        title=title,
        source=cite("图书编校质量差错认定细则"),
        message=message,
        profile=profile,
        needs_encoder=needs_encoder,
        wrong=wrong,
        right=right,
        find=_in_either_script(find),
    )
