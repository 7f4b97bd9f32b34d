"""`lintkit install` covers every git hook, with neither pre-commit nor prek on PATH."""

import os

import pytest
import tomlkit
import yaml

from tests.hooks.test_scripts import write_hook
from tests.support import needs
from tests.support.hooks import HOOK_FILE, config, local
from tests.support.repo import BIN

pytestmark = needs.posix

NO_BAD = local("no-bad", "bad", "pygrep", files="txt", stages=["pre-commit", "pre-merge-commit"])
NO_WIP = local("no-wip", "sh -c '! grep WIP \"$0\"'", stages=["commit-msg"])
WITH_MESSAGES = config(NO_BAD, NO_WIP, default_install_hook_types=["pre-commit", "commit-msg"])


def as_toml(files):
    return {"prek.toml": tomlkit.dumps(yaml.safe_load(files[HOOK_FILE]))}


@pytest.fixture(autouse=True)
def no_runner_on_path(monkeypatch):
    def has_runner(folder):
        return any(os.path.exists(os.path.join(folder, name)) for name in ("pre-commit", "prek"))

    folders = [folder for folder in os.get_exec_path() if not has_runner(folder)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))


def commit(repo, message, text="fine\n", **options):
    repo.stage({"a.txt": text})
    return repo.run("git", "commit", "--allow-empty", "-m", message, **options)


def installed(repo):
    return {path.name for path in repo.path.glob(".git/hooks/*") if "." not in path.name}


@pytest.mark.parametrize("files", [WITH_MESSAGES, as_toml(WITH_MESSAGES)], ids=["yaml", "toml"])
def test_a_clone_goes_through_install_commit_a_refused_message_and_push(repo, tmp_path, files):
    repo.commit(files)
    clone = repo.clone(tmp_path / "clone")
    clone.git("switch", "-c", "topic")
    assert clone.lintkit("install").status == 0
    assert "a.txt:1" in commit(clone, "Add a", "bad\n").all
    refused = commit(clone, "WIP: add a")
    assert refused.status == 1 and "no-wip" in refused.all
    assert commit(clone, "Add a").status == 0
    assert clone.run("git", "push", "origin", "topic").status == 0
    clone.commit({"a.txt": "bad\n"})
    assert "a.txt:1" in clone.run("git", "push", "origin", "topic").all


def test_hook_type_installs_and_removes_only_the_named_hooks(repo):
    repo.commit(WITH_MESSAGES)
    repo.lintkit("install", "-t", "commit-msg", "--hook-type", "post-merge")
    assert installed(repo) == {"commit-msg", "post-merge"}
    repo.lintkit("uninstall", "-t", "post-merge")
    assert installed(repo) == {"commit-msg"} and "no-wip" in commit(repo, "WIP").all


def test_uninstall_removes_the_hook_of_every_stage(repo):
    repo.commit(WITH_MESSAGES)
    before = repo.contents()
    repo.lintkit("install")
    repo.lintkit("uninstall")
    assert repo.contents() == before


def test_install_names_a_stage_that_the_config_has_but_does_not_install(repo):
    repo.commit(config(NO_WIP))
    assert (
        "To run no-wip too: lintkit install --hook-type commit-msg" in repo.lintkit("install").out
    )


def test_a_stage_that_nothing_could_run_is_refused(repo):
    done = repo.lintkit("install", "-t", "commit-msg")
    assert done.status == 2 and "commit-msg" in done.err and not installed(repo)


@pytest.mark.parametrize("form", [dict, as_toml], ids=["yaml", "toml"])
def test_such_a_stage_runs_in_the_real_folder_with_gits_arguments(repo, form):
    entry = "sh -c 'echo $PRE_COMMIT_CHECKOUT_TYPE $PRE_COMMIT_TO_REF > seen'"
    head = repo.commit(form(config(local("see", entry, stages=["post-checkout"], always_run=True))))
    repo.lintkit("install", "-t", "post-checkout")
    repo.git("switch", "-c", "topic")
    assert repo.read("seen") == f"1 {head}\n"


def test_a_commit_from_before_the_config_can_be_checked_out(repo):
    first = repo.commit({"a.txt": ""})
    repo.commit(config(local("no", "false", stages=["post-checkout"], always_run=True)))
    repo.lintkit("install", "-t", "post-checkout")
    assert repo.run("git", "switch", "--detach", first).status == 0


@pytest.mark.parametrize("form", [dict, as_toml], ids=["yaml", "toml"])
def test_a_message_hook_is_skipped_by_the_variable_and_by_the_config(repo, form):
    repo.commit(form(WITH_MESSAGES))
    repo.lintkit("install", "-t", "commit-msg")
    assert commit(repo, "WIP", env={"SKIP": "no-wip"}).status == 0
    other = config(NO_WIP, local("other", "true", stages=["commit-msg"]))
    repo.write(form(other) | {"lintkit.toml": '[pre-commit]\nskip = ["no-wip"]\n'})
    assert commit(repo, "WIP").status == 0


def test_an_excluded_config_has_no_say_in_a_stage_that_prek_runs(repo):
    veto = config(local("veto", "false", stages=["commit-msg"], always_run=True))
    repo.commit(as_toml(WITH_MESSAGES) | {f"vendor/{HOOK_FILE}": veto[HOOK_FILE]})
    repo.lintkit("install", "-t", "commit-msg")
    assert "veto" in commit(repo, "Add a").all
    repo.write({"lintkit.toml": 'exclude = ["vendor/"]\n[pre-commit]\n'})
    assert commit(repo, "Add a").status == 0


def test_an_earlier_message_hook_still_runs_with_its_argument(repo):
    repo.commit(WITH_MESSAGES)
    write_hook(repo, ".git/hooks/commit-msg", 'echo Signed >> "$1"')
    repo.lintkit("install")
    commit(repo, "Add a")
    assert repo.git("log", "-1", "--format=%B") == "Add a\nSigned"


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_runner_that_is_installed_later_does_not_make_a_stage_run_twice(repo, runner):
    repo.commit(config(local("count", "sh -c 'echo ran >> .git/log'", stages=["commit-msg"])))
    repo.lintkit("install", "-t", "commit-msg")
    repo.run(
        str(BIN / runner), "install", "-t", "commit-msg", *["--git-dir=.git"] * (runner == "prek")
    )
    assert commit(repo, "Add a").status == 0 and repo.read(".git/log") == "ran\n"


def test_a_merge_answers_only_for_what_neither_parent_had(repo):
    repo.branch(config(NO_BAD) | {"a.txt": ""})
    repo.commit({"a.txt": "bad\n"})
    repo.git("switch", "master")
    repo.commit({"b.txt": ""})
    repo.lintkit("install", "-t", "pre-merge-commit")
    merged = repo.run("git", "merge", "--no-edit", "topic")
    assert merged.status == 0 and "every parent of the merge" in merged.all


def test_a_merge_that_brings_a_problem_of_its_own_is_refused(repo):
    both = local("one", "sh -c '! ls a.txt b.txt'", stages=["pre-merge-commit"], always_run=True)
    repo.branch(config(both))
    repo.commit({"a.txt": ""})
    repo.git("switch", "master")
    repo.commit({"b.txt": ""})
    repo.lintkit("install", "-t", "pre-merge-commit")
    merged = repo.run("git", "merge", "--no-edit", "topic")
    assert merged.status == 1 and "[one]" in merged.all


@pytest.mark.parametrize(
    "script",
    [
        "! git log --format=%s origin/master..HEAD | grep WIP",
        "! git log --format=%s $PRE_COMMIT_FROM_REF..$PRE_COMMIT_TO_REF | grep WIP",
        'test "$PRE_COMMIT_REMOTE_NAME $PRE_COMMIT_REMOTE_BRANCH" != "origin refs/heads/wip"',
    ],
    ids=["head", "range", "branch"],
)
def test_a_hook_of_the_push_stage_sees_the_push_as_under_its_runner(repo, tmp_path, script):
    keys = {"stages": ["pre-push"], "always_run": True, "pass_filenames": False}
    repo.commit(config(local("no-wip", "sh hook.sh", **keys)) | {"hook.sh": script})
    clone = repo.clone(tmp_path / "clone")
    clone.lintkit("install")
    clone.commit({"a.txt": "a\n"}, "Add a")
    assert clone.run("git", "push", "origin", "HEAD:topic").status == 0
    clone.commit({"b.txt": "b\n"}, "WIP")
    assert "[no-wip]" in clone.run("git", "push", "origin", "HEAD:wip").all
