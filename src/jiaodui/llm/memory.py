"""Remembers what the LLM made of each piece, so that nobody pays for it twice."""

from contextlib import suppress

from pydantic import BaseModel, ValidationError

from jiaodui.checks.model.disk import DiskCache, results_folder
from jiaodui.checks.outside.corrections import Correction

_ORIGIN = b"llm replies 1"
"""The number is the version of `Answer`. Unlike the model's results, replies outlast an upgrade."""
_MOST_IN_MEMORY = 5_000


class Answer(BaseModel):
    placed: list[tuple[int, Correction]] = []
    """Each with where its quotation starts in the piece."""
    dropped: int = 0


class Memory:
    """For one thread."""

    def __init__(self) -> None:
        self._answers: dict[bytes, Answer] = {}
        self._disk: DiskCache | None = None

    def keep_on_disk(self) -> None:
        self._disk = DiskCache(results_folder(), _ORIGIN)

    def get(self, key: bytes) -> Answer | None:
        if key not in self._answers and self._disk and (stored := self._disk.get(key)):
            with suppress(ValidationError):
                return Answer.model_validate_json(stored)
        return self._answers.get(key)

    def put(self, key: bytes, answer: Answer) -> None:
        self._answers[key] = answer
        if len(self._answers) > _MOST_IN_MEMORY:
            del self._answers[next(iter(self._answers))]
        if self._disk:
            # At once, so that a run which is interrupted has not paid in vain.
            self._disk.put(key, answer.model_dump_json().encode())
            self._disk.flush()
