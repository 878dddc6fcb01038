"""What the tools give back. A long answer comes in pages, since a client cuts or refuses it."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel, Field

from jiaodui.checks.outside.corrections import Quotable
from jiaodui.documents.given import Paragraph
from jiaodui.errors import JiaoduiError
from jiaodui.messages import tr
from jiaodui.text.edit import Edit, in_short

PAGE_CHARACTERS = 8_000
_USUAL_CONTEXT, _MOST_CONTEXT = 6, 100

Item = TypeVar("Item")


class _Paged(BaseModel):
    page: int
    pages: int
    warnings: list[str] = Field(description="Tell the user of these: some text may not have been read.")


class Stretch(BaseModel):
    paragraph: int = Field(description="Its number. A very long paragraph comes in several stretches.")
    text: str


class Prose(_Paged):
    paragraphs: list[Stretch] = []
    documents: list[str] = Field(default=[], description="If the path is a folder.")


class Found(BaseModel):
    """It has the form of a correction, so `correct_file` takes it as it is."""

    original: str
    corrected: str = Field(description="The same as `original` if only the writer can mend it.")
    reason: str
    paragraph: int
    rule: str
    change: str = Field(description="The change alone, or the words in doubt.")
    alternatives: list[str] = Field(description="Other values for `corrected`.")


class Findings(_Paged):
    total: int
    findings: list[Found]


class Written(BaseModel):
    output: str | None = Field(description="The new file. None if there was nothing to write.")
    tracked: bool = Field(description="Whether the user sees each change marked in it.")
    changes: list[str]
    comments: list[str]
    not_written: list[str] = Field(description="Tell the user of these, or mend them and call again with them all.")
    warnings: list[str]


def found(edit: Edit, text: str, paragraph: Paragraph, number: int) -> Found:
    """Quotes as much around the edit as tells it from the rest of its paragraph."""
    first, last = min(paragraph.start, edit.start), max(paragraph.end, edit.end)
    quotable = Quotable(text[first:last])
    for reach in range(_USUAL_CONTEXT, _MOST_CONTEXT, _USUAL_CONTEXT):
        before, after = text[max(first, edit.start - reach) : edit.start], text[edit.end : min(last, edit.end + reach)]
        if len(quotable.places(before + edit.original + after)) == 1:
            break
    return Found(
        original=before + edit.original + after,
        corrected=before + edit.replacement + after,
        reason=edit.message,
        paragraph=number,
        rule=edit.rule,
        change=in_short(edit.original, edit.replacement),
        alternatives=[before + other + after for other in edit.alternatives],
    )


def page_of(items: Iterable[Item], size: Callable[[Item], int], page: int) -> tuple[list[Item], int]:
    """With the number of pages."""
    chosen, pages, used = [], 1, 0
    for item in items:
        if used and used + size(item) > PAGE_CHARACTERS:
            pages, used = pages + 1, 0
        used += size(item)
        chosen += [item] * (pages == page)
    if not 1 <= page <= pages:
        raise JiaoduiError(tr("page must be from 1 to {pages}", pages=pages))
    return chosen, pages
