import os
import shutil
import signal
import subprocess

from tests.hooks.conftest import OLD
from tests.support import needs

BAD, GOOD = OLD + "new=2\n", OLD + "new = 2\n"
WITHOUT_LINTKIT = {"PATH": os.pathsep.join([os.path.dirname(shutil.which("git")), os.defpath])}


@needs.posix
def test_a_commit_answers_only_for_its_change_and_the_fix_command_needs_no_path(guarded):
    guarded.stage({"a.py": BAD, "-x y.py": "x=1\n"})
    refused = guarded.try_commit(env=WITHOUT_LINTKIT)
    assert refused.status != 0 and "+new = 2" in refused.all and "+old = 1" not in refused.all
    assert guarded.paste(refused.fix_command, env=WITHOUT_LINTKIT).status == 0
    assert guarded.try_commit(env=WITHOUT_LINTKIT).status == 0
    assert guarded.git("show", "HEAD:a.py", "HEAD:-x y.py") == GOOD + "x = 1"


def test_a_partly_staged_file_is_judged_as_staged_and_keeps_the_rest(guarded):
    for staged, on_disk, passes in (BAD, GOOD, False), (GOOD, GOOD + "more=3\n", True):
        guarded.stage({"a.py": staged})
        guarded.write({"a.py": on_disk})
        assert (guarded.try_commit().status == 0) == passes
        assert guarded.read("a.py") == on_disk
        assert guarded.git("show", ":a.py") == staged.strip()


def test_commit_all_is_judged_and_fixed_from_the_folder_where_it_was_typed(guarded):
    guarded.write({"a.py": BAD, "untracked.py": "u=1\n"})
    refused = guarded.try_commit("-a", cwd="docs")
    assert refused.status != 0
    assert guarded.paste(refused.fix_command, cwd="docs").status == 0
    assert guarded.try_commit("-a").status == 0
    assert (guarded.read("a.py"), guarded.read("untracked.py")) == (GOOD, "u=1\n")


def test_a_commit_of_one_path_is_not_judged_by_what_else_is_staged(guarded):
    guarded.stage({"b.py": "b=1\n"})
    guarded.write({"a.py": BAD})
    refused = guarded.try_commit("a.py")
    assert refused.status != 0 and "b.py" not in refused.all
    guarded.paste(refused.fix_command)
    assert guarded.try_commit("a.py").status == 0
    assert guarded.git("show", ":b.py") == "b=1"


def test_an_amendment_answers_for_what_it_adds(guarded):
    before = guarded.commit({"a.py": GOOD})
    guarded.stage({"a.py": GOOD + "more=3\n"})
    assert guarded.try_commit("--amend").status != 0
    assert guarded.git("rev-parse", "HEAD") == before
    guarded.stage({"a.py": GOOD + "more = 3\n"})
    assert guarded.try_commit("--amend").status == 0


def test_a_merge_answers_for_its_resolution_and_not_for_the_other_side(guarded):
    guarded.commit({"a.py": OLD + "mine = 1\n"})
    guarded.git("switch", "master")
    guarded.commit({"a.py": OLD + "theirs = 1\n", "theirs.py": "t=1\n"})
    guarded.git("switch", "topic")
    assert guarded.attempt("merge", "master").status == 1
    guarded.stage({"a.py": BAD})
    refused = guarded.try_commit()
    assert refused.status != 0 and "+new = 2" in refused.all and "theirs.py" not in refused.all
    guarded.stage({"a.py": GOOD})
    assert guarded.try_commit().status == 0
    assert guarded.git("rev-parse", "HEAD^2") == guarded.git("rev-parse", "master")


def test_a_linked_worktree_is_judged_by_its_own_index(guarded, tmp_path):
    guarded.git("worktree", "add", "-b", "other", str(tmp_path / "linked"))
    guarded.stage({"b.py": "b=1\n"})
    linked = guarded.at(tmp_path / "linked")
    linked.stage({"a.py": BAD})
    refused = linked.try_commit(cwd="docs")
    assert refused.status != 0 and "b.py" not in refused.all
    linked.paste(refused.fix_command, cwd="docs")
    assert linked.try_commit().status == 0


def test_a_pin_warns_on_a_topic_branch_and_stops_even_an_empty_commit_on_master(guarded):
    guarded.stage({".torch_pin": "#1\n"})
    allowed = guarded.try_commit()
    assert allowed.status == 0 and "warning: A pin is fine during review" in allowed.all
    guarded.git("switch", "-C", "master")
    refused = guarded.try_commit("--allow-empty")
    assert refused.status != 0 and "A pin must not reach master" in refused.all


@needs.posix
def test_sigterm_in_mid_hook_commits_nothing_and_loses_nothing(native, tmp_path):
    started = tmp_path / "started"
    os.mkfifo(started)
    native.write({"slow": f"#!/bin/sh\necho >'{started}'\nsleep 200\n"})
    (native.path / "slow").chmod(0o755)
    head = native.commit({"lintkit.toml": '[tools.clang-format]\nexecutable = "./slow"\n'})
    native.stage({"a.cc": "int a;\n"})
    native.write({"a.cc": "int a;\nint unstaged;\n"})
    commit = subprocess.Popen(
        ["git", "commit", "-m", "change"],
        cwd=native.path,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    started.read_text()
    os.killpg(commit.pid, signal.SIGTERM)
    commit.communicate(timeout=100)  # until every process that holds the pipe is gone
    assert commit.returncode != 0 and native.git("rev-parse", "HEAD") == head
    assert native.read("a.cc") == "int a;\nint unstaged;\n"
    assert native.git("show", ":a.cc") == "int a;"
    assert native.git("stash", "list") == "" and not list(native.path.glob(".git/*.lock"))


def test_the_first_commit_is_judged_whole(repo):
    repo.lintkit("install")
    repo.stage({"a.py": OLD})
    refused = repo.run("git", "commit", "-am", "first")
    assert refused.status != 0
    repo.paste(refused.fix_command)
    repo.git("commit", "-am", "first")
