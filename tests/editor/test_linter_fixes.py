"""Formatting makes formatters' edits. A linter's fixes wait to be asked for."""

import sys

import pytest

from tests.support import fixers, hooks, tools

TYPED = "import json\n\nx=1\n"
CONFIGS = {
    "hooks": lambda: fixers.config("ruff check --fix --select=F", "ruff format"),
    "presets": lambda: tools.config(tools.preset("ruff"), tools.preset("ruff-format")),
}


@pytest.fixture(params=CONFIGS)
def typed(repo, editor, request):
    repo.branch(CONFIGS[request.param]())
    repo.lintkit("lsp", "--trust")
    editor.type("a.py", TYPED)
    return editor


def test_formatting_keeps_an_import_that_is_not_used_yet(typed):
    assert typed.formatted("a.py") == "import json\n\nx = 1\n"


def test_fix_all_drops_it(typed):
    assert list(typed.actions("a.py", 0, only=["source.fixAll"]).values()) == ["x = 1\n"]


def test_a_quick_fix_drops_it(typed):
    [fixed] = typed.actions("a.py", 0, only=["quickfix"]).values()
    assert "json" not in fixed


def test_a_fix_that_takes_in_an_old_edit_is_only_a_quick_fix(repo, editor):
    old = "from typing import List\n\nw = 0\nA: List[int] = []\nx = 1\nz = 2\n"
    ruff = "ruff check --fix --target-version=py311 --select=UP,F"
    repo.branch(fixers.config(ruff) | {"a.py": old})
    repo.lintkit("lsp", "--trust")
    editor.type("a.py", old + "B: List[str] = []\n")
    [(title, fixed)] = editor.actions("a.py", 6).items()
    assert "old problems too" in title and "List" not in fixed


def test_formatting_keeps_an_import_that_an_unknown_hook_would_drop(repo, editor):
    hook = hooks.local("clean", f"'{sys.executable}' clean.py", files=r"a\.py")
    files = {
        "clean.py": tools.replacing("import json\n", ""),
        "lintkit.toml": "[tools.yapf]\n[pre-commit]\n",
    }
    repo.branch(hooks.config(hook) | files)
    repo.lintkit("lsp", "--trust")
    editor.type("a.py", TYPED)
    assert editor.formatted("a.py") == "import json\n\nx = 1\n"
