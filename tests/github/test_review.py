import json
import time
from base64 import b64encode
from pathlib import Path

import pytest

from tests.github.samples import CLEAN, MESSY, code_blocks, numbered, prose
from tests.support.github_server import BOT, GitHub

PERSON = {"login": "kim", "type": "User"}


def test_applying_every_suggestion_gives_what_fix_gives(project, github):
    change = {
        "a.py": numbered(40, {1, 20, 21, 40}),
        "insert.py": "import os\ndef f():\n    return os\nx = 1\n",
        "delete.cpp": "int a;\n\n\n\nint b;\n  \nint c;\n\n",
        "fence ü.py": 'x=["""\n```\n````\n"""]\n',
        "includes.cpp": "#include <b>\n#include <a>\nint f( ){\nreturn 1;}\n",
    }
    github.page_size = 2
    job = project.propose({"a.py": numbered(40)}, change)
    assert job.act("review").status == 0
    assert project.work.lintkit("fix").status == 0
    for path, text in change.items():
        assert github.with_suggestions_applied(path, text) == project.work.read(path) != text
    assert code_blocks(github.comments[0]["body"], "diff") == []
    assert len(github.writes) == 2
    assert job.act("review").status == 0
    assert len(github.writes) == 2


def test_what_cannot_be_suggested_exactly_goes_in_the_comment(project, github):
    aligned = "".join(f"int a{n}; // note\n" for n in range(12))
    change = {
        "far.cpp": aligned + "int a_longer_name; // note\n",
        "crlf.py": "a=1\r\nb = 2\r\n",
        "latin.py": b'# coding: latin-1\ns="\xe9"\n',
        "open_end.py": "c=1",
        "bom.cpp": "\ufeffint  d;\n",
        ".torch_pin": "#1\n",
        "plain.py": "e=1\n",
    }
    job = project.propose({"far.cpp": aligned}, change)
    assert job.act("review").status == 0
    [comment] = github.comments
    assert all(f"`{path}:" in comment["body"] for path in change if path != "plain.py")
    assert "git rm .torch_pin" in comment["body"] and "plain.py" not in comment["body"]
    assert "plain.py" in {one["path"] for one in github.review_comments} <= {"plain.py", "far.cpp"}


def test_one_comment_is_edited_until_all_is_fixed(project, github):
    project.propose(CLEAN, MESSY).act("review")
    project.commit("topic", {"b.py": "c=3\n"})
    project.pull_job().act("review")
    assert [one["path"] for one in github.review_comments] == ["a.py", "b.py"]
    project.commit("topic", {"a.py": "a = 1\nb = 2\n", "b.py": "c = 3\n"})
    project.pull_job().act("review")
    [comment] = github.comments
    assert comment["body"].endswith("all fixed")


def test_a_clean_pull_request_gets_no_comment(project, github):
    assert project.propose(CLEAN, {"b.py": ""}).act("review").status == 0
    assert github.writes == []


def test_a_check_that_could_not_start_is_not_called_fixed(project, github):
    project.propose(CLEAN, {"lintkit.toml": "bogus = 1\n"}).act("review")
    assert "could not be fully judged" in github.comments[0]["body"]


def test_an_outdated_suggestion_is_made_again(project, github):
    job = project.propose(CLEAN, MESSY)
    job.act("review")
    github.review_comments[0]["line"] = None
    job.act("review")
    assert [one["line"] for one in github.review_comments] == [None, 2]


@pytest.mark.parametrize("me", [BOT, {"login": "robot", "type": "User"}])
def test_other_peoples_comments_are_left_alone(project, github, me):
    github.user, github.page_size = me, 1
    copied = "<!-- lintkit comment: lintkit -->\nmine"
    for user, body in ((PERSON, copied), (None, copied), (BOT, None)):
        github.add_comment(github.comments, body, user)
    job = project.propose(CLEAN, MESSY)
    job.act("review")
    github.comments[-1]["body"] = github.comments[-1]["body"].replace("\n", "\r\n")
    job.act("review")
    assert [one["body"] for one in github.comments[:-1]] == [copied, copied, None]
    assert len(github.writes) == 2


def test_each_name_has_its_own_comment(project, github):
    job = project.propose(CLEAN, MESSY)
    job.act("review")
    job.lintkit("github", "review", "--report", job.report("--only=pins"), "--name=pins")
    assert "has problems" in github.comments[0]["body"]


def test_a_rejected_review_moves_into_the_comment(project, github):
    github.fail("POST pulls/1/reviews", 422, "Line could not be resolved")
    assert project.propose(CLEAN, MESSY).act("review").status == 0
    assert "+b = 2" in github.comments[0]["body"]


def test_a_diff_too_large_to_list_still_gets_the_comment(project, github):
    github.fail("GET pulls/1/files", 422, "Sorry, this diff is taking too long to generate.")
    assert project.propose(CLEAN, MESSY).act("review").status == 0
    assert "+b = 2" in github.comments[0]["body"]


def test_nothing_is_suggested_at_the_test_merges_line_numbers(project, github):
    project.propose({"a.py": numbered(20)}, {"a.py": numbered(20, {18})})
    project.commit("master", {"a.py": "x = 1\n" + numbered(20)})
    job = project.pull_job()
    job.act("review", job.report("--all"))
    assert github.review_comments == [] and "+v18 = 18" in github.comments[0]["body"]


def test_a_read_only_token_leaves_the_verdict_and_names_the_permission(project, github):
    github.may_write.clear()
    done = project.propose(CLEAN, MESSY).act("review")
    [(level, _, message)] = done.commands
    assert (done.status, level, done.all.count("\n")) == (0, "warning", 1)
    assert "pull-requests: write" in message and len(github.writes) == 1


def test_nothing_is_posted_once_the_branch_has_moved(project, github):
    job = project.propose(CLEAN, MESSY)
    project.commit("topic", CLEAN)
    done = job.act("review")
    assert done.status == 0 and "moved" in done.out and github.writes == []


def test_rate_limits_are_waited_out_and_nothing_is_posted_twice(project, github):
    job = project.propose(CLEAN, MESSY)
    report = job.report()
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()))}
    github.fail("GET pulls/1", 403, "API rate limit exceeded", spent)
    github.fail("GET pulls/1/files", 429, "slow down", {"retry-after": "0"})
    github.fail("POST pulls/1/reviews", 403, "secondary rate limit", {"retry-after": "0"})
    github.fail("POST issues/1/comments", 502, takes_effect=True)
    assert job.act("review", report).status == 0
    assert (github.faults, len(github.review_comments), len(github.comments)) == ([], 1, 1)


def test_a_long_rate_limit_is_an_error_at_once(project, github):
    github.fail("GET pulls/1", 429, "slow down", {"retry-after": "3000"})
    done = project.propose(CLEAN, MESSY).act("review")
    assert done.status == 2 and "Try again in 3000 s" in done.err


def test_the_token_follows_neither_a_redirect_nor_a_page_to_another_origin(project, github):
    job = project.propose(CLEAN, MESSY)
    report = job.report()
    other = GitHub(project.origin)
    elsewhere = f"{other.url}/api/v3/repositories/1/pulls/1"
    github.fail("GET pulls/1", 301, headers={"Location": elsewhere})
    assert job.act("review", report).status == 2
    github.fail("GET pulls/1", 301, headers={"Location": "/api/v3/repositories/1/pulls/1"})
    assert job.act("review", report).status == 0
    page = github._page
    github._page = lambda *args: (200, {"Link": f'<{elsewhere}>; rel="next"'}, page(*args)[2])
    assert job.act("review", report).status == 2
    other.close()
    assert other.requests == []


def test_a_forks_report_is_posted_from_a_second_job_with_no_checkout(project, github):
    report = project.propose(CLEAN, MESSY, source="kim/widgets").report()
    project.open_pull(source="kim/another-fork")
    assert project.job_after(checkout=False).act("review", report).status == 0
    assert [path.rpartition("widgets/")[2] for _, path in github.writes] == [
        "pulls/1/reviews",
        "issues/1/comments",
    ]


def test_the_report_of_a_push_is_not_posted_on_the_branchs_pull_request(project, github):
    project.propose(CLEAN, MESSY)
    job = project.push_job("refs/heads/topic")
    report = job.report()
    for poster in (job, project.job_after(event="push", checkout=False)):
        assert poster.act("review", report).status == 0
    assert github.writes == []


def test_a_forged_report_cannot_mention_link_or_recommend_a_command(project, github):
    path = Path(project.propose(CLEAN, MESSY, source="kim/widgets").report())
    report = json.loads(path.read_text())
    bait = "`\n```\n\n@everyone [bait](/bait) <b>"
    remark = {"level": "error", "check": bait, "path": bait, "line": 1, "message": bait}
    report |= {"fix_command": "lintkit fix; bait", "remarks": [remark], "number": 99}
    report["fixes"][0]["message"] = bait
    report["fixes"][0]["edits"][0]["text"] = b64encode(f"{bait}\n".encode()).decode()
    path.write_text(json.dumps(report))
    assert project.job_after(checkout=False).act("review", str(path)).status == 0
    for comment in (github.comments[0], github.review_comments[0]):
        assert "everyone" not in prose(comment["body"]) and "bait" not in prose(comment["body"])
    assert code_blocks(github.comments[0]["body"], "sh") == ["lintkit fix\n"]


def test_a_report_that_is_broken_huge_or_of_another_commit_is_refused(project, github):
    job = project.propose(CLEAN, MESSY)
    path = Path(job.report())
    good = json.loads(path.read_text())
    outside = good["fixes"][0] | {"edits": [{"start": 5, "end": 9, "text": ""}]}
    for content, cause in (
        ("{", "not a report"),
        (json.dumps(good | {"verdict": "@everyone"}), "not a report"),
        (json.dumps(good | {"fixes": [outside]}), "outside its file"),
        (json.dumps(good | {"commit": "1" * 40}), "not of the pull request's head"),
        (" " * (64 * 2**20 + 1), "past the limit of 64 MiB"),
    ):
        path.write_text(content)
        done = job.act("review", str(path))
        assert done.status == 2 and cause in done.err
    path.unlink()
    assert github.writes == []


def test_an_answer_of_another_shape_is_an_error(project, github):
    github.fail("GET pulls/1", 200, "no pull request")
    done = project.propose(CLEAN, MESSY).act("review")
    assert done.status == 2 and "not what its API describes" in done.err
