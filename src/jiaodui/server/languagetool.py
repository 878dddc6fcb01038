"""LanguageTool's HTTP API. Its offsets count UTF-16 code units in the text with its markup."""

import json
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from itertools import accumulate
from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from jiaodui.documents.prose import Prose
from jiaodui.server.service import Service
from jiaodui.text.edit import Edit, splice
from jiaodui.text.language import Language
from jiaodui.text.script import is_chinese
from jiaodui.text.sentences import split_sentences

_CONTEXT_UNITS = 40
_SOFTWARE = {
    "name": "jiaodui", "version": version("jiaodui"), "buildDate": "", "apiVersion": 1, "premium": False, "status": ""
}  # fmt: skip
_RULES = {
    "spelling": ("Wrong character", "misspelling", "TYPOS", "Possible typo"),
    "punctuation": ("Punctuation", "typographical", "PUNCTUATION", "Punctuation"),
    "word_choice": ("Wrong word", "grammar", "GRAMMAR", "Grammar"),
    "missing": ("Missing word", "grammar", "GRAMMAR", "Grammar"),
    "extra": ("Extra word", "grammar", "GRAMMAR", "Grammar"),
    "order": ("Word order", "grammar", "GRAMMAR", "Grammar"),
    "glossary": ("Glossary", "terminology", "TERMINOLOGY", "Terminology"),
}


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _read_text(form: Mapping[str, str]) -> tuple[str, Prose]:
    """The text with its markup, and the prose in it."""
    if ("text" in form) == ("data" in form):
        raise HTTPException(400, "give exactly one of the parameters 'text' and 'data'")
    try:
        data: Any = json.loads(form["data"]) if "data" in form else {"text": form["text"]}
        pieces: Any = [{"text": data["text"]}] if "text" in data else data["annotation"]
        sources, prose, offset = [], Prose(may_empty=True), 0
        for piece in pieces:
            source = piece["text"] if "text" in piece else piece["markup"]
            meaning = source if "text" in piece else piece.get("interpretAs") or ""
            if not (isinstance(source, str) and isinstance(meaning, str)):
                raise TypeError
            if "text" in piece:
                prose.add(source, offset)
            else:
                prose.add_fixed(meaning)
            sources.append(source)
            offset += len(source)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise HTTPException(400, "'data' must be JSON with 'text', or with an 'annotation' list") from None
    return "".join(sources), prose


def _wanted_kinds(form: Mapping[str, str]) -> set[str]:
    def listed(*names: str) -> set[str]:
        return {item.strip() for name in names for item in form.get(name, "").split(",")} - {""}

    enabled, only = listed("enabledRules", "enabledCategories"), form.get("enabledOnly") in ("true", "yes")
    if only and not enabled:
        raise HTTPException(400, "enabledOnly=true needs enabledRules or enabledCategories")
    disabled = listed("disabledRules", "disabledCategories")
    ids = {kind: {f"ZH_{kind.upper()}", rule[2]} for kind, rule in _RULES.items()}
    return {kind for kind, own in ids.items() if (own & enabled if only else not own & disabled)}


def _context(source: str, start: int, end: int) -> dict[str, Any]:
    left, right = max(0, start - _CONTEXT_UNITS), end + _CONTEXT_UNITS
    while _units(source[left:start]) > _CONTEXT_UNITS:
        left += 1
    while _units(source[end:right]) > _CONTEXT_UNITS:
        right -= 1
    before = "..." * (left > 0) + source[left:start]
    text = before + source[start:right] + "..." * (right < len(source))
    flat = text.replace("\n", " ").replace("\r", " ")
    return {"text": flat, "offset": _units(before), "length": _units(source[start:end])}


def _with_neighbour(edit: Edit, text: str, prose: Prose) -> Edit:
    """Clients cannot show a match of no length, so an insertion replaces a character beside it."""
    if edit.original:
        return edit
    start = edit.start - bool(edit.start and prose.stored_span(edit.start - 1, edit.start))
    before, after = text[start : edit.start], text[edit.end : start + 1]
    new, *others = (before + option + after for option in (edit.replacement, *edit.alternatives))
    return replace(edit, start=start, end=start + 1, original=before + after, replacement=new, alternatives=(*others,))


def _answer(source: str, prose: Prose, edits: list[Edit], code: str) -> dict[str, Any]:
    at = [0, *accumulate(1 + (char > "\uffff") for char in source)]
    text = prose.text()
    sentences = list(split_sentences(text, len(text)))
    matches, number = [], 0
    for edit in (_with_neighbour(edit, text, prose) for edit in edits):
        if not (changes := prose.changes(edit)):
            continue
        while number + 1 < len(sentences) and sentences[number + 1][0] <= edit.start:
            number += 1
        start, end = changes[0].start, changes[-1].end
        # Markup that runs through the words is put back as it was.
        options = (prose.changes(replace(edit, replacement=new)) for new in (edit.replacement, *edit.alternatives))
        values = [
            splice(source[start:end], ((c.start - start, c.end - start, c.new or "") for c in option))
            for option in options
            if option and all(c.new is not None for c in option)
        ]
        description, issue, category, category_name = _RULES[edit.kind]
        matches.append(
            {
                "message": edit.message,
                "shortMessage": "",
                "replacements": [{"value": value} for value in values],
                "offset": at[start],
                "length": at[end] - at[start],
                "context": _context(source, start, end),
                "sentence": sentences[number][1] if sentences else "",
                "type": {"typeName": "Other"},
                "rule": {
                    "id": f"ZH_{edit.kind.upper()}",
                    "description": description,
                    "issueType": issue,
                    "category": {"id": category, "name": category_name},
                },
                "ignoreForIncompleteSentence": False,
                "contextForSureMatch": 0,
            }
        )
    spans = (prose.stored_span(offset, offset + len(sentence)) for offset, sentence in sentences)
    detected = {"name": "Chinese", "code": "zh-CN", "confidence": float(is_chinese(text))}
    return {
        "software": _SOFTWARE,
        "warnings": {"incompleteResults": False},
        "language": {"name": "Chinese", "code": code, "detectedLanguage": detected},
        "matches": matches,
        "sentenceRanges": [[at[start], at[end]] for start, end in filter(None, spans)],
    }


async def _read_form(request: Request) -> dict[str, str]:
    try:
        fields = (request.scope["query_string"] + b"&" + await request.body()).decode()
        return dict(parse_qsl(fields, keep_blank_values=True, errors="strict"))
    except ValueError:
        raise HTTPException(400, "the parameters are not form-encoded UTF-8") from None


def languagetool_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/v2", include_in_schema=False)

    @router.get("/languages")
    async def languages() -> list[dict[str, str]]:
        return [{"name": "Chinese", "code": "zh", "longCode": "zh-CN"}]

    @router.get("/maxtextlength")
    async def max_text_length() -> PlainTextResponse:
        return PlainTextResponse(str(service.policy.max_characters))

    @router.get("/healthcheck")
    async def healthcheck() -> PlainTextResponse:
        return PlainTextResponse("OK")

    @router.api_route("/check", methods=["GET", "POST"])
    async def check(request: Request) -> Response:
        form = await _read_form(request)
        service.require_key(request, form.get("apiKey", ""))
        code = form.get("language", "")
        if code != "auto" and code.lower().partition("-")[0] != "zh":
            raise HTTPException(400, "the parameter 'language' must be zh-CN or auto")
        if form.get("level", "default") not in ("default", "picky"):
            raise HTTPException(400, "the parameter 'level' must be default or picky")
        kinds, (source, prose) = _wanted_kinds(form), _read_text(form)
        service.require_length(len(source))
        tongue = form.get("motherTongue", "")
        language: Language | None = "zh" if tongue.startswith("zh") else "en" if tongue else None
        pipeline = service.varied("high" if form.get("level") == "picky" else None, language)
        pipeline = pipeline.varied(unwanted=frozenset(_RULES.keys() - kinds))
        [report] = await service.check(request, [prose.text()], pipeline)
        edits = [edit for edit in report.edits if edit.kind in kinds]
        answer = _answer(source, prose, edits, "zh-CN" if code in ("auto", "zh") else code)
        body = json.dumps(answer, ensure_ascii=False).encode(errors="backslashreplace")
        return Response(body, media_type="application/json")

    return router
