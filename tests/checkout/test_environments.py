"""Hooks find the developer's environments, and leave them as they were."""

import json
import os
import shlex
import sys

import pip
import pytest

from tests.checkout.projects import (
    WHERE_APP_IS,
    everything_in,
    hook,
    installed,
    poetry_project,
    pre_commit_status,
    succeed,
    uv_project,
    uv_pyproject,
    wheel,
)
from tests.support import needs
from tests.support.hooks import write_scripts
from tests.support.repo import BIN
from tests.support.tools import config, preset

pytestmark = needs.posix

PRETTIER = "3.3.3"
# After the package manager has run: passes, fails, or kills lintkit, as a.txt says.
ENDING = "grep -q kill a.txt && kill -9 $PPID; ! grep bad a.txt"


@pytest.fixture(autouse=True)
def build_log(tmp_path, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("UV_PYTHON", os.path.realpath(sys.executable))
    monkeypatch.setenv("BUILD_LOG", str(tmp_path / "builds"))
    return tmp_path / "builds"


@pytest.fixture
def poetry_environments(tmp_path, monkeypatch):
    folder = installed(tmp_path / "bin", "poetry", "2.5.4")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("POETRY_VIRTUALENVS_PATH", str(tmp_path / "environments"))
    monkeypatch.setenv("POETRY_KEYRING_ENABLED", "false")
    return tmp_path / "environments"


def status_with(repo, text, **options):
    repo.stage({"a.txt": text})
    return repo.check("--staged", **options).status


def assert_checks_leave_no_trace(repo, command, *outside, **options):
    """Has a hook run `command`, in a check that passes, one that fails and one that is killed."""
    repo.commit(hook(shlex.join(["sh", "-c", f"{command} || exit 3; {ENDING}"])))
    for text, status in (("fine\n", 0), ("bad\n", 1), ("kill\n", -9)):
        repo.stage({"a.txt": text})
        before = everything_in(repo.path, *outside)
        done = repo.check("--staged", **options)
        assert done.status == status, done
        assert "status 3" not in done.out
        assert everything_in(repo.path, *outside) == before


@pytest.mark.parametrize(
    "entry",
    [
        "uv run lintme",
        "uv run --no-sync lintme",
        "./lint.sh",
        "sh -c 'make lint'",
        ".venv/bin/lintme",
        "sh -c '. .venv/bin/activate && lintme a.txt'",
    ],
)
def test_a_hook_finds_a_tool_that_only_the_developers_environment_has(repo, entry):
    if "make" in entry:
        repo.write({"Makefile": "lint:\n\tuv run lintme a.txt\n"})
    write_scripts(repo, {"lint.sh": '#!/bin/sh\nuv run --no-sync lintme "$@"\n'})
    uv_project(repo)
    repo.commit(hook(entry))
    assert [status_with(repo, "fine\n"), status_with(repo, "bad\n")] == [0, 1]


@pytest.mark.parametrize("way", ["default", "reads", "named", "active"])
def test_uv_leaves_the_developers_environment_as_it_was(repo, tmp_path, monkeypatch, way):
    environment = tmp_path / "outside" if way in ("named", "active") else repo.path / ".venv"
    if way in ("named", "active"):
        monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", str(environment))
    uv_project(repo)
    command = "uv sync --reinstall && uv run --extra lint lintme"
    if way == "reads":
        repo.write({"lintkit.toml": '[pre-commit]\nreads = [".venv"]\n'})
    elif way == "active":
        monkeypatch.delenv("UV_PROJECT_ENVIRONMENT")
        monkeypatch.delenv("UV_PYTHON")  # `uv pip` would install into that one
        monkeypatch.setenv("VIRTUAL_ENV", str(environment))
        command = "uv pip install --reinstall -e . && uv pip uninstall lintme"
    assert_checks_leave_no_trace(repo, command, environment)
    imported = repo.run(environment / "bin/python", "-c", WHERE_APP_IS).out
    assert imported == f"{repo.path}/src/app/__init__.py\n"


def test_the_developers_own_pip_leaves_their_environment_as_it_was(repo):
    uv_project(repo)
    succeed(repo, ".venv/bin/python -m ensurepip")
    command = ".venv/bin/pip3 install --no-index wheels/lintme-2.0-py3-none-any.whl"
    assert_checks_leave_no_trace(repo, command)


def test_the_project_is_imported_as_it_is_judged_even_by_an_isolated_python(repo):
    uv_project(repo)
    repo.commit(hook("uv run python -I -c \"import app; assert app.WORD == 'staged'\""))
    repo.stage({"src/app/__init__.py": "WORD = 'staged'\n", "a.txt": "fine\n"})
    repo.write({"src/app/__init__.py": "WORD = 'not staged'\n"})
    assert repo.check("--staged").status == 0


def test_uv_does_not_build_again_what_the_developer_has_built(repo, build_log):
    uv_project(repo)
    repo.commit(hook("uv run python -c 'import app._built'"))
    assert status_with(repo, "one\n") == 0
    repo.write({"pyproject.toml": repo.read("pyproject.toml") + "# a remark\n"})
    assert status_with(repo, "two\n") == 0
    assert build_log.read_text() == f"{repo.path}\n"


def test_a_fresh_clone_builds_its_environment_once(repo, tmp_path, build_log):
    uv_project(repo)
    repo.commit(hook("uv run --extra lint sh -c 'python -c \"import app._built\" && lintme a.txt'"))
    clone = repo.clone(tmp_path / "clone")
    assert [status_with(clone, text) for text in ("one\n", "two\n", "bad\n")] == [0, 0, 1]
    assert len(build_log.read_text().splitlines()) == 2
    assert not (clone.path / ".venv").exists()


def test_a_stale_lock_file_fails_as_under_pre_commit(repo):
    uv_project(repo)
    repo.commit(hook("uv run --locked lintme"))
    repo.write(uv_pyproject("2.0"))
    assert status_with(repo, "fine\n") == pre_commit_status(repo) == 1


@pytest.mark.parametrize("text, status", [("1.0\n", 0), ("2.0\n", 1)])
def test_an_environment_older_than_the_lock_file_is_synced_as_under_pre_commit(repo, text, status):
    uv_project(repo)
    repo.write(uv_pyproject("2.0"))
    succeed(repo, "uv lock")
    repo.commit(hook("uv run --extra lint lintme"))
    assert status_with(repo, text) == pre_commit_status(repo) == status


def test_a_package_that_the_developer_installs_later_is_found(repo):
    uv_project(repo)
    succeed(repo, "uv sync")
    repo.commit(hook("uv run --no-sync lintme"))
    assert status_with(repo, "one\n") == 1
    succeed(repo, "uv sync --extra lint")
    assert status_with(repo, "two\n") == 0


def test_pyright_finds_the_packages_of_the_environment_that_its_settings_name(repo):
    uv_project(repo)
    settings = {"pyrightconfig.json": '{"venvPath": ".", "venv": ".venv"}'}
    repo.commit(config(preset("pyright", 'include = ["/a.py"]')) | settings)
    repo.stage({"a.py": "import lintme\n\nlintme.main(1)\n"})
    assert repo.check("--staged").places == [("a.py", 3)]


def test_poetry_finds_its_environment_and_leaves_it_as_it_was(repo, poetry_environments):
    poetry_project(repo)
    command = "poetry run lintme && poetry install"
    assert_checks_leave_no_trace(repo, command, poetry_environments)
    [python] = poetry_environments.glob("*/bin/python")
    assert repo.run(python, "-c", WHERE_APP_IS).out == f"{repo.path}/src/app/__init__.py\n"


def test_pipenv_finds_its_environment_and_leaves_it_as_it_was(repo, tmp_path, monkeypatch):
    folder = installed(tmp_path / "bin", "pipenv", "2027.3.4")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("WORKON_HOME", str(tmp_path / "environments"))
    repo.write({"Pipfile": "", "Pipfile.lock": "{}"})
    prefix = succeed(repo, "pipenv run printenv VIRTUAL_ENV")
    succeed(repo, f"ln -s /bin/sh {prefix}/bin/lintme")
    repo.commit(hook("pipenv run lintme -c true"))
    before = everything_in(tmp_path / "environments")
    assert status_with(repo, "fine\n") == 0
    assert everything_in(tmp_path / "environments") == before


@needs.programs("pixi")
def test_pixi_builds_its_own_environment_and_leaves_the_developers(repo):
    succeed(repo, "pixi init --channel conda-forge && pixi add tree")
    repo.write({"a.txt": ""})
    assert_checks_leave_no_trace(repo, "pixi install && pixi run tree --version")


@pytest.fixture
def npm_project(repo):
    manifest = {"name": "app", "workspaces": ["own"], "devDependencies": {"prettier": PRETTIER}}
    repo.write({"package.json": json.dumps(manifest), ".gitignore": "node_modules/\n"})
    repo.write({"own/package.json": '{"name": "own"}', "own/index.js": "", "a.txt": ""})
    succeed(repo, "npm install --prefer-offline")
    return repo


@needs.programs("npm")
def test_npx_runs_the_release_in_the_lock_file(npm_project):
    npm_project.commit(hook(f"sh -c 'npx --no -- prettier --version | grep -x {PRETTIER}'"))
    assert status_with(npm_project, "fine\n") == 0


@needs.programs("npm")
def test_a_workspace_of_npm_is_required_as_it_is_judged(npm_project):
    npm_project.commit(hook("node -e 'require(\"own\")'"))
    npm_project.stage({"own/index.js": "throw 1", "a.txt": "fine\n"})
    npm_project.write({"own/index.js": ""})
    assert npm_project.check("--staged").status == 1


@needs.programs("npm")
@pytest.mark.parametrize("command", ["ci", "install"])
def test_npm_leaves_the_developers_packages_as_they_were(npm_project, command):
    npm_project.write({"lintkit.toml": '[pre-commit]\nreads = ["node_modules/"]\n'})
    assert_checks_leave_no_trace(npm_project, f"npm {command} --prefer-offline")


@pytest.mark.parametrize(
    "place, variables, status",
    [
        ("--user", {}, 1),
        ("--user", {"PIP_REQUIRE_VIRTUALENV": "false"}, 0),
        ("--user", {"CI": "true"}, 0),
        ("--target={}", {}, 0),
    ],
)
def test_pip_may_not_change_a_python_that_has_no_overlay(repo, tmp_path, place, variables, status):
    wheel(tmp_path / "wheels", "1.0")
    python, site = os.path.realpath(sys.executable), tmp_path / "site"
    options = f"--no-index -f {tmp_path}/wheels --break-system-packages {place.format(site)}"
    entry = f"{python} {pip.__path__[0]} install {options} lintme"
    repo.stage(hook(entry, pass_filenames=False) | {"a.txt": "text\n"})
    done = repo.lintkit("check", "--staged", env=variables | {"PYTHONUSERBASE": str(site)})
    assert done.status == status and any(site.rglob("lintme.py")) != status
    assert ("set PIP_REQUIRE_VIRTUALENV=false" in done.out) == status
