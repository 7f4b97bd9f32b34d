"""A fix that takes in old problems is applied only when a person chooses it."""

import pytest

from tests.support import tools

OLD, NEW = "a: |\n  x \n", "b: |\n  y \n"


@pytest.fixture(autouse=True)
def stripper(repo):
    """To strip one value alone gives data that neither the file nor the whole output has."""
    table = tools.script(kind="format", words=["{path}"], more="in-place = true", include="*.yaml")
    repo.branch(tools.config(table) | {"ci/mine.py": tools.replacing(" \n", "\n"), "a.yaml": OLD})


def test_an_editor_offers_it_but_never_on_save(repo, editor):
    repo.lintkit("lsp", "--trust")
    assert editor.edit("a.yaml", OLD + NEW)
    assert editor.formatted("a.yaml") == OLD + NEW
    assert editor.actions("a.yaml", 3, only=["source.fixAll"]) == {}
    whole = (OLD + NEW).replace(" \n", "\n")
    assert editor.actions("a.yaml", 3) == {"Fix the whole file, old problems too [mine]": whole}


def test_the_filter_leaves_it(repo):
    done = repo.lintkit("fix", "-", "--stdin-filename=a.yaml", stdin=(OLD + NEW).encode())
    assert (done.status, done.out) == (0, OLD + NEW)


def test_the_commit_hook_leaves_it(repo):
    repo.lintkit("install", "--fix")
    repo.stage({"a.yaml": OLD + NEW})
    done = repo.run("git", "commit", "-m", "change")
    assert done.status == 1 and "old problems too" in done.all
    assert repo.run("git", "show", ":a.yaml").out == repo.read("a.yaml") == OLD + NEW
