import pytest

from tests.github.samples import CLEAN, MESSY, numbered
from tests.support import needs


def tip(project):
    return project.origin.git("rev-parse", "topic")


@needs.posix
def test_one_style_commit_lands_on_the_branch_without_the_test_merge(project):
    project.commit("master", {"a.py": numbered(9, {1})})
    project.work.write({"run.py": "r=1\r\n"})
    (project.work.path / "run.py").chmod(0o755)
    head = project.commit("topic", {"a.py": numbered(9, {1, 9})})
    project.open_pull()
    project.commit("master", {"later.py": "n=1\n"})
    job = project.pull_job()
    report = job.report()
    assert job.act("autofix", report).status == 0
    fixed = tip(project)
    assert project.origin.git("rev-parse", "topic^@") == head
    assert job.repo.git("status", "--porcelain") == ""

    project.work.git("switch", "--quiet", "topic")
    project.work.lintkit("fix")
    project.work.git("add", "--all")
    assert project.work.git("write-tree") == project.origin.git("rev-parse", "topic^{tree}")

    assert job.act("autofix", report).status == 0
    assert project.pull_job().check().status == 0
    assert tip(project) == fixed


def test_a_style_commit_is_never_followed_by_another(project):
    job = project.propose(CLEAN, MESSY | {"b.cpp": "int  b;\n"})
    job.act("autofix", job.report("--only=yapf"))
    fixed = tip(project)
    done = project.pull_job().act("autofix")
    assert (done.status, tip(project)) == (0, fixed) and "loop" in done.out


@pytest.mark.parametrize("move", ["ahead", "back", "deleted"])
def test_it_backs_off_from_a_branch_that_moved_even_if_the_api_lags(project, github, move):
    job = project.propose(CLEAN, MESSY)
    report = job.report()
    github.pulls[1]["sha"] = tip(project)
    if move == "ahead":
        project.commit("topic")
    else:
        project.origin.git("branch", *(["-D", "topic"] if move == "deleted" else ["-f", "topic"]))
    refs = project.origin.git("for-each-ref")
    done = job.act("autofix", report)
    assert done.status == 0 and "moved" in done.out
    assert project.origin.git("for-each-ref") == refs


def test_a_forks_fix_does_not_land_on_a_branch_of_the_same_name(project):
    job = project.propose(CLEAN, MESSY, source="kim/widgets")
    project.publish("topic", "refs/heads/topic")
    before = tip(project)
    done = job.act("autofix")
    assert (done.status, tip(project)) == (0, before) and "fork" in done.out


def test_a_file_that_was_judged_in_the_test_merge_is_not_pushed(project):
    project.propose({"a.py": numbered(20)}, {"a.py": numbered(20, {18}), "b.py": "b=1\n"})
    project.commit("master", {"a.py": "x = 1\n" + numbered(20), "later.py": "n=1\n"})
    job = project.pull_job()
    assert "leaving out 2 findings" in job.act("autofix", job.report("--all")).out
    assert project.origin.git("diff", "--name-only", "topic^", "topic") == "b.py"


def test_a_read_only_token_leaves_the_verdict_and_names_the_permission(project, github):
    github.may_write.clear()
    done = project.propose(CLEAN, MESSY).act("autofix")
    assert (done.status, done.all.count("\n")) == (0, 1) and "contents: write" in done.out


def test_the_push_uses_the_token_given_not_the_checkouts(project, github):
    job = project.propose(CLEAN, MESSY)
    report, before = job.report(), tip(project)
    job.repo.git("config", f"http.{github.url}/.extraheader", "AUTHORIZATION: basic b3RoZXI=")
    assert job.act("autofix", report).status == 0
    assert tip(project) != before


@needs.posix
def test_a_push_that_the_server_declines_is_an_error(project):
    job = project.propose(CLEAN, MESSY)
    project.origin.write({"hooks/pre-receive": "#!/bin/sh\necho protected branch\nexit 1\n"})
    (project.origin.path / "hooks/pre-receive").chmod(0o755)
    done = job.act("autofix")
    assert done.status == 2 and "protected branch" in done.err
