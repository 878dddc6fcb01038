"""The language server's messages."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from jiaodui.errors import JiaoduiError
from jiaodui.lsp.actions import PROTECT_COMMAND, CheckedBuffer
from jiaodui.lsp.workspace import Workspace
from jiaodui.settings import Settings

SettingsFor = Callable[[Path], tuple[Settings, Path]]

_PAUSE_SECONDS = 0.3


class _Server(LanguageServer):
    def __init__(self, settings_for: SettingsFor) -> None:
        # Whole texts: pygls applies partial changes by `splitlines`, which knows more line ends than LSP does.
        super().__init__("jiaodui", version("jiaodui"), types.TextDocumentSyncKind.Full)
        self._settings_for = settings_for
        self._loading: asyncio.Task[Workspace] | None = None
        self._running: dict[str, asyncio.Task[None]] = {}
        self._said: set[str] = set()
        self.checked: dict[str, CheckedBuffer] = {}

    async def proofreading(self) -> Workspace:
        """Loaded off the event loop, since a first run downloads the model."""
        if self._loading is None:
            root = Path(self.workspace.root_path or Path.cwd())
            self._loading = asyncio.create_task(asyncio.to_thread(lambda: Workspace(*self._settings_for(root))))
        return await asyncio.shield(self._loading)

    def complain(self, error: Exception) -> None:
        if str(error) not in self._said:
            self._said.add(str(error))
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"jiaodui: {error}"))

    def forget(self, uri: str) -> None:
        self.checked.pop(uri, None)
        if running := self._running.pop(uri, None):
            running.cancel()

    def check_soon(self, uri: str, pause: float = 0) -> None:
        self.forget(uri)
        self._running[uri] = asyncio.create_task(self._check(uri, pause))

    async def _check(self, uri: str, pause: float) -> None:
        await asyncio.sleep(pause)
        buffer, outdated = self.workspace.get_text_document(uri), threading.Event()
        text = buffer.source

        def advance(_: float) -> None:
            if outdated.is_set():
                raise CancelledError

        try:
            workspace = await self.proofreading()
            is_own = workspace.is_own(Path(buffer.path))
            found = [] if is_own else await asyncio.to_thread(workspace.check, text, uri, buffer.language_id, advance)
            language = workspace.pipeline.preferences.language
            checked = CheckedBuffer(uri, text, found, self.workspace.position_codec, language, workspace.only_warns)
            self.checked[uri], diagnostics = checked, checked.diagnostics
        except (JiaoduiError, OSError) as error:
            self.complain(error)
            diagnostics = []
        finally:
            outdated.set()
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, buffer.version))

    def check_all(self) -> None:
        for uri in list(self._running):
            self.check_soon(uri)


def create_server(settings_for: SettingsFor) -> LanguageServer:
    server = _Server(settings_for)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.check_soon(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.check_soon(params.text_document.uri, _PAUSE_SECONDS)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        # It may have been the glossary or the rules.
        server.check_all()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.forget(params.text_document.uri)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        checked = server.checked.get(params.text_document.uri)
        return checked.actions(params.range) if checked else []

    @server.command(PROTECT_COMMAND)
    async def protect(word: str) -> None:
        try:
            (await server.proofreading()).protect(word)
        except (JiaoduiError, OSError) as error:
            server.complain(error)
        server.check_all()

    return server
