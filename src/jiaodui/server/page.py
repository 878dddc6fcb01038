"""The page's own routes, which are not part of the API: what it needs to start, pieces of a text, and files."""

import io
import json
from collections.abc import AsyncIterator, Iterator
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal, TypeVar

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, ValidationError

from jiaodui.checks.model.rules import RULES as MODEL_RULES
from jiaodui.checks.own.file import parse_rules
from jiaodui.checks.preferences import SENSITIVITIES
from jiaodui.checks.registry import FAMILIES
from jiaodui.checks.rule import PROFILES, Rule
from jiaodui.documents.document import Finding
from jiaodui.documents.formats import FORMATS
from jiaodui.documents.limits import MEGABYTE, require_size
from jiaodui.errors import JiaoduiError, describe_invalid
from jiaodui.messages import speak, spoken, tr
from jiaodui.server.api import RULES_CHARACTERS, Checked, Choices, Found, OneText, encodable
from jiaodui.server.manuscript import Batch, Manuscript
from jiaodui.server.pieces import PIECE_SIZES, TOO_SHORT_FOR_PIECES, check_start
from jiaodui.server.service import Advance, Service
from jiaodui.text.edit import Edit, shifted
from jiaodui.text.files import decoded
from jiaodui.text.language import Language

FILE_BYTES = 32 * MEGABYTE
_ORDER_BYTES = 16 * MEGABYTE
BODY_LIMITS = dict.fromkeys(
    ("/page/review", "/page/download", "/page/rules", "/page/protected"), FILE_BYTES + _ORDER_BYTES
)
# A file is checked once and not at every pause, so it may be longer than a text.
_TIMES_TEXT_LIMIT = 10
_PLACES_NAMED = 20


class PieceOrder(OneText):
    least: int = Field(ge=1)
    seconds: float = Field(ge=0, le=60)


class ReviewOrder(Choices):
    name: str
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


class FileOrder(BaseModel):
    name: str
    language: Language | None = None


class DownloadOrder(FileOrder):
    wanted: Literal["file", "errata"]
    edits: list[Decision]


Order = TypeVar("Order", bound=ReviewOrder | FileOrder)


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


def _shown(batch: Batch, manuscript: Manuscript) -> Iterator[dict[str, Any]]:
    """A string that a workbook stores once is one finding, however many cells show it."""
    unwritable = {finding.edit.start for finding in batch.findings if finding.edit.partner and not finding.writable}
    for edit, group in groupby(sorted(batch.findings, key=_span), attrgetter("edit")):
        finding, *_ = places = list(group)
        has_stuck_partner = edit.partner and edit.start + edit.partner in unwritable
        yield Found.of(shifted(edit, batch.part_start), finding.term).model_dump() | {
            "alternatives": [other.edit.replacement for other in finding.alternatives],
            "writable": all(one.writable for one in places) and not has_stuck_partner,
            "commented": manuscript.gets_comment(finding),
            "count": len(places),
            "where": ", ".join(one.place.section for one in places[:_PLACES_NAMED])
            + f" (+{len(places) - _PLACES_NAMED})" * (len(places) > _PLACES_NAMED),
            "page": finding.place.page,
            "heading": finding.place.heading,
        }


def _span(finding: Finding) -> tuple[int, int, str]:
    return finding.edit.start, finding.edit.end, finding.edit.rule


def _described(rule: Rule) -> dict[str, Any]:
    return {
        "name": rule.name,
        "family": rule.family,
        "title": rule.title._asdict(),
        "source": rule.source._asdict(),
        "whole_text": rule.needs_whole_document,
        "by_model": rule in MODEL_RULES,
    }


def _setup(service: Service) -> dict[str, Any]:
    @cache
    def enabled(profile: str, sensitivity: str) -> frozenset[str]:
        return service.pipeline.varied(profile=profile, sensitivity=sensitivity).preferences.rules

    rules = [
        _described(rule) | {"on": {p: [s for s in SENSITIVITIES if rule.name in enabled(p, s)] for p in PROFILES}}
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
        speak(order.language or spoken())
        service.require_length(len(order.text))

        def check(advance: Advance) -> dict[str, Any]:
            pipeline = order.pipeline(service)
            report = check_start(pipeline, encodable(order.text), order.least, order.seconds, advance)
            return Checked.of(report, pipeline.lexicon).model_dump(exclude={"corrected"}) | {"end": len(report.text)}

        return await service.run(request, check)

    @router.post("/rules")
    async def own_rules(request: Request) -> dict[str, Any]:
        """Reads a file of the user's rules, whose text the page then sends with each check."""
        service.require_key(request)
        order, content = await _read(request, FileOrder)

        def read(_: Advance) -> dict[str, Any]:
            text = decoded(content, order.name)
            if len(text) > RULES_CHARACTERS:
                raise JiaoduiError(
                    tr("{path}: over the limit of {limit:,} characters", path=order.name, limit=RULES_CHARACTERS)
                )
            own = parse_rules(text, order.name)
            return {"text": text, "rules": [*map(_described, own.rules)], "protects": len(own.protecting)}

        return await service.run(request, read)

    @router.post("/protected")
    async def protected(request: Request, order: OneText) -> list[tuple[int, int]]:
        """What the user's rules protect, so that the page can withdraw what it found there before it had them."""
        service.require_key(request)
        service.require_length(len(order.text) // _TIMES_TEXT_LIMIT)
        text = encodable(order.text)
        return await service.run(
            request, lambda _: [span for own in order.pipeline(service).preferences.own for span in own.protected(text)]
        )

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
            yield _line(text=manuscript.text, marking=manuscript.marking)
            count = 0
            for batch in manuscript.check(pipeline, advance, early=order.early):
                count += len(batch.findings) * batch.is_final
                yield progress(span=batch.span, findings=list(_shown(batch, manuscript)))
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
            return Response(output.getvalue(), 200, {"Content-Disposition": "attachment"}, "application/octet-stream")

        return await service.run(request, write)

    return router
