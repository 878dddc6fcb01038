"""LanguageTool's HTTP API. Its offsets count UTF-16 code units in the text with its markup."""

import json
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from itertools import accumulate
from operator import attrgetter, itemgetter
from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from jiaodui.documents.prose import Prose
from jiaodui.server.languagetool_rules import Wanted, described
from jiaodui.server.service import Service
from jiaodui.text.edit import Edit, Report, is_note, splice
from jiaodui.text.language import Language
from jiaodui.text.script import is_chinese
from jiaodui.text.sentences import split_sentences

_CONTEXT_UNITS = 40
_SOFTWARE = {
    "name": "jiaodui", "version": version("jiaodui"), "buildDate": "", "apiVersion": 1, "premium": False, "status": ""
}  # fmt: skip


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


def _answer(source: str, prose: Prose, edits: list[Edit], code: str, language: Language) -> dict[str, Any]:
    at = [0, *accumulate(1 + (char > "\uffff") for char in source)]
    text = prose.text()
    sentences = list(split_sentences(text, len(text)))
    matches = []
    for edit in (_with_neighbour(edit, text, prose) for edit in edits):
        if not (changes := prose.extent(edit) if is_note(edit) else prose.changes(edit)):
            continue
        number = max(0, bisect_right(sentences, edit.start, key=itemgetter(0)) - 1)
        start, end = changes[0].start, changes[-1].end
        # Markup that runs through the words is put back as it was.
        proposed = () if is_note(edit) else (edit.replacement, *edit.alternatives)
        values = [
            splice(source[start:end], ((c.start - start, c.end - start, c.new or "") for c in option))
            for option in (prose.changes(replace(edit, replacement=new)) for new in proposed)
            if option and all(c.new is not None for c in option)
        ]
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
                "rule": described(edit, language),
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
        code, tongue = form.get("language", ""), form.get("motherTongue", "")
        if code != "auto" and code.lower().partition("-")[0] != "zh":
            raise HTTPException(400, "the parameter 'language' must be zh-CN or auto")
        if form.get("level", "default") not in ("default", "picky"):
            raise HTTPException(400, "the parameter 'level' must be default or picky")
        wanted, (source, prose) = Wanted(form), _read_text(form)
        service.require_length(len(source))
        pipeline = wanted.applied_to(service.pipeline).varied(
            sensitivity="high" if form.get("level") == "picky" else None,
            language="zh" if tongue.startswith("zh") else "en" if tongue else None,
            profile=form.get("profile") or None,
        )

        def present(report: Report) -> bytes:
            found = sorted(filter(wanted.keeps, report.edits + report.notes), key=attrgetter("start"))
            named = "zh-CN" if code in ("auto", "zh") else code
            answer = _answer(source, prose, found, named, pipeline.preferences.language)
            return json.dumps(answer, ensure_ascii=False).encode(errors="backslashreplace")

        [body] = await service.check(request, [prose.text()], pipeline, present)
        return Response(body, media_type="application/json")

    return router
