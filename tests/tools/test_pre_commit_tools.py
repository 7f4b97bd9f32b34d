"""Hooks of well-known tools, with the real tools."""

import random
import re
import shlex

import pytest

from tests.support import needs
from tests.support.hooks import config, failed, local, real, write_scripts
from tests.support.repo import BIN, LINTKIT, Repo

TEXT, PYTHON = {"types": ["text"]}, {"types": ["python"]}


@needs.posix
def test_hooks_that_ask_git_fail_in_a_commit_and_on_a_branch(repo):
    hooks = config(
        real("check-added-large-files"),
        real("check-symlinks", types=["symlink"]),
        real("check-case-conflict"),
        real("check-executables-have-shebangs", types=["text", "executable"]),
        real("ruff", "ruff check --select=EXE001", **PYTHON),
    )
    repo.branch(hooks | {"old.bin": b"\0" * 2_000_000, "name": "a\n"})
    repo.write({"big.bin": b"\1" * 2_000_000, "NAME": "b\n", "run": "c\n", "a.py": "#!/bin/x\n"})
    (repo.path / "run").chmod(0o755)
    (repo.path / "link").symlink_to("nowhere")
    unstaged = repo.check()
    repo.stage({})
    staged = repo.check("--staged")
    repo.commit()
    # The two hooks that take any file leave untracked ones alone.
    assert [len(failed(done)) for done in (unstaged, staged, repo.check())] == [3, 5, 5]
    repo.write({"old.bin": b"\0" * 2_000_001})
    assert failed(repo.check("--base", "HEAD")) == set()


@needs.posix
def test_a_link_that_became_a_file_and_folders_that_differ_by_case_are_found(repo):
    (repo.path / "link").symlink_to("target")
    repo.branch(config(real("destroyed-symlinks"), real("check-case-conflict")) | {"a/b/c": ""})
    repo.write({"other": ""})
    assert repo.check().status == 0
    (repo.path / "link").unlink()
    repo.write({"link": "target", "a/B/d": ""})
    assert failed(repo.check()) == {"destroyed-symlinks", "check-case-conflict"}


def test_the_branch_and_a_merge_are_never_taken_from_the_cache(repo):
    hooks = config(
        real("no-commit-to-branch", always_run=True, pass_filenames=False),
        real("check-merge-conflict", **TEXT),
    )
    repo.branch(hooks)
    other = repo.commit({"other": ""})
    repo.git("reset", "--hard", "master")
    repo.stage({"a.txt": "<<<<<<< ours\n"})
    assert failed(repo.check("--staged")) == set()
    repo.git("switch", "master")
    assert failed(repo.check("--staged")) == {"no-commit-to-branch"}
    repo.git("switch", "topic")
    repo.write({".git/MERGE_HEAD": f"{other}\n", ".git/MERGE_MSG": "merge\n"})
    assert failed(repo.check("--staged")) == {"check-merge-conflict"}


def test_a_fixer_that_exits_1_gives_a_diff_of_your_lines_only(repo):
    hooks = config(
        real("trailing-whitespace", "trailing-whitespace-fixer", **TEXT),
        real("end-of-file-fixer", **TEXT),
    )
    repo.branch(hooks | {"a.txt": "old \n\nkept\n"}, {"a.txt": "old \n\nkept\nnew \n\n\n"})
    done = repo.lintkit("check")
    assert done.status == 1 and "+new\n" in done.out and "+old" not in done.out
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.txt") == "old \n\nkept\nnew\n"


def test_an_edit_does_not_explain_another_files_failure(repo):
    hooks = config(real("pretty-format-json", args=["--autofix"], types=["json"]))
    repo.branch(hooks | {"old.json": '{\n"a": 1,\n  "b": 1\n}\n'})
    repo.write({"old.json": '{\n"a": 1,\n  "b": 2\n}\n', "new.json": "{"})
    done = repo.lintkit("check")
    assert done.status == 1 and "new.json is not a valid JSON" in done.out


@pytest.mark.parametrize(
    "hook, path, text, words",
    [
        (real("check-yaml"), "a.yaml", "a: 1\na: 2\n", "duplicate key"),
        (real("check-json"), "a.json", "{a}", "Failed to json decode"),
        (real("check-toml"), "a.toml", "a = = 1", "Invalid value"),
        (real("check-ast"), "a.py", "def (", "SyntaxError"),
        (real("detect-private-key"), "key", "BEGIN RSA " + "PRIVATE KEY", "Private key found"),
        (real("mixed-line-ending", args=["--fix=no"]), "a.txt", "a\r\nb\n", "mixed line"),
    ],
    ids=lambda value: value["hooks"][0]["id"] if isinstance(value, dict) else "",
)
def test_a_complaint_with_no_line_fails_in_the_hooks_own_words(repo, hook, path, text, words):
    repo.branch(config(hook))
    repo.stage({path: text})
    for _ in ("fresh", "from the cache"):
        done = repo.run(LINTKIT, "check")
        assert done.status == 1 and words in done.out and path in done.out


def test_a_parsers_complaints_are_on_their_lines_and_never_old(repo):
    hooks = config(real("check-yaml", types=["yaml"]), real("check-json", types=["json"]))
    repo.branch(hooks | {"a.yaml": "a: 1\na: 2\n"})
    repo.write({"a.yaml": "a: 1\na: 2\nb: 3\n", "b.yaml": "a:\n\n  - [\n", "ok.yaml": "a: 1\n"})
    repo.write({"c.json": "[\n1,\n2 3\n]\n"})
    assert repo.check().places == [("a.yaml", 2), ("b.yaml", 3), ("c.json", 3)]


@needs.posix
def test_a_link_that_became_a_file_is_caught(repo):
    (repo.path / "link").symlink_to("target")
    repo.branch(config(real("destroyed-symlinks")) | {"target": ""})
    (repo.path / "link").unlink()
    repo.commit({"link": "target"})
    assert failed(repo.check()) == {"destroyed-symlinks"}


def test_a_stock_hooks_lines_tell_old_from_new(repo):
    hooks = config(real("debug-statements", "debug-statement-hook", **PYTHON))
    repo.branch(hooks | {"a.py": "breakpoint()\n"}, {"a.py": "breakpoint()\nimport pdb\n"})
    assert repo.check().places == [("a.py", 2)]
    repo.write({"a.py": "def (\n"})
    assert repo.check().status == 2


def test_exit_zero_passes_with_warnings(repo):
    hook = real("ruff", "ruff check --force-exclude", args=["--exit-zero"], **PYTHON)
    repo.branch(config(hook), {"a.py": "import os\n"})
    done = repo.check()
    assert done.status == 0
    assert [(one["level"], one["code"]) for one in done.json["findings"]] == [("warning", "F401")]


def test_ruff_fixes_only_if_its_hook_says_so(repo):
    repo.branch(config(real("ruff", "ruff check", **PYTHON)), {"a.py": "import os\n"})
    assert repo.lintkit("fix").status == 1 and repo.read("a.py") == "import os\n"
    repo.write(config(real("ruff", "ruff check", args=["--fix"], **PYTHON)))
    assert repo.lintkit("fix").status == 0 and repo.read("a.py") == ""


def test_odd_dependencies_old_releases_and_odd_arguments_work(repo, tmp_path):
    old_ruff = local(
        "ruff",
        "ruff check --force-exclude",
        "python",
        **PYTHON,
        additional_dependencies=["--extra-index-url", tmp_path.parent.as_uri(), "ruff==0.1.9"],
    )
    cpplint = real("cpplint", args=["--verbose=2", "--filter=-legal"], types=["c++"])
    repo.branch(config(old_ruff, cpplint), {"a.py": "import os\n", "a.cc": "int a; \n"})
    done = repo.check()
    assert failed(done) == {"ruff", "cpplint"} and done.places == [("a.cc", 1), ("a.py", 1)]


@needs.posix
def test_yapf_and_clang_format_hooks_go_to_the_built_in_tools(repo):
    style = "--style={based_on_style: pep8, indent_width: 2}"
    hooks = config(
        local(
            "yapf",
            "yapf",
            "python",
            additional_dependencies=["yapf==0.40.2"],
            args=["-i", style],
            **PYTHON,
        ),
        real("tidy", "clang-format -i -style=file", types=["c++"]),
    )
    write_scripts(repo, {"run": "#!/usr/bin/env python3\nif 1:\n  old=1\n"})
    repo.branch(hooks, {"a.cc": "int  a;\n", "run": repo.read("run") + "  new=2\n"})
    done = repo.lintkit("fix", "--verbose")
    assert done.status == 0 and "yapf 0.40.2" in done.out and "tidy 18.1.3" in done.out
    assert (repo.read("a.cc"), repo.read("run")[-19:]) == ("int a;\n", "\n  old=1\n  new = 2\n")


@needs.posix
def test_a_script_that_compares_copies_runs_once_and_sees_an_unstaged_binary(repo, tmp_path):
    script = f"#!/bin/sh\necho ran >> {tmp_path}/log\ncmp original copy\n"
    write_scripts(repo, {"compare": script})
    hook = local("copies", "./compare", "script", pass_filenames=False)
    repo.branch(config(hook) | {"original": b"\0" * 50_000, "copy": b"\0" * 50_000})
    repo.stage({"a": "", "b": ""})
    assert repo.check().status == 0 and (tmp_path / "log").read_text() == "ran\n"
    repo.write({"original": b"\0" * 49_999 + b"\1"})
    assert failed(repo.check()) == {"copies"}


def test_files_that_are_spared_a_stock_hook_are_those_that_it_leaves_alone(repo, tmp_path):
    chance = random.Random(0)
    pieces = [
        b"a",
        b"a\n",
        b"a\n",
        b"\n",
        b"\r\n",
        b"\r",
        b" ",
        b"\t",
        b"\f",
        b"\v",
        b"\xef\xbb\xbf",
    ]
    files = {
        f"{number}.txt": b"".join(chance.choices(pieces, k=chance.randint(0, 4)))
        for number in range(150)
    }
    for program in (
        "trailing-whitespace-fixer",
        "end-of-file-fixer",
        "mixed-line-ending",
        "fix-byte-order-marker",
    ):
        repo.commit(config(real(program, files="txt")) | files)
        theirs = repo.clone(tmp_path / program)
        theirs.run(str(BIN / "pre-commit"), "run", "--all-files")
        rewritten = set(theirs.git("diff", "--name-only").split())
        assert rewritten and {path for path, _ in repo.check("--all").places} == rewritten


@pytest.mark.parametrize("args", [[], ["-i"], ["--multiline"], ["--negate"]])
def test_pygrep_names_the_files_that_pre_commits_does(repo, args):
    chance = random.Random(0)
    pieces = ["a", "b", "A", "\n", "\r\n", " ", "é"]
    files = {f"{n}.txt": "".join(chance.choices(pieces, k=chance.randint(0, 6))) for n in range(60)}
    repo.commit(config(local("grep", r"^a.*b$|é\s", "pygrep", files="txt", args=args)) | files)
    theirs = repo.run(str(BIN / "pre-commit"), "run", "--all-files").out
    named = set(re.findall(r"(?m)^\d+\.txt", theirs))
    assert 0 < len(named) < 60 and {path for path, _ in repo.check("--all").places} == named


def test_a_new_submodule_is_forbidden(repo):
    repo.branch(config(real("forbid-new-submodules", types=["directory"])))
    Repo.create(repo.path / "module").commit()
    repo.git("add", "module")
    assert failed(repo.check("--staged")) == {"forbid-new-submodules"}


def test_check_jsonschema_fails_in_its_own_words(repo):
    entry = shlex.join([str(BIN / "check-jsonschema"), "--builtin-schema", "vendor.dependabot"])
    repo.branch(config(local("schema", entry, files="^bot")), {"bot.yml": "version: 2\n"})
    done = repo.check()
    assert (done.status, done.places) == (1, [("bot.yml", 1)])
    assert "'updates' is a required property" in done.json["findings"][0]["message"]
