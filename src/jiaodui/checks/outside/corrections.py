"""The one form of a correction, and how its quotation is found."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pydantic import BaseModel, Field

_THINKING = re.compile(r"\s*(?:<think>.*?(?:</think>|\Z)|(?![{\[`]).*?</think>)", re.DOTALL)
_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")
_MOST_FALSE_STARTS = 100
# A model that copies a quotation often tidies its marks.
_PLAIN_MARKS = str.maketrans("，；：？！（）“”‘’\u3000\u00a0", ",;:?!()\"\"''  ")


class Correction(BaseModel):
    original: str = Field(description="A few words around the error, copied exactly. They must occur only once.")
    corrected: str = Field(description="The same words, corrected. Give them unchanged to leave only a comment.")
    reason: str | None = Field(default=None, description="Why, in a sentence.")
    paragraph: int | None = Field(default=None, description="Its number, if the words occur in several paragraphs.")


def entries_in(reply: str) -> list[Any] | None:
    """The unchecked entries of `{"corrections": [...]}`, which thoughts, a fence or chatter may surround."""
    thinking = _THINKING.match(reply)
    reply = _FENCE.sub("", reply[thinking.end() :] if thinking else reply)
    with suppress(ValueError, RecursionError):
        # Only as the whole reply: the end of a broken one may look like an empty list.
        if isinstance(bare := json.loads(reply), list):
            return bare
    lists = [found["corrections"] for found in _objects_in(reply) if isinstance(found.get("corrections"), list)]
    return [entry for entries in lists for entry in entries] if lists else None


def _objects_in(text: str) -> Iterator[dict[str, Any]]:
    decoder, end = json.JSONDecoder(strict=False), 0
    for _ in range(_MOST_FALSE_STARTS):
        if (start := text.find("{", end)) < 0:
            return
        try:
            found, end = decoder.raw_decode(text, start)
            yield found
        except (ValueError, RecursionError):
            end = start + 1


class Quotable:
    """A text in which quotations are looked up."""

    def __init__(self, text: str) -> None:
        self._text, self._plain = text, text.translate(_PLAIN_MARKS)

    def places(self, quotation: str, start: int = 0, end: int | None = None) -> list[int]:
        """Where it starts: nowhere, in one place, or the first two of several."""
        if not quotation.strip():
            return []
        exact = [*islice(_occurrences(self._text, quotation, start, end), 2)]
        return exact or [*islice(_occurrences(self._plain, quotation.translate(_PLAIN_MARKS), start, end), 2)]


def _occurrences(text: str, part: str, start: int, end: int | None) -> Iterator[int]:
    while (start := text.find(part, start, end)) >= 0:
        yield start
        start += 1
