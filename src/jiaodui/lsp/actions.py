"""Findings as diagnostics and quick fixes."""

from bisect import bisect_right

from lsprotocol import types
from pygls.workspace import PositionCodec

from jiaodui.documents.document import Finding, Place
from jiaodui.documents.textfile import line_starts
from jiaodui.reports.terminal import summary
from jiaodui.text.language import Language

PROTECT_COMMAND = "jiaodui.addToGlossary"
_TITLES = {
    "en": ("Change to {new}", "Insert {new}", "Delete {old}", "Add {} to the glossary"),
    "zh": ("改为“{new}”", "补上“{new}”", "删去“{old}”", "把“{}”加入词表"),
}


def _visible(place: Place) -> tuple[int, int]:
    """An insertion has no width to underline, so it borrows a neighbour's."""
    if place.marked:
        return place.start, place.end
    return (place.start - 1, place.end) if place.before else (place.start, place.end + 1)


class CheckedBuffer:
    def __init__(self, uri: str, text: str, findings: list[Finding], codec: PositionCodec, language: Language) -> None:
        self._text = text
        self._uri, self._findings, self._codec, self._language = uri, findings, codec, language
        self._line_starts = line_starts(text)
        self.diagnostics = [
            types.Diagnostic(
                self._range(*_visible(finding.place)),
                summary(finding),
                types.DiagnosticSeverity.Warning,
                code=finding.edit.kind,
                source="jiaodui",
            )
            for finding in findings
        ]

    def _range(self, start: int, end: int) -> types.Range:
        def position(offset: int) -> types.Position:
            line = bisect_right(self._line_starts, offset) - 1
            return types.Position(line, self._codec.client_num_units(self._text[self._line_starts[line] : offset]))

        return types.Range(position(start), position(end))

    def actions(self, asked: types.Range) -> list[types.CodeAction]:
        change, insert, delete, protect = _TITLES[self._language]
        actions = []
        for finding, diagnostic in zip(self._findings, self.diagnostics, strict=True):
            if diagnostic.range.end < asked.start or asked.end < diagnostic.range.start:
                continue
            quick_fix = types.CodeActionKind.QuickFix
            for option in (finding, *finding.alternatives) if finding.writable else ():
                edits = [types.TextEdit(self._range(c.start, c.end), c.new or "") for c in option.changes]
                old, new = option.edit.original, option.edit.replacement
                title = (change if old and new else insert if new else delete).format(old=old, new=new)
                edit = types.WorkspaceEdit({self._uri: edits})
                actions.append(types.CodeAction(title, quick_fix, [diagnostic], option is finding, edit=edit))
            if finding.edit.kind != "glossary":
                command = types.Command(protect.format(finding.term), command=PROTECT_COMMAND, arguments=[finding.term])
                actions.append(types.CodeAction(command.title, quick_fix, [diagnostic], command=command))
        return actions
