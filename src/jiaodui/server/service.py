"""What every route shares: the model, the server's limits, and running a check off the event loop."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from dataclasses import dataclass
from typing import TypeVar

from fastapi import HTTPException, Request

from jiaodui.checks.registry import all_rules
from jiaodui.messages import tr
from jiaodui.pipeline import Pipeline
from jiaodui.proofreader import Proofreader, llm_of, pipeline_of
from jiaodui.server.metrics import Metrics
from jiaodui.text.edit import Report

Result = TypeVar("Result")
Advance = Callable[[float], None]

# A character is at most 12 bytes in a form or in JSON; the rest is room for words and rules.
_BYTES_PER_CHARACTER = 12
_SPARE_BYTES = 1 << 19
_SILENT_SECONDS = 0.5


@dataclass(frozen=True)
class Policy:
    api_key: str | None = None
    origins: Sequence[str] = ()
    max_characters: int = 100_000
    max_requests: int = 64
    patience_seconds: float = 15
    """For a client that has stopped sending or reading."""
    grace_seconds: float = 20
    """For the requests at work when the server is told to stop."""

    @property
    def max_document_characters(self) -> int:
        """A document is checked once and not at every pause, so it may be longer than a text."""
        return 10 * self.max_characters

    @property
    def max_body_bytes(self) -> int:
        return _BYTES_PER_CHARACTER * self.max_characters + _SPARE_BYTES


class Service:
    def __init__(self, proofreader: Proofreader, policy: Policy) -> None:
        self.pipeline, self.llm = pipeline_of(proofreader), llm_of(proofreader)
        self.rules = [rule for rule in all_rules().values() if rule in self.pipeline.rules]
        self.rules += [rule for own in self.pipeline.preferences.own for rule in own.rules]
        self.policy, self.metrics = policy, Metrics()
        # These threads mostly wait: the model runs on the pipeline's own workers.
        self._threads = ThreadPoolExecutor(policy.max_requests, thread_name_prefix="request")
        self._deadlines: set[asyncio.Timeout] = set()

    @property
    def is_full(self) -> bool:
        return len(self._deadlines) >= self.policy.max_requests

    @asynccontextmanager
    async def admitted(self, path: str) -> AsyncIterator[None]:
        """Holds one of the places. Raises TimeoutError if the server gives up its work meanwhile."""
        async with asyncio.timeout(None) as deadline:
            self._deadlines.add(deadline)
            try:
                with self.metrics.in_progress.track_inprogress(), self.metrics.seconds.labels(path).time():
                    yield
            finally:
                self._deadlines.remove(deadline)

    def give_up(self) -> None:
        for deadline in self._deadlines:
            deadline.reschedule(0)

    def require_key(self, request: Request, in_form: str = "") -> None:
        if self.policy.api_key:
            scheme, _, token = request.headers.get("authorization", "").partition(" ")
            # A header's bytes are read as Latin-1, but most clients send a key as UTF-8.
            given = (token.encode(), token.encode("latin-1")) if scheme.lower() == "bearer" else (in_form.encode(),)
            if not any(secrets.compare_digest(key, self.policy.api_key.encode()) for key in given):
                raise HTTPException(401, tr("this server needs its API key"), {"WWW-Authenticate": "Bearer"})

    def require_length(self, characters: int) -> None:
        if characters > (limit := self.policy.max_characters):
            raise HTTPException(413, tr("the text is over the limit of {limit} characters", limit=limit))

    async def check(
        self, request: Request, texts: Sequence[str], pipeline: Pipeline, present: Callable[[Report], Result]
    ) -> list[Result]:
        """`present` runs off the event loop too, since a report may have thousands of findings."""
        self.require_length(sum(map(len, texts)))

        def work(advance: Advance) -> list[Result]:
            reports = list(pipeline.check_many(texts, advance))
            self.metrics.count(sum(map(len, texts)), sum(len(report.edits) + len(report.notes) for report in reports))
            return list(map(present, reports))

        return await self.run(request, work)

    def _start(self, work: Callable[[Advance], Result], left: threading.Event) -> asyncio.Future[Result]:
        def advance(_: float) -> None:
            if left.is_set():
                raise HTTPException(499, tr("the client has left"))

        # The context carries the request's language.
        return asyncio.get_running_loop().run_in_executor(self._threads, copy_context().run, work, advance)

    async def run(self, request: Request, work: Callable[[Advance], Result]) -> Result:
        """Call it once the body is read. `work` reports progress, and is stopped there if the client has left."""
        left = threading.Event()

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            left.set()

        watcher = asyncio.create_task(watch())
        try:
            return await self._start(work, left)
        finally:
            left.set()
            watcher.cancel()

    async def stream(
        self, work: Callable[[Advance], Iterable[bytes]], meanwhile: Callable[[], bytes]
    ) -> AsyncIterator[bytes]:
        """What `work` yields and, while it is silent, what `meanwhile` says. It is stopped with the iteration."""
        left, loop = threading.Event(), asyncio.get_running_loop()
        chunks: asyncio.Queue[bytes] = asyncio.Queue()

        def pass_on(advance: Advance) -> None:
            for chunk in work(advance):
                advance(0)
                loop.call_soon_threadsafe(chunks.put_nowait, chunk)

        working = self._start(pass_on, left)
        working.add_done_callback(lambda _: chunks.put_nowait(b""))
        try:
            while True:
                try:
                    chunk = await asyncio.wait_for(chunks.get(), _SILENT_SECONDS)
                except TimeoutError:
                    chunk = meanwhile()
                if not chunk:
                    break
                yield chunk
            await working
        finally:
            left.set()
            working.cancel()
