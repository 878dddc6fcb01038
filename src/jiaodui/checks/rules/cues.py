"""What speech recognition does to subtitles."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from jiaodui.checks.rule import Context, Hit, Rule, Wording
from jiaodui.text.script import han_of

_LEAST_REPEATS, _LEAST_CHARACTERS = 3, 4


def _repeated_cues(context: Context) -> Iterator[Hit]:
    """Cues that start together are layers of one, as in ASS."""
    text, marks = context.text, context.layout.marked("cue")
    ends = [*(mark.offset for mark in marks), len(text)]
    cues = [(text[start:end].rstrip(), mark) for (start, end), mark in zip(pairwise(ends), marks, strict=True)]
    for said, alike in groupby(cues, key=lambda cue: cue[0]):
        starts = list({mark.value: mark.offset for _, mark in alike}.values())
        if len(starts) >= _LEAST_REPEATS and len({*han_of(said)}) >= _LEAST_CHARACTERS:
            yield Hit(starts[1], starts[1] + len(said), None, {"count": len(starts)})


def _srt(*cues: str) -> str:
    return "\n\n".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}" for n, cue in enumerate(cues, 1))


RULES = [
    Rule(
        name="sentence.repeated_cue",
        title=Wording("A subtitle that comes three times or more in a row", "同一条字幕连续出现三次以上"),
        message=Wording(
            "{count} cues in a row say this, as when speech recognition gets stuck",
            "连续 {count} 条字幕相同，可能是语音识别出错",
        ),
        source=Wording("the subtitles themselves", "字幕本身"),
        kind="extra",
        find=_repeated_cues,
        examples_in="srt",
        wrong={_srt(*["请大家坐好"] * 3): None},
        right=[_srt("请大家坐好", "请大家坐好", "我们开始")],
    ),
]
