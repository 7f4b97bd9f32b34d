"""What a first-time contributor reads when a commit is refused."""

import re
import sys

import pytest

from tests.support import needs, tools
from tests.support.hooks import config, local, real, write_scripts

PYTHON = sys.executable.replace("\\", "/")
RUFF = config(real("ruff-check", "ruff check --fix --select=F", types=["python"]))


@pytest.fixture
def many_hooks(repo):
    hooks = [local(f"no-{word}", word, "pygrep", files="txt$") for word in "abcdefgh"]
    repo.commit(config(*hooks) | {"x.txt": "a\nb\n"})
    repo.stage({"x.txt": "a\nb\nc\n"})
    return repo


def test_one_line_stands_for_the_tools_and_counts_the_old_problems(many_hooks):
    assert many_hooks.lintkit("check", "--staged").out.split("\n")[-4:] == [
        "",
        "Ran 8 tools, and left out 2 old problems.",
        "FAILED: 1 finding in 1 file",
        "",
    ]


def test_verbose_lists_each_tool_with_its_version_and_time(repo):
    repo.write(tools.config(tools.preset("ruff")) | {"a.py": "x = 1\n"})
    row = rf"(?m)^ruff {tools.VERSIONS['ruff']}: 1 file, \d+\.\d\d s$"
    assert re.search(row, repo.lintkit("check", "--verbose", "--no-cache").out)


def test_json_counts_the_old_problems(many_hooks):
    assert many_hooks.check("--staged").json["old"] == 2


@pytest.fixture
def unused_import(repo):
    repo.commit(RUFF | {"a.py": "x = 1\n"})
    repo.stage({"a.py": "import os\nx = 1\n"})
    return repo


def test_a_linters_fix_is_its_message_and_code_and_then_the_diff(unused_import):
    out = unused_import.lintkit("check", "--staged").out
    assert out.split("\n\n")[1].split("\n") == [
        "a.py:1:8: error: F401 `os` imported but unused [ruff-check]",
        "--- a/a.py",
        "+++ b/a.py",
        "@@ -1,2 +1,1 @@",
        "-import os",
        " x = 1",
    ]
    assert out.endswith("FAILED: 1 finding in 1 file\n")


def test_debt_counts_a_linters_fix_once_under_its_code(unused_import):
    unused_import.write({"b.py": "import os, sys\n\nundefined\n"})
    debt = unused_import.lintkit("debt", "--format=json").json
    assert (debt["by_code"], debt["fixable"]) == ({"ruff-check F401": 3, "ruff-check F821": 1}, 3)


@pytest.mark.parametrize(
    "printed, shown",
    [
        ("a.md:3:5 error MD051/link-fragments Bad", "a.md:3:5: error: MD051/link-fragments Bad"),
        ("a.md:3:5: error[unpinned-uses]: loose", "a.md:3:5: error: unpinned-uses loose"),
        ("a.md:3: error: E1 wrong", "a.md:3: error: E1 wrong"),
    ],
)
def test_the_column_the_level_and_the_code_are_each_shown_once(repo, printed, shown):
    hook = local("any", f"{PYTHON} -S say.py", files="md$")
    repo.commit(config(hook) | {"say.py": f"print({printed!r})\nraise SystemExit(1)\n"})
    repo.stage({"a.md": "\n\ntext\n"})
    assert f"\n{shown} [any]\n" in repo.lintkit("check", "--staged").out


def test_staged_conflict_markers_give_one_message(repo):
    repo.commit(RUFF)
    repo.stage({"a.py": "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> topic\n"})
    done = repo.lintkit("check", "--staged")
    [message] = [line for line in done.out.split("\n") if line.startswith("a.py")]
    assert done.status and "conflict" in message


@needs.posix
@pytest.mark.parametrize(
    "change", [("update-index", "--chmod=+x", "a.txt"), ("mv", "a.txt", "B.txt")]
)
def test_the_base_is_not_blamed_for_a_new_mode_or_name(repo, change):
    script = '#!/bin/sh\ntest ! -x "$1" && test "$1" != B.txt\n'
    write_scripts(repo, {"plain.sh": script})
    repo.commit(config(local("plain", "plain.sh", "script", files="txt$")) | {"a.txt": "a\n"})
    repo.git(*change)
    done = repo.lintkit("check", "--staged")
    assert done.status == 1 and "on the base too" not in done.out


def test_a_fix_that_ruffs_settings_ask_for_has_its_code_too(repo):
    hook = config(real("ruff-check", "ruff check --select=F", types=["python"]))
    repo.branch(hook | {"ruff.toml": "fix = true\n"}, {"a.py": "import os\nx = 1\n"})
    findings = repo.check().json["findings"]
    assert [(one["code"], "mends" in one) for one in findings] == [("F401", False), ("F401", True)]


def test_a_repository_that_cannot_be_fetched_is_one_message_that_names_its_hooks(repo, tmp_path):
    hooks = [{"id": "one"}, {"id": "two"}]
    repo.commit(config({"repo": (tmp_path / "gone").as_uri(), "rev": "v1", "hooks": hooks}))
    [line] = [one for one in repo.lintkit("check", "--all").out.split("\n") if "not judged" in one]
    assert line.endswith("does not appear to be a git repository [one, two]")
