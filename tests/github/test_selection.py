import json
import sys

import pytest

from tests.github.samples import CLEAN, MESSY, numbered
from tests.support.github_job import ZEROS
from tests.support.github_server import TOKEN

SECTIONS = {"lintkit.toml": '[[pull-request.sections]]\nheading = "Why"\n'}


def moved_base(project):
    """The author's one problem is on line 20 of a.py, which is line 23 in the test merge."""
    project.commit("master", {"a.py": numbered(20, {10})})
    project.commit("topic", {"a.py": numbered(20, {10, 20})})
    project.open_pull()
    project.commit("master", {"merged_in.py": "m=1\n"})
    project.work.git("switch", "--quiet", "topic")
    project.work.git("merge", "--quiet", "--no-edit", "master")
    project.commit("topic", {"b.py": "b = 1\n"})
    project.commit("master", {"a.py": "x=1\ny=2\nz=3\n" + numbered(20, {10}), "later.py": "n=1\n"})


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_a_pull_request_gets_only_its_authors_findings_at_its_heads_lines(project, token):
    moved_base(project)
    job = project.pull_job()
    assert job.repo.read("a.py").split("\n")[22] == "v20=20"
    done = job.check(token=token)
    assert (done.status, done.places) == (1, [("a.py", 20)])
    assert job.repo.git("status", "--porcelain") == ""


def test_with_a_token_only_the_head_and_the_merge_base_are_fetched(project):
    moved_base(project)
    job = project.pull_job(keep_credentials=False)
    assert job.check().places == [("a.py", 20)]
    kinds = job.repo.git("cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    assert kinds.split().count("commit") == 3
    assert TOKEN not in job.repo.read(".git/config")


def test_a_checkout_of_the_head_gets_the_same_findings(project):
    moved_base(project)
    job = project.job("pull_request", {"pull_request": project.github.pull(1)}, "refs/heads/topic")
    assert job.check().places == [("a.py", 20)]


def test_a_rate_limit_does_not_stop_a_check(project, github):
    moved_base(project)
    github.fail("GET compare/.*", 429, "rate limit", {"retry-after": "900"})
    assert project.pull_job().check().places == [("a.py", 20)]


def test_fix_mends_only_the_authors_lines_in_the_test_merge(project):
    moved_base(project)
    job = project.pull_job()
    assert job.lintkit("fix").status == 0
    assert job.repo.read("a.py") == "x=1\ny=2\nz=3\n" + numbered(20, {10})
    assert job.repo.git("diff", "--name-only") == "a.py"


@pytest.mark.parametrize(("base", "status"), [("master", 1), ("feature", 0)])
def test_a_pin_fails_a_pull_request_into_a_protected_branch(project, base, status):
    project.commit("master", CLEAN)
    project.commit(base)
    project.commit("topic", {".torch_pin": "#1\n"})
    job = project.pull_job(project.open_pull(base=base))
    for done in (job.check(), job.check("--all")):
        assert (done.status, done.places) == (status, [(".torch_pin", 1)])


def test_an_empty_pull_request_is_not_blamed_for_the_whole_tree(project):
    assert project.propose(MESSY, {}).check().status == 0


def test_a_push_is_compared_with_the_commit_before_it(project):
    before = project.commit("master", {"old.py": "o=1\n"})
    project.commit("master", {"first.py": "f=1\n"})
    project.commit("master", {"second.py": "s=1\n"})
    done = project.push_job("refs/heads/master", before).check()
    assert done.places == [("first.py", 1), ("second.py", 1)]


def test_a_push_is_not_blamed_for_what_it_merges_in(project):
    project.commit("master", CLEAN)
    before = project.commit("topic", {"earlier.py": "e=1\n"})
    project.commit("master", {"theirs.py": "t=1\n"})
    project.work.git("switch", "--quiet", "topic")
    project.work.git("merge", "--quiet", "--no-edit", "master")
    project.commit("topic", {"mine.py": "m=1\n"})
    assert project.push_job("refs/heads/topic", before).check().places == [("mine.py", 1)]


@pytest.mark.parametrize("kind", ["new", "forced", "lost", "tag", "dispatch"])
def test_a_side_branch_with_no_usable_past_is_compared_with_the_default_branch(project, kind):
    project.commit("master", {"old.py": "o=1\n"})
    rewritten = project.commit("draft", {"mine.py": "m=1\n", "dropped.py": ""})
    project.commit("topic", {"mine.py": "m=1\n"})
    project.commit("topic", {".torch_pin": "#1\n"})
    project.work.git("tag", "--annotate", "-m", "Release", "v1")
    project.publish("v1", "refs/tags/v1")
    project.commit("master", {"later.py": "n=1\n"})
    job = {
        "new": lambda: project.push_job("refs/heads/topic"),
        "forced": lambda: project.push_job("refs/heads/topic", rewritten, forced=True),
        "lost": lambda: project.push_job("refs/heads/topic", "1" * 40),
        "tag": lambda: project.push_job("refs/tags/v1"),
        "dispatch": lambda: project.job("workflow_dispatch", ref="refs/heads/topic"),
    }[kind]()
    found = [(one["path"], one["level"]) for one in job.check().json["findings"]]
    assert found == [(".torch_pin", "warning"), ("mine.py", "error")]


def test_a_forced_push_to_the_default_branch_is_compared_with_what_it_kept(project):
    project.commit("master", {"old.py": "o=1\n"})
    dropped = project.commit("dropped", {"mine.py": "m=1\n", "more.py": ""})
    project.commit("master", {"mine.py": "m=1\n"})
    done = project.push_job("refs/heads/master", dropped, forced=True).check()
    assert done.places == [("mine.py", 1)]


def test_a_run_with_no_range_judges_everything(project):
    project.commit("master", {"old.py": "o=1\n"})
    project.commit("master", CLEAN)
    first_push = project.push_job("refs/heads/master")
    for job in (project.job("schedule"), project.job("workflow_dispatch"), first_push):
        assert job.check().places == [("old.py", 1)]


def test_a_branch_with_a_history_of_its_own_is_judged_whole(project):
    project.commit("master", CLEAN)
    project.work.git("switch", "--quiet", "--orphan", "pages")
    project.work.commit(MESSY)
    project.publish("pages", "refs/heads/pages")
    assert project.push_job("refs/heads/pages").check().places == [("a.py", 2)]


def test_deleting_a_branch_judges_nothing(project):
    before = project.commit("master", MESSY)
    job = project.job("push", {"ref": "refs/heads/gone", "before": before, "after": ZEROS})
    assert job.check().status == 0


def test_the_merge_queue_is_compared_with_its_base_and_gated_on_pins(project):
    base = project.commit("master", {"old.py": "o=1\n"})
    head = project.commit("queue", {"mine.py": "m=1\n", ".torch_pin": ""})
    group = {"base_sha": base, "head_sha": head, "base_ref": "refs/heads/master"}
    done = project.job("merge_group", {"merge_group": group}, "refs/heads/queue").check()
    found = [(one["path"], one["level"]) for one in done.json["findings"]]
    assert found == [(".torch_pin", "error"), ("mine.py", "error")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read the event file"),
        ("", "is broken"),
        ("[]", "is broken"),
        ("{}", "has no `pull_request`"),
        ('{"pull_request": {"number": 1, "head": {"sha": "--all"}}}', "pull_request.head.sha"),
    ],
)
def test_a_bad_event_file_is_an_error_that_names_the_cause(project, content, cause):
    job = project.propose(CLEAN, MESSY)
    job.event_file.unlink()
    if content is not None:
        job.event_file.write_text(content)
    done = job.lintkit("check")
    assert (done.status, done.outputs["verdict"]) == (2, "error")
    [(level, _, message)] = done.commands
    assert level == "error" and cause in message and cause in done.summary


def test_what_cannot_be_fetched_is_an_error(project):
    job = project.propose(CLEAN, MESSY)
    project.origin.git("branch", "--move", "master", "renamed")
    done = project.push_job("refs/heads/topic").lintkit("check")
    assert done.status == 2 and "cannot fetch the branch master" in done.err
    job.repo.git("config", "--remove-section", f"http.{project.github.url}/")
    done = job.lintkit("check", token="")
    assert done.status == 2 and "cannot fetch the commit to judge" in done.err


def test_a_pull_requests_config_does_not_run_with_the_targets_secrets(project):
    project.propose(CLEAN, MESSY)
    done = project.pull_job(name="pull_request_target").lintkit("check")
    assert done.status == 2 and "workflow_run" in done.err


def test_tools_do_not_inherit_the_token(project, tmp_path):
    seen = tmp_path / "environment"
    script = f"import os, sys; open({str(seen)!r}, 'w').write(str(os.environ)); sys.exit(1)"
    tool = f'[tools.spy]\ninclude = ["a.py"]\nlint = {json.dumps([sys.executable, "-c", script])}\n'
    project.propose(CLEAN, MESSY | {"lintkit.toml": tool}).check()
    assert "RUNNER_TEMP" in seen.read_text() and TOKEN not in seen.read_text()


def test_the_description_is_judged_as_it_now_stands(project, github):
    job = project.propose(CLEAN | SECTIONS, {"b.py": ""}, body=None)
    assert job.check().status == 1
    github.pulls[1]["body"] = "## Why\r\nIt was slow.\r\n"
    assert job.check().status == 0


def test_only_a_first_attempt_may_go_by_the_events_description(project):
    job = project.propose(CLEAN | SECTIONS, {"b.py": ""}, body="## Why\nIt was slow.")
    done = job.check(token="")
    assert done.status == 0 and "the event's description" in done.err
    assert job.check(token="", env={"GITHUB_RUN_ATTEMPT": "2"}).status == 2


def test_outside_actions_nothing_of_github_is_imported(repo):
    repo.branch(CLEAN, MESSY)
    done = repo.lintkit("check", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.status == 1 and "lintkit.report.commands" in done.err
    assert "lintkit.github" not in done.err and "urllib3" not in done.err
