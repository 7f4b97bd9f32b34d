"""A tool with several releases: as a repository of hooks, and as wheels on a loopback index."""

import http.server
import io
import json
import os
import threading
import zipfile

import pytest

from tests.support.github_server import days_ago
from tests.support.repo import Repo

WORD_FINDER = """\
import sys

def main():
    found = [
        f"{{path}}:{{number}}: {{word.upper()}} found" for path in sys.argv[1:]
        for number, line in enumerate(open(path), 1) for word in {words!r} if word in line
    ]
    print(*found, sep="\\n")
    return bool(found)
"""


class Hooks:
    """A repository whose hook `words` forbids a pattern, which each release may change."""

    def __init__(self, path):
        self.repo = Repo.create(path)
        self.url = path.as_uri()

    def release(self, tag, age, pattern="old", hook="words", **keys):
        manifest = {"id": hook, "name": hook, "language": "pygrep", "entry": pattern}
        self.repo.stage(
            {".pre-commit-hooks.yaml": json.dumps([manifest | {"files": "txt$"} | keys])}
        )
        date = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), days_ago(age))
        self.repo.git("commit", "--quiet", "--allow-empty", "-m", tag, env=date)
        self.repo.git("tag", tag)
        return self.repo.git("rev-parse", "HEAD")


@pytest.fixture
def hooks(tmp_path):
    return Hooks(tmp_path / "word-hooks")


class Index:
    """Serves the package `word-finder`, in the JSON form of a simple index."""

    def __init__(self):
        self.wheels, self.dates = {}, {}
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.index = self
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def release(self, version, age, words=("old",), requires=""):
        info = f"word_finder-{version}.dist-info"
        files = {
            "word_finder.py": WORD_FINDER.format(words=words),
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: word-finder\nVersion: {version}\n"
            + (requires and f"Requires-Dist: {requires}\n"),
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/entry_points.txt": "[console_scripts]\nword-finder = word_finder:main\n",
            f"{info}/RECORD": "",
        }
        wheel = io.BytesIO()
        with zipfile.ZipFile(wheel, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        name = f"word_finder-{version}-py3-none-any.whl"
        self.wheels[name] = wheel.getvalue()
        self.dates[name] = {} if age is None else {"upload-time": days_ago(age)}


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        index, name = self.server.index, self.path.strip("/")
        files = [
            {"filename": one, "url": f"/{one}", "hashes": {}, **date}
            for one, date in index.dates.items()
        ]
        page = {"meta": {"api-version": "1.1"}, "name": name, "files": files}
        content = json.dumps(page).encode() if name == "word-finder" else index.wheels.get(name)
        self.send_response(200 if content else 404)
        self.send_header("Content-Type", "application/vnd.pypi.simple.v1+json")
        self.send_header("Content-Length", len(content or b""))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content or b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def index(monkeypatch, tmp_path):
    index = Index()
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{index.server.server_port}")
    # The same version has other words in another test.
    monkeypatch.setenv("LINTKIT_CACHE_DIR", str(tmp_path / "cache"))
    yield index
    index.server.shutdown()
    index.server.server_close()
