"""The LLM as a pipeline's second reader, and the account of one run."""

import asyncio
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import cache

from jiaodui.checks.checker import FirstReading
from jiaodui.checks.outside.merging import Merger, one_line
from jiaodui.checks.outside.rules import LLM_RULES
from jiaodui.checks.preferences import Preferences
from jiaodui.checks.rule import Rule
from jiaodui.llm.asking import Asker, Outcome
from jiaodui.llm.client import Client
from jiaodui.llm.configuration import Endpoint
from jiaodui.llm.memory import Memory
from jiaodui.llm.pieces import Piece, pieces_of
from jiaodui.llm.prompt import Prompt
from jiaodui.messages import speaking, tr
from jiaodui.pipeline import Pipeline
from jiaodui.text.edit import Report, Unread
from jiaodui.text.script import has_han

_PIECES_AHEAD_A_REQUEST = 2
_HEARTBEAT_SECONDS = 0.5
_QUOTED_CHARACTERS = 12

_Asked = list[tuple[Piece, Future[Outcome]]]


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """Requests are tasks, not threads, so that Ctrl-C or a closed page ends them at once."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="jiaodui-llm", daemon=True).start()
    return loop


class Llm:
    """One may serve many threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.host, self.model, self.is_local = endpoint.host, endpoint.model, endpoint.is_local
        self._client, self.memory = Client(endpoint), Memory()

    def notice(self) -> str:
        if self.is_local:
            return tr("the text is sent to {model} at {host}, on this machine", model=self.model, host=self.host)
        return tr("the text leaves this machine: it is sent to {model} at {host}", model=self.model, host=self.host)

    def reading(self) -> "Reading":
        return Reading(Asker(self._client, self.memory), _PIECES_AHEAD_A_REQUEST * self._client.endpoint.at_once)


class Reading:
    rules: Sequence[Rule] = LLM_RULES

    def __init__(self, asker: Asker, ahead: int) -> None:
        self._asker, self._ahead = asker, ahead
        self._problems: list[str] = []
        self.dropped = 0
        """Corrections that were malformed, that quoted nothing or several places, or that were of protected text."""

    @property
    def tokens_sent(self) -> int:
        return self._asker.tokens_sent

    @property
    def tokens_received(self) -> int:
        return self._asker.tokens_received

    def added_to(self, pipeline: Pipeline) -> Pipeline:
        return replace(pipeline, second_reader=self)

    def take_problems(self) -> list[str]:
        """Names each part that was not read, once."""
        problems, self._problems = self._problems, []
        return problems

    def summary(self) -> str:
        return tr(
            "the LLM's tokens: {sent} in, {received} out; replies remembered: {remembered}; "
            "corrections dropped: {dropped}",
            sent=self.tokens_sent,
            received=self.tokens_received,
            remembered=self._asker.remembered,
            dropped=self.dropped,
        )

    def reread(self, readings: Iterable[FirstReading], preferences: Preferences) -> Iterator[Report]:
        if not any(rule.name in preferences.rules for rule in self.rules):
            yield from (first.report for first in readings)
            return
        prompt = Prompt(preferences.language, preferences.glossaries)
        waiting: deque[tuple[FirstReading, _Asked]] = deque()

        def finish_first() -> Report:
            report = self._merged(*waiting[0], preferences)
            waiting.popleft()
            return report

        try:
            for first in readings:
                waiting.append((first, self._ask(first.passage.text, prompt)))
                while sum(max(len(asked), 1) for _, asked in waiting) > self._ahead:
                    yield finish_first()
            while waiting:
                yield finish_first()
        finally:
            for _, asked in waiting:
                for _, future in reversed(asked):
                    future.cancel()

    def _ask(self, text: str, prompt: Prompt) -> _Asked:
        loop = _loop(os.getpid())
        return [
            ((start, end), asyncio.run_coroutine_threadsafe(self._asker.read(text[start:end], prompt), loop))
            for start, end in pieces_of(text)
        ]

    def _merged(self, first: FirstReading, asked: _Asked, preferences: Preferences) -> Report:
        # As notes, its corrections are shown but cannot be written.
        is_unseen = preferences.unseen or preferences.sensitivity == "low"
        merger = Merger(first.report, first.protected, "llm", preferences.wants, notes_only=is_unseen)
        text, unread = first.passage.text, list[Unread]()
        for (start, end), future in asked:
            while wait([future], _HEARTBEAT_SECONDS).not_done:
                first.passage.reach(start)
            answer, missed = future.result()
            with speaking(preferences.language):
                kept = [merger.add(start + offset, correction) for offset, correction in answer.placed]
            self.dropped += answer.dropped + kept.count(False)
            for part in missed:
                _extend(unread, Unread(start + part.start, start + part.end, part.reason), text)
            first.passage.reach(end)
        first.passage.reach(len(text))
        self._problems += (_problem(text, part) for part in unread)
        return replace(merger.report, unread=unread)


def _extend(unread: list[Unread], part: Unread, text: str) -> None:
    if unread and unread[-1].reason == part.reason and not has_han(text[unread[-1].end : part.start]):
        part = part._replace(start=unread.pop().start)
    unread.append(part)


def _problem(text: str, unread: Unread) -> str:
    part = text[unread.start : unread.end].strip()
    is_long = len(part) > 2 * _QUOTED_CHARACTERS
    return tr(
        "the LLM did not read “{part}” ({count} characters): {reason}",
        part=one_line(f"{part[:_QUOTED_CHARACTERS]}……{part[-_QUOTED_CHARACTERS:]}" if is_long else part),
        count=len(part),
        reason=unread.reason,
    )
