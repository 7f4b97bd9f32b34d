"""What a change is compared with."""

import pytest

from tests.support import needs
from tests.support.repo import Repo
from tests.support.samples import BAD_PY, GOOD_PY


def diverged(repo):
    """master and topic each gained a bad file of their own."""
    repo.commit({"old.py": BAD_PY})
    repo.git("branch", "topic")
    repo.commit({"theirs.py": BAD_PY})
    repo.git("switch", "--quiet", "topic")
    repo.commit({"mine.py": "y=2\n"})


def test_the_base_is_where_the_branch_left_the_default_branch(repo):
    diverged(repo)
    start = repo.git("rev-parse", "--short=10", "HEAD^")
    assert repo.check().places == [("mine.py", 1)]
    assert repo.lintkit("check").out.startswith(f"Judging the work tree against master ({start})\n")


def test_before_the_first_commit_and_at_the_root_commit_the_base_is_empty(repo):
    repo.stage({"a.py": BAD_PY})
    assert repo.check().places == repo.check("--staged").places == [("a.py", 1)]
    repo.commit()
    done = repo.lintkit("check", "--base", "HEAD^")
    assert done.status == 1 and "against the empty tree" in done.out
    assert repo.paste(done.fix_command).status == 0 and repo.read("a.py") == GOOD_PY


def test_a_branch_is_looked_up_on_upstream_then_origin_then_locally(repo):
    commits = [repo.commit({f"{n}.py": BAD_PY}) for n in range(3)]
    repo.git("switch", "--quiet", "-c", "topic")
    repo.write({"3.py": BAD_PY})
    assert len(repo.check().places) == 1
    repo.git("update-ref", "refs/remotes/origin/master", commits[1])
    assert len(repo.check().places) == 2
    repo.git("update-ref", "refs/remotes/upstream/master", commits[0])
    assert len(repo.check().places) == len(repo.check("--base", "master").places) == 3


def test_head_never_means_the_head_of_a_remote(repo, tmp_path):
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    clone.commit({"a.py": BAD_PY})
    clone.write({"b.py": BAD_PY})
    assert clone.check("--base", "HEAD").places == [("b.py", 1)]


def test_the_base_is_the_option_then_the_target_then_the_config_then_the_remotes_head(
    repo, tmp_path
):
    for name in ("chosen", "target", "configured", "trunk"):
        repo.commit({f"{name}.py": GOOD_PY})
        repo.git("branch", name)
    repo.git("switch", "--quiet", "trunk")
    clone = repo.clone(tmp_path / "clone")

    def base(*args):
        return clone.lintkit("check", *args).out.split()[5]

    assert base() == "origin/trunk"
    clone.write({"lintkit.toml": 'base = "configured"'})
    assert base() == "origin/configured"
    assert base("--target=target") == "origin/target"
    assert base("--target=target", "--base=chosen") == "origin/chosen"


@pytest.mark.parametrize("base", ["nowhere", "HEAD~5", "", "--all", "a\nb"])
def test_an_unknown_base_is_an_error(repo, base):
    repo.commit({"a.py": GOOD_PY})
    done = repo.lintkit("check", f"--base={base}")
    assert done.status == 2 and "base" in done.err and "PASSED" not in done.out


def test_a_base_with_no_common_history_is_an_error(repo):
    repo.commit({"a.py": GOOD_PY})
    repo.git("switch", "--quiet", "--orphan", "other")
    repo.commit({"b.py": GOOD_PY})
    done = repo.lintkit("check")
    assert done.status == 2 and "no commit in common" in done.err


def test_a_shallow_clone_is_told_how_to_fetch_and_the_advice_works(repo, tmp_path):
    diverged(repo)
    clone = repo.clone(tmp_path / "clone", "--depth=1", "--no-single-branch")
    done = clone.check("--base", "master")
    assert done.status == 2
    assert clone.paste(done.err.partition("Run: ")[2]).status == 0
    assert clone.check("--base", "master").places == [("mine.py", 1)]


@pytest.mark.parametrize("base", ["master", "origin/master", "HEAD^"])
def test_in_ci_a_shallow_clone_fetches_what_it_needs(repo, tmp_path, base):
    diverged(repo)
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert clone.check("--base", base, env={"CI": "true"}).places == [("mine.py", 1)]


@needs.posix
def test_an_older_common_commit_in_a_shallow_clone_is_not_taken_for_the_base(repo, tmp_path):
    repo.commit()
    repo.git("branch", "old")
    repo.commit({"theirs.py": BAD_PY})
    repo.git("branch", "topic")
    for branch in ("old", "topic"):
        repo.git("switch", "--quiet", branch)
        repo.commit({f"{branch}.py": BAD_PY})
    repo.git("switch", "--quiet", "master")
    repo.paste("for n in $(seq 70); do git commit -q --allow-empty -m $n; done")
    repo.git("merge", "--no-edit", "old")
    clone = repo.clone(tmp_path / "clone", "--depth=1", "--branch=topic")
    assert clone.check("--base", "master", env={"CI": "true"}).places == [("topic.py", 1)]


def test_in_ci_a_full_clone_stays_full(repo, tmp_path):
    diverged(repo)
    clone = repo.clone(tmp_path / "clone", "--single-branch")
    assert clone.check("--base", "master", env={"CI": "true"}).places == [("mine.py", 1)]
    assert clone.git("rev-parse", "--is-shallow-repository") == "false"


def test_during_a_merge_only_what_differs_from_every_parent_is_yours(repo):
    diverged(repo)
    repo.git("merge", "--no-commit", "master")
    assert repo.check("--staged").status == 0
    repo.stage({"theirs.py": BAD_PY + "z=3\n"})
    assert repo.check("--staged").places == [("theirs.py", 2)]
    assert repo.check().places == [("mine.py", 1), ("theirs.py", 2)]


def test_an_unresolved_conflict_is_named(repo):
    diverged(repo)
    repo.commit({"theirs.py": GOOD_PY})
    assert repo.run("git", "merge", "master").status == 1
    done = repo.lintkit("check", "--staged")
    assert done.status == 2 and "theirs.py has a merge conflict" in done.err


def test_nothing_to_judge_is_not_called_a_pass_and_ci_judges_everything(repo):
    repo.commit({"a.py": BAD_PY})
    done = repo.lintkit("check")
    assert done.status == 0 and "--all" in done.out and "PASSED" not in done.out
    assert repo.check(env={"CI": "true"}).places == [("a.py", 1)]


def test_the_only_branch_is_the_default_one(tmp_path):
    repo = Repo.create(tmp_path, "--initial-branch=trunk")
    repo.commit({"a.py": BAD_PY})
    repo.write({"b.py": BAD_PY})
    assert repo.check().places == [("b.py", 1)]


def test_in_ci_a_jobs_own_report_is_no_change_but_a_new_source_is(repo):
    repo.commit({"a.py": BAD_PY})
    repo.write({"report.json": ""})
    assert repo.check(env={"CI": "true"}).places == [("a.py", 1)]
    repo.write({"b.py": GOOD_PY})
    assert repo.check(env={"CI": "true"}).status == 0


@pytest.mark.parametrize("change", ["--chmod=+x a.py", f"--add --cacheinfo 160000,{'1' * 40},sub"])
def test_in_ci_a_change_of_mode_or_submodule_answers_for_nothing_else(repo, change):
    repo.branch({"a.py": BAD_PY})
    repo.git("update-index", *change.split())
    repo.git("commit", "--quiet", "-m", "change")
    repo.git("reset", "--quiet", "--hard")
    assert repo.check(env={"CI": "true"}).status == 0


def test_during_a_merge_head_stands_for_every_parent(repo):
    diverged(repo)
    repo.git("merge", "--no-commit", "master")
    repo.write({"theirs.py": BAD_PY + "z=3\n"})
    assert repo.check("--base=HEAD").places == [("theirs.py", 2)]
