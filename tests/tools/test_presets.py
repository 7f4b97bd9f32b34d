"""The quirks of single presets, with the real tools."""

import importlib.metadata
import json

import pytest

from tests.support import needs
from tests.support.repo import LINTKIT
from tests.support.tools import config, preset

COMPLEX = "def f(a):\n" + "".join(f"    if a == {n}:\n        return {n}\n" for n in range(6))


def notebook(source):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"source": [line]} for line in source]
    return json.dumps(
        {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    )


def test_a_python_formatter_takes_the_place_of_yapf(repo):
    repo.write({"lintkit.toml": preset("black"), "a.py": "a = 1\n"})
    assert repo.check().json["checked"] == {"clang-format": 0, "black": 1}


@pytest.mark.parametrize("app", ["", "other = 1\n"])
def test_mypy_fails_a_call_that_another_files_change_made_wrong(repo, app):
    call = "from lib import f\nf(1)\nold: int = ''\n"
    repo.branch(config(preset("mypy")) | {"lib.py": "def f(a: int) -> None: ...\n", "app.py": call})
    repo.write({"lib.py": "def f(a: str) -> None: ...\n", "app.py": call + app})
    [finding] = repo.check().json["findings"]
    assert (finding["path"], finding["line"]) == ("app.py", 2)
    assert finding["message"].startswith("Argument 1")


@pytest.mark.parametrize(
    "files", [{"mypy.ini": "[mypy]\nplugins = absent\n"}, {"gen/b.py": "def (:\n"}]
)
def test_mypy_that_cannot_start_has_judged_nothing(repo, files):
    repo.branch(config(preset("mypy"), top='exclude = ["gen/"]') | {"gen/b.py": ""} | files)
    repo.write({"a.py": "import gen.b\n"})
    done = repo.check()
    assert (done.status, len(done.json["errors"]), done.json["checked"]) == (2, 1, {"mypy": 0})


def test_a_note_is_no_finding(repo):
    repo.write(config(preset("mypy")) | {"a.py": "reveal_type(1)\n"})
    done = repo.check()
    assert (done.status, done.places, done.json["checked"]) == (0, [], {"mypy": 1})


def test_a_syntax_error_stops_flake8_and_repairing_it_answers_for_the_changed_lines(repo):
    broken = "import os\nx = (\n"
    repo.branch(config(preset("flake8")) | {"a.py": broken, "b.py": ""})
    repo.write({"a.py": "print(new)\n" + broken, "b.py": "import os\n"})
    done = repo.check()
    assert (done.status, done.json["errors"][0]["path"], done.places) == (2, "a.py", [("b.py", 1)])
    repo.write({"a.py": "import os\nx = y\n", "b.py": ""})
    assert repo.check().places == [("a.py", 2)]


def test_a_file_that_stops_black_is_found_among_the_others(repo):
    repo.write(config(preset("black")) | {"a.py": "a=1\n", "b.py": "def (:\n", "c.py": "c=1\n"})
    done = repo.check()
    assert [error["path"] for error in done.json["errors"]] == ["b.py"]
    assert done.places == [("a.py", 1), ("c.py", 1)]


def test_a_plug_ins_settings_hold_and_the_cache_follows_them(repo):
    repo.write(config(preset("flake8", 'requires = ["Flake8-pyproject"]')) | {"a.py": COMPLEX})
    assert repo.check().status == 0
    repo.write({"pyproject.toml": "[tool.flake8]\nmax-complexity = 3\n"})
    assert repo.check().json["findings"][0]["code"] == "C901"


def test_a_package_that_becomes_first_party_fails_its_importer(repo):
    imports = "import aaa\nimport numpy\n"
    repo.branch(config(preset("isort")) | {"a.py": imports}, {"a.py": imports + "\nx = 1\n"})
    assert repo.check().status == 0
    repo.write({"aaa/__init__.py": ""})
    assert repo.check().places == [("a.py", 1)]


@needs.posix
def test_the_cache_follows_a_tools_variables(repo):
    repo.write(config(preset("shellcheck")) | {"a.sh": "#!/bin/sh\necho $1\n"})
    assert repo.check(env={"SHELLCHECK_OPTS": "-e SC2086"}).status == 0
    assert repo.check().status == 1


@needs.posix
def test_ruff_sees_real_modes(repo):
    repo.write(config(preset("ruff", 'args = ["--select=EXE"]')) | {"a.py": "#!/usr/bin/python\n"})
    assert repo.check().json["findings"][0]["code"] == "EXE001"
    (repo.path / "a.py").chmod(0o755)
    repo.stage({})
    assert repo.check().status == 0


def test_ruffs_safe_fixes_are_applied_together(repo):
    old = "from typing import List\n\na: List[int] = []\n"
    table = preset("ruff", 'args = ["--select=UP006,F", "--target-version=py311"]')
    repo.branch(config(table) | {"a.py": old})
    repo.write(
        {"a.py": old.replace("import List", "import Dict, List") + "b: Dict[int, int] = {}\n"}
    )
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.py") == "a: list[int] = []\nb: dict[int, int] = {}\n"


def test_a_preset_that_exits_0_gives_warnings(repo):
    repo.write(config(preset("ruff", 'args = ["--exit-zero"]')) | {"a.py": "print(a)\n"})
    done = repo.check()
    assert done.status == 0 and [one["level"] for one in done.json["findings"]] == ["warning"]


def test_ruff_takes_notebooks(repo):
    repo.branch(config(preset("ruff")) | {"a.ipynb": notebook(["print(old)"])})
    repo.write({"a.ipynb": notebook(["x = 1", "print(old)"])})
    assert repo.check().status == 0
    repo.write({"a.ipynb": notebook(["print(new)", "print(old)"])})
    [finding] = repo.check().json["findings"]
    assert finding["path"] == "a.ipynb" and "`new`" in finding["message"]


def test_a_problem_that_got_smaller_is_the_same_problem(repo):
    flake8 = preset("flake8", 'args = ["--max-complexity=2"]')
    pylint = preset("pylint", 'args = ["--max-module-lines=3"]')
    repo.branch(config(flake8, pylint) | {"a.py": COMPLEX})
    repo.write({"a.py": COMPLEX.rpartition("    if")[0]})
    assert repo.check().status == 0
    assert {"C901", "C0302"} <= {one["code"] for one in repo.check("--all").json["findings"]}


def test_a_message_that_names_another_line_stays_old_when_that_moves(repo):
    twice = "// Copyright\n#include <map>\n#include <map>\n"
    repo.branch(config(preset("cpplint")) | {"a.cc": twice}, {"a.cc": f"// New\n{twice}"})
    assert (repo.check().status, repo.check("--all").status) == (0, 1)


def test_a_tool_sees_the_name_of_the_users_folder(repo):
    guard = "// Copyright\n#ifndef REPO_A_H_\n#define REPO_A_H_\n#endif  // REPO_A_H_\n"
    repo.write(config(preset("cpplint")) | {"CPPLINT.cfg": "root=..\n", "a.h": guard})
    assert repo.check().status == 0


def test_loosening_passes_and_tightening_brings_only_the_new_problems(repo):
    text = "import os\nvalue = 'twenty-four'\n"
    repo.branch(config(preset("flake8")) | {"a.py": text, ".flake8": "[flake8]\n"})
    repo.write({".flake8": "[flake8]\nmax-line-length = 120\n"})
    assert repo.check().status == 0
    repo.write({".flake8": "[flake8]\nmax-line-length = 15\n"})
    assert repo.check().places == [("a.py", 2)]


def test_adopting_a_linter_fails_nobody(repo):
    old, new = "teh\n", "recieve\n"
    repo.branch(config() | {"a.md": old, "b.md": old}, config(preset("codespell")))
    done = repo.lintkit("check")
    assert done.status == 0 and "codespell now covers files" in done.out
    repo.write({"b.md": old + new})
    assert repo.check().places == [("b.md", 2)]


def test_a_package_beside_lintkit_is_not_used_for_a_linter(repo):
    beside = importlib.metadata.version("msgspec")
    table = f'[tools.schema]\nrequires = ["msgspec=={beside}"]\ninclude = ["*.txt"]\n'
    table += 'lint = ["python", "-c", "import pytest"]\n'
    repo.write(config(table) | {"a.txt": ""})
    assert "No module named 'pytest'" in repo.run(LINTKIT, "check").out


def test_a_file_under_blacks_force_exclude_is_skipped(repo):
    on_stdin = 'format = ["black", "-q", "--stdin-filename", "{path}", "-"]'
    repo.write({"pyproject.toml": "[tool.black]\nforce-exclude = 'gen'\n", "gen/a.py": "a=1\n"})
    for more in ("", on_stdin):
        repo.write(config(preset("black", more, "24.10.0")))
        assert repo.check().status == 0


@pytest.mark.parametrize(
    "name, setting, text",
    [
        ("black", "line-length = 120", f"x = [{'1, ' * 35}1]\n"),
        ("isort", "force_single_line = true", "from os import path\nfrom os import sep\n"),
    ],
)
def test_a_file_has_its_nearest_settings_whatever_is_judged_with_it(repo, name, setting, text):
    files = {
        "a.py": "a = 1\n",
        "sub/b.py": text,
        "sub/pyproject.toml": f"[tool.{name}]\n{setting}\n",
    }
    repo.write(config(preset(name)) | files)
    assert repo.check("--all", "--no-cache").status == 0
    repo.write({"a.py": text})
    assert {path for path, _ in repo.check("--all", "--no-cache").places} == {"a.py"}


def test_shellcheck_can_take_the_whole_project(repo):
    repo.write(config(preset("shellcheck", 'scope = "project"')) | {"a.sh": "#!/bin/sh\necho $1\n"})
    assert repo.check().places == [("a.sh", 2)]


def test_syntax_that_mypy_objects_to_and_gets_past_is_an_ordinary_message(repo):
    old = "a = {(1, ): 1}\na[*[1]] = 1\n"
    table = preset("mypy", 'args = ["--python-version=3.10"]')
    repo.branch(config(table) | {"a.py": old}, {"a.py": f"{old}b: int = ''\n"})
    done = repo.check()
    assert (done.status, done.places) == (1, [("a.py", 3)])


def test_mending_one_mypy_error_does_not_make_the_next_new(repo):
    """mypy's advice on missing imports comes with the first of them alone."""
    repo.branch(
        config(preset("mypy")) | {"a.py": "import one\nimport two\n"}, {"a.py": "import two\n"}
    )
    assert repo.check().status == 0
