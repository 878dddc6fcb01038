"""The page's own routes, which are not part of the API: what it needs to start, pieces of a text, and files."""

import io
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from jiaodui.checks.model.rules import RULES as MODEL_RULES
from jiaodui.checks.outside.rules import LLM_RULES
from jiaodui.checks.own.file import parse_rules
from jiaodui.checks.preferences import SENSITIVITIES
from jiaodui.checks.registry import FAMILIES
from jiaodui.checks.rule import PROFILES, Rule
from jiaodui.documents.formats import FORMATS
from jiaodui.errors import JiaoduiError
from jiaodui.messages import speak, spoken, tr
from jiaodui.server.api import RULES_CHARACTERS, Checked, Choices, OneText, encodable
from jiaodui.server.exchange import BODY_BYTES, FILE_BYTES, Event, read_order, streamed
from jiaodui.server.manuscript import Manuscript, require_length
from jiaodui.server.pieces import PIECE_SIZES, TOO_SHORT_FOR_PIECES, check_start
from jiaodui.server.service import Advance, Service
from jiaodui.text.edit import Edit
from jiaodui.text.files import decoded
from jiaodui.text.language import Language

BODY_LIMITS = {f"/page/{route}": BODY_BYTES for route in ("review", "download", "rules", "protected", "llm")}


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
    llm = service.llm

    @cache
    def enabled(profile: str, sensitivity: str) -> frozenset[str]:
        return service.pipeline.varied(profile=profile, sensitivity=sensitivity).preferences.rules

    rules = [
        _described(rule) | {"on": {p: [s for s in SENSITIVITIES if rule.name in enabled(p, s)] for p in PROFILES}}
        for rule in (*service.rules, *(LLM_RULES if llm else ()))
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
        "llm": llm and {"model": llm.model, "host": llm.host, "is_local": llm.is_local},
    }


def page_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/page", include_in_schema=False)
    most_characters = service.policy.max_document_characters

    @router.get("/setup")
    async def setup() -> dict[str, Any]:
        return _setup(service)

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
        order, content = await read_order(request, FileOrder)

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
        require_length(len(order.text), most_characters)
        text = encodable(order.text)
        return await service.run(
            request, lambda _: [span for own in order.pipeline(service).preferences.own for span in own.protected(text)]
        )

    @router.post("/review")
    async def review(request: Request) -> Response:
        """Answers with a JSON object a line: the text, then findings and progress, and at last `finished`."""
        service.require_key(request)
        order, content = await read_order(request, ReviewOrder)
        pipeline = order.pipeline(service)
        manuscript = await service.run(request, lambda _: Manuscript(order.name, content, most_characters))

        def check(advance: Advance) -> Iterator[Event]:
            yield {"text": manuscript.text, "marking": manuscript.marking}
            count = 0
            for batch in manuscript.check(pipeline, advance, early=order.early):
                count += len(batch.findings) * batch.is_final
                yield {"span": batch.span, "findings": list(manuscript.shown(batch))}
            service.metrics.count(manuscript.length, count)
            yield {"finished": True, "warnings": manuscript.warnings}

        return streamed(service, check, lambda: manuscript.share)

    @router.post("/download")
    async def download(request: Request) -> Response:
        """The file with just these edits, or a sheet that lists them. Nothing is checked again."""
        service.require_key(request)
        order, content = await read_order(request, DownloadOrder)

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
