"""Words and idioms that are often miswritten."""

from collections.abc import Iterator

from jiaodui.checks.rule import Context, Hit, Rule, Wording, cite
from jiaodui.checks.rules.confirming import odds_in
from jiaodui.checks.rules.forms import has_two_readings, listed_in
from jiaodui.lexicon.lists import right_forms

_LEAST_LOG_ODDS = 2.5
_listed = listed_in(lambda: right_forms("miswritten"))


def _miswritten(context: Context) -> Iterator[Hit]:
    """Where the characters may be two words, as in 我们招开挖掘机的司机, the encoder says which reading fits."""
    for hit in _listed(context):
        if context.encoder and hit.replacement and has_two_readings(context.text, hit.start, hit.end):
            typed, meant = odds_in(context.encoder, context.text, hit.start, hit.end, [hit.replacement])
            if meant - typed < _LEAST_LOG_ODDS:
                continue
        yield hit


RULES = [
    Rule(
        name="spelling.miswritten",
        title=Wording("A well-known way to miswrite a word or an idiom", "常见的错写词语和成语"),
        source=cite("现代汉语词典"),
        message=Wording("{typed} is a common mistake for {meant}", "“{typed}”是“{meant}”的常见错写"),
        safe=True,
        kind="spelling",
        simplified_only=True,
        wrong={
            "大部份时间他都在看书。": "大部分时间他都在看书。",
            "他迫不急待地按装了软件。": "他迫不及待地安装了软件。",
            "这里盛产黄莲和党参。": "这里盛产黄连和党参。",
        },
        right=["电费按装机容量计算。", "不要把“再接再厉”写成“再接再励”。", "李浩翰是我的同学。"],
        find=_miswritten,
    ),
]
