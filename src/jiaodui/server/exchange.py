"""How the page sends a document, and how it hears of a long check: both begin with, or are, lines of JSON."""

import json
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeVar

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ValidationError

from jiaodui.documents.limits import MEGABYTE, require_size
from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.messages import speak, tr
from jiaodui.server.service import Advance, Service

FILE_BYTES = 32 * MEGABYTE
BODY_BYTES = FILE_BYTES + 16 * MEGABYTE

Event = dict[str, object]
Order = TypeVar("Order", bound=BaseModel)


async def read_order(request: Request, form: type[Order]) -> tuple[Order, bytes]:
    """The body is a line of JSON and then the file. A multipart form would be spooled to disk."""
    line, _, content = (await request.body()).partition(b"\n")
    try:
        order = form.model_validate_json(line)
    except ValidationError as error:
        raise HTTPException(422, describe_invalid(error)) from None
    if language := getattr(order, "language", None):
        speak(language)
    require_size(len(content), FILE_BYTES, tr("the file"))
    return order, content


def _line(event: Event) -> bytes:
    return json.dumps(event, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def streamed(service: Service, work: Callable[[Advance], Iterable[Event]], share: Callable[[], float]) -> Response:
    """Each event is a line, with the `share` of the work that is done. That also comes alone, as a sign of life."""

    def lines(advance: Advance) -> Iterable[bytes]:
        return (_line(event | {"share": share()}) for event in work(advance))

    async def answer() -> AsyncIterator[bytes]:
        try:
            async for line in service.stream(lines, lambda: _line({"share": share()})):
                yield line
        except JiaoduiError as error:
            yield _line({"status": 400, "detail": error.plain})

    # The header asks a proxy not to hold the lines back.
    return StreamingResponse(answer(), headers={"X-Accel-Buffering": "no"}, media_type="application/x-ndjson")
