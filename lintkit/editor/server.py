"""Receives the messages of the Language Server Protocol, and hands each to the session."""

import contextlib
from typing import Any, BinaryIO

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from lintkit import __version__
from lintkit.editor.document import FIX_ALL
from lintkit.editor.session import Session


class _Protocol(LanguageServerProtocol):
    was_shut_down = False

    def handle_message(self, message: Any) -> None:
        """Refuses a request that comes after `shutdown`, which pygls would leave unanswered."""
        if self.was_shut_down and hasattr(message, "id") and hasattr(message, "method"):
            error = JsonRpcInvalidRequest("the server has been shut down")
            self._send_response(message.id, error=error.to_response_error())
        else:
            super().handle_message(message)


class _Server(LanguageServer):
    protocol: _Protocol

    def shutdown(self) -> None:
        """Does nothing. pygls would wait for its thread that reads, which a signal does not end."""


def serve(stdin: BinaryIO, stdout: BinaryIO) -> bool:
    """Serves until the editor leaves, and tells whether it asked for a shutdown first."""
    # Whole texts, since pygls applies a partial change to the wrong line after a form feed.
    server = _Server("lintkit", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
    with contextlib.closing(Session(server)) as session:
        _register(server, session)
        server.start_io(stdin, stdout)
    return server.protocol.was_shut_down


def _register(server: _Server, session: Session) -> None:
    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: lsp.DidOpenTextDocumentParams) -> None:
        session.edited(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: lsp.DidChangeTextDocumentParams) -> None:
        session.edited(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: lsp.DidSaveTextDocumentParams) -> None:
        session.saved(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: lsp.DidCloseTextDocumentParams) -> None:
        session.closed(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
    async def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
        return await session.format(params.text_document.uri)

    kinds = [lsp.CodeActionKind.QuickFix, FIX_ALL]

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions(kinds))
    async def code_action(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        only = params.context.only or kinds
        wanted = [kind for kind in kinds if any(kind.startswith(one) for one in only)]
        if not wanted:
            return []
        on_save = wanted == [FIX_ALL]
        actions = await session.actions(params.text_document.uri, params.range, on_save)
        return [action for action in actions if action.kind in wanted]

    @server.feature(lsp.SHUTDOWN)
    def shutdown(_: None) -> None:
        server.protocol.was_shut_down = True
