"""Checks as much of a long text as a few seconds allow, so that its first findings need not wait for the rest.

The model weighs a finding by the text around it, so a piece is as long as this machine can make it, and a check of
the whole text has the last word. That check is quick: the model remembers each sentence.
"""

from time import monotonic

from jiaodui.pipeline import Pipeline
from jiaodui.server.service import Advance
from jiaodui.text.edit import Report


class _TimeIsUp(Exception):
    pass


def check_start(pipeline: Pipeline, text: str, least: int, seconds: float, advance: Advance) -> Report:
    """The report on a start of the text, of `least` characters or more. Rules that need all of it are left out."""
    pipeline = pipeline.varied(ignore=[rule.name for rule in pipeline.rules if rule.needs_whole_document])
    deadline, reached = monotonic() + seconds, 0

    def follow(characters: int) -> None:
        nonlocal reached
        advance(characters)
        reached += characters
        if least <= reached < len(text) and monotonic() > deadline:
            raise _TimeIsUp

    try:
        [report] = pipeline.check_many([text], follow)
    except _TimeIsUp:
        # A cut inside a paragraph may leave a quotation open.
        end = text.rfind("\n", (least + reached) // 2, reached) + 1 or reached
        [report] = pipeline.check_many([text[:end]], lambda _: advance(0))
    return report
