"""Findings as diagnostics and quick fixes."""

from collections.abc import Callable

from lsprotocol import types
from pygls.workspace import PositionCodec

from jiaodui.documents.document import Finding, Place
from jiaodui.documents.pairs import is_writable, paired
from jiaodui.lsp.positions import Positions
from jiaodui.messages import speaking, tr
from jiaodui.reports.terminal import summary
from jiaodui.text.edit import Edit
from jiaodui.text.language import Language

PROTECT_COMMAND = "jiaodui.addToGlossary"


def _title(edit: Edit) -> str:
    if not edit.replacement:
        return tr("Delete {old}", old=edit.original)
    return tr("Change to {new}", new=edit.replacement) if edit.original else tr("Insert {new}", new=edit.replacement)


def _visible(place: Place) -> tuple[int, int]:
    """An insertion has no width to underline, so it borrows a neighbour's."""
    if place.marked:
        return place.start, place.end
    return (place.start - 1, place.end) if place.before else (place.start, place.end + 1)


class CheckedBuffer:
    def __init__(
        self,
        uri: str,
        text: str,
        findings: list[Finding],
        codec: PositionCodec,
        language: Language,
        only_warns: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._uri, self._findings, self._language = uri, findings, language
        self._groups = {id(finding): group for group in paired(findings) for finding in group}
        self._range = Positions(text, codec).range
        self.diagnostics = [
            types.Diagnostic(
                self._range(*_visible(finding.place)),
                summary(finding),
                types.DiagnosticSeverity.Information
                if finding.is_note or only_warns(finding.edit.rule)
                else types.DiagnosticSeverity.Warning,
                code=finding.edit.rule,
                source="jiaodui",
            )
            for finding in findings
        ]

    def actions(self, asked: types.Range) -> list[types.CodeAction]:
        with speaking(self._language):
            return self._actions(asked)

    def _actions(self, asked: types.Range) -> list[types.CodeAction]:
        actions = []
        for finding, diagnostic in zip(self._findings, self.diagnostics, strict=True):
            if diagnostic.range.end < asked.start or asked.end < diagnostic.range.start:
                continue
            quick_fix = types.CodeActionKind.QuickFix
            group = self._groups[id(finding)]
            for option in (finding, *finding.alternatives) if is_writable(group) else ():
                changes = [change for mark in group for change in (option if mark is finding else mark).changes]
                edits = [types.TextEdit(self._range(c.start, c.end), c.new or "") for c in changes]
                title, edit = _title(option.edit), types.WorkspaceEdit({self._uri: edits})
                actions.append(types.CodeAction(title, quick_fix, [diagnostic], option is finding, edit=edit))
            if finding.term and finding.edit.kind != "glossary":
                title = tr("Add {term} to the glossary", term=finding.term)
                command = types.Command(title, command=PROTECT_COMMAND, arguments=[finding.term])
                actions.append(types.CodeAction(command.title, quick_fix, [diagnostic], command=command))
        return actions
