"""The scripts of the weekly example workflow. A script that records its arguments is `gh`."""

import os
from pathlib import Path

import pytest
import yaml

from tests.support import needs
from tests.support.hooks import HOOK_FILE, write_scripts
from tests.support.repo import BIN, Repo
from tests.support.samples import BAD_PY
from tests.update.test_revisions import adopt

WORKFLOW = Path(__file__).parents[2] / "docs/examples/workflows/update.yml"
GH = '#!/bin/sh\n[ "$2" = list ] || { echo "$2"; cat "$RUNNER_TEMP/update/description.md"; }\n'
pytestmark = needs.posix


@pytest.fixture
def run_workflow(repo, hooks, tmp_path):
    """Runs each job in a clone of its own, and gives the output of the last."""
    hooks.release("v1.0", age=30)
    repo.write({"lintkit.toml": "[pre-commit]\n[tools.yapf]\n", "old.py": BAD_PY})
    adopt(repo, hooks, text="new\n")
    write_scripts(Repo(tmp_path), {"bin/gh": GH})
    path = os.pathsep.join(map(str, (tmp_path / "bin", BIN, os.environ["PATH"])))
    env = {"CI": "true", "RUNNER_TEMP": str(tmp_path), "PATH": path}

    def run():
        for name, job in yaml.safe_load(WORKFLOW.read_bytes())["jobs"].items():
            clone = repo.clone(tmp_path / f"job-{name}", "--depth=1")
            [script] = [step["run"] for step in job["steps"] if "name" in step]
            done = clone.run("bash", "-e", "-c", script, env=env)
            assert done.status == 0, done
        return done.out

    return run


def test_it_proposes_the_bump_with_its_problems(repo, hooks, run_workflow):
    hooks.release("v1.1", age=20, pattern="new")
    assert "1 new problem" in run_workflow().partition("create\n")[2]
    assert repo.git("diff", "--name-only", "master", "update-linters") == HOOK_FILE


def test_with_nothing_to_update_it_does_not_propose_to_fix_old_problems(repo, run_workflow):
    run_workflow()
    assert repo.git("branch", "--list", "update-linters") == ""
