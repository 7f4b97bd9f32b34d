"""Style commits for forks, from a job that trusts nothing in the report."""

import json
from base64 import b64encode
from pathlib import Path

import pytest

from tests.github.samples import CLEAN, MESSY, code_blocks
from tests.support.github_server import BOT

UNSORTED = "#include <b>\n#include <a>\n"


@pytest.fixture(autouse=True)
def maintainers_token(github):
    github.user = {"login": "lee", "type": "User"}


def autofix(project, report, *options):
    job = project.job_after(checkout=False)
    return job.lintkit("github", "autofix", "--report", str(report), *options)


def tip(fork):
    return fork.git("rev-parse", "topic")


def encoded(text):
    return b64encode(text.encode()).decode()


def test_a_fork_gets_the_bytes_of_fix_once(project):
    macro = "#define TWICE(x) do { first_function(x); second_function(x); third(x); } while (0)\n"
    fork = project.fork(CLEAN, MESSY | {"ü.cpp": f"{macro}int f( ){{\r\nreturn 1;}} //one\n"})
    head, report = tip(fork), project.pull_job().report()
    assert "fork" in autofix(project, report).out and tip(fork) == head
    job = project.job_after(checkout=False)
    assert job.lintkit("github", "autofix", "--report", report, "--forks").status == 0
    assert fork.git("rev-parse", "topic^@") == head
    project.work.lintkit("fix")
    project.work.git("add", "--all")
    assert project.work.git("write-tree") == fork.git("rev-parse", "topic^{tree}")

    fixed = tip(fork)
    assert job.lintkit("github", "autofix", "--report", report, "--forks").status == 0
    assert tip(fork) == fixed and project.pull_job().check().status == 0
    assert project.origin.git("branch", "--list", "topic") == ""


def test_the_comment_gives_the_rest_and_says_why(project, github):
    fork = project.fork(CLEAN, MESSY | {"b.cpp": UNSORTED})
    assert "leaving out 1 finding" in autofix(project, project.pull_job().report(), "--forks").out
    assert fork.git("diff", "--name-only", "topic^", "topic") == "a.py"

    fixed, report = tip(fork), project.pull_job().report()
    declined = autofix(project, report, "--forks").outputs["declined"]
    job = project.job_after(checkout=False)
    job.lintkit("github", "review", "--report", report, "--declined", declined)
    [comment] = github.comments
    assert "b.cpp: the fix changes its tokens" in code_blocks(comment["body"], "text")[0]
    assert "+#include <" in code_blocks(comment["body"], "diff")[0] and tip(fork) == fixed


def test_a_report_that_changes_code_or_reaches_further_pushes_nothing(project):
    fork = project.fork(CLEAN | {"old.py": "o=1\n"}, MESSY | {"run.sh": "a  b\n"})
    head, path = tip(fork), Path(project.pull_job().report())
    report = json.loads(path.read_text())
    [fix] = report["fixes"]

    def forged(name, before, after):
        edit = {"start": 0, "end": before.count("\n"), "text": encoded(after)}
        return fix | {"name": encoded(name), "text": encoded(before), "edits": [edit]}

    for change, status, cause in (
        ({"fixes": [forged("a.py", MESSY["a.py"], "a = 1\nb = 3\n")]}, 0, "more than white"),
        ({"fixes": [forged("run.sh", "a  b\n", "a b\n")]}, 0, "neither Python nor C++"),
        ({"fixes": [fix, forged("old.py", "o=1\n", "o = 1\n")]}, 2, "names old.py"),
        ({"fixes": [fix, forged("../a.py", "o=1\n", "o = 1\n")]}, 2, "names ../a.py"),
        ({"fixes": [forged("a.py", "run()\n", "run( )\n")]}, 2, "another text"),
        ({"fixes": [fix, fix]}, 2, "twice"),
        ({"commit": None}, 2, "not of the pull request's head"),
        ({"commit": "1" * 40}, 2, "not of the pull request's head"),
    ):
        path.write_text(json.dumps(report | change))
        done = autofix(project, path, "--forks")
        assert (done.status, tip(fork)) == (status, head)
        assert cause in done.err + done.outputs.get("declined", "")


def test_it_needs_consent_the_right_a_list_of_files_and_an_unmoved_branch(project, github):
    fork = project.fork(CLEAN, MESSY)
    head, report = tip(fork), project.pull_job().report()

    def declined():
        done = autofix(project, report, "--forks")
        assert (done.status, done.all.count("\n"), tip(fork)) == (0, 1, head)
        return done.outputs["declined"]

    github.pulls[1]["maintainer_can_modify"] = False
    assert "edits by maintainers" in declined()
    github.pulls[1]["maintainer_can_modify"] = True
    github.fail("GET pulls/1/files", 422)
    assert "too large" in declined()
    github.user = BOT
    assert "`contents: write`, as a maintainer" in declined()
    github.pulls[1]["sha"] = head
    head = fork.git("commit-tree", "-p", "topic", "-m", "More", "topic^{tree}")
    fork.git("update-ref", "refs/heads/topic", head)
    assert "moved" in declined()


def test_the_same_job_fixes_a_branch_of_the_repository_whole(project):
    report = project.propose(CLEAN, {"b.cpp": UNSORTED}).report()
    assert autofix(project, report, "--forks").status == 0
    assert project.origin.git("show", "topic:b.cpp") == "#include <a>\n#include <b>"
