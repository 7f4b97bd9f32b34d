import time

import pytest

from tests.github.samples import CLEAN, MESSY


@pytest.fixture
def heads(project):
    """The heads of three open pull requests. The last one's fork is deleted."""
    project.commit("master", CLEAN)
    found = [project.commit(f"topic{n}", {f"{n}.txt": ""}) for n in range(3)]
    for n, source in enumerate(("acme/widgets", "kim/widgets", None)):
        project.open_pull(f"topic{n}", source=source)
    return found


def expire(project, *args):
    return project.job("schedule", checkout=False).lintkit("github", "expire", *args)


def states(github, heads):
    return [github.statuses[head]["lintkit/expire"]["state"] for head in heads]


def test_old_passes_fail_and_a_second_run_changes_nothing(project, github, heads):
    github.page_size = 1
    github.add_check(heads[0], "lint", age=0)
    github.add_check(heads[0], "tests 🚀" + "x" * 200, age=7.1)
    github.add_check(heads[1], "tests", age=6.9)
    github.add_check(heads[1], "optional", age=30, conclusion="failure")
    github.add_check(heads[1], "running", age=0, conclusion=None)
    github.add_check(heads[1], "this-job", age=30)
    github.add_status(heads[2], "docs", "pending", age=30)
    github.add_status(heads[2], "jenkins", "success", age=8)
    assert expire(project).status == 0
    assert states(github, heads) == ["failure", "success", "failure"]
    assert expire(project).status == 0
    assert len(github.writes) == 3


def test_a_fresh_run_clears_it_and_a_skipped_one_does_not(project, github, heads):
    for head in heads:
        github.add_check(head, "tests", age=8)
    expire(project)
    github.add_check(heads[0], "tests", age=0, conclusion="skipped")
    github.add_check(heads[1], "tests", age=0)
    github.add_check(heads[2], "tests", age=0)
    project.job_after(2, checkout=False).lintkit("github", "expire")
    assert states(github, heads) == ["failure", "success", "failure"]
    expire(project)
    assert states(github, heads) == ["failure", "success", "success"]


def test_a_fresh_job_does_not_renew_its_namesake_in_another_workflow(project, github, heads):
    github.add_check(heads[0], "test", age=30, workflow="cuda.yml")
    github.add_check(heads[0], "test", age=0, workflow="cpu.yml")
    expire(project)
    assert states(github, heads)[0] == "failure"


def test_five_hundred_pull_requests_leave_half_of_the_hours_requests(project, github, heads):
    github.pulls = {n: github.pulls[1] | {"sha": f"{n:040x}"} for n in range(1, 501)}
    heads = [pull["sha"] for pull in github.pulls.values()]
    for head in heads:
        github.add_check(head, "tests", age=8 if head == heads[-1] else 0)
    done = expire(project)
    assert (done.status, github.requests_left) == (0, 500) and "left 5 commits" in done.out
    assert states(github, heads[-1:]) == ["failure"]
    github.requests_left = 1000
    assert expire(project).status == 0
    assert states(github, heads[:-1]) == ["success"] * 499
    github.requests.clear()
    assert expire(project).status == 0
    assert len(github.requests) == 30


def test_when_requests_are_short_a_sweep_fails_but_one_commit_is_served(project, github, heads):
    github.add_check(heads[1], "tests", age=8)
    github.requests_left = 100
    done = expire(project)
    assert done.status == 2 and "#2 has expired" in done.err and github.writes == []
    assert project.job_after(2, checkout=False).lintkit("github", "expire").status == 0
    assert states(github, heads[1:2]) == ["failure"]


def test_a_token_that_cannot_see_workflows_passes_nothing(project, github, heads):
    github.may_read.clear()
    done = expire(project)
    assert done.status == 2 and "actions: read" in done.err and github.writes == []


def test_the_checks_of_private_apps_age_like_any_other(project, github, heads):
    github.add_private_check(heads[0], "scan", age=8, suite="one")
    github.add_private_check(heads[0], "scan", age=0, suite="another")
    github.add_private_check(heads[1], "scan", age=0, suite="third")
    assert expire(project).status == 0
    assert states(github, heads) == ["failure", "success", "success"]


def test_graphqls_rate_limit_is_waited_out(project, github, heads):
    primary = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time())}
    github.query_limits = [primary, {"retry-after": 0}]
    done = expire(project)
    assert (done.status, done.err.count("waiting")) == (0, 2)
    assert states(github, heads) == ["success"] * 3


def test_a_graphql_rate_limit_of_over_an_hour_is_exit_2(project, github, heads):
    github.query_limits = [{"retry-after": 9000}]
    done = expire(project)
    assert done.status == 2 and "rate limit exceeded. Try again in 9000 s" in done.err


def test_its_own_status_does_not_age(project, github, heads):
    github.add_status(heads[0], "lintkit/expire", "success", age=30)
    expire(project)
    assert states(github, heads)[0] == "success"


def test_the_age_and_the_checks_can_be_chosen(project, github, heads):
    for head, name in zip(heads, ("tests [cpu]", "tests [docs]", "cla"), strict=True):
        github.add_check(head, name, age=3)
    expire(project, "--days=2", "--only=tests*", "--skip=tests [docs]")
    assert states(github, heads) == ["failure", "success", "success"]


def test_one_commits_error_does_not_stop_the_others(project, github, heads):
    github.fail(f"POST statuses/{heads[0]}", 422, "This SHA and context has reached the maximum")
    done = expire(project)
    assert done.status == 2 and "#1" in done.err
    assert states(github, heads[1:]) == ["success", "success"]


def test_the_merge_queue_gets_the_status_too(project, github):
    base, head = project.commit("master", CLEAN), project.commit("queue", MESSY)
    group = {"base_sha": base, "head_sha": head, "base_ref": "refs/heads/master"}
    project.job("merge_group", {"merge_group": group}, checkout=False).lintkit("github", "expire")
    assert states(github, [head]) == ["success"]


def test_a_gate_that_cannot_be_set_fails_and_names_the_permission(project, github, heads):
    github.may_write.clear()
    done = expire(project)
    assert (done.status, done.err.count("\n")) == (2, 1) and "statuses: write" in done.err
