"""What only the app's page can do: open a local file, set the second reader, and quit."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from jiaodui.app.home import Address, Home
from jiaodui.app.second_reader import SecondReader
from jiaodui.errors import JiaoduiError, describe
from jiaodui.messages import speak, tr
from jiaodui.server.exchange import FILE_BYTES
from jiaodui.server.service import Advance, Service
from jiaodui.text.language import Language

_SAMPLE = "通过这次活动，使我们增长了见识。"


class LlmForm(BaseModel):
    url: str = Field(max_length=2000)
    model: str = Field(max_length=200)
    key: str = Field(max_length=4000)
    language: Language

    def choice(self, stored: SecondReader) -> SecondReader:
        """The page is never given the stored key, so an empty field keeps it."""
        speak(self.language)
        url = self.url.strip()
        return SecondReader(url=url, model=self.model.strip(), key=self.key.strip() or stored.key_for(url))


def app_routes(service: Service, home: Home, address: Address, quit: Callable[[], object]) -> APIRouter:
    router = APIRouter(prefix="/app", include_in_schema=False)

    def stored() -> SecondReader:
        return SecondReader.read(home.second_reader)

    @router.get("/state")
    def state() -> dict[str, Any]:
        reader = stored()
        llm = {"url": reader.url, "model": reader.model, "has_key": bool(reader.key)}
        return {"llm": llm, "is_on_usual_port": address.port == address.usual_port}

    @router.post("/file/{ticket}")
    def file(ticket: str, language: Language) -> Response:
        speak(language)
        if not (path := home.redeem(ticket)):
            raise HTTPException(404, tr("this file has been opened already"))
        try:
            with path.open("rb") as opened:
                # One byte more tells the page that it is too large.
                return Response(opened.read(FILE_BYTES + 1), headers={"X-Name": quote(path.name, errors="replace")})
        except OSError as error:
            raise JiaoduiError(f"{path}: {describe(error)}") from None

    @router.post("/llm")
    def save_llm(form: LlmForm) -> dict[str, Any]:
        choice = form.choice(stored())
        llm = choice.llm()
        choice.save(home.second_reader)
        service.llm = llm
        return state()

    @router.post("/llm/trial")
    async def try_llm(request: Request, form: LlmForm) -> list[str]:
        """Has it read one sentence of ours, and gives what went wrong."""
        if not (llm := form.choice(stored()).llm()):
            raise JiaoduiError(tr("llm must be the URL of an API, such as http://localhost:11434/v1"))

        def read(advance: Advance) -> list[str]:
            [report] = llm.reading().added_to(service.pipeline).check_many([_SAMPLE], advance)
            return [part.reason for part in report.unread]

        return await service.run(request, read)

    @router.post("/quit", status_code=204)
    def stop() -> None:
        quit()

    return router
