import asyncio
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.workspace import PositionCodec

from jiaodui.checks.model.score import RankedScorer
from jiaodui.lsp.actions import CheckedBuffer
from jiaodui.lsp.workspace import Workspace
from jiaodui.settings import Settings

TEXT = "`建康`\r\n\r\n🎂祝你身体**建**康！"


async def edit_a_note(folder):
    client, published = LanguageClient("editor", "1"), asyncio.Queue()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def receive(params):
        published.put_nowait(list(params.diagnostics))

    await client.start_io(sys.executable, "-m", "jiaodui", "lsp")
    try:
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri()))
        client.initialized(types.InitializedParams())
        uri = (folder / "笔记.md").as_uri()
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 1, TEXT)))
        [diagnostic] = await published.get()
        assert diagnostic.range == types.Range(types.Position(2, 8), types.Position(2, 9))

        asked = types.CodeActionParams(types.TextDocumentIdentifier(uri), diagnostic.range, types.CodeActionContext([]))
        fix, *_, protect = await client.text_document_code_action_async(asked)
        assert list(fix.edit.changes[uri]) == [types.TextEdit(diagnostic.range, "健")]

        change = types.TextDocumentContentChangeWholeDocument("\n" + TEXT)
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(2, uri), [change])
        )
        assert [moved.range.start.line for moved in await published.get()] == [3]

        assert protect.title == "Add 建康 to the glossary"
        command = types.ExecuteCommandParams("jiaodui.addToGlossary", ["建康"])
        await client.workspace_execute_command_async(command)
        assert await published.get() == []
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()


def test_diagnostics_quick_fixes_and_the_glossary(tmp_path):
    asyncio.run(asyncio.wait_for(edit_a_note(tmp_path), 200))
    assert (tmp_path / "jiaodui.glossary").read_text("utf-8") == "# jiaodui glossary 1\n建康\n"


def test_only_changed_sentences_are_checked_again(tmp_path, monkeypatch):
    workspace, first_pass, checked = Workspace(Settings(), tmp_path), RankedScorer.first_pass, []

    def counted(self, sentence):
        checked.append(sentence)
        return first_pass(self, sentence)

    monkeypatch.setattr(RankedScorer, "first_pass", counted)
    for text in ("你好。祝你身体建康！", "你们好。祝你身体建康！"):
        assert len(workspace.check(text, "untitled:1", None, float)) == 1
    assert sorted(checked) == sorted(["你好。", "祝你身体建康！", "你们好。"])


def test_a_note_has_its_rule_and_no_quick_fix_far_along_a_line(tmp_path):
    text = "标题\n" + "🎂" * 100 + "请于6月31日前报名,谢谢。"
    findings = Workspace(Settings(checks=["rules"]), tmp_path).check(text, "untitled:1", None, float)
    checked = CheckedBuffer("untitled:1", text, findings, PositionCodec(), "en")
    note, comma = checked.diagnostics
    assert (note.code, note.severity) == ("date.impossible", types.DiagnosticSeverity.Information)
    assert note.range == types.Range(types.Position(1, 202), types.Position(1, 207))
    assert checked.actions(note.range) == []
    assert [action.title for action in checked.actions(comma.range)] == ["Change to ，"]
    in_chinese = CheckedBuffer("untitled:1", text, findings, PositionCodec(), "zh")
    assert [action.title for action in in_chinese.actions(comma.range)] == ["改为“，”"]


def test_a_pair_of_marks_is_mended_by_one_quick_fix(tmp_path):
    text, settings = '开展"回头看"活动。', Settings(checks=["rules"], profile="publishing", sensitivity="thorough")
    findings = Workspace(settings, tmp_path).check(text, "untitled:1", None, float)
    checked = CheckedBuffer("untitled:1", text, findings, PositionCodec(), "en")
    [action] = checked.actions(checked.diagnostics[1].range)
    assert [edit.new_text for edit in action.edit.changes["untitled:1"]] == ["“", "”"]


def test_own_rules_are_read_again_when_they_change(tmp_path):
    workspace = Workspace(Settings(checks=[], rules=(rules := tmp_path / "house.toml")), tmp_path)
    for word in ("最佳", "国家级"):
        rules.write_text(f'[[rule]]\nname = "ad"\nwords = ["{word}"]\nmessage = "请核实"', encoding="utf-8")
        [finding] = workspace.check("国家级的最佳产品", "untitled:1", None, float)
        assert (finding.edit.rule, finding.edit.original) == ("own.ad", word)
