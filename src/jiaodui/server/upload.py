"""Corrects a file that was dropped on the page. The route is the page's own, not part of the API."""

import io
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from jiaodui.documents.document import ReadOptions
from jiaodui.documents.findings import find_in
from jiaodui.documents.formats import extension_of, open_document
from jiaodui.server.api import Choices
from jiaodui.server.service import Advance, Service

UPLOAD_PATH = "/page/file"
UPLOAD_BYTES = 32 << 20
# A document is checked once and not at every pause, so it may be longer than a text.
_TIMES_TEXT_LIMIT = 10


class FileChoices(Choices):
    name: str


def upload_routes(service: Service) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post(UPLOAD_PATH)
    async def fix_file(request: Request, choices: Annotated[FileChoices, Query()]) -> Response:
        service.require_key(request)
        content = await request.body()

        def fix(advance: Advance) -> Response:
            document = open_document(content, extension_of(Path(choices.name)), ReadOptions())
            service.require_length(sum(len(part.text) for part in document.parts()), _TIMES_TEXT_LIMIT)
            if not document.tracks_changes:
                choices.sensitivity = "low"
            found = [f for f in find_in(document, choices.pipeline(service), advance) if f.writable]
            output = io.BytesIO()
            document.write(output, found, tracked=document.tracks_changes)
            headers = {"X-Jiaodui-Changes": str(len(found)), "Content-Disposition": "attachment"}
            return Response(output.getvalue(), headers=headers, media_type="application/octet-stream")

        return await service.run(request, fix)

    return router
