"""Diagnostics, fixes and formatting, through the protocol."""

import signal
import sqlite3

import psutil
import pytest

from tests.support import needs
from tests.support.editor import Editor, lines
from tests.support.samples import BAD_PY, GOOD_PY, PYTHON, SLOW_PY

OLD = "old=1\n\n\ndef f():\n    return  2\n\n\n"
FIX_ALL = "Fix all of your change [lintkit]"
QUIET = 3


def test_only_the_unsaved_change_is_shown_and_fixed(repo, editor):
    old = PYTHON.decode()
    repo.branch({"a.py": old})
    before = repo.contents()
    assert editor.edit("a.py", old) == []
    assert editor.formatted("a.py") == old
    [found] = editor.edit("a.py", old.replace("LIMIT", "new=1\nLIMIT"))
    assert editor.marked("a.py", found) == "new«=»"
    assert (found["code"], found["severity"]) == ("yapf", 1)
    fixed = editor.formatted("a.py")
    assert fixed == old.replace("LIMIT", "new = 1\nLIMIT")
    assert editor.edit("a.py", fixed) == []
    assert repo.contents() == before


def test_each_fix_is_an_action_and_one_applies_them_all(repo, editor):
    repo.branch({"a.py": OLD})
    assert lines(editor.edit("a.py", f"{OLD}a=1\nb = 2\nc=3")) == [8, 10]
    everything = {FIX_ALL: f"{OLD}a = 1\nb = 2\nc = 3\n"}
    assert editor.actions("a.py", 7) == {"Fix this [yapf]": f"{OLD}a = 1\nb = 2\nc=3"} | everything
    assert editor.actions("a.py", 0) == everything
    assert editor.actions("a.py", 7, only=["source.fixAll"]) == everything
    assert editor.actions("a.py", 7, only=["refactor"]) == {}


@pytest.mark.parametrize(
    ("encoding", "end", "mark", "autocrlf"),
    [
        ("utf-16", "\r\n", "", "true"),
        ("utf-8", "\r\n", "\ufeff", "false"),
        ("utf-32", "\n", "", "false"),
    ],
)
def test_places_are_right_after_wide_text_and_with_crlf(repo, encoding, end, mark, autocrlf):
    repo.git("config", "core.autocrlf", autocrlf)
    old = f"old=1{end}\f{end}older=2{end}"
    repo.branch({"a.py": mark + old})
    with Editor(repo.path, encoding) as editor:
        text = f'a = ["😀漢字",1]{end}{old}b = ["😀",2]'
        found = editor.edit("a.py", text)
        marked = [editor.marked("a.py", one) for one in found]
        assert marked == ['a = ["😀漢字",«1»', 'b = ["😀",«2»']
        assert editor.formatted("a.py") == f'a = ["😀漢字", 1]{end}{old}b = ["😀", 2]{end}'


@pytest.mark.parametrize(
    ("name", "old", "typed"),
    [
        ("a.py", OLD, f"{OLD}x=1\ndef g(:\n"),
        ("a.cc", "void f() {\n}\nint a;\n", "void f() {\n  if (a) {\n}\nint a;\n"),
        ("a.py", "# coding: latin-1\ns='é'\n", "# coding: latin-1\ns='é'\nx = 1\n"),
        ("a.cc", "int a;\n", "int a;\n/* \r */\nint  b;\n"),
    ],
    ids=["half-typed", "open brace", "not UTF-8", "lone CR"],
)
def test_text_that_cannot_be_judged_gets_one_quiet_diagnostic_and_no_edit(
    repo, editor, name, old, typed
):
    repo.branch({name: old.encode("latin-1")})
    [found] = editor.edit(name, typed)
    assert found["severity"] == QUIET and found["message"].startswith("Not judged")
    assert editor.formatted(name) == typed
    assert editor.actions(name, 0) == {}


def test_a_file_that_check_would_not_judge_is_left_alone(repo, editor):
    repo.branch({".gitignore": "build/\n"}, {"build/a.py": BAD_PY})
    for name in ("../outside.py", ".git/a.py", "build/a.py", "build/new.py"):
        editor.type(name, BAD_PY)
        assert editor.formatted(name) == BAD_PY
    document = {"uri": "untitled:1", "languageId": "python", "version": 1, "text": BAD_PY}
    editor.notify("textDocument/didOpen", textDocument=document)
    assert lines(editor.edit("new folder/né.py", BAD_PY)) == [1]
    assert not any(one["params"].get("diagnostics", True) for one in editor.unread)


def test_it_follows_the_config_the_style_the_branch_and_the_base(repo, editor):
    text = f"{OLD}if x:\n  y = 1\n"
    repo.branch({"a.py": OLD, "lintkit.toml": ""})
    assert lines(editor.edit("a.py", text)) == [9]
    repo.write({"lintkit.toml": "[tools\n"})
    [broken] = editor.diagnostics("a.py")
    assert "lintkit.toml" in broken["message"] and editor.formatted("a.py") == text
    repo.write({"lintkit.toml": ""})
    editor.diagnostics("a.py", until=lambda found: lines(found) == [9])
    repo.write({".style.yapf": "[style]\nindent_width = 2\n"})
    editor.diagnostics("a.py", until=lambda found: lines(found) == [5])
    commit = repo.commit({"a.py": text})
    editor.diagnostics("a.py", until=lambda found: lines(found) == [5])
    repo.git("branch", "--force", "master", commit)
    editor.diagnostics("a.py", until=lambda found: found == [])


def test_work_that_a_newer_edit_made_stale_is_dropped(repo, editor, tmp_path):
    log = tmp_path / "log"
    wait = f"echo >> {log}; until test -e {tmp_path}/go; do sleep 0.02; done"
    table = f'[tools.slow]\nlint = ["sh", "-c", "{wait}", "{{path}}"]\ninclude = ["*.txt"]\n'
    repo.branch({"a.txt": "", "lintkit.toml": table})
    repo.lintkit("lsp", "--trust")
    for number in range(20):
        editor.type("a.txt", f"{number}\n")
    assert editor.formatted("a.txt") == "19\n"  # a save does not wait for a linter
    (tmp_path / "go").touch()
    assert editor.diagnostics("a.txt") == []
    assert editor.unread == [] and log.read_text().count("\n") <= 2


def test_tools_stay_warm_and_those_that_are_killed_are_replaced(repo, editor):
    def workers():
        children = psutil.Process(editor.process.pid).children(recursive=True)
        return {child for child in children if child.name() != "git"}

    def message(number):
        [found] = editor.edit("a.py", f"y{editor.process.pid}={number}\n")  # never in the cache
        return found["message"]

    repo.branch({"a.py": GOOD_PY})
    assert message(1) == "yapf formats this differently"
    first = workers()
    assert message(2) == "yapf formats this differently" and workers() == first
    for worker in first:
        worker.kill()
    assert "died" in message(3)
    assert message(4) == "yapf formats this differently"


@needs.posix
@pytest.mark.parametrize("way", ["exit", "hang up", "signal"])
def test_no_process_outlives_the_editor(repo, editor, way):
    repo.branch({"a.py": GOOD_PY})
    editor.edit("a.py", f"y{editor.process.pid}=1\n")
    editor.type("a.py", SLOW_PY)
    editor.actions("unknown.py", 0)
    children = psutil.Process(editor.process.pid).children(recursive=True)
    if way == "exit":
        editor.request("shutdown")
        editor.send(method="exit")
    elif way == "hang up":
        editor.process.stdin.close()
    else:
        editor.process.send_signal(signal.SIGTERM)
    assert editor.process.wait(30) == (0 if way == "exit" else 1)
    _, left = psutil.wait_procs(children, timeout=5)
    assert children and all(one.status() == psutil.STATUS_ZOMBIE for one in left)


def test_the_commit_hook_finds_the_verdict_in_the_cache(repo, tmp_path):
    def verdicts():
        with sqlite3.connect(tmp_path / "cache/verdicts.sqlite3") as database:
            return database.execute("SELECT count(*) FROM verdicts").fetchone()[0]

    env = {"LINTKIT_CACHE_DIR": str(tmp_path / "cache")}
    repo.branch({"a.py": OLD})
    repo.commit({"a.py": f"{OLD}a = 1\n"})
    with Editor(repo.path, env=env) as editor:
        editor.edit("a.py", f"{OLD}a = 1\nb = 2\n")
        against_base = verdicts()
        editor.save("a.py")
        for _ in range(200):
            if verdicts() == 2 * against_base:
                break
            editor.formatted("a.py")
    repo.git("add", "a.py")
    known = verdicts()
    assert repo.lintkit("hook", "pre-commit", env=env).status == 0
    assert verdicts() == known


def test_a_request_after_shutdown_is_invalid(editor):
    editor.request("shutdown")
    options = {"tabSize": 4, "insertSpaces": True}
    params = {"textDocument": editor.document("a.py"), "options": options}
    editor.send(id="late", method="textDocument/formatting", params=params)
    assert editor.wait_for(lambda one: one.get("id") == "late")["error"]["code"] == -32600


def test_a_uri_may_name_localhost(repo, editor):
    repo.branch({})
    uri = editor.document("a.py")["uri"].replace("file:///", "file://localhost/")
    document = {"uri": uri, "languageId": "python", "version": 1, "text": BAD_PY}
    editor.notify("textDocument/didOpen", textDocument=document)
    sent = editor.wait_for(lambda one: one.get("params", {}).get("uri") == uri)
    assert lines(sent["params"]["diagnostics"]) == [1]


def test_closing_a_file_takes_back_the_diagnostics_of_its_unsaved_text(repo, editor):
    repo.branch({"a.py": GOOD_PY})
    assert editor.edit("a.py", BAD_PY)
    editor.notify("textDocument/didClose", textDocument=editor.document("a.py"))
    editor.wait_for(lambda message: message.get("params", {}).get("diagnostics") == [])
    assert (
        editor.request(
            "textDocument/formatting",
            options={"tabSize": 4, "insertSpaces": True},
            textDocument=editor.document("a.py"),
        )
        == []
    )
