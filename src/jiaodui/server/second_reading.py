"""The one route that sends text to the LLM, which is the server's own: no request can name another."""

from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import APIRouter, HTTPException, Request, Response

from jiaodui.messages import tr
from jiaodui.server.api import Checked, Choices
from jiaodui.server.exchange import Event, read_order, streamed
from jiaodui.server.manuscript import Manuscript, require_length
from jiaodui.server.service import Advance, Policy, Service


class ReadingOrder(Choices):
    name: str = ""
    """Of the file that follows. Without one, a typed text follows."""


def _is_address(host: str) -> bool:
    """Unlike a name, which its owner could point at this server."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or bool(ip_address(name))
    except ValueError:
        return False


def _require_own_page(request: Request, policy: Policy) -> None:
    """Any site may have a browser post here, and a reading costs money."""
    origin, host = request.headers.get("origin"), request.headers.get("host", "")
    if origin is None or policy.api_key or origin in policy.origins:
        return
    if origin.partition("://")[2] != host or not _is_address(host):
        problem = tr(
            "a page at {origin} may use the LLM only if the server starts with --api-key or --allow-origin {origin}",
            origin=origin,
        )
        raise HTTPException(403, problem)


def second_reading_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/page", include_in_schema=False)
    most_characters = service.policy.max_document_characters

    @router.post("/llm")
    async def reread(request: Request) -> Response:
        """Answers with lines: progress, our findings together with the LLM's, and at last `finished`."""
        if not (llm := service.llm):
            raise HTTPException(404, tr("this server has no LLM"))
        service.require_key(request)
        _require_own_page(request, service.policy)
        order, content = await read_order(request, ReadingOrder)
        reading = llm.reading()
        pipeline = reading.added_to(order.pipeline(service))

        def account() -> Event:
            spent = {"sent": reading.tokens_sent, "received": reading.tokens_received, "dropped": reading.dropped}
            return {"finished": True, "unread": reading.take_problems(), "summary": spent}

        if order.name:
            manuscript = await service.run(request, lambda _: Manuscript(order.name, content, most_characters))

            def read_file(advance: Advance) -> Iterator[Event]:
                for batch in manuscript.check(pipeline, advance, early=False):
                    yield {"findings": list(manuscript.shown(batch))}
                yield account()

            return streamed(service, read_file, lambda: manuscript.share)

        text, done = content.decode(errors="replace"), 0
        require_length(len(text), most_characters)

        def read_text(advance: Advance) -> Iterator[Event]:
            def follow(characters: int) -> None:
                nonlocal done
                done += characters
                advance(0)

            [report] = pipeline.check_many([text], follow)
            checked = Checked.of(report, pipeline.lexicon)
            yield {"findings": [found.model_dump() for found in checked.edits + checked.notes]}
            yield account()

        return streamed(service, read_text, lambda: done / max(len(text), 1))

    return router
