"""A clone with a remote, guarded by lintkit's own hooks, by pre-commit or by prek."""

import os
import re
import shutil
from pathlib import Path

import filelock
import pytest

from tests.support.repo import BIN, Repo

ROOT = Path(__file__).parents[2]
OLD = "old=1\n"
#: Not the version beside lintkit, and not in its cache: only `additional_dependencies` has it.
PINNED_YAPF = "0.40.2"


class Guarded(Repo):
    """On the branch topic. master, which is pushed, has an old problem in a.py."""

    def attempt(self, *args, **options):
        return self.run("git", *args, **options)

    def try_commit(self, *args, **options):
        return self.attempt("commit", "-m", "change", *args, **options)

    def run(self, *command, env=None, **options):
        done = super().run(*command, env=self.env | (env or {}), **options)
        if self.manager == "prek":  # it indents what a hook prints
            done.all = re.sub("(?m)^  ", "", done.all)
        return done

    def by_hand(self, *args, **options):
        return self.run(str(BIN / self.manager), "run", *args, **options)

    def at(self, path):
        other = Guarded(path)
        other.__dict__ = self.__dict__ | {"path": path}
        return other


@pytest.fixture(scope="session")
def runners(environment):
    """This project as a repository of hooks, and the runners' homes, shared by all workers."""
    home = Path(os.environ["LINTKIT_CACHE_DIR"]).with_name("runners")
    source = home / "lintkit"
    with filelock.FileLock(f"{home}.lock"):
        if not source.exists():
            for name in ("lintkit", "hooks"):
                skipped = shutil.ignore_patterns("__pycache__")
                shutil.copytree(ROOT / name, source / name, ignore=skipped)
            for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
                shutil.copy(ROOT / name, source)
            Repo.create(source).commit()
    return home


def runner_config(home, hook="lintkit", more=""):
    return f"""\
repos:
  - repo: {(home / "lintkit").as_uri()}
    rev: {Repo(home / "lintkit").git("rev-parse", "HEAD")}
    hooks:
      - id: {hook}
        additional_dependencies: [yapf=={PINNED_YAPF}]
        {more}
"""


def guard(manager, request, tmp_path):
    repo = Guarded(tmp_path / "clone")
    repo.manager, repo.env = manager, {}
    Repo.create(repo.path)
    Repo.create(tmp_path / "remote", "--bare")
    files = {"a.py": OLD, "docs/notes.txt": "notes\n"}
    if manager != "native":
        repo.home = request.getfixturevalue("runners")
        repo.env = {
            "PRE_COMMIT_HOME": str(repo.home / "pre-commit"),
            "PREK_HOME": str(repo.home / "prek"),
            "PREK_UV_SOURCE": "pip",
            "UV_COMPILE_BYTECODE": "1",
        }
        files[".pre-commit-config.yaml"] = runner_config(repo.home)
    repo.branch(files)
    repo.git("remote", "add", "origin", str(tmp_path / "remote"))
    repo.git("push", "--quiet", "origin", "master")
    if manager == "native":
        done = repo.lintkit("install")
    else:
        kinds = "--hook-type=pre-commit", "--hook-type=pre-push"
        done = repo.run(str(BIN / manager), "install", "--install-hooks", *kinds)
    assert done.status == 0, done
    return repo


@pytest.fixture(params=["native", "pre-commit", "prek"])
def guarded(request, tmp_path):
    return guard(request.param, request, tmp_path)


@pytest.fixture(params=["pre-commit", "prek"])
def managed(request, tmp_path):
    return guard(request.param, request, tmp_path)


@pytest.fixture
def native(request, tmp_path):
    return guard("native", request, tmp_path)
