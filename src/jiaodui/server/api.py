"""Our own JSON API, under /v1."""

from dataclasses import asdict
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from jiaodui.checks.glossary.matching import Glossary
from jiaodui.checks.own.file import parse_rules
from jiaodui.checks.preferences import SENSITIVITIES
from jiaodui.checks.registry import FAMILIES, all_rules
from jiaodui.checks.rule import Profile
from jiaodui.checks.safety.judge import may_be_safe
from jiaodui.checks.terms import term_around
from jiaodui.hanzi.glyphs import pinyin_of
from jiaodui.lexicon.words import Lexicon
from jiaodui.messages import speaking
from jiaodui.pipeline import Pipeline
from jiaodui.server.service import Service
from jiaodui.text.edit import Edit, Report
from jiaodui.text.language import Language

if TYPE_CHECKING:
    Sensitivity = str
else:
    Sensitivity = Literal[SENSITIVITIES]
RULES_CHARACTERS = 100_000
# The page sends its rules at every pause.
_parsed = lru_cache(maxsize=16)(parse_rules)
_FAMILIES = [family for family in FAMILIES if any(rule.family == family for rule in all_rules().values())]
# The pipeline refuses an unknown name, and suggests the nearest.
_RuleName = Annotated[str, Field(max_length=100, json_schema_extra={"enum": [*_FAMILIES, *all_rules()]})]
_REFUSALS = {
    400: "An unknown or faulty rule", 401: "No or a wrong key", 408: "Sent too slowly", 413: "Too large",
    422: "Invalid", 503: "Busy, or stopping",
}  # fmt: skip


class Choices(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sensitivity: Sensitivity | None = None
    language: Language | None = Field(None, description="Of the messages.")
    protect: list[Annotated[str, Field(max_length=32)]] = Field([], max_length=1000, description="Words to keep.")
    profile: Profile | None = None
    select: list[_RuleName] = Field([], max_length=500, description="Rules or prefixes to add to the profile.")
    ignore: list[_RuleName] = Field([], max_length=500, description="Those to take from it.")
    rules: str = Field(
        "", max_length=RULES_CHARACTERS, description="A file of your own rules.", json_schema_extra={"format": "toml"}
    )

    def pipeline(self, service: Service) -> Pipeline:
        words = {word: word for word in map(str.strip, self.protect) if word and word.isprintable()}
        return service.pipeline.varied(
            sensitivity=self.sensitivity,
            language=self.language,
            profile=self.profile,
            select=self.select,
            ignore=self.ignore,
            glossaries=(Glossary(words), *service.pipeline.preferences.glossaries) if words else None,
            own=(_parsed(self.rules, "rules"), *service.pipeline.preferences.own) if self.rules else None,
        )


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
    safe: bool = Field(description="Whether it may be applied unseen.")
    partner: int = Field(description="For one mark of a pair, the distance to the other's start; otherwise 0.")
    readings: dict[str, str] = Field(description="Pinyin of the original, the replacement and the alternatives.")
    term: str = Field(description="The word to protect if this is a false alarm; empty if it is about no word.")

    @classmethod
    def of(cls, edit: Edit, term: str) -> "Found":
        readings = {form: pinyin_of(form) for form in (edit.original, edit.replacement, *edit.alternatives)}
        return cls(**asdict(edit), readings=readings, term=term)


class Checked(BaseModel):
    corrected: str
    edits: list[Found]
    notes: list[Found] = Field(description="Findings without a correction: the replacement is the original.")

    @classmethod
    def of(cls, report: Report, lexicon: Lexicon) -> "Checked":
        edits, notes = (
            [Found.of(edit, term_around(report.text, edit, lexicon)) for edit in findings]
            for findings in (report.edits, report.notes)
        )
        return cls(corrected=report.corrected, edits=edits, notes=notes)


class ManyChecked(BaseModel):
    reports: list[Checked]


class ListedRule(BaseModel):
    name: str
    title: str
    source: str
    profiles: list[Profile]
    safe: bool = Field(description="Whether its edits may be applied unseen.")
    enabled: bool = Field(description="Whether a check with these choices applies it.")


class Rules(BaseModel):
    rules: list[ListedRule]


class Refusal(BaseModel):
    detail: str


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no UTF-8 answer can."""
    return text.encode(errors="replace").decode()


def api_routes(service: Service) -> APIRouter:
    async def require_key(request: Request) -> None:
        service.require_key(request)

    refusals: dict[int | str, Any] = {code: {"model": Refusal, "description": why} for code, why in _REFUSALS.items()}
    guards = [Depends(HTTPBearer(auto_error=False)), Depends(require_key)] if service.policy.api_key else []
    router = APIRouter(prefix="/v1", dependencies=guards, responses=refusals)

    async def check_texts(request: Request, texts: list[str], choices: Choices) -> list[Checked]:
        present = partial(Checked.of, lexicon=service.pipeline.lexicon)
        with speaking(choices.language):
            return await service.check(request, [*map(encodable, texts)], choices.pipeline(service), present)

    @router.post("/check")
    async def check(request: Request, body: OneText) -> Checked:
        """Checks one text."""
        return (await check_texts(request, [body.text], body))[0]

    @router.post("/check-many")
    async def check_many(request: Request, body: ManyTexts) -> ManyChecked:
        """Checks several texts: one report each, in order."""
        return ManyChecked(reports=await check_texts(request, body.texts, body))

    @router.get("/rules")
    async def rules(
        profile: Profile | None = None,
        sensitivity: Sensitivity | None = None,
        language: Language | None = None,
    ) -> Rules:
        """Lists the rules that this server can apply."""
        preferences = service.pipeline.varied(profile=profile, sensitivity=sensitivity, language=language).preferences
        return Rules(
            rules=[
                ListedRule(
                    name=rule.name,
                    title=rule.title.said_in(preferences.language),
                    source=rule.source.said_in(preferences.language),
                    profiles=list(rule.profiles),
                    safe=may_be_safe(rule),
                    enabled=rule.name in preferences.rules,
                )
                for rule in service.rules
            ]
        )

    return router
