"""Starting, failing and stopping."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from lintkit import __version__
from lintkit.cli.main import COMMANDS
from tests.support import needs
from tests.support.repo import LINTKIT, Repo
from tests.support.samples import BAD_CC, BAD_PY, SLOW_PY


def test_both_ways_to_start_give_the_version_and_help(repo):
    assert repo.lintkit("--version").out == f"lintkit {__version__}\n"
    assert "exit status" in repo.run(sys.executable, "-m", "lintkit", "--help").out


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(repo, command):
    done = repo.lintkit(command, "--help")
    assert done.status == 0 and done.out.startswith(f"usage: lintkit {command}")


def test_outside_a_repository_and_without_git_the_cause_is_named(repo, tmp_path):
    done = Repo(tmp_path).lintkit("check", env={"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)})
    assert done.status == 2 and "not a git repository" in done.err
    done = repo.lintkit("check", env={"PATH": ""})
    assert done.status == 2 and "git is not on PATH" in done.err


@pytest.mark.parametrize(
    "args, cause",
    [
        (["none.py"], "none.py does not exist"),
        (["../outside"], "outside the repository"),
        (["--staged", "a.py"], "a.py is not staged"),
        (["--only=yafp"], "Did you mean 'yapf'?"),
        (["--skip=pin"], "Did you mean 'pins'?"),
        (["--skip=yapf,clang-format,pins,bidi"], "no check is left"),
        (["--jobs=0"], "from 1 up"),
        (["--shard=3/2"], "I/N"),
        (["--all", "--staged"], "not allowed with"),
        (["--pr-body=none.md"], "none.md"),
    ],
)
def test_a_wrong_argument_is_exit_2(repo, args, cause):
    repo.write({"a.py": BAD_PY})
    done = repo.lintkit("check", *args)
    assert done.status == 2 and cause in done.err


@needs.posix
def test_a_closed_pipe_ends_quietly_with_the_verdict(repo):
    repo.write({"a.cc": BAD_CC * 9000})
    done = repo.paste(f"set -o pipefail; {LINTKIT} check | head -n 1")
    assert (done.status, done.err) == (1, "")


@needs.posix
def test_closed_streams_do_not_change_the_verdict_and_paths_can_surround_options(repo):
    repo.write({"a.py": "x = 1\n", "b.py": BAD_PY})
    assert repo.paste(f"{LINTKIT} check a.py --no-cache b.py >&- 2>&-").status == 1


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def busy_run(repo, tmp_path, timeout=60):
    """A run whose yapf worker has started on a file that takes minutes."""
    config = f'timeout = {timeout}\n[tools.yapf]\nstyle = "google"'
    repo.write({"lintkit.toml": config, "a.py": SLOW_PY, "../tmp/.keep": ""})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    env = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    run = psutil.Popen([LINTKIT, "fix", "--jobs=1"], cwd=repo.path, env=env, **pipes)
    [source] = wait_for(lambda: list((tmp_path / "tmp").rglob("source-*.py")))
    return run, psutil.Process(int(source.stem.removeprefix("source-")))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@needs.posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_quietly_and_leaves_nothing_behind(repo, tmp_path, number):
    run, worker = busy_run(repo, tmp_path)
    run.send_signal(number)
    assert run.communicate() == ("", "") and run.returncode == 130
    assert wait_for(lambda: has_ended(worker))
    assert os.listdir(tmp_path / "tmp") == [".keep"] and repo.read("a.py") == SLOW_PY


@needs.linux
def test_a_killed_worker_is_never_a_pass(repo, tmp_path):
    run, worker = busy_run(repo, tmp_path)
    worker.kill()
    assert "yapf's process died" in run.communicate()[0] and run.returncode == 2


@needs.linux
def test_a_worker_ends_at_the_timeout_even_if_lintkit_was_killed(repo, tmp_path):
    run, worker = busy_run(repo, tmp_path, timeout=2)
    run.kill()
    run.communicate()
    assert wait_for(lambda: has_ended(worker))


@needs.posix
def test_tools_inherit_no_token(repo, tmp_path):
    script = f"#!/bin/sh\nenv >{tmp_path}/env\necho clang-format version 1.0\n"
    repo.write({"tool": script, "lintkit.toml": '[tools.clang-format]\nexecutable = "./tool"'})
    repo.write({"a.cc": BAD_CC})
    (repo.path / "tool").chmod(0o755)
    secrets = ["GITHUB_TOKEN", "GH_TOKEN", "ACTIONS_RUNTIME_TOKEN", "AWS_SECRET_ACCESS_KEY"]
    repo.check(env={**dict.fromkeys(secrets, "hush"), "HARMLESS": "seen"})
    seen = (tmp_path / "env").read_text()
    assert "seen" in seen and "hush" not in seen


def test_a_bug_is_exit_2_and_leaves_its_traceback_in_a_file(repo, tmp_path):
    broken = "import lintkit.cli.check as c, lintkit.cli.main as m; c.run = None; m.main()"
    done = repo.run(sys.executable, "-c", broken, "check", env={"TMPDIR": str(tmp_path)})
    [log] = tmp_path.glob("lintkit-*.log")
    assert done.status == 2 and str(log) in done.err and "Traceback" not in done.all
    assert "TypeError" in log.read_text()


@needs.posix
@pytest.mark.parametrize("name, path", [("SRC/A.PY", "src/a.py"), ("Src/NEW.py", "src/new.py")])
def test_where_case_is_ignored_a_path_is_spelled_as_git_or_the_disk_has_it(repo, name, path):
    repo.commit({"src/a.py": BAD_PY})
    repo.write({"src/new.py": BAD_PY})
    if not (repo.path / ".GIT").exists():
        (repo.path / ".GIT").symlink_to(".git")  # this is how lintkit tells such a disk
    assert {found for found, _ in repo.check(name).places} == {path}
