"""The cache saves time, and never changes a verdict."""

import os
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lintkit import cache
from lintkit.git.private import GitState
from lintkit.git.repository import Repository
from lintkit.processes.context import Context
from lintkit.processes.packages import provide_package
from lintkit.tools.clang_format.wheel import binary
from lintkit.tools.contract import Output
from tests.support import needs
from tests.support.hooks import config, local, write_scripts
from tests.support.samples import BAD_CC, BAD_PY, GOOD_PY, OLD_YAPF


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LINTKIT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "verdicts.sqlite3"


@needs.posix
def test_a_second_run_formats_nothing_but_failures_are_tried_again(repo, tmp_path, own_cache):
    log = tmp_path / "log"
    with Context() as context:  # the oldest ones do not take b.h for Objective-C
        program = binary(provide_package(context, "clang-format", "19.1.7")[0])
    script = f'#!/bin/sh\necho "$2" >>{log}\nexec {program} "$@"\n'
    repo.write({"tool": script, "lintkit.toml": '[tools.clang-format]\nexecutable = "./tool"'})
    repo.write({"a.cc": BAD_CC, "b.h": "struct CGRect {};\n", ".clang-format": "Language: Cpp\n"})
    (repo.path / "tool").chmod(0o755)
    first = repo.check("--all")
    log.unlink()
    assert repo.check("--all").json == first.json
    assert "a.cc" not in log.read_text() and "b.h" in log.read_text()
    repo.check("--all", "--no-cache")
    assert "a.cc" in log.read_text()


def test_a_changed_style_changes_the_verdict(repo):
    repo.commit({"a.py": "if a:\n  b\n", "a.cc": "struct A {\n    int a;\n};\n"})
    assert len(repo.check("--all").places) == 2
    repo.write({".style.yapf": "[style]\nindent_width = 2\n", ".clang-format": "IndentWidth: 4\n"})
    assert repo.check("--all").places == []


def test_a_changed_version_changes_the_verdict(repo):
    repo.commit({"a.py": "class A:\n    def f(self):\n        pass\n", "lintkit.toml": OLD_YAPF})
    assert repo.check("--all").status == 0
    repo.write({"lintkit.toml": '[tools.yapf]\nversion = "0.43.0"'})
    assert repo.check("--all").status == 1


@pytest.mark.parametrize("save", ["write", "stage"])
def test_an_edit_of_the_same_size_in_the_same_instant_changes_the_verdict(repo, save):
    getattr(repo, save)({"a.py": "x = 1\n"})
    times = (repo.path / "a.py").stat()
    os.utime(repo.path / ".git" / ("index" if save == "stage" else "HEAD"), (0, times.st_mtime))
    assert repo.check("--all").status == 0
    repo.write({"a.py": "x  =1\n"})
    os.utime(repo.path / "a.py", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert repo.check("--all").status == 1


def test_the_base_and_the_path_are_not_mixed_up(repo):
    repo.branch({"a.py": BAD_PY}, dict.fromkeys(["a.py", "b.py", "c.py"], BAD_PY + GOOD_PY))
    for _ in ("cold", "warm"):
        assert repo.check().places == [("b.py", 1), ("c.py", 1)]


def test_a_damaged_cache_gives_the_same_verdicts(own_cache):
    chance = random.Random(1)
    verdicts = {cache.key_of(str(n)): Output({"a.py": b"x" * n}) for n in range(200)}
    for _ in range(60):
        own_cache.unlink(missing_ok=True)
        cache.store(own_cache.parent, verdicts)
        content = bytearray(own_cache.read_bytes())
        for _ in range(20):
            content[chance.randrange(chance.choice((200, 4096, len(content))))] = chance.randrange(
                256
            )
        own_cache.write_bytes(content)
        assert cache.load(own_cache.parent, list(verdicts), Output).items() <= verdicts.items()
        cache.store(own_cache.parent, verdicts)


def test_a_file_that_is_no_database_is_replaced(repo, own_cache):
    repo.write({"a.py": BAD_PY, own_cache: b"rubbish" * 1000})
    assert repo.check("--all").status == 1
    assert own_cache.read_bytes().startswith(b"SQLite")


def test_a_locked_cache_is_done_without(repo, own_cache):
    repo.write({"a.py": BAD_PY})
    repo.check("--all")
    database = sqlite3.connect(own_cache, isolation_level=None)
    database.execute("BEGIN EXCLUSIVE")
    assert repo.check("--all").places == [("a.py", 1)]
    database.close()


def test_eight_runs_at_once_agree(repo, own_cache):
    repo.write({f"{n}.cc": BAD_CC for n in range(9)})
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda _: repo.check("--all"), range(8)))
    assert all(run.status == 1 and len(run.places) == 9 for run in runs)


def test_the_cache_stays_within_its_size_and_keeps_what_was_used_last(own_cache, monkeypatch):
    monkeypatch.setattr(cache, "SIZE_LIMIT", 200_000)
    for day in range(30):
        monkeypatch.setattr(cache.time, "time", lambda day=day: day * 86400)
        keys = [cache.key_of(str(day), str(n)) for n in range(500)]
        cache.store(own_cache.parent, dict.fromkeys(keys, Output()))
    assert own_cache.stat().st_size < 300_000
    assert len(cache.load(own_cache.parent, keys, Output)) == 500


@pytest.mark.parametrize("name, matters", [("tools/hooks/pygrep.py", True), ("hooks/a.py", False)])
def test_another_lintkit_shares_no_verdict_that_its_code_could_change(
    tmp_path, monkeypatch, name, matters
):
    copy = tmp_path / "lintkit"
    shutil.copytree(Path(cache.__file__).parent, copy, ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(cache, "__file__", str(copy / "cache.py"))
    before = cache._own_code.__wrapped__(tmp_path / "cache")
    (copy / name).write_text("changed")
    assert (cache._own_code.__wrapped__(tmp_path / "cache") != before) == matters


def cached_hook(entry, keys="", **more):
    table = f"[pre-commit.hooks.mine]\nreads = []\n{keys}\n"
    return config(local("mine", entry, files="txt", **more)) | {"lintkit.toml": table, "a.txt": ""}


@needs.posix
def test_a_new_release_of_a_hooks_program_on_path_ends_a_cached_pass(repo, tmp_path):
    env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    repo.commit(cached_hook("checker"))
    for text, status in (("true", 0), ("false", 1)):
        write_scripts(repo, {tmp_path / "bin/checker": f"#!/bin/sh\n{text}\n"})
        assert repo.check("--all", env=env).status == status


@needs.posix
def test_a_failure_that_is_not_understood_is_tried_again(repo, tmp_path):
    repo.commit(cached_hook(f"sh -c 'test -e {tmp_path}/online'"))
    assert repo.check("--all").status == 1
    (tmp_path / "online").touch()
    assert repo.check("--all").status == 0


@needs.posix
def test_the_cache_follows_any_variable_of_a_script_that_wraps_a_preset(repo):
    repo.commit(cached_hook("sh -c 'exit $STRICT'", 'preset = "flake8"'))
    assert [repo.check("--all", env={"STRICT": one}).status for one in "01"] == [0, 1]


def test_what_git_tells_a_cached_hook_includes_the_other_branches(repo):
    repo.branch({})

    def state():
        return GitState(Repository(str(repo.path))).state

    first = state()
    repo.commit()
    assert state() == first
    repo.git("branch", "--force", "master")
    assert state() != first
