"""The page's own routes, which are not part of the API: what it needs to start, pieces of a text, and files."""

import io
import json
from collections.abc import AsyncIterator, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, ValidationError

from jiaodui.checks.model.rules import RULES as MODEL_RULES
from jiaodui.checks.registry import FAMILIES
from jiaodui.checks.rule import PROFILES
from jiaodui.documents.document import Finding
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import FORMATS
from jiaodui.documents.limits import MEGABYTE, require_size
from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.messages import speak, tr
from jiaodui.server.api import Checked, Choices, Found, OneText, encodable
from jiaodui.server.manuscript import Batch, Manuscript
from jiaodui.server.pieces import PIECE_SIZES, TOO_SHORT_FOR_PIECES, check_start
from jiaodui.server.service import Advance, Service
from jiaodui.text.edit import Edit, shifted
from jiaodui.text.language import Language

FILE_BYTES = 32 * MEGABYTE
_ORDER_BYTES = 16 * MEGABYTE
BODY_LIMITS = {"/page/file": FILE_BYTES} | dict.fromkeys(("/page/review", "/page/download"), FILE_BYTES + _ORDER_BYTES)
# A file is checked once and not at every pause, so it may be longer than a text.
_TIMES_TEXT_LIMIT = 10


class PieceOrder(OneText):
    least: int = Field(ge=1)
    seconds: float = Field(ge=0, le=60)


class FileChoices(Choices):
    name: str


class ReviewOrder(FileChoices):
    early: bool = True


class Decision(BaseModel):
    start: int
    end: int
    original: str
    replacement: str
    kind: Literal["spelling", "punctuation", "word_choice", "missing", "extra", "order", "glossary"]
    confidence: float = Field(ge=0, le=1)
    message: str
    rule: str


class DownloadOrder(BaseModel):
    name: str
    language: Language | None = None
    wanted: Literal["file", "errata"]
    edits: list[Decision]


Order = TypeVar("Order", ReviewOrder, DownloadOrder)


async def _read(request: Request, form: type[Order]) -> tuple[Order, bytes]:
    """The body is a line of JSON and then the file. A multipart form would be spooled to disk."""
    line, _, content = (await request.body()).partition(b"\n")
    try:
        order = form.model_validate_json(line)
    except ValidationError as error:
        raise HTTPException(422, describe_invalid(error)) from None
    if order.language:
        speak(order.language)
    require_size(len(content), FILE_BYTES, tr("the file"))
    return order, content


def _line(**event: object) -> bytes:
    return json.dumps(event, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _shown(batch: Batch) -> Iterator[dict[str, Any]]:
    """A string that a workbook stores once is one finding, however many cells show it."""
    for edit, (finding, *elsewhere) in groupby(sorted(batch.findings, key=_span), attrgetter("edit")):
        yield Found.of(shifted(edit, batch.part_start), finding.term).model_dump() | {
            "alternatives": [other.edit.replacement for other in finding.alternatives],
            "writable": all(one.writable for one in (finding, *elsewhere)),
            "where": finding.place.section + f" (+{len(elsewhere)})" * bool(elsewhere),
            "page": finding.place.page,
            "heading": finding.place.heading,
        }


def _span(finding: Finding) -> tuple[int, int, str]:
    return finding.edit.start, finding.edit.end, finding.edit.rule


def _attachment(content: bytes, **headers: str) -> Response:
    return Response(content, 200, {"Content-Disposition": "attachment", **headers}, "application/octet-stream")


def _setup(service: Service) -> dict[str, Any]:
    def enabled(profile: str, sensitivity: str) -> frozenset[str]:
        return service.pipeline.varied(profile=profile, sensitivity=sensitivity).preferences.rules

    rules = [
        {
            "name": rule.name,
            "family": rule.family,
            "title": rule.title._asdict(),
            "source": rule.source._asdict(),
            "whole_text": rule.needs_whole_document,
            "by_model": rule in MODEL_RULES,
            "on": {p: [s for s in ("low", "normal", "high") if rule.name in enabled(p, s)] for p in PROFILES},
        }
        for rule in service.rules
    ]
    return {
        "sensitivity": service.pipeline.preferences.sensitivity,
        "profile": service.pipeline.preferences.profile,
        "max_characters": service.policy.max_characters,
        "max_file_bytes": FILE_BYTES,
        "piece_sizes": [size._asdict() for size in PIECE_SIZES],
        "too_short_for_pieces": TOO_SHORT_FOR_PIECES,
        "extensions": list(FORMATS),
        "families": {family: name._asdict() for family, name in FAMILIES.items()},
        "rules": rules,
    }


def page_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/page", include_in_schema=False)
    most_characters, known = _TIMES_TEXT_LIMIT * service.policy.max_characters, _setup(service)

    @router.get("/setup")
    async def setup() -> dict[str, Any]:
        return known

    @router.post("/piece")
    async def piece(request: Request, order: PieceOrder) -> dict[str, Any]:
        """The findings up to `end`, which is as far as the check came in time."""
        service.require_key(request)
        service.require_length(len(order.text))
        pipeline = order.pipeline(service)

        def check(advance: Advance) -> dict[str, Any]:
            report = check_start(pipeline, encodable(order.text), order.least, order.seconds, advance)
            return Checked.of(report, pipeline.lexicon).model_dump(exclude={"corrected"}) | {"end": len(report.text)}

        return await service.run(request, check)

    @router.post("/review")
    async def review(request: Request) -> Response:
        """Answers with a JSON object a line: the text, then findings and progress, and at last `finished`."""
        service.require_key(request)
        order, content = await _read(request, ReviewOrder)
        pipeline = order.pipeline(service)
        manuscript = await service.run(request, lambda _: Manuscript(order.name, content, most_characters))

        def progress(**event: object) -> bytes:
            return _line(share=manuscript.checked / max(manuscript.length, 1), **event)

        def check(advance: Advance) -> Iterator[bytes]:
            yield _line(text=manuscript.text, tracks_changes=manuscript.document.tracks_changes)
            count = 0
            for batch in manuscript.check(pipeline, advance, early=order.early):
                count += len(batch.findings) * batch.is_final
                yield progress(span=batch.span, findings=list(_shown(batch)))
            service.metrics.count(manuscript.length, count)
            yield _line(finished=True, warnings=manuscript.warnings)

        async def events() -> AsyncIterator[bytes]:
            try:
                async for line in service.stream(check, progress):
                    yield line
            except JiaoduiError as error:
                yield _line(status=400, detail=error.plain)

        # The header asks a proxy not to hold the lines back.
        return StreamingResponse(events(), headers={"X-Accel-Buffering": "no"}, media_type="application/x-ndjson")

    @router.post("/download")
    async def download(request: Request) -> Response:
        """The file with just these edits, or a sheet that lists them. Nothing is checked again."""
        service.require_key(request)
        order, content = await _read(request, DownloadOrder)

        def write(_: Advance) -> Response:
            manuscript, output = Manuscript(order.name, content, most_characters), io.BytesIO()
            findings = manuscript.findings_of([Edit(**dict(edit)) for edit in order.edits], service.pipeline.lexicon)
            if order.wanted == "errata":
                manuscript.write_errata(output, findings)
            else:
                manuscript.write(output, findings)
            return _attachment(output.getvalue())

        return await service.run(request, write)

    @router.post("/file")
    async def fix_file(request: Request, choices: Annotated[FileChoices, Query()]) -> Response:
        """Corrects a file unseen: with tracked changes if it has them, and otherwise at low sensitivity."""
        service.require_key(request)
        content = await request.body()

        def fix(advance: Advance) -> Response:
            document, output = Manuscript(choices.name, content, most_characters).document, io.BytesIO()
            pipeline = choices.pipeline(service).varied(sensitivity=None if document.tracks_changes else "low")
            found = [finding for finding in find_in(document, pipeline, advance) if finding.writable]
            document.write(output, found, tracked=document.tracks_changes)
            return _attachment(output.getvalue(), **{"X-Jiaodui-Changes": str(len(found))})

        return await service.run(request, fix)

    return router
