"""Our own JSON API, under /v1."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from jiaodui.checks.model.own_terms import term_around
from jiaodui.hanzi.glyphs import pinyin_of
from jiaodui.pipeline import Pipeline
from jiaodui.server.service import Service
from jiaodui.text.edit import Report


class Choices(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sensitivity: Literal["low", "normal", "high"] | None = None
    language: Literal["zh", "en"] | None = Field(None, description="Of the messages.")
    protect: list[Annotated[str, Field(max_length=32)]] = Field([], max_length=1000, description="Words to keep.")

    def pipeline(self, service: Service) -> Pipeline:
        words = [word for word in map(str.strip, self.protect) if word and word.isprintable()]
        return service.varied(self.sensitivity, self.language, words)


class OneText(Choices):
    text: str = Field(examples=["祝你身体建康！"])


class ManyTexts(Choices):
    texts: list[str] = Field(max_length=10_000)


class Found(BaseModel):
    start: int = Field(description="In code points from 0.")
    end: int
    original: str
    replacement: str
    kind: str
    confidence: float
    alternatives: list[str]
    message: str
    rule: str
    readings: dict[str, str] = Field(description="Pinyin of the original, the replacement and the alternatives.")
    term: str = Field(description="The word to protect if this is a false alarm.")


class Checked(BaseModel):
    corrected: str
    edits: list[Found]


class ManyChecked(BaseModel):
    reports: list[Checked]


class Refusal(BaseModel):
    detail: str


def api_routes(service: Service) -> APIRouter:
    async def require_key(request: Request) -> None:
        service.require_key(request)

    reasons = {400: "Unreadable", 401: "No or a wrong key", 413: "Too large", 422: "Invalid", 503: "Busy"}
    refusals: dict[int | str, Any] = {code: {"model": Refusal, "description": why} for code, why in reasons.items()}
    guards = [Depends(HTTPBearer(auto_error=False)), Depends(require_key)] if service.policy.api_key else []
    router = APIRouter(prefix="/v1", dependencies=guards, responses=refusals)

    def checked(report: Report) -> Checked:
        edits = [
            Found(
                **asdict(edit),
                readings={form: pinyin_of(form) for form in (edit.original, edit.replacement, *edit.alternatives)},
                term=term_around(report.text, edit, service.pipeline.lexicon),
            )
            for edit in report.edits
        ]
        return Checked(corrected=report.corrected, edits=edits)

    async def check_texts(request: Request, texts: list[str], choices: Choices) -> list[Checked]:
        # JSON can carry half of a surrogate pair, which no UTF-8 answer can.
        whole = [text.encode(errors="replace").decode() for text in texts]
        return list(map(checked, await service.check(request, whole, choices.pipeline(service))))

    @router.post("/check")
    async def check(request: Request, body: OneText) -> Checked:
        """Checks one text."""
        return (await check_texts(request, [body.text], body))[0]

    @router.post("/check-many")
    async def check_many(request: Request, body: ManyTexts) -> ManyChecked:
        """Checks several texts: one report each, in order."""
        return ManyChecked(reports=await check_texts(request, body.texts, body))

    return router
