"""A repealed law that is cited as in force."""

from collections.abc import Iterator
from functools import cache

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.checks.rules.patterns import compiled
from jiaodui.checks.rules.surroundings import follows, precedes, sentence_after, sentence_before
from jiaodui.lexicon.lists import rows_of

_TITLE = "《(?:中华人民共和国)?(?P<name>[一-鿿]{2,14})》"
_RELIED_ON = "(?:[根依]据|[依按遵参]照|遵[守循]|适用|符合|违反|执行|现行|[依按据受])[^。；]*"
_PROVIDES = "第.{1,12}条|[的之]?(?:有关|相关)?规定"
_HISTORY = r"废止|失效|取代|代替|替代|当时|曾|[原旧]《|颁布|出台|施行前|生效前|年的?《|[国本湾]的?《"


@cache
def _repeals() -> dict[str, tuple[str, str]]:
    """The day of each, and the law in force in its place."""
    repeals = {name: (day, successor) for day, successor, *names in rows_of("repealed_laws") for name in names}
    return {name: (day, repeals.get(successor, (day, successor))[1]) for name, (day, successor) in repeals.items()}


def _dates(text: str) -> Iterator[str]:
    """A year alone stands for its last day, and is marked with a ~."""
    for year, month, day in compiled(r"((?:19|20)\d\d) ?年(?: ?(\d\d?) ?月 ?(\d\d?) ?日)?").findall(text):
        yield f"{year}-{month:0>2}-{day:0>2}" if day else f"{year}~"


def _repealed(context: Context) -> Iterator[Hit]:
    text, dates = context.text, context.counts(_dates)
    latest = max(dates) if any("-" in date for date in dates) else "~"
    for match in compiled(_TITLE).finditer(text):
        day, successor = _repeals().get(match["name"], ("", ""))
        # A document whose dates are all earlier was right when it was written.
        if day and latest >= day and (follows(match, _RELIED_ON, 80) or precedes(match, _PROVIDES)):
            sentence = sentence_before(text, match.start()) + match[0] + sentence_after(text, match.end())
            if not compiled(_HISTORY).search(sentence.replace("中华人民共和国", "").replace("我国", "")):
                yield Hit(*match.span(), None, {"day": day, "successor": successor})


RULES = [
    Rule(
        name="citation.repealed",
        title=Wording("A repealed law that is cited as in force", "引用了已废止的法律"),
        message=Wording(
            "{old} was repealed on {day}; see 《{successor}》", "{old}已于{day}废止，现行的是《{successor}》"
        ),
        source=Wording("the last article of the repealing law", "新法的附则"),
        profile="publishing",
        simplified_only=True,
        tallies=[_dates],
        find=_repealed,
        wrong={"根据《中华人民共和国合同法》，双方订立本合同。": None},
        right=[
            "根据原《合同法》第五十二条，该合同无效。",
            "根据《合同法》订立本合同。\n2018年5月9日",
            "根据《劳动合同法》订立本合同。",
        ],
    )
]
