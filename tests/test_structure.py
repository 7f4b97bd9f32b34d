"""Imports go in one direction, and start-up pays for nothing that it does not use."""

import ast
import graphlib
from pathlib import Path

import pytest

from tests.support.samples import BAD_CC

pytestmark = pytest.mark.quick

PACKAGE = Path(__file__).parent.parent / "lintkit"
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): ast.parse(path.read_text())
    for path in PACKAGE.rglob("*.py")
}


def imports(tree):
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return names & MODULES.keys()


def part(module):
    return module.split(".")[1]


def test_neither_modules_nor_packages_import_each_other():
    graph = {module: imports(tree) for module, tree in MODULES.items()}
    parts = {}
    for module, used in graph.items():
        parts.setdefault(part(module), set()).update({part(one) for one in used} - {part(module)})
    for edges in (graph, parts):
        assert len(list(graphlib.TopologicalSorter(edges).static_order())) == len(edges)
    assert {name for name, used in parts.items() if "cli" in used} == {"__main__"}
    assert {name for name, used in parts.items() if "github" in used} == {"cli"}
    assert not parts["model"]


def test_a_plain_check_imports_no_heavy_library_and_starts_no_yapf_for_cpp(repo, tmp_path):
    repo.branch({"a.py": "x = 1\n"}, {"a.cc": BAD_CC})
    home = tmp_path / "home"
    env = {"PYTHONPROFILEIMPORTTIME": "1", "HOME": str(home), "XDG_CACHE_HOME": str(home)}
    done = repo.check("--no-cache", env=env)
    imported = {line.rpartition("|")[2].strip() for line in done.err.split("\n")}
    heavy = {"rich", "urllib3", "yaml", "tomlkit", "regex", "filelock", "sqlite3", "markdown_it"}
    heavy |= {"inspect", "lintkit.tools.yapf.pool"}
    assert done.status == 1 and "msgspec" in imported and imported.isdisjoint(heavy)
    assert not home.exists()  # yapf would have put its grammar there
