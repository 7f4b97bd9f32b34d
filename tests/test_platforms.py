"""What once worked on Linux alone. Each test runs on every system that can show its case."""

import ast
import contextlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from lintkit import system
from lintkit.checkout import letter_case
from lintkit.git.repository import Repository
from lintkit.model.errors import LintkitError
from lintkit.report.escape import windows_word
from tests.support.repo import BIN, Repo
from tests.support.samples import BAD_CC, BAD_PY, GOOD_CC, GOOD_PY
from tests.support.tools import FIND_BAD, config, found, script

ROOT = Path(__file__).parent.parent
ON_PATH = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def table(*command, more=""):
    return f'[tools.mine]\nlint = {json.dumps(command)}\ninclude = ["*.txt"]\n{more}\n'


def crlf(text):
    return text.replace("\n", "\r\n")


def ignores_case(repo):
    return (repo.path / ".GIT").exists()


def into_index(repo, mode, path, content):
    """For what the disk may be unable to hold."""
    blob = repo.git("hash-object", "-w", "--stdin", stdin=content)
    entry = f"{mode},{blob},{path}"
    repo.git("-c", "core.protectNTFS=false", "update-index", "--add", "--cacheinfo", entry)


def test_only_one_module_asks_which_system_this_is():
    asking = {
        path.name
        for path in (ROOT / "lintkit").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and ast.unparse(node) in ("os.name", "sys.platform")
    }
    assert asking == {"system.py", "windows.py"}


def test_the_printed_command_fixes_a_clone_with_autocrlf_from_the_systems_shell(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.write({"it's a&b.py": crlf(BAD_PY), "src/b.cc": crlf(BAD_CC)})
    done = repo.paste('lintkit check "it\'s a&b.py" src', env=ON_PATH)
    assert done.status == 1 and done.fix_command.startswith("lintkit fix "), done
    assert repo.paste(done.fix_command, env=ON_PATH).status == 0
    assert (repo.read("it's a&b.py"), repo.read("src/b.cc")) == (crlf(GOOD_PY), crlf(GOOD_CC))


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("C:/env/lintkit.exe", "C:/env/lintkit.exe"),
        ("--only=a,b", '"--only=a,b"'),
        ("-style=a.b", '"-style=a.b"'),
        ("it's a&b.py", '"it\'s a&b.py"'),
        ("$(calc).py", "'$(calc).py'"),
        ("$(calc)&calc&.py", '"?(calc)&calc&.py"'),
        ("a\u201d;calc;\u2019", '"a?;calc;\u2019"'),
        ("a\n\x1b", '"a??"'),
    ],
)
def test_a_word_stays_text_in_each_shell_of_windows(word, quoted):
    assert windows_word(word) == quoted


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ((), "import sys\nprint(sys.stdin.read().replace('bad', 'good'), end='')"),
        (
            ("{paths}",),
            "import pathlib, sys\nfor path in map(pathlib.Path, sys.argv[1:]):\n"
            "    path.write_text(path.read_text().replace('bad', 'good'))",
        ),
    ],
    ids=["prints", "rewrites"],
)
def test_a_formatter_that_writes_in_text_mode_changes_no_line_end(repo, words, code):
    repo.write(config(script(kind="format", words=words)) | {"ci/mine.py": code})
    repo.write({"a.txt": "one\nbad\n", "clean.txt": "one\n"})
    assert repo.lintkit("fix").status == 0
    assert (repo.read("a.txt"), repo.read("clean.txt")) == ("one\ngood\n", "one\n")


@pytest.mark.parametrize("command", [("ci/mine.py",), ("python3", "ci/mine.py")], ids=" ".join)
def test_a_script_or_python3_can_be_the_program(repo, command):
    base = {"ci/mine.py": f"#!/usr/bin/env python3\n{FIND_BAD}", "src/a.txt": "bad\n"}
    repo.branch(config(table(*command, "{paths}")) | base, {"src/a.txt": "bad\nbad too\n"})
    assert found(repo.check(env=ON_PATH)) == [("mine", "src/a.txt", 2)]


def test_messages_may_name_files_as_the_system_does(repo):
    code = (
        "import os, pathlib, sys\npath = pathlib.Path(sys.argv[1])\n"
        "names = path, os.path.join('.', path), path.resolve(), path.resolve().as_posix()\n"
        "for line, name in enumerate(names, 1):\n    print(f'{name}:{line}: odd')\nsys.exit(1)"
    )
    repo.write(config(script()) | {"ci/mine.py": code, "src/a.txt": "1\n2\n3\n4\n"})
    assert repo.check().places == [("src/a.txt", line) for line in (1, 2, 3, 4)]


def test_a_path_on_another_drive_is_outside_the_repository(repo):
    drive = {"": "", "C:": "D:"}.get(repo.path.drive.upper(), "C:")
    done = repo.lintkit("check", f"{drive}/a.py")
    assert done.status == 2 and "is outside the repository" in done.err


def test_a_compile_command_keeps_the_systems_paths(tmp_path):
    words = [sys.executable, f"-I{tmp_path / 'a b'}", '-DNAME="a"', os.path.join("src", "a.cc")]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    assert system.split_command(join(words)) == words


def test_piped_output_is_utf8(repo):
    repo.write({"a.py": 'x="日本"\n'})
    env = {"PYTHONUTF8": "0"}
    assert '+x = "日本"' in repo.lintkit("check", env=env).out
    assert "日本.py does not exist" in repo.lintkit("check", "日本.py", env=env).err


def test_a_path_in_another_case_is_not_judged_past_exclude(repo):
    repo.commit({"lintkit.toml": 'exclude = ["src/a.py", "src/New.py"]', "src/a.py": BAD_PY})
    repo.write({"src/New.py": BAD_PY, "src/b.py": BAD_PY})
    done = repo.check("src/A.py", "SRC/new.py", "Src/B.py")
    if ignores_case(repo):
        assert done.places == [("src/b.py", 1)]
    else:
        assert done.status == 2 and "does not exist" in done.err


def test_a_checkout_with_autocrlf_has_hook_scripts_that_sh_can_run(repo):
    names = ".gitattributes", "hooks/pre-commit", "hooks/pre-push"
    repo.commit({name: (ROOT / name).read_bytes() for name in names})
    repo.git("-c", "core.autocrlf=true", "checkout-index", "--all", "--prefix=new/")
    assert "\r" not in repo.read("new/hooks/pre-commit") + repo.read("new/hooks/pre-push")


def test_a_crash_is_not_a_tools_own_status(repo):
    code = (
        "import ctypes, os\nprint('a.txt:1: odd', flush=True)\nif os.name == 'nt':\n"
        "    ctypes.windll.kernel32.ExitProcess(0xC0000005)\nos.kill(os.getpid(), 9)"
    )
    repo.write(config(script()) | {"ci/mine.py": code, "a.txt": "a\n"})
    done = repo.lintkit("check")
    assert done.status == 2 and "crashed or was killed" in done.out


def test_a_timeout_ends_the_tools_children(repo, tmp_path):
    mark = tmp_path / "pid"
    code = (
        "import pathlib, subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(600)'])\n"
        f"pathlib.Path({str(mark)!r}).write_text(str(child.pid))\nchild.wait()"
    )
    repo.write(config(script(more="timeout = 5")) | {"ci/mine.py": code, "a.txt": "a\n"})
    assert "no result in 5 s" in repo.lintkit("check").out
    with contextlib.suppress(psutil.NoSuchProcess):
        assert psutil.Process(int(mark.read_text())).status() == psutil.STATUS_ZOMBIE


def test_an_upgraded_plug_in_is_not_answered_from_the_cache(repo, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env" / BIN.name / "python"
    site = next((tmp_path / "env").rglob("site-packages"))
    (site / "plug_in.py").write_text("")
    (site / "plug_in-1.dist-info").mkdir()
    command = python.as_posix(), "-Bc", "import plug_in", "{paths}"
    repo.write(config(table(*command, more="reads = []")) | {"a.txt": "a\n"})
    assert repo.check().status == 0
    (site / "plug_in.py").write_text("raise SystemExit('a.txt:1: odd')")
    assert repo.check().status == 0  # so the cache is in use
    (site / "plug_in-1.dist-info").rename(site / "plug_in-2.dist-info")
    assert repo.check().places == [("a.txt", 1)]


def test_the_checkout_has_modes_and_links_and_outlasts_read_only_files(repo):
    code = (
        "import os, subprocess, sys\nfor name in 'junk', '.git/junk':\n"
        "    open(name, 'x').close()\n    os.chmod(name, 0o444)\n"
        "listed = subprocess.check_output(['git', 'ls-files', '-s', 'link', 'run'], text=True)\n"
        "sys.exit(' '.join([*listed.split()[::4], open('made').read()]))"
    )
    repo.stage(config(script(more='reads = ["made"]')) | {"ci/mine.py": code, "a.txt": "a\n"})
    into_index(repo, "120000", "link", b"a.txt")
    into_index(repo, "100755", "run", b"")
    for text in ("first", "second"):
        repo.write({".git/info/exclude": "made\n", "made": text})
        [finding] = repo.check("--staged").json["findings"]
        assert finding["message"].startswith(f"120000 100755 {text}")


def test_no_tool_is_given_one_file_for_another_that_differs_by_case(repo):
    for other, status in (("A.TXT", 1), ("A.txt", 2 if ignores_case(repo) else 1)):
        repo.stage(config(script()) | {"ci/mine.py": FIND_BAD})
        into_index(repo, "100644", "a.txt", b"bad\n")
        into_index(repo, "100644", other, b"good\n")
        done = repo.check("--staged")
        assert done.status == status, done
        assert done.places == [("a.txt", 1)] if status == 1 else "only by case" in done.all


def test_of_names_that_differ_by_case_the_needed_one_is_written():
    paths = ["A.py", "a.py", "b.py", "Src", "src/c.py", "caf\u00e9", "cafe\u0301"]
    assert letter_case.hidden(paths, ["a.py"]) == {"A.py", "Src", "caf\u00e9"}
    with pytest.raises(LintkitError, match=r"A\.py and a\.py differ only by case"):
        letter_case.hidden(paths, ["a.py", "A.py"])
    assert letter_case.overlap(["Src/a"], ["src/b"]) and letter_case.overlap(["A"], ["a"])
    assert not letter_case.overlap(["src/a"], ["src/b", "Src/c"])


def test_a_hooks_variables_do_not_lead_a_submodule_to_the_outer_repository(repo):
    Repo.create(repo.path / "sub").commit({"f": "recorded\n"})
    code = "raise SystemExit(open('sub/f').read())"
    repo.stage(config(script(more='reads = ["sub"]')) | {"ci/mine.py": code, "a.txt": "a\n"})
    done = repo.check("--staged", env={"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index"})
    assert done.status == 1 and done.json["findings"][0]["message"].startswith("recorded"), done


def test_a_repositorys_own_variables_beat_inherited_ones(repo, tmp_path, monkeypatch):
    outer = Repo.create(tmp_path / "outer")
    outer.stage({"outer": ""})
    repo.stage({"own": ""})
    own = {"GIT_DIR": str(repo.path / ".git"), "GIT_INDEX_FILE": str(repo.path / ".git/index")}
    monkeypatch.setenv("GIT_DIR", str(outer.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(outer.path / ".git/index"))
    assert Repository(str(repo.path)).git("ls-files") == "outer"
    opened = Repository(str(repo.path), own)
    assert opened.git("ls-files") == "own" and os.path.samefile(opened.git_dir, own["GIT_DIR"])


def test_a_launcher_on_path_is_run_and_takes_a_name_as_text(repo, tmp_path):
    """npm installs both launchers. The repository's own files of that name are not on PATH."""
    folder = Repo(tmp_path / "bin dir")
    folder.write(
        {
            "mine": f'#!/bin/sh\nexec "{sys.executable}" ci/mine.py "$@"\n',
            "mine.cmd": f'@"{sys.executable}" ci/mine.py %*\r\n',
        }
    )
    (folder.path / "mine").chmod(0o755)
    repo.write(config(table("mine", "{paths}")) | {"ci/mine.py": FIND_BAD, "a&b.txt": "bad\n"})
    repo.write({"mine.bat": "@exit 0\r\n", "git.bat": "@exit 0\r\n"})
    done = repo.check(env={"PATH": f"{folder.path}{os.pathsep}{os.environ['PATH']}"})
    assert done.places == [("a&b.txt", 1)]
