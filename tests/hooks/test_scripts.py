import os
import shutil

import pytest

from tests.hooks.conftest import ROOT
from tests.support.repo import BIN, LINTKIT, Repo


def write_hook(repo, path, body):
    repo.write({path: f"#!/bin/sh\n{body}\n"})
    (repo.path / path).chmod(0o755)


def is_guarded(repo):
    repo.stage({"bad.py": "x=1\n"})
    done = repo.run("git", "commit", "-m", "change")
    return done.status != 0 and "+x = 1" in done.all


def test_install_and_uninstall_can_be_repeated_and_leave_no_trace(repo):
    before = repo.contents()
    assert repo.lintkit("install").out.count(": installed") == 2
    assert repo.lintkit("install").out.count(": already installed") == 2
    assert repo.lintkit("uninstall").out.count(": removed") == 2
    assert repo.lintkit("uninstall").out.count(": not installed") == 2
    assert repo.contents() == before


def test_earlier_hooks_still_run_with_their_input_and_come_back(repo, tmp_path):
    write_hook(repo, ".git/hooks/pre-commit", "test ! -e veto")
    write_hook(repo, ".git/hooks/pre-push", 'echo "$1" >pushed; cat >>pushed')
    before = repo.read(".git/hooks/pre-push")
    repo.lintkit("install")
    repo.lintkit("install")
    head = repo.commit({"a.py": "a=1\n"})
    remote = Repo.create(tmp_path / "remote", "--bare").path
    assert "+a = 1" in repo.run("git", "push", str(remote), "master").all
    ref = "refs/heads/master"
    assert repo.read("pushed") == f"{remote}\n{ref} {head} {ref} {'0' * 40}\n"
    assert is_guarded(repo)
    repo.stage({"veto": "", "bad.py": ""})
    assert repo.run("git", "commit", "-m", "change").status != 0
    repo.lintkit("uninstall")
    assert repo.read(".git/hooks/pre-push") == before
    assert not list(repo.path.glob(".git/hooks/*lintkit*"))


@pytest.mark.parametrize("case", ["own name", "tracked", "taken"])
def test_a_hook_that_cannot_be_moved_is_left_with_a_line_that_works_in_it(repo, case):
    path = "ours/pre-commit"
    repo.git("config", "core.hooksPath", "ours")
    body = 'echo "${0##*/}"' if case == "own name" else "true"
    write_hook(repo, path, body)
    if case == "tracked":
        repo.commit()
    if case == "taken":
        write_hook(repo, f"{path}.before-lintkit", "true")
    done = repo.lintkit("install")
    assert done.status == 2 and repo.read(path) == f"#!/bin/sh\n{body}\n"
    write_hook(repo, path, next(line for line in done.out.split("\n") if "|| exit" in line))
    assert "already calls lintkit" in repo.lintkit("install").out
    assert "left alone" in repo.lintkit("uninstall").out
    assert is_guarded(repo)


def test_an_install_from_a_linked_worktree_guards_them_all(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", str(tmp_path / "linked"))
    Repo(tmp_path / "linked").lintkit("install")
    assert is_guarded(repo) and is_guarded(Repo(tmp_path / "linked"))


def test_the_script_of_an_earlier_release_is_updated_and_removed(repo):
    repo.lintkit("install")
    script = repo.path / ".git/hooks/pre-push"
    current = script.read_bytes()
    outdated = current.replace(b""" '"$@"'""", b"")
    script.write_bytes(outdated)
    assert "pre-push: updated" in repo.lintkit("install").out and script.read_bytes() == current
    script.write_bytes(outdated)
    assert repo.lintkit("uninstall").status == 0 and not script.exists()


def test_hooks_go_where_hooks_path_points_from_any_folder(repo):
    repo.git("config", "core.hooksPath", "my hooks")
    repo.write({"sub/file": ""})
    repo.lintkit("install", cwd="sub")
    assert (repo.path / "my hooks/pre-push").exists() and is_guarded(repo)


def test_a_folder_that_all_repositories_use_is_changed_only_on_request(repo, tmp_path):
    env = {"GIT_CONFIG_GLOBAL": str(tmp_path / "config")}
    repo.git("config", "--global", "core.hooksPath", str(tmp_path / "all"), env=env)
    assert repo.lintkit("install", env=env).status == 2
    assert not (tmp_path / "all").exists()
    assert repo.lintkit("install", "--shared", env=env).status == 0
    assert repo.lintkit("uninstall", env=env).status == 2
    assert (tmp_path / "all/pre-commit").exists()


def test_hooks_that_are_turned_off_are_named_as_the_cause(repo):
    repo.git("config", "core.hooksPath", os.devnull)
    assert "turns hooks off" in repo.lintkit("install").err


def test_the_scripts_work_as_hooks_path_and_are_never_deleted(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    shutil.copytree(ROOT / "hooks", repo.path / "hooks")
    repo.commit()
    repo.git("config", "core.hooksPath", "hooks")
    assert is_guarded(repo)
    assert repo.lintkit("install").out.count("already installed") == 2
    assert repo.lintkit("uninstall").out.count("left alone") == 2
    assert repo.git("diff", "HEAD", "--", "hooks") == ""


@pytest.mark.parametrize("lost", ["script", "interpreter"])
def test_a_hook_whose_environment_is_gone_fails_and_says_what_to_do(repo, tmp_path, lost):
    script = tmp_path / "it's an env" / "lintkit"
    script.parent.mkdir()
    shutil.copy(LINTKIT, script)
    repo.run(str(script), "install")
    assert is_guarded(repo)
    script.write_text(f"#!{tmp_path}/gone\n")
    if lost == "script":
        script.unlink()
    refused = repo.run("git", "commit", "-m", "change")
    assert refused.status != 0 and "then run: lintkit install" in refused.err
    repo.lintkit("install")
    assert is_guarded(repo)


def test_a_later_pre_commit_install_keeps_the_hook_running_and_removable(
    repo, tmp_path, monkeypatch
):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    repo.commit({".pre-commit-config.yaml": "repos: []\n", "lintkit.toml": ""})
    repo.lintkit("install")
    repo.run(str(BIN / "pre-commit"), "install")
    assert is_guarded(repo)
    repo.lintkit("uninstall")
    assert not is_guarded(repo) and "pre-commit.com" in repo.read(".git/hooks/pre-commit")
