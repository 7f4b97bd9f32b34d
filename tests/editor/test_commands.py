"""A clone's own commands in an editor: trust, project tools, and linters' columns."""

import json

import pytest

from tests.support import needs, tools
from tests.support.editor import QUESTION, Editor, lines
from tests.support.samples import BAD_CC, BAD_PY, GOOD_PY

SCRIPT = {"ci/mine.py": tools.FIND_BAD}


def questions(editor):
    return [one for one in editor.unread if one.get("method") == QUESTION]


def test_it_asks_once_and_again_when_the_commands_change(repo):
    repo.branch({"lintkit.toml": tools.script(include="*.py"), "a.py": ""} | SCRIPT)
    with Editor(repo.path) as editor:
        assert lines(editor.edit("a.py", "x=1\nbad = 1\n")) == [1]
        assert "ci/mine.py" in editor.answer("Trust")
        editor.diagnostics("a.py", until=lambda found: sorted(lines(found)) == [1, 2])
    with Editor(repo.path) as editor:
        assert lines(editor.edit("a.py", "bad = 1\n")) == [1]
        changed = tools.script(include="*.py", words=["lintkit.toml", "{paths}"])
        editor.edit("lintkit.toml", changed)
        assert lines(editor.edit("a.py", "bad = 2\n")) == [1] and not questions(editor)
        editor.save("lintkit.toml")
        assert "ci/mine.py lintkit.toml" in editor.answer("Do not trust")
        editor.diagnostics("a.py", until=lambda found: found == [])
        while "distrusted" not in repo.read(".git/config"):
            editor.formatted("a.py")
    with Editor(repo.path) as editor:
        assert editor.edit("a.py", "bad = 3\n") == []
        assert "ci/mine.py lintkit.toml" in repo.lintkit("lsp", "--trust").out
        editor.diagnostics("a.py", until=lambda found: lines(found) == [1])
        repo.lintkit("lsp", "--no-trust")
        editor.diagnostics("a.py", until=lambda found: found == [])
        assert not questions(editor)


def hook_config(entry):
    hook = {"id": "mine", "name": "mine", "entry": entry, "language": "system"}
    return {".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})}


@needs.posix
@pytest.mark.parametrize("kind", ["command", "project", "executable", "base", "hook"])
def test_nothing_of_the_clone_runs_before_it_is_trusted(repo, editor, tmp_path, kind):
    program, ran = tmp_path / "program", tmp_path / "ran"
    program.write_text(f"#!/bin/sh\ntouch {ran}\n")
    program.chmod(0o755)
    command = f'[tools.mine]\nlint = ["{program}"]\ninclude = ["*.cc"]\n'
    executable = f'[tools.clang-format]\nexecutable = "{program}"\n'
    tables = {"command": command, "project": f'{command}scope = "project"\n'}
    files = {"lintkit.toml": tables.get(kind, executable)}
    repo.branch({"a.cc": "int  old;\n"} | (hook_config(str(program)) if kind == "hook" else files))
    if kind == "base":
        repo.write({"lintkit.toml": ""})
    editor.edit("a.cc", f"int  old;\n\n{BAD_CC}")
    question = editor.question()
    editor.save("a.cc")
    editor.diagnostics("a.cc")
    has_formatter = kind in ("command", "project", "base")
    assert (BAD_CC not in editor.formatted("a.cc")) == has_formatter
    assert not ran.exists()

    editor.send(id=question["id"], error={"code": -32601, "message": "no such method"})
    editor.wait_for(lambda one: "lintkit lsp --trust" in one.get("params", {}).get("message", ""))
    repo.lintkit("lsp", "--trust")
    for _ in range(200):
        editor.save("a.cc")
        editor.diagnostics("a.cc")
        editor.formatted("a.cc")
        if ran.exists():
            break
    assert ran.exists()


def test_a_folder_that_looks_like_a_repository_is_not_opened_as_one(repo, editor):
    repo.git("init", "--quiet", "--bare", "inner")
    repo.git("config", "--file=inner/config", "core.bare", "false")
    repo.git("config", "--file=inner/config", "core.worktree", ".")
    repo.branch({"inner/a.py": "old=1\n"})
    assert lines(editor.edit("inner/a.py", f"old=1\n\n{BAD_PY}")) == [3]


def test_a_project_tool_runs_on_save_only_and_its_findings_follow_their_lines(repo, editor):
    script = tools.FIND_BAD.replace("sys.argv[1:]", "['a.txt', 'b.txt']")
    table = tools.script(words=(), more='scope = "project"')
    repo.branch(tools.config(table) | {"ci/mine.py": script, "a.txt": "bad\n", "b.txt": ""})
    repo.write({"b.txt": "bad\n"})
    repo.lintkit("lsp", "--trust")
    assert editor.edit("a.txt", "bad\nfine\nso bad\n") == []
    editor.save("a.txt")
    assert lines(editor.diagnostics("a.txt", until=bool)) == [3]
    assert lines(editor.diagnostics("b.txt")) == [1]
    assert lines(editor.edit("a.txt", "new\nbad\nfine\nso bad\n")) == [4]
    assert editor.edit("a.txt", "new\nbad\nfine\n") == []
    repo.write({"b.txt": ""})
    editor.save("a.txt")
    assert editor.diagnostics("b.txt") == []


def test_linters_give_codes_and_columns_whether_they_count_bytes_or_characters(repo, editor):
    repo.branch(tools.config(tools.preset("flake8"), tools.preset("ruff")) | {"a.py": GOOD_PY})
    repo.lintkit("lsp", "--trust")
    found = editor.edit("a.py", 'x = ["😀漢字", unknown,1]\n')
    assert {(one["source"], one["code"], editor.marked("a.py", one)) for one in found} == {
        ("lintkit (flake8)", "F821", 'x = ["😀漢字", «unknown»'),
        ("lintkit (ruff)", "F821", 'x = ["😀漢字", «unknown»'),
        ("lintkit (flake8)", "E231", 'x = ["😀漢字", unknown«,»'),
    }
    [half_typed] = editor.edit("a.py", "x = (\n")
    assert half_typed["message"].startswith("Not judged")


def test_a_quick_fix_that_renames_a_word_brings_the_other_edits(repo, editor):
    table = tools.script(kind="format", words=["{path}"], more="in-place = true")
    repo.branch(tools.config(table) | {"ci/mine.py": tools.replacing("bad", "good"), "a.txt": ""})
    repo.lintkit("lsp", "--trust")
    editor.edit("a.txt", "bad\n1\n2\n3\nbad\n")
    assert set(editor.actions("a.txt", 0).values()) == {"good\n1\n2\n3\ngood\n"}


def test_trust_covers_every_config_of_hooks_and_no_other_part_of_a_manifest(repo):
    def trusted():
        repo.lintkit("lsp", "--trust")
        return repo.read(".git/config")

    repo.branch(hook_config("true") | {"sub/pyproject.toml": "[tool.prek]\nrepos = []\n"})
    first = trusted()
    repo.write({"sub/pyproject.toml": "[project]\nname = 'a'\n[tool.prek]\nrepos = []\n"})
    assert trusted() == first
    repo.write({"sub/pyproject.toml": "[tool.prek]\nrepos = []\norphan = true\n"})
    assert trusted() != first


def test_a_formatters_marks_do_not_wait_for_a_slow_linter(repo, editor, tmp_path):
    go = tmp_path / "go"
    wait = f"import os, time\nwhile not os.path.exists({str(go)!r}): time.sleep(0.02)\n"
    files = {"lintkit.toml": tools.script(include="*.cc"), "ci/mine.py": wait + tools.FIND_BAD}
    repo.branch(files)
    repo.lintkit("lsp", "--trust")
    assert lines(editor.edit("a.cc", "int bad;\nint  b;\n")) == [2]
    go.touch()
    assert sorted(lines(editor.diagnostics("a.cc"))) == [1, 2]
