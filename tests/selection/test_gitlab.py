"""Jobs of GitLab CI, on a runner that keeps its clone and fetches only the pipeline's ref."""

import json
import os
import re
from pathlib import Path

import pytest
import yaml

from tests.support import needs
from tests.support.repo import BIN, Repo

PAGE = Path(__file__).parents[2] / "docs" / "gitlab.md"


class Runner:
    def __init__(self, folder, server, depth):
        self.server = server
        self.clone = Repo.create(folder)
        self.clone.git("remote", "add", "origin", server.path.as_uri())
        self._depth = depth

    def start(self, ref, **variables):
        """Checks `ref` out, and returns the job's variables."""
        commit = self.server.git("rev-parse", ref)
        wanted = f"+{ref}:{ref.replace('refs/heads/', 'refs/remotes/origin/')}"
        self.clone.git("fetch", "--quiet", f"--depth={self._depth}", "origin", wanted)
        self.clone.git("checkout", "--quiet", "--force", "--detach", commit)
        return {
            "CI": "true",
            "GITLAB_CI": "true",
            "CI_PROJECT_DIR": str(self.clone.path),
            "CI_DEFAULT_BRANCH": "master",
            "CI_COMMIT_SHA": commit,
            "CI_COMMIT_BEFORE_SHA": "0" * 40,
            "CI_PIPELINE_SOURCE": "push",
        } | {f"CI_{name.upper()}": value for name, value in variables.items()}

    def push(self, branch, **variables):
        return self.start(f"refs/heads/{branch}", commit_branch=branch, **variables)

    def merge_request(self, kind="detached"):
        git = self.server.git
        base, head = git("rev-parse", "master", "topic").split()
        variables = {
            "event_type": kind,
            "target_branch_name": "master",
            "diff_base_sha": git("merge-base", base, head),
        }
        commit = head
        if kind != "detached":
            tree = git("merge-tree", "--write-tree", base, head)
            commit = git("commit-tree", tree, "-p", base, "-p", head, "-m", "Merge")
            variables |= {"source_branch_sha": head, "target_branch_sha": base}
        git("update-ref", "refs/pipelines/1", commit)
        variables = {f"merge_request_{name}": value for name, value in variables.items()}
        return self.start("refs/pipelines/1", pipeline_source="merge_request_event", **variables)


@pytest.fixture
def runner(request, repo, tmp_path):
    """Its `origin/master` is older than what `topic` starts from, and master has moved on."""
    made = Runner(tmp_path / "builds", repo, getattr(request, "param", 1))
    repo.commit({"old.py": "o=1\n"})
    made.push("master")
    repo.branch({"theirs.py": "t=1\n", "a.py": "a = 1\nb = 2\nc = 3\n"})
    repo.commit({"a.py": "a = 1\nb = 2\nc = 3\nd=4\n"})
    repo.commit({"b.py": "b=1\n"})
    repo.git("switch", "--quiet", "master")
    repo.commit({"a.py": "z=0\na = 1\nb = 2\nc = 3\n"})
    return made


@pytest.mark.parametrize("runner", [1, 20], indirect=True)
def test_a_stale_default_branch_does_not_bring_other_peoples_files(runner):
    own = [("a.py", 4), ("b.py", 1)]
    assert runner.clone.check(env=runner.merge_request()).places == own
    assert runner.clone.check("--target=master", env=runner.merge_request()).places == own
    assert runner.clone.check(env=runner.push("topic")).places == own


def test_a_named_base_is_brought_up_to_date(runner):
    done = runner.clone.check("--base=master", env=runner.merge_request())
    assert done.places == [("a.py", 4), ("b.py", 1)]


def test_a_forks_own_copy_of_the_target_branch_is_not_the_base(runner):
    env = runner.merge_request()
    runner.server.git("reset", "--quiet", "--hard", "master~2")
    assert runner.clone.check(env=env).places == [("a.py", 4), ("b.py", 1)]


@pytest.mark.parametrize(("kind", "line"), [("merged_result", 4), ("merge_train", 5)])
def test_a_test_merge_is_judged_at_the_heads_lines_and_a_train_at_its_own(runner, kind, line):
    env = runner.merge_request(kind)
    assert runner.clone.check(env=env).places == [("a.py", line), ("b.py", 1)]
    assert runner.clone.lintkit("fix", env=env).status == 0
    assert runner.clone.read("a.py") == "z=0\na = 1\nb = 2\nc = 3\nd = 4\n"


def test_a_push_answers_only_for_itself(runner):
    for branch, places in (("master", [("a.py", 1)]), ("topic", [("b.py", 1)])):
        env = runner.push(branch, commit_before_sha=runner.server.git("rev-parse", f"{branch}^"))
        assert runner.clone.check(env=env).places == places


def test_a_rebased_branch_is_compared_with_the_default_branch(runner):
    before = runner.server.git("rev-parse", "topic")
    runner.server.git("rebase", "--quiet", "master", "topic")
    env = runner.push("topic", commit_before_sha=before)
    assert runner.clone.check(env=env).places == [("a.py", 5), ("b.py", 1)]


def test_a_pin_fails_a_merge_request_but_not_its_branch(runner):
    runner.server.git("switch", "--quiet", "topic")
    runner.server.commit({".torch_pin": "#1\n"})
    assert runner.clone.check("--only=pins", env=runner.merge_request()).status == 1
    assert runner.clone.check("--only=pins", env=runner.push("topic")).status == 0


def test_a_schedule_judges_everything(runner):
    env = runner.push("topic", pipeline_source="schedule")
    assert ("old.py", 1) in runner.clone.check(env=env).places


def test_the_pipeline_says_nothing_of_another_repository(runner, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.branch({"x.py": "x=1\n"}, {"y.py": "y=1\n"})
    assert other.check(env=runner.merge_request()).places == [("y.py", 1)]


def test_a_variable_that_is_no_commit_is_named(runner):
    done = runner.clone.lintkit("check", env=runner.push("master", commit_before_sha="--all"))
    assert done.status == 2 and "CI_COMMIT_BEFORE_SHA" in done.err


@needs.posix
def test_the_manuals_job_reports_for_a_merge_request_and_for_its_target(runner):
    job = yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", PAGE.read_text("utf-8"))[1])["lint"]
    script = "\n".join(["set -eo pipefail", *job["script"]])
    before = runner.server.git("rev-parse", "master")
    runner.server.commit({"clean.py": "c = 1\n"})
    for start, status, paths in (
        (lambda: runner.push("master", commit_before_sha=before), 0, []),
        (runner.merge_request, 1, ["a.py", "b.py"]),
    ):
        env = start() | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        rules = [f"[[ {rule['if']} ]]" for rule in job["rules"]]
        assert runner.clone.paste(" || ".join(rules), env=env).status == 0
        done = runner.clone.paste(script, env=env)
        report = json.loads(runner.clone.read(job["artifacts"]["reports"]["codequality"]))
        assert (done.status, [one["location"]["path"] for one in report]) == (status, paths)
    assert "+d = 4" in done.out
