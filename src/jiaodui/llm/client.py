"""Asks an OpenAI-compatible API for one completion, and tries again where that may help."""

import asyncio
import re
import ssl
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import cache
from typing import Any

import httpx2
from pydantic import BaseModel, Field, ValidationError

from jiaodui.checks.outside.corrections import entries_in
from jiaodui.checks.outside.merging import one_line
from jiaodui.llm.configuration import Endpoint
from jiaodui.llm.prompt import REPLY_SCHEMA, Messages
from jiaodui.messages import tr

FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 60
_CONNECT_SECONDS = 15
_MOST_REPLY_BYTES = 2 << 20
_SHORTEST_SECRET = 8
_TOO_LONG = re.compile("context|too (long|large)|length|超过|过长", re.IGNORECASE)
_CONTEXT_FULL = re.compile("context (size|length|window)", re.IGNORECASE)
"""llama.cpp gives status 500 when the requests that it serves at once have filled its context."""
# The last three come of a wrong proxy or file of certificates in the environment.
_CANNOT_CONNECT = (
    httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.InvalidURL, ImportError, OSError, ValueError
)  # fmt: skip
_USUAL_WINDOWS = (1024, 2048, 4096)
"""Ollama cuts a prompt to its window, or to half of it, and says so only by the count of tokens."""


class Remedy(Enum):
    RETRY = auto()
    SPLIT = auto()
    SKIP = auto()
    """This piece is refused, but others may not be."""
    STOP = auto()
    """No other piece would fare better."""


class Failure(Exception):
    def __init__(self, reason: str, remedy: Remedy, *, tries: int = 1, pause: float | None = None) -> None:
        """`tries` is how many are worth making before the remedy is taken or, if that is to retry, given up."""
        super().__init__(reason)
        self.remedy, self.tries, self.pause = remedy, tries, pause


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Usage | None = None
    timings: Any = None
    """Only llama.cpp gives these."""


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self._turns = endpoint, asyncio.Semaphore(endpoint.at_once)
        self._options: dict[str, Any] = {"response_format": {"type": "json_object"}, "temperature": 0.2}
        """Each is left out from the time that the server refuses it."""

    async def entries(self, messages: Messages, count: Callable[[Usage], object]) -> list[Any]:
        """The reply's corrections, unchecked. `count` is told of the tokens of every try. Raises `Failure`."""
        tried = 0
        while True:
            try:
                return self._read(await self._post(messages), count)
            except Failure as failure:
                if (tried := tried + 1) >= failure.tries:
                    raise
                await asyncio.sleep(FIRST_PAUSE_SECONDS * 2 ** (tried - 1) if failure.pause is None else failure.pause)

    async def _post(self, messages: Messages) -> str:
        options = dict(self._options)
        response, body = await self._exchange({"model": self.endpoint.model, "messages": messages, **options})
        if response.is_success:
            return body
        if response.status_code in (400, 422):
            refused = [name for name in options if name in body]
            # Alibaba's service takes its open Qwen3 models unstreamed only with their thinking off.
            needed = (
                {"enable_thinking": False} if "enable_thinking" in body and "enable_thinking" not in options else {}
            )
            if needed or (refused := [name for name in refused if name != "enable_thinking"]):
                self._options = {name: value for name, value in self._options.items() if name not in refused} | needed
                return await self._post(messages)
        raise _refusal(response, _said_in(body), has_key=bool(self.endpoint.key))

    async def _exchange(self, request: dict[str, Any]) -> tuple[httpx2.Response, str]:
        endpoint, body = self.endpoint, b""
        headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        try:
            # One deadline for all of it, since a busy service sends blank lines to keep the connection open.
            async with (
                self._turns,
                asyncio.timeout(endpoint.seconds),
                # Text for this machine must not go by way of a proxy.
                httpx2.AsyncClient(
                    verify=_certificates(),
                    trust_env=not endpoint.is_local,
                    timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
                ) as http,
                http.stream("POST", endpoint.url, json=request, headers=headers) as response,
            ):
                async for chunk in response.aiter_bytes():
                    if len(body := body + chunk) > _MOST_REPLY_BYTES:
                        raise Failure(tr("its reply was far too long"), Remedy.RETRY)
        except TimeoutError:
            late = tr("no reply within {seconds} seconds; JIAODUI_LLM_TIMEOUT allows more", seconds=endpoint.seconds)
            raise Failure(late, Remedy.RETRY, tries=2, pause=0) from None
        except _CANNOT_CONNECT as error:
            reason = tr("could not connect to {host} ({reason})", host=endpoint.host, reason=self._described(error))
            raise Failure(reason, Remedy.STOP, tries=2) from None
        except httpx2.HTTPError as error:
            reason = tr("the connection broke ({reason})", reason=self._described(error))
            raise Failure(reason, Remedy.RETRY, tries=3) from None
        return response, self._without_key(body.decode(errors="replace"))

    def _described(self, error: Exception) -> str:
        return one_line(self._without_key(str(error))) or type(error).__name__

    def _without_key(self, text: str) -> str:
        """Some services quote a wrong key back. A short one, such as "ollama", is a placeholder."""
        key = self.endpoint.key
        return (
            text.replace(key, "***").replace(key.replace("/", r"\/"), "***") if len(key) >= _SHORTEST_SECRET else text
        )

    def _read(self, body: str, count: Callable[[Usage], object]) -> list[Any]:
        try:
            completion = _Completion.model_validate_json(body)
        except ValidationError:
            reason = tr("the answer is no chat completion; check the URL ({said})", said=_said_in(body))
            raise Failure(reason, Remedy.RETRY, tries=2) from None
        choice, usage = completion.choices[0], completion.usage or Usage()
        count(usage)
        entries = entries_in(content := choice.message.content or "")
        # llama.cpp holds a model to JSON only if it is given a schema, which other servers may refuse.
        if entries is None and completion.timings and "response_format" in self._options:
            self._options["response_format"] = {"type": "json_object", "schema": REPLY_SCHEMA}
        if any(abs((usage.prompt_tokens or 0) - window) <= 2 for window in _USUAL_WINDOWS):
            raise Failure(tr("the server seems to have cut the text; give the model a longer context"), Remedy.SPLIT)
        if choice.finish_reason == "length":
            raise Failure(tr("its reply was cut at the limit of tokens"), Remedy.SPLIT)
        if choice.finish_reason == "content_filter":
            raise Failure(tr("the service's content filter refused it"), Remedy.SKIP)
        if not content.strip():
            raise Failure(tr("its reply was empty"), Remedy.RETRY, tries=3, pause=0)
        if entries is None:
            raise Failure(tr("its reply was not a list of corrections in JSON"), Remedy.RETRY, tries=2, pause=0)
        return entries


class _Error(BaseModel):
    message: str


class _ErrorBody(BaseModel):
    error: _Error


def _said_in(body: str) -> str:
    with suppress(ValidationError):
        body = _ErrorBody.model_validate_json(body).error.message
    return one_line(body, 200)


def _refusal(response: httpx2.Response, said: str, *, has_key: bool) -> Failure:
    status = response.status_code
    answer = f"HTTP {status} {said}".strip()
    if status in (401, 403):
        if has_key:
            return Failure(tr("the key was refused ({answer})", answer=answer), Remedy.STOP)
        return Failure(
            tr("it wants a key; give one in JIAODUI_LLM_KEY, or in the app's form ({answer})", answer=answer),
            Remedy.STOP,
        )
    # A redirect is not followed, since the user was told where the text goes.
    if status in (404, 405) or status < 400:
        return Failure(
            tr("check the URL, which mostly ends in /v1, and the model ({answer})", answer=answer), Remedy.STOP
        )
    if status in (408, 409, 429) or (status >= 500 and not _CONTEXT_FULL.search(said)):
        asked = response.headers.get("retry-after", "")
        pause = float(asked) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", asked) else None
        busy = tr("the service is busy or failing ({answer})", answer=answer)
        if pause and pause > _LONGEST_PAUSE_SECONDS:
            return Failure(busy, Remedy.STOP)
        return Failure(busy, Remedy.RETRY, tries=5 if status == 429 else 3, pause=pause)
    remedy = Remedy.STOP if status == 402 else Remedy.SPLIT if status == 413 or _TOO_LONG.search(said) else Remedy.SKIP
    return Failure(tr("the request was refused ({answer})", answer=answer), remedy)
