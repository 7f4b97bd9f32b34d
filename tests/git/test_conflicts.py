"""Files that a merge left unmerged."""

import pytest

from tests.support.samples import BAD_PY, GOOD_PY, NEW_CLANG_FORMAT


def merge(repo, ours, theirs):
    """Starts a merge of two changes to the last commit. None deletes a file."""
    for branch, change in (("theirs", theirs), ("ours", ours)):
        repo.git("switch", "--quiet", "-c", branch, "master")
        for name in [name for name in change if change[name] is None]:
            repo.git("rm", "--quiet", name)
        repo.commit({name: text for name, text in change.items() if text})
    assert repo.run("git", "merge", "theirs").status == 1


@pytest.mark.parametrize("attributes", ["", "*.cc conflict-marker-size=4\n"])
def test_a_conflict_is_refused_in_every_selection_until_its_markers_are_gone(repo, attributes):
    repo.commit({"a.cc": '#include "a.h"\n', ".gitattributes": attributes})
    merge(repo, {"a.cc": '#include "c.h"\n'}, {"a.cc": '#include "b.h"\n'})
    conflict = repo.read("a.cc")
    for selection in ([], ["--all"], ["--staged"], ["--base=HEAD"], ["a.cc"]):
        done = repo.lintkit("fix", *selection)
        assert done.status == 2 and "a.cc" in done.all and "merge conflict" in done.all
        assert repo.read("a.cc") == conflict
    repo.write({"a.cc": '#include "c.h"\n#include "b.h"\n'})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.cc") == '#include "b.h"\n#include "c.h"\n'


def test_markers_that_were_staged_are_not_mangled_either(repo):
    conflict = '#include "a.h"\n<<<<<<< HEAD\n#include "c.h"\n=======\n#include "b.h"\n>>>>>>> b\n'
    repo.stage({"a.cc": conflict, "lintkit.toml": NEW_CLANG_FORMAT})
    done = repo.lintkit("fix", "--staged")
    assert done.status == 2 and "merge conflict" in done.out and repo.read("a.cc") == conflict


@pytest.mark.parametrize("order", [1, -1], ids=["they deleted", "we deleted"])
def test_a_file_that_one_side_deleted_is_judged_while_it_is_there(repo, order):
    repo.commit({"a.py": GOOD_PY, ".torch_pin": "#1\n"})
    edits = {"a.py": BAD_PY, ".torch_pin": "#2\n"}
    merge(repo, *[edits, dict.fromkeys(edits)][::order])
    assert repo.check().places == [(".torch_pin", 1), ("a.py", 1)]
    for name in edits:
        (repo.path / name).unlink()
    assert repo.check().status == 0
