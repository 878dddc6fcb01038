"""The LLM that the user set on the page. No command reads it: the page promises that only its button sends text."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from jiaodui.errors import JiaoduiError, describe, describe_invalid
from jiaodui.llm.configuration import endpoint_at, is_same_service
from jiaodui.llm.reading import Llm
from jiaodui.messages import tr
from jiaodui.text.saving import replacing


class SecondReader(BaseModel):
    version: int = 1
    url: str = ""
    model: str = ""
    key: str = Field(default="", repr=False)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError as error:
            raise JiaoduiError(f"{path}: {describe_invalid(error)}") from None

    def save(self, path: Path) -> None:
        """Without an address, nothing is kept."""
        try:
            if self.url:
                with replacing(path) as draft:
                    draft.write_text(self.model_dump_json(), encoding="utf-8")
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise JiaoduiError(tr("could not write {path}: {reason}", path=path, reason=describe(error))) from None

    def key_for(self, url: str) -> str:
        """A key goes only to the service that it was stored for."""
        return self.key if self.key and url and is_same_service(url, self.url) else ""

    def llm(self) -> Llm | None:
        return Llm(endpoint_at(self.url, self.model, self.key)) if self.url else None
