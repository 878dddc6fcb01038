"""What every route shares: the model, the server's limits, and running a check off the event loop."""

import asyncio
import secrets
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from fastapi import HTTPException, Request

from jiaodui.checks.glossary.matching import Glossary
from jiaodui.pipeline import Pipeline
from jiaodui.proofreader import Proofreader, pipeline_of
from jiaodui.server.metrics import Metrics
from jiaodui.text.edit import Report
from jiaodui.text.language import Language

Result = TypeVar("Result")
Advance = Callable[[float], None]

# A character is at most 12 bytes in a form or in JSON; the rest is room for other fields.
_BYTES_PER_CHARACTER = 12
_SPARE_BYTES = 1 << 16


@dataclass(frozen=True)
class Policy:
    api_key: str | None = None
    origins: Sequence[str] = ()
    max_characters: int = 100_000
    max_requests: int = 64

    @property
    def max_body_bytes(self) -> int:
        return _BYTES_PER_CHARACTER * self.max_characters + _SPARE_BYTES


class Service:
    def __init__(self, proofreader: Proofreader, policy: Policy) -> None:
        self.pipeline = pipeline_of(proofreader)
        self.policy, self.metrics = policy, Metrics()
        # These threads mostly wait: the model runs on the pipeline's own workers.
        self._threads = ThreadPoolExecutor(policy.max_requests, thread_name_prefix="request")

    def require_key(self, request: Request, in_form: str = "") -> None:
        if self.policy.api_key:
            scheme, _, token = request.headers.get("authorization", "").partition(" ")
            given = token if scheme.lower() == "bearer" else in_form
            if not secrets.compare_digest(given.encode(), self.policy.api_key.encode()):
                raise HTTPException(401, "this server needs its API key", {"WWW-Authenticate": "Bearer"})

    def require_length(self, characters: int, times_limit: int = 1) -> None:
        if characters > (limit := times_limit * self.policy.max_characters):
            raise HTTPException(413, f"the text is over the limit of {limit} characters")

    def varied(
        self, sensitivity: str | None = None, language: Language | None = None, protect: Sequence[str] = ()
    ) -> Pipeline:
        own = [Glossary({word: word for word in protect})] if protect else []
        glossaries = (*own, *self.pipeline.preferences.glossaries)
        return self.pipeline.varied(sensitivity=sensitivity, language=language, glossaries=glossaries)

    async def check(self, request: Request, texts: Sequence[str], pipeline: Pipeline) -> list[Report]:
        self.require_length(sum(map(len, texts)))
        reports = await self.run(request, lambda advance: list(pipeline.check_many(texts, advance)))
        self.metrics.characters.inc(sum(map(len, texts)))
        self.metrics.findings.inc(sum(len(report.edits) for report in reports))
        return reports

    async def run(self, request: Request, work: Callable[[Advance], Result]) -> Result:
        """Call it once the body is read. `work` reports progress, and is stopped there if the client has left."""
        left = threading.Event()

        def advance(_: float) -> None:
            if left.is_set():
                raise HTTPException(499, "the client has left")

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            left.set()

        watcher = asyncio.create_task(watch())
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, advance)
        finally:
            left.set()
            watcher.cancel()
