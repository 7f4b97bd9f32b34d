import re
import sys
from pathlib import Path

import pytest
import yaml

from lintkit.github.actions.caches import hooks_key
from lintkit.github.actions.extra_args import check_arguments
from tests.github.samples import CLEAN, MESSY, numbered
from tests.support import needs
from tests.support.github_action import ACTION, ROOT, Runner
from tests.support.hooks import config, local
from tests.support.repo import Repo

pytestmark = needs.linux


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    """Shared, because the first use installs lintkit and the others find it in the cache."""
    return Runner(tmp_path_factory.mktemp("runner"), container=True)


def test_in_a_container_the_action_checks_posts_fixes_and_expires(
    runner, project, github, tmp_path
):
    shadows = {f"{name}.py": "raise SystemExit(9)\n" for name in ("lintkit", "pip", "venv")}
    project.propose({"a.py": numbered(20), **shadows}, {"a.py": numbered(20, {20})})
    project.commit("master", {"a.py": "x=1\n" + numbered(20)})

    github.may_write.clear()
    job = project.pull_job(keep_credentials=False)
    job.env["PIP_TARGET"] = str(tmp_path / "elsewhere")
    used = runner.use(job)
    assert (used.status, used.outputs["verdict"], used.outputs["count"]) == (1, "failed", "1")
    assert [place["line"] for _, place, _ in used.steps["check"].commands] == ["20"]
    assert "+v20 = 20" in Path(used.outputs["patch"]).read_text()
    assert github.writes == []

    job = project.pull_job()
    used = runner.use(job, commands="check review", upload_report="true", args="--skip 'pins'")
    assert used.status == 1 and "pull-requests: write" in used.steps["review"].out
    assert "--skip=pins" in used.steps["check"].summary

    github.may_write = {"contents", "pull-requests", "statuses"}
    assert runner.use(project.job_after(checkout=False), commands="review").status == 0
    assert [comment["line"] for comment in github.review_comments] == [20]

    assert runner.use(job, commands="check, autofix").status == 1
    job = project.pull_job()
    used = runner.use(job, commands="check review")
    assert (used.status, used.outputs["verdict"], used.outputs["patch"]) == (0, "passed", "")
    assert github.comments[0]["body"].endswith("all fixed")

    assert runner.use(job, args="$(touch made)").outputs["verdict"] == "error"
    assert job.repo.git("status", "--porcelain") == ""

    head = project.origin.git("rev-parse", "topic")
    github.add_check(head, "tests", age=3)
    runner.use(project.job("schedule", checkout=False), commands="expire", args="--days 2")
    assert github.statuses[head]["lintkit/expire"]["state"] == "failure"


def test_other_tools_run_in_a_container_and_their_checkout_is_not_cached(runner, project):
    tool = '[tools.todo]\nlint = ["sh", "-c", "! git grep -n TO.O -- *.txt"]\ninclude = ["*.txt"]\n'
    used = runner.use(
        project.propose(
            {"lintkit.toml": f'{tool}scope = "project"\n'}, {"new.txt": "TODO\n", **MESSY}
        )
    )
    assert "new.txt" in {place.get("file") for _, place, _ in used.steps["check"].commands}
    assert used.outputs["verdict"] == "failed" and list(runner.temp.glob("*/checkouts/*"))
    saved = [Path(path) for paths in runner.caches.values() for path in paths]
    assert "lintkit-cache" in {path.parent.name for path in saved}
    assert {path.name for path in saved}.isdisjoint({"lintkit-cache", "checkouts"})


def test_it_stands_in_for_pre_commits_action_and_keeps_the_hooks(runner, project):
    grep = local("no-todo", "TODO", "pygrep", files=r"\.txt$")
    compiles = local("compiles", "python -m py_compile", "python", types=["python"])
    base = config(grep, compiles) | {"old.txt": "TODO\n"}

    def use(job):
        used = runner.use(job, extra_args="--all-files")
        found = [place["file"] for _, place, _ in used.steps["check"].commands]
        assert (used.outputs["verdict"], found) == ("failed", ["new.txt"]), used.steps["check"]
        return [key for key in runner.caches if key.startswith("hooks-")]

    assert len(use(project.propose(base, {"new.txt": "TODO\n"}))) == 1
    project.commit("topic", CLEAN)  # only now is the second hook installed
    keys = use(project.pull_job())
    assert [Path(path).name for path in runner.caches[keys[1]]] == ["pre-commit", "hooks"]
    project.commit("topic", MESSY)
    job = project.pull_job()
    job.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
    assert use(job) == keys


def test_the_key_of_the_hooks_covers_every_config_and_no_other_manifest(
    repo, monkeypatch, tmp_path
):
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))
    keys = []
    for files in (
        {"pyproject.toml": 'dependencies = ["prek>=0.6"]\n'},
        {"prek.toml": "repos = []\n"},
        {"sub/.pre-commit-config.yml": "repos: []\n"},
        {"crate/Cargo.toml": "[package.metadata.prek]\nrepos = []\n"},
    ):
        repo.commit(files)
        keys.append(hooks_key(str(repo.path), "lintkit"))
    assert keys[0] == "" and len(set(keys)) == 4


def test_two_workflows_fix_a_fork_and_explain_the_rest(runner, project, github):
    github.user = {"login": "lee", "type": "User"}
    fork = project.fork(CLEAN, MESSY | {"b.cpp": "#include <b>\n#include <a>\n"})
    for _ in ("the author's commit", "the style commit"):
        runner.use(project.pull_job(), upload_report="true")
        job = project.job_after(checkout=False)
        assert runner.use(job, commands="autofix review", autofix_forks="true").status == 0
    assert fork.git("diff", "--name-only", "topic^", "topic") == "a.py"
    assert "b.cpp: the fix changes its tokens" in github.comments[0]["body"]


def test_on_enterprise_server_only_the_hand_over_to_another_job_is_lost(
    runner, project, monkeypatch
):
    monkeypatch.setattr(runner, "has_artifacts", False)
    job = project.propose(CLEAN, MESSY)
    assert runner.use(job, commands="check review autofix").outputs["verdict"] == "failed"
    with pytest.raises(NotImplementedError):
        runner.use(job, upload_report="true")
    manual = (ROOT / "docs/github.md").read_text(encoding="utf-8")
    assert re.search("Enterprise Server.*`upload-report`", manual)


@pytest.mark.parametrize(
    "inputs",
    [
        {"commands": "chek"},
        {"commands": ""},
        {"commands": "review"},
        {"commands": "check expire"},
        {"name": "../x"},
        {"cache": "yes"},
        {"autofix-forks": "true"},
        {"extra_args": "--hook-stage commit-msg"},
    ],
)
def test_a_wrong_input_is_refused_before_anything_is_installed(project, tmp_path, inputs):
    used = Runner(tmp_path / "runner").use(project.propose(CLEAN, MESSY), **inputs)
    assert (used.status, list(used.steps)) == (2, ["plan"])
    assert any(f"`{name}`" in used.steps["plan"].out for name in (*inputs, "expire"))


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("--all-files --show-diff-on-failure", ""),
        ("flake8 -av", "--only=flake8"),
        ("--from-ref origin/main --to-ref HEAD", ""),
        ("--hook-stage commit --files a.py b.py", "a.py b.py"),
    ],
)
def test_the_arguments_of_pre_commits_action_carry_over(given, meant):
    assert check_arguments(given.split()) == meant.split()


def test_every_nested_action_is_named_by_commit_and_kept_fresh():
    for path in (ROOT / "action.yml", *ROOT.glob(".github/workflows/*.yml")):
        used = re.findall(r"uses: (?!\./)(.*)", path.read_text(encoding="utf-8"))
        assert used and all(re.fullmatch(r"\S+@[0-9a-f]{40} # v[\d.]+", one) for one in used)
    [update] = yaml.safe_load((ROOT / ".github/dependabot.yml").read_bytes())["updates"]
    assert (update["package-ecosystem"], update["directory"]) == ("github-actions", "/")


def test_no_expression_is_pasted_into_a_script_and_the_jobs_python_is_left_alone():
    steps = ACTION["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    [setup] = [step for step in steps if "setup-python" in step.get("uses", "")]
    assert setup["with"]["update-environment"] is False


@pytest.mark.parametrize(
    ("schema", "pattern"),
    [
        ("github-actions", "action.yml"),
        ("dependabot", ".github/dependabot.yml"),
        ("github-workflows", ".github/workflows/*.yml"),
        ("github-workflows", "docs/examples/workflows/*.yml"),
    ],
)
def test_githubs_schemas_accept_the_action_and_every_workflow(schema, pattern):
    files = [str(path) for path in ROOT.glob(pattern)]
    command = sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}"
    done = Repo(ROOT).run(*command, *files)
    assert files and done.status == 0, done


def test_the_examples_use_only_inputs_that_the_action_has():
    used = set()
    for path in ROOT.glob("docs/examples/workflows/*.yml"):
        for job in yaml.safe_load(path.read_text(encoding="utf-8"))["jobs"].values():
            own = [step for step in job["steps"] if "lintkit" in step.get("uses", "")]
            used.update(name for step in own for name in step.get("with", ()))
    assert used and used <= set(ACTION["inputs"])
