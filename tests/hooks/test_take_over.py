"""`install` takes the place of pre-commit or prek where lintkit runs their config."""

import pytest

from tests.hooks.test_scripts import write_hook
from tests.support.hooks import config, local
from tests.support.repo import BIN

HOOKS = config(
    local("no-bad", "bad", "pygrep", files="txt"),
    local("short", "too long", "fail", stages=["commit-msg"], files="nothing"),
)


@pytest.fixture(params=["pre-commit", "prek"])
def runner(request, repo, tmp_path, monkeypatch):
    """Installs that runner's hooks."""
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    monkeypatch.setenv("PREK_UV_SOURCE", "pip")
    repo.commit(HOOKS | {"a.txt": "bad\n"})

    def install(*options):
        # From git 2.54 on, prek writes scripts only if it is told where.
        where = ["--git-dir=.git"] if request.param == "prek" else []
        assert repo.run(str(BIN / request.param), "install", *where, *options).status == 0

    return install


def commit(repo, text):
    repo.stage({"a.txt": text})
    return repo.run("git", "commit", "-m", "change")


def hook_files(repo):
    return {path.name: path.read_bytes() for path in repo.path.glob(".git/hooks/*")}


def test_it_takes_over_and_gives_back_with_the_hook_that_the_runner_had_kept(repo, runner):
    write_hook(repo, ".git/hooks/pre-commit", "echo ran >> .git/log")
    runner("--hook-type=pre-commit", "--hook-type=commit-msg")
    before = hook_files(repo)
    done = repo.lintkit("install")
    assert done.status == 0 and "installed in place of" in done.out and "commit-msg" in done.out
    assert repo.lintkit("install").out.count("already installed") == 3
    assert commit(repo, "bad\nfine\n").status == 0 and repo.read(".git/log") == "ran\n"
    assert "a.txt:3" in commit(repo, "bad\nfine\nbad\n").all
    assert "has it again" in repo.lintkit("uninstall").out
    assert hook_files(repo) == before


def test_a_runner_that_is_installed_later_runs_the_hooks_until_the_next_install(repo, runner):
    runner()
    before = hook_files(repo)
    repo.lintkit("install")
    runner()
    assert commit(repo, "bad\nbad\n").all.count("a.txt:2") == 1
    assert "installed in place of" in repo.lintkit("install").out
    assert commit(repo, "bad\nfine\n").status == 0
    repo.lintkit("uninstall")
    assert hook_files(repo) == before


@pytest.mark.parametrize("case", ["other file", "no table"])
def test_a_runner_that_does_more_than_lintkit_would_keeps_its_place(repo, runner, case):
    text = repo.read(".pre-commit-config.yaml")
    runner()
    if case == "other file":
        repo.write({"other.yaml": text})
        runner("--config=other.yaml")
    else:
        repo.write({"lintkit.toml": ""})
    before = hook_files(repo)["pre-commit"]
    repo.lintkit("install")
    assert hook_files(repo)["pre-commit"] == before


def test_a_hook_that_prek_put_in_gits_config_is_switched_off_until_uninstall(repo):
    repo.commit(HOOKS)
    command = "PREK=prek; exec $PREK hook-impl --hook-type=commit-msg --"
    repo.git("config", "hook.prek-managed-commit-msg.command", command)
    repo.git("config", "hook.prek-managed-commit-msg.event", "commit-msg")
    before = repo.read(".git/config")
    repo.lintkit("install")
    assert repo.git("config", "hook.prek-managed-commit-msg.enabled") == "false"
    assert "commit-msg" in hook_files(repo)
    repo.lintkit("uninstall")
    assert repo.read(".git/config") == before
