"""An editor for tests and benchmarks: it speaks the protocol by itself, to a real `lintkit lsp`."""

import itertools
import json
import os
import queue
import re
import subprocess
import threading
from pathlib import Path

from tests.support.repo import LINTKIT

_PATIENCE = 120
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
QUESTION = "window/showMessageRequest"


class Editor:
    def __init__(self, folder, encoding="utf-16", env=None):
        self.folder = Path(folder)
        self.encoding = encoding
        self.process = subprocess.Popen(
            [LINTKIT, "lsp"],
            cwd=folder,
            env=os.environ | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.texts = {}
        #: What the server has sent, and nobody has waited for.
        self.unread = []
        self._versions = {}
        self._ids = itertools.count(1)
        self._received = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {"general": {"positionEncodings": [encoding]}}
        self.request("initialize", processId=os.getpid(), rootUri=None, capabilities=capabilities)
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(_PATIENCE)
        finally:
            self.process.kill()

    def _read(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self._received.put(json.loads(stream.read(int(header.partition(b":")[2]))))
        self._received.put(None)

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, is_wanted):
        while (found := next(filter(is_wanted, self.unread), None)) is None:
            message = self._received.get(timeout=_PATIENCE)
            assert message is not None, "the server has ended"
            self.unread.append(message)
        self.unread.remove(found)
        return found

    def notify(self, method, **params):
        self.send(method=method, params=params)

    def request(self, method, **params):
        number = next(self._ids)
        self.send(id=number, method=method, params=params or None)
        answer = self.wait_for(lambda one: one.get("id") == number)
        assert "error" not in answer, answer
        return answer.get("result")

    def question(self):
        return self.wait_for(lambda one: one.get("method") == QUESTION)

    def answer(self, title):
        question = self.question()
        self.send(id=question["id"], result={"title": title})
        return question["params"]["message"]

    def document(self, name):
        return {"uri": (self.folder / name).as_uri()}

    def type(self, name, text):
        """Opens or changes the file, and does not wait."""
        is_open = name in self.texts
        self.texts[name], self._versions[name] = text, next(self._ids)
        document = self.document(name) | {"version": self._versions[name]}
        if is_open:
            changes = [{"text": text}]
            self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
        else:
            document |= {"languageId": "", "text": text}
            self.notify("textDocument/didOpen", textDocument=document)

    def edit(self, name, text):
        self.type(name, text)
        return self.diagnostics(name)

    def save(self, name):
        (self.folder / name).write_bytes(self.texts[name].encode())
        self.notify("textDocument/didSave", textDocument=self.document(name))

    def diagnostics(self, name, until=lambda found: True):
        """The next that are published for the file's latest version, and meet a condition."""
        wanted = self.document(name)["uri"], self._versions.get(name)

        def is_wanted(message):
            params = message.get("params", {})
            return (params.get("uri"), params.get("version")) == wanted

        while not until(found := self.wait_for(is_wanted)["params"]["diagnostics"]):
            pass
        return found

    def formatted(self, name):
        options = {"tabSize": 4, "insertSpaces": True}
        document = self.document(name)
        edits = self.request("textDocument/formatting", textDocument=document, options=options)
        return self._applied(name, edits)

    def actions(self, name, line, only=None):
        """The text that each action would give, by its title."""
        place = {"line": line, "character": 0}
        document = self.document(name)
        context = {"diagnostics": [], "only": only}
        actions = self.request(
            "textDocument/codeAction",
            textDocument=document,
            range=dict.fromkeys(("start", "end"), place),
            context=context,
        )
        return {
            one["title"]: self._applied(name, one["edit"]["changes"][document["uri"]])
            for one in actions
        }

    def marked(self, name, diagnostic):
        """The text from the start of a diagnostic's line, with its range in « and »."""
        text = self.texts[name]
        start, end = self._span(text, diagnostic["range"])
        return f"{text[:start].rpartition(chr(10))[2]}«{text[start:end]}»"

    def _applied(self, name, edits):
        text = self.texts[name]
        for edit in reversed(edits):
            start, end = self._span(self.texts[name], edit["range"])
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def _span(self, text, span):
        codec, size = _UNITS[self.encoding]
        starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
        for place in (span["start"], span["end"]):
            start = starts[place["line"]]
            yield start + len(text[start:].encode(codec)[: place["character"] * size].decode(codec))


def lines(diagnostics):
    """The line of each, counted from 1."""
    return [one["range"]["start"]["line"] + 1 for one in diagnostics]
