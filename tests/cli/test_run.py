"""`lintkit run` beside `pre-commit run`, with the same arguments on the same repository."""

import shutil
import sys

import pytest

from tests.support import tools
from tests.support.hooks import HOOK_FILE, config, local
from tests.support.repo import BIN, Repo
from tests.support.samples import BAD_PY, GOOD_PY

PYTHON = sys.executable.replace("\\", "/")
SHOUT = local("shout", f"{PYTHON} -S ci/shout.py", files=r"\.txt$")
NO_TODO = local("no-todo", "TODO", "pygrep", files=r"\.txt$")
BY_HAND = local("by-hand", "clean", "pygrep", files=r"\.txt$", stages=["manual"])
SUBJECT = local("subject", "clean", "pygrep", stages=["commit-msg"])
SCRIPT = {"ci/shout.py": tools.replacing("hush", "HUSH")}


@pytest.fixture
def project(repo):
    """Has a problem in an old commit, in the last one, in the index and in an untracked file."""
    other = {"ci/other.yaml": config(NO_TODO)[HOOK_FILE]}
    repo.commit(config(SHOUT, NO_TODO, BY_HAND, SUBJECT) | SCRIPT | other | {"old.txt": "hush\n"})
    repo.commit({"clean.txt": "clean\n"})
    repo.commit({"sub/last.txt": "hush\n", "todo.txt": "TODO\n"})
    repo.stage({"staged.txt": "hush\n"})
    repo.write({"untracked.txt": "hush\n"})
    return repo


def state(repo):
    texts = {path.name: path.read_text() for path in repo.path.rglob("*.txt")}
    return texts, repo.git("status", "--porcelain")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "--all-files",
        "--all shout",
        "--files untracked.txt old.txt deleted.txt",
        "--files deleted.txt",
        "--from-ref HEAD~1 --to-ref HEAD",
        "--from-ref HEAD~2 --to-ref HEAD~1",
        "by-hand --hook-stage manual -a",
        "subject --hook-stage commit-msg --commit-msg-filename clean.txt",
        "subject --hook-stage commit-msg --commit-msg-filename old.txt",
        "-c ci/other.yaml -a --color never --verbose --fail-fast",
    ],
)
def test_the_status_the_files_and_the_index_are_those_of_pre_commit(project, tmp_path, arguments):
    twin = Repo(shutil.copytree(project.path, tmp_path / "twin"))
    theirs = twin.run(str(BIN / "pre-commit"), "run", *arguments.split())
    ours = project.lintkit("run", *arguments.split())
    assert (ours.status, state(project)) == (theirs.status, state(twin)), (ours, theirs)


def test_it_fails_until_the_fixes_are_staged(project):
    statuses = [project.lintkit("run").status, project.lintkit("run").status]
    project.git("add", "staged.txt")
    assert [*statuses, project.lintkit("run").status] == [1, 1, 0]


def test_what_is_not_staged_is_not_reported_after_a_fix(project):
    project.write({"clean.txt": "TODO\n"})
    assert "clean.txt" not in project.lintkit("run").out


def test_files_are_named_from_the_current_folder(project):
    project.lintkit("run", "--files", "last.txt", cwd="sub")
    assert project.read("sub/last.txt") == "HUSH\n"


def test_the_diff_is_shown_on_request(project):
    assert "-hush\n+HUSH\n" in project.lintkit("run", "--show-diff-on-failure").out


def test_the_old_problems_of_a_staged_file_pass(project):
    project.stage({"todo.txt": "TODO\nand more\n"})
    assert project.lintkit("run", "no-todo").status == 0


def test_a_config_that_leaves_hooks_to_their_runner_has_them_run_beside_its_tools(project):
    project.stage({"lintkit.toml": "", "a.py": BAD_PY})
    project.lintkit("run")
    assert (project.read("a.py"), project.read("staged.txt")) == (GOOD_PY, "HUSH\n")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["shuot"], "Did you mean 'shout'?"),
        (["--to-ref=HEAD"], "needs --from-ref"),
        (["--from-ref=", "--to-ref=HEAD"], "not a range of commits"),
        (["--from-ref=HEAD", "--to-ref=nowhere"], "not a range of commits"),
        (["--config=none.yaml"], "none.yaml: no such file"),
    ],
)
def test_a_wrong_argument_is_exit_2(project, arguments, message):
    done = project.lintkit("run", *arguments)
    assert done.status == 2 and message in done.err


def test_a_hook_that_is_given_files_may_write_another_as_under_pre_commit(repo):
    script = "import shutil\nshutil.copy('source.txt', 'copy.out')\n"
    hook = local("copy", f"{PYTHON} -S make.py", files="source", pass_filenames=False)
    repo.commit(config(hook) | {"make.py": script, "source.txt": "new\n", "copy.out": "old\n"})
    assert repo.lintkit("run", "--files", "source.txt").status == 1
    assert repo.read("copy.out") == "new\n"
