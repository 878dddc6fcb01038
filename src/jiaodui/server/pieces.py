"""Checks as much of a long text as a few seconds allow, so that its first findings need not wait for the rest.

The model weighs a finding by the text around it, so the pieces grow, and a check of the whole text has the last word.
That check is quick: the model remembers each sentence.
"""

from time import monotonic
from typing import NamedTuple

from jiaodui.pipeline import Pipeline
from jiaodui.server.service import Advance
from jiaodui.text.edit import Report


class PieceSize(NamedTuple):
    seconds: float
    characters: int
    context: int
    """So much text that is already checked goes with the piece, as evidence of the writer's usage."""


PIECE_SIZES = (
    # Several short ones, since the first may be clean.
    *[PieceSize(0.5, 2_000, 4_000)] * 4,
    PieceSize(1.5, 8_000, 15_000),
    PieceSize(4, 16_000, 30_000),
    PieceSize(8, 30_000, 30_000),
)
"""The limits of each piece in turn, of a file or of a typed text. The last goes for all later ones."""
TOO_SHORT_FOR_PIECES = 600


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
