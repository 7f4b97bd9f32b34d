"""Real commits after `lintkit install --fix`."""

import pytest

from tests.hooks.conftest import OLD
from tests.support.samples import BAD_PY, GOOD_PY

BAD, GOOD = f"{OLD}\n{BAD_PY}", f"{OLD}\n{GOOD_PY}"


@pytest.fixture
def repo(native):
    assert native.lintkit("install", "--fix").status == 0
    return native


def committed(repo, name="a.py"):
    return repo.attempt("show", f"HEAD:{name}").out


def test_the_staged_text_is_fixed_and_unstaged_work_stays_unstaged(repo):
    repo.stage({"a.py": BAD})
    repo.write({"a.py": f"{BAD}\nlater=2\n", "other.py": BAD_PY})
    done = repo.try_commit()
    assert done.status == 0 and "lintkit fixed a.py:" in done.all and "-x=1\n+x = 1\n" in done.all
    assert committed(repo) == GOOD
    assert (repo.read("a.py"), repo.read("other.py")) == (f"{GOOD}\nlater=2\n", BAD_PY)
    assert repo.attempt("status", "--short").out == " M a.py\n?? other.py\n"


@pytest.mark.parametrize("options", [("-a",), ("--include", "a.py"), ("-a", "--amend")])
def test_commits_that_stage_by_themselves_are_fixed(repo, options):
    repo.commit({"b.py": GOOD_PY})
    repo.write({"a.py": BAD})
    assert repo.try_commit(*options).status == 0
    assert committed(repo) == repo.read("a.py") == GOOD
    assert repo.git("status", "--short") == ""


def test_an_amended_commit_is_fixed(repo):
    repo.commit({"b.py": GOOD_PY})
    repo.stage({"a.py": BAD})
    assert repo.try_commit("--amend").status == 0
    assert committed(repo) == GOOD and repo.git("rev-list", "--count", "master..") == "1"


def test_a_commit_of_paths_is_refused_with_the_working_file_fixed(repo):
    repo.stage({"b.py": BAD_PY})
    repo.write({"a.py": BAD})
    done = repo.try_commit("a.py")
    assert done.status == 1 and "Fixed a.py" in done.all and "Run it again" in done.all
    assert (committed(repo), repo.read("a.py"), repo.read("b.py")) == (OLD, GOOD, BAD_PY)
    assert repo.try_commit("a.py").status == 0
    assert committed(repo) == GOOD and repo.git("status", "--short") == "A  b.py"


def test_in_a_merge_only_the_resolution_is_fixed(repo):
    repo.commit({"a.py": f"{OLD}\nx = 2\n"})
    repo.git("switch", "--quiet", "master")
    repo.commit({"a.py": f"{OLD}\nx = 3\n", "theirs.py": BAD_PY})
    repo.git("switch", "--quiet", "topic")
    assert repo.attempt("merge", "master").status == 1
    repo.stage({"a.py": BAD})
    assert repo.try_commit().status == 0
    assert (committed(repo), committed(repo, "theirs.py")) == (GOOD, BAD_PY)
    assert repo.git("rev-parse", "HEAD^2") == repo.git("rev-parse", "master")


def test_what_cannot_be_fixed_still_refuses_the_commit(repo):
    repo.stage({"a.py": BAD, "b.py": "def f(:\n"})
    done = repo.try_commit()
    assert done.status == 1 and "b.py:1: not judged" in done.all
    assert committed(repo) == OLD and repo.attempt("show", ":a.py").out == GOOD


def test_a_fix_that_undoes_the_change_makes_no_empty_commit(repo):
    head = repo.commit({"b.py": GOOD_PY})
    repo.stage({"b.py": BAD_PY})
    done = repo.try_commit()
    assert done.status == 1 and "nothing to commit" in done.all
    assert repo.git("rev-parse", "HEAD") == head


def test_the_choice_lasts_until_it_is_taken_back(repo):
    assert "--no-fix" in repo.lintkit("install").out
    repo.lintkit("install", "--no-fix")
    repo.stage({"a.py": BAD})
    assert repo.try_commit().status == 1 and repo.read("a.py") == BAD
    repo.lintkit("uninstall")
    assert "lintkit" not in repo.read(".git/config")
