"""Tracks an editor's open files, and keeps their diagnostics current.

All of this runs on the event loop. Only judging happens on threads, and it changes nothing here.
"""

import asyncio
import os
import re
from collections.abc import Callable, Coroutine, Hashable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from lintkit.editor.buffer import Judgement, is_for_file, may_fix_file, root_above
from lintkit.editor.clone import Clone, Remembered
from lintkit.editor.document import Document
from lintkit.editor.question import ask_for_trust
from lintkit.editor.trust import Commands

_POLL_SECONDS = 1
#: How long the quick tools' marks wait for the others, so that most edits need one update.
_WAIT_SECONDS = 0.5


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._clones: dict[str, Clone] = {}
        self._documents: dict[str, Document] = {}
        #: By URI, for the documents whose latest version has been judged.
        self._judged: dict[str, Judgement] = {}
        #: By URI, the last judgement that all tools had a part in.
        self._last: dict[str, Remembered] = {}
        #: The URIs for which the quick tools' marks have been sent since then.
        self._previewed: set[str] = set()
        #: What the project tools said at the last save, by clone and path.
        self._saved: dict[Clone, dict[str, Remembered]] = {}
        self._asked: set[tuple[Clone, frozenset[Commands]]] = set()
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}
        # One thread for each kind of work, so that a slow linter never holds up a save.
        self._quick, self._slow, self._fixes, self._saves, self._polls = (
            ThreadPoolExecutor(1) for _ in range(5)
        )

    def edited(self, uri: str) -> None:
        """Starts to judge a file that was opened or changed, if it is in a repository."""
        name = _file_name(uri)
        if not (root := root_above(name)) or ".git" in Path(name).relative_to(root).parts:
            return
        if root not in self._clones:
            clone = self._clones[root] = Clone(root)
            self._start(("poll", clone), self._poll(clone))
        workspace = self._server.workspace
        path, text = (
            Path(name).relative_to(root).as_posix(),
            workspace.get_text_document(uri).source,
        )
        document = Document(uri, self._clones[root], path, text, workspace.position_codec)
        self._documents[uri] = document
        self._judged.pop(uri, None)
        self._start(uri, self._judge(document))

    def saved(self, uri: str) -> None:
        if document := self._documents.get(uri):
            if any(not one.path for one in self._judged.get(uri, Judgement()).failures):
                document.clone.restart()  # the user may have installed what was missing
            self.edited(uri)
            self._start(("save", document.clone), self._judge_project(document))

    def closed(self, uri: str) -> None:
        if task := self._tasks.pop(uri, None):
            task.cancel()
        self._judged.pop(uri, None)
        self._last.pop(uri, None)
        if document := self._documents.pop(uri, None):
            self._send(uri, [])
            self._publish_file(document.clone, document.path)

    async def format(self, uri: str) -> list[lsp.TextEdit]:
        """Gives the formatters' edits. It judges anew, as a branch may just have moved."""
        if not (document := self._documents.get(uri)):
            return []
        edits = await _on(self._fixes, document.formatting)
        return document.text_edits(edits) if self._is_current(document) else []

    async def actions(self, uri: str, asked: lsp.Range, on_save: bool) -> list[lsp.CodeAction]:
        if not (document := self._documents.get(uri)):
            return []
        judgement = self._judged.get(uri)
        if judgement is None or on_save:
            judgement = await _on(self._fixes, lambda: document.judge(may_fix_file))
        return list(document.actions(judgement, asked)) if self._is_current(document) else []

    def close(self) -> None:
        for clone in self._clones.values():
            clone.close()

    def _is_current(self, document: Document) -> bool:
        latest = self._documents.get(document.uri)
        return latest is not None and latest.content == document.content

    def _start(self, key: Hashable, work: Coroutine[Any, Any, None]) -> None:
        """Starts `work`, and drops the earlier work of that key, or its result if it has begun."""
        if stale := self._tasks.get(key):
            stale.cancel()
        self._tasks[key] = asyncio.create_task(work)

    async def _judge(self, document: Document) -> None:
        judgement = await _on(self._quick, lambda: document.judge(document.clone.is_quick))
        if judgement.left_out:
            loop = asyncio.get_running_loop()
            preview = loop.call_later(_WAIT_SECONDS, self._preview, document, judgement)
            try:
                judgement = await _on(self._slow, lambda: document.judge(is_for_file))
            finally:
                preview.cancel()
        self._judged[document.uri] = judgement
        self._last[document.uri] = Remembered(judgement, document.content)
        self._previewed.discard(document.uri)
        self._publish(document)
        question = document.clone, document.clone.unanswered
        if document.clone.unanswered and question not in self._asked:
            self._asked.add(question)
            self._start(question, ask_for_trust(self._server, *question))

    def _preview(self, document: Document, quick: Judgement) -> None:
        """Shows what the quick tools found, beside the marks that the slow ones made last time."""
        last, text = self._last.get(document.uri) or (Judgement(), b"")
        slow = tuple(one for one in last.findings if one.check in quick.left_out)
        if quick.findings or len(slow) < len(last.findings) or document.uri in self._previewed:
            self._previewed.add(document.uri)
            self._show(document, quick, Remembered(Judgement(slow), text))

    async def _judge_project(self, document: Document) -> None:
        clone = document.clone
        self._set_saved(clone, await _on(self._saves, lambda: clone.judge_project(document.path)))
        await _on(self._saves, lambda: clone.prepare_commit(document.path, document.content))

    async def _poll(self, clone: Clone) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if not self._open_in(clone):
                continue
            if await _on(self._polls, clone.has_moved_on):
                self._judge_again(clone)

    def _judge_again(self, clone: Clone) -> None:
        documents = self._open_in(clone)
        for document in documents:
            self.edited(document.uri)
        # What the project tools said may be of another branch.
        said = [one.judgement for one in self._saved.get(clone, {}).values()]
        if documents and any(one.findings or one.failures for one in said):
            self._start(("save", clone), self._judge_project(documents[0]))

    def _open_in(self, clone: Clone) -> list[Document]:
        return [document for document in self._documents.values() if document.clone is clone]

    def _set_saved(self, clone: Clone, saved: dict[str, Remembered]) -> None:
        earlier, self._saved[clone] = self._saved.get(clone, {}), saved
        for path in earlier.keys() | saved.keys():
            if earlier.get(path) != saved.get(path):
                self._publish_file(clone, path)

    def _publish_file(self, clone: Clone, path: str) -> None:
        """Sends the diagnostics of a file, also if it is not open: project tools mark any file."""
        shown = [document for document in self._open_in(clone) if document.path == path]
        for document in shown:
            self._publish(document)
        if not shown:
            saved = self._saved.get(clone, {}).get(path)
            text = saved.text.decode("utf-8-sig", "replace") if saved else ""
            uri = Path(clone.root, path).as_uri()
            closed = Document(uri, clone, path, text, self._server.workspace.position_codec)
            self._send(uri, closed.diagnostics(Judgement(), saved) if saved else [])

    def _publish(self, document: Document) -> None:
        if (judgement := self._judged.get(document.uri)) is not None:
            self._show(document, judgement)

    def _show(self, document: Document, judgement: Judgement, *others: Remembered) -> None:
        if saved := self._saved.get(document.clone, {}).get(document.path):
            others += (saved,)
        version = self._server.workspace.get_text_document(document.uri).version
        self._send(document.uri, document.diagnostics(judgement, *others), version)

    def _send(self, uri: str, found: list[lsp.Diagnostic], version: int | None = None) -> None:
        params = lsp.PublishDiagnosticsParams(uri, found, version)
        self._server.text_document_publish_diagnostics(params)


def _file_name(uri: str) -> str:
    """Gives the real path of a file's URI, or "" for another kind of URI."""
    # The host `localhost` means no host (RFC 8089), but pygls takes it for a network share.
    name = to_fs_path(re.sub(r"(?i)^file://localhost/", "file:///", uri))
    return os.path.realpath(name) if name else ""


async def _on[T](thread: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(thread.submit(work))
