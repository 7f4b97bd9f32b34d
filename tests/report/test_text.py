import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.support import needs
from tests.support.repo import BIN, LINTKIT
from tests.support.samples import BAD_CC, BAD_PY, GOOD_CC, GOOD_PY, OLD_CLANG_FORMAT, SLOW_PY

ON_PATH = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
ODD_NAMES = [
    "größe.cc",
    'say"hi.cc',
    "-x.cc",
    "a b.cc",
    "it's $(x).cc",
    "new\nline\x1b[2J.cc",
    "\udce9.cc",
    ":a.cc",
    "*.cc",
]


def test_the_report_shows_the_diff_the_commands_and_the_result(repo):
    repo.branch({"a.py": "a = 0\n"}, {"a.py": "a = 0\nx=1\n"})
    done = repo.lintkit("check", "--skip=clang-format", env=ON_PATH)
    assert (
        done.out
        == f"""\
Judging the work tree against master ({repo.git("rev-parse", "--short=10", "HEAD")})

a.py:2: yapf formats this differently [yapf]
--- a/a.py
+++ b/a.py
@@ -1,2 +1,2 @@
 a = 0
-x=1
+x = 1

To fix the formatting, run:
    lintkit fix --skip=clang-format
Without lintkit, with yapf {version("yapf")}:
    yapf -i --style=pep8 a.py

Ran 1 tool.
FAILED: 1 finding in 1 file
"""
    )


@pytest.mark.parametrize(
    "options",
    [[], ["--all"], ["--staged"], ["--base=master"], ["--whole-files"], ["..", "--only=yapf"]],
)
def test_the_fix_command_works_when_pasted_without_lintkit_on_path(repo, options):
    repo.branch({"a.py": BAD_PY, "sub/b.py": BAD_PY})
    repo.stage({"a.py": BAD_PY + "y=2\n"})
    done = repo.lintkit("check", *options, cwd="sub", env={"PATH": os.defpath})
    assert done.status == 1
    assert repo.paste(done.fix_command, cwd="sub", env={"PATH": os.defpath}).status == 0
    assert repo.check(*options, cwd="sub").status == 0
    assert (repo.read("sub/b.py") == GOOD_PY) == ("--all" in options or ".." in options)


@needs.linux
@pytest.mark.parametrize("which", ["lintkit fix", "clang-format -i"])
def test_commands_work_for_any_name_and_print_no_control_character(repo, which):
    repo.write(dict.fromkeys(ODD_NAMES, BAD_CC))
    done = repo.lintkit("check", "--", *ODD_NAMES, env=ON_PATH)
    assert "\x1b" not in done.out and "\ufffd" not in done.out
    [command] = [line for line in done.out.split("\n") if line.startswith("    ") and which in line]
    assert repo.paste(command, env=ON_PATH).status == 0
    assert {repo.read(name) for name in ODD_NAMES} == {GOOD_CC}


def test_control_characters_in_a_file_are_shown_as_escapes(repo):
    repo.write({"a.cc": "// \x1b]0;title\x07 \u202e \x9b\nint  x;\n"})
    assert r" // \x1b]0;title\x07 \u202e \x9b" in repo.lintkit("check").out


def test_the_plain_command_is_left_out_where_it_would_change_more(repo):
    repo.branch({"a.py": BAD_PY}, {"a.py": BAD_PY + "y=2\n"})
    done = repo.lintkit("check")
    assert done.status == 1 and "yapf -i" not in done.out


def test_the_plain_command_runs_the_pinned_version_not_the_one_on_path(repo):
    repo.write({"lintkit.toml": OLD_CLANG_FORMAT, "a.cc": BAD_CC})
    [command] = [
        line for line in repo.lintkit("check", env=ON_PATH).out.split("\n") if " -i " in line
    ]
    assert "11.1.0" in repo.paste(f"{command} --version", env=ON_PATH).out


def test_the_commands_stay_short_however_many_files_fail(repo):
    repo.write({f"{n}.py": BAD_PY for n in range(30)})
    done = repo.lintkit("check", env=ON_PATH)
    assert done.fix_command == "lintkit fix" and "yapf -i" not in done.out


def on_terminal(repo, *args, **env):
    reader, writer = os.openpty()
    env = os.environ | {"TERM": "xterm", **env}
    with subprocess.Popen([LINTKIT, *args], cwd=repo.path, env=env, stdout=writer, stderr=writer):
        os.close(writer)
        shown = b""
        try:
            while part := os.read(reader, 4096):
                shown += part
        except OSError:  # how Linux says that the other side has closed
            pass
    os.close(reader)
    return shown.decode()


@needs.posix
def test_colour_is_for_terminals_and_honours_no_color(repo):
    repo.write({"a.py": BAD_PY})
    assert "\x1b[32m+x = 1" in on_terminal(repo, "check")
    assert "\x1b" not in on_terminal(repo, "check", NO_COLOR="1")
    assert "\x1b" not in repo.lintkit("check").out
    assert "\x1b[32m+x = 1" in repo.lintkit("check", "--color=always").out


@needs.posix
def test_a_long_run_shows_progress_on_a_terminal(repo):
    repo.write({"lintkit.toml": 'timeout = 2\n[tools.yapf]\nstyle = "google"', "a.py": SLOW_PY})
    assert "0%" in on_terminal(repo, "check")


def test_a_terminal_that_is_not_utf8_gets_escapes(repo):
    repo.write({"a.py": 'x="é"\n'})
    done = repo.run(sys.executable, "-m", "lintkit", "check", env={"PYTHONIOENCODING": "ascii"})
    assert done.status == 1 and r'+x = "\xe9"' in done.out
