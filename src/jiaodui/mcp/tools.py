"""The work of the four tools, apart from the protocol."""

import io
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from jiaodui.checks.outside.corrections import Correction
from jiaodui.documents.document import Document, Finding, Part, ReadOptions
from jiaodui.documents.findings import checked_parts, placed
from jiaodui.documents.formats import open_document
from jiaodui.documents.given import find_given, paragraphs_of, parts_of
from jiaodui.errors import JiaoduiError
from jiaodui.mcp.answers import PAGE_CHARACTERS, Findings, Found, Prose, Stretch, Written, found, page_of
from jiaodui.mcp.folder import Folder
from jiaodui.messages import tr
from jiaodui.pipeline import Pipeline
from jiaodui.proofreader import pipeline_of
from jiaodui.settings import Settings
from jiaodui.text.edit import in_short

Advance = Callable[[float], object]

_KEYS_CHARACTERS = 12
"""What an item's keys and brackets cost, counted as Chinese characters."""


class Tools:
    """For one thread at a time."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._settings, self._by_path = settings, settings.by_path()
        self._folder = Folder(root, self._by_path)

    @cached_property
    def _pipeline(self) -> Pipeline:
        """Loaded at the first check, since a client waits only briefly for a server to start."""
        return pipeline_of(self._settings.proofreader())

    def _open(self, path: Path, warnings: list[str]) -> Document:
        if path.stat() and not path.is_file():
            raise JiaoduiError(tr("not a file; read_file lists the documents of a folder"))
        options = ReadOptions(self._settings.encoding, self._settings.fields, warnings.append)
        return open_document(path, self._by_path.ending_of(path), options)

    def read_file(self, name: str, page: int) -> Prose:
        if (path := self._folder.path_of(name)).is_dir():
            documents, pages = page_of(self._folder.documents_in(path), len, page)
            return Prose(page=page, pages=pages, warnings=[], documents=documents)
        warnings: list[str] = []
        stretches = _stretches(parts_of(self._open(path, warnings)))
        chosen, pages = page_of(stretches, lambda stretch: len(stretch.text) + _KEYS_CHARACTERS, page)
        return Prose(page=page, pages=pages, warnings=_each_once(warnings), paragraphs=chosen)

    def check_text(self, text: str, page: int, advance: Advance, **preferences: str | None) -> Findings:
        warnings: list[str] = []
        document = open_document(text.encode(errors="replace"), "txt", ReadOptions("utf-8", warn=warnings.append))
        return self._check(document, warnings, page, advance, (), preferences)

    def check_file(self, name: str, page: int, advance: Advance, **preferences: str | None) -> Findings:
        path, warnings = self._folder.path_of(name), list[str]()
        document = self._open(path, warnings)
        return self._check(document, warnings, page, advance, self._by_path.ignored_rules(path), preferences)

    def _check(
        self,
        document: Document,
        warnings: list[str],
        page: int,
        advance: Advance,
        ignore: Sequence[str],
        preferences: dict[str, str | None],
    ) -> Findings:
        paragraphs = paragraphs_of(parts_of(document))
        pipeline = self._pipeline.varied(select=(), ignore=ignore, **preferences)
        findings: list[Found] = []
        for index, (part, edits) in enumerate(checked_parts(document, pipeline, advance)):
            # A workbook's text has a finding for each cell that shows it, and one correction mends them all.
            for edit in dict.fromkeys(finding.edit for finding in placed(part, edits, pipeline.lexicon)):
                number = max(1, bisect_right(paragraphs, (index, edit.start), key=lambda paragraph: paragraph[:2]))
                findings.append(found(edit, part.text, paragraphs[number - 1], number))
        chosen, pages = page_of(findings, lambda finding: len(finding.model_dump_json()) // 2, page)
        return Findings(page=page, pages=pages, warnings=_each_once(warnings), total=len(findings), findings=chosen)

    def correct_file(self, name: str, corrections: Sequence[Correction], output: str | None) -> Written:
        path, warnings = self._folder.path_of(name), list[str]()
        document, target = self._open(path, warnings), self._folder.place_for_copy(path, output)
        tracked = document.tracks_changes
        # It only says what is protected, which needs no model.
        pipeline = pipeline_of(self._settings.overruled(checks=[]).proofreader(corpus=[]))
        # Comments travel with the file, and whoever opens it reads Chinese.
        if tracked and self._settings.language == "auto":
            pipeline = pipeline.varied(language="zh")
        findings, dropped = find_given(document, corrections, pipeline)
        changes = [finding for finding in findings if finding.writable]
        others = [finding.unwritable() for finding in findings if not finding.writable]
        comments, left = (others, []) if tracked else ([], others)
        if changes or comments:
            document.write(copy := io.BytesIO(), changes + comments, tracked=tracked)
            self._folder.create(target, copy.getvalue())
        return Written(
            output=self._folder.name_of(target) if changes or comments else None,
            tracked=tracked,
            changes=[_in_words(finding) for finding in changes],
            comments=[_in_words(finding) for finding in comments],
            not_written=dropped + [tr("left for the user: {finding}", finding=_in_words(finding)) for finding in left],
            warnings=_each_once(warnings),
        )


def _each_once(warnings: list[str]) -> list[str]:
    return [*dict.fromkeys(warnings)]


def _in_words(finding: Finding) -> str:
    edit = finding.edit
    return f"{in_short(edit.original, edit.replacement)}: {edit.message}"


def _stretches(parts: Sequence[Part]) -> Iterator[Stretch]:
    for number, (part, start, end) in enumerate(paragraphs_of(parts), 1):
        text = parts[part].text
        while start < end:
            cut = min(end, start + PAGE_CHARACTERS)
            if cut < end:
                cut = text.rfind("。", start, cut) + 1 or cut
            yield Stretch(paragraph=number, text=text[start:cut])
            start = cut
