"""Has the LLM read one piece: from memory, whole, or in halves if that is too much for it."""

import asyncio
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from jiaodui.checks.model.cache import digest
from jiaodui.checks.outside.corrections import Correction, Quotable
from jiaodui.checks.outside.merging import one_line
from jiaodui.llm.client import Client, Failure, Remedy, Usage
from jiaodui.llm.memory import Answer, Memory
from jiaodui.llm.pieces import middle_of
from jiaodui.llm.prompt import Messages, Prompt
from jiaodui.messages import tr
from jiaodui.text.edit import Unread

_MOST_FAILURES_IN_A_ROW = 5
_MOST_HALVINGS = 4

Outcome = tuple[Answer, list[Unread]]


class Asker:
    """Serves one run, on the event loop."""

    def __init__(self, client: Client, memory: Memory) -> None:
        self._client, self._memory = client, memory
        # Each run queues only a few requests, so a book cannot starve another user's page.
        self._turns = asyncio.Semaphore(client.endpoint.at_once)
        self._given_up = ""
        self._failures, self._has_answer = 0, False
        self.tokens_sent = self.tokens_received = self.remembered = 0

    async def read(self, piece: str, prompt: Prompt) -> Outcome:
        async with self._turns:
            return await self._read(piece, prompt, _MOST_HALVINGS)

    async def _read(self, piece: str, prompt: Prompt, halvings: int) -> Outcome:
        messages, endpoint = prompt.messages(piece), self._client.endpoint
        key = digest(endpoint.url, endpoint.model, messages, piece)
        if (known := self._memory.get(key)) is not None:
            self.remembered, self._has_answer = self.remembered + 1, True
            return known, []
        if self._given_up:
            return Answer(), [Unread(0, len(piece), self._given_up)]
        middle = middle_of(piece) if halvings else None
        try:
            answer, unread = await self._ask(piece, messages, may_split=bool(middle)), list[Unread]()
        except Failure as failure:
            if not (middle and failure.remedy is Remedy.SPLIT):
                self._count(failure)
                return Answer(), [Unread(0, len(piece), str(failure))]
            first = await self._read(piece[:middle], prompt, halvings - 1)
            answer, unread = _joined(first, await self._read(piece[middle:], prompt, halvings - 1), middle)
        if not unread:
            self._memory.put(key, answer)
        return answer, unread

    async def _ask(self, piece: str, messages: Messages, *, may_split: bool) -> Answer:
        try:
            entries = await self._client.entries(messages, self._spend)
        except Failure as failure:
            if may_split or failure.remedy is not Remedy.SPLIT:
                raise
            # It may only have rambled.
            entries = await self._client.entries(messages, self._spend)
        self._failures, self._has_answer = 0, True
        return _placed(piece, entries)

    def _spend(self, usage: Usage) -> None:
        self.tokens_sent += usage.prompt_tokens or 0
        self.tokens_received += usage.completion_tokens or 0

    def _count(self, failure: Failure) -> None:
        # A chapter that a filter refuses says nothing of the next.
        self._failures += failure.remedy is not Remedy.SKIP or not self._has_answer
        if failure.remedy is Remedy.STOP:
            self._given_up = str(failure)
        elif self._failures >= _MOST_FAILURES_IN_A_ROW:
            self._given_up = tr("not sent, after {count} failures in a row", count=_MOST_FAILURES_IN_A_ROW)


def _placed(piece: str, entries: list[Any]) -> Answer:
    quotable, placed = Quotable(piece), []
    for entry in (entry for entry in entries if isinstance(entry, dict)):
        # The LLM saw no paragraph's number, so any that it gives is a guess.
        own = {"paragraph": None, "reason": one_line(str(entry.get("reason") or ""))}
        with suppress(ValidationError):
            correction = Correction.model_validate(entry | own)
            if len(places := quotable.places(correction.original)) == 1:
                placed.append((places[0], correction))
    return Answer(placed=placed, dropped=len(entries) - len(placed))


def _joined(first: Outcome, second: Outcome, middle: int) -> Outcome:
    (early, early_unread), (late, late_unread) = first, second
    placed = early.placed + [(middle + start, correction) for start, correction in late.placed]
    unread = early_unread + [Unread(middle + start, middle + end, reason) for start, end, reason in late_unread]
    return Answer(placed=placed, dropped=early.dropped + late.dropped), unread
