"""What holds for every preset, with the real tool."""

import re
from typing import NamedTuple

import pytest

from lintkit.config.preset_names import FORMATTER_PRESETS, HOOK_PRESET_NAMES, PRESET_NAMES
from lintkit.tools.presets.table import ALL_PRESETS, PRESETS
from tests.support import hooks, needs
from tests.support.repo import LINTKIT
from tests.support.tools import config, preset

WORKFLOW = ".github/workflows/a.yml"
JOB = "on: push\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
INJECTION = '      - run: echo "${{ github.event.head_commit.message }}"\n'
RULES = {"eslint.config.mjs": 'export default [{ rules: { "no-undef": "error" } }];\n'}


class Linter(NamedTuple):
    path: str
    old: str  # a text with a problem
    new: str  # a line with another
    code: str | None
    column: int | None
    broken: dict  # files with which it cannot finish
    #: Arguments that choose a form of output which the preset does not read.
    args: tuple = ()
    settings: dict = {}  # noqa: RUF012
    harmless: str = "# note\n"


def python(code, column, broken=None, *args, **more):
    broken = broken or {"a.py": "def (:\n"}
    return Linter("a.py", "print(old)\n", "print(new)\n", code, column, broken, args, **more)


def markdown(broken, *args):
    new = "[b](#nowhere)\n"
    return Linter("a.md", "# A\n\n```\na\n```\n\n", new, "MD051", 1, broken, args, harmless="A\n")


def workflow(new, code, column, *args):
    return Linter(WORKFLOW, JOB + INJECTION, new, code, column, {WORKFLOW: "on: [\n"}, args)


LINTERS = {
    "ruff": python("F821", 7, None, "--output-format", "grouped"),
    "flake8": python(
        "F821",
        7,
        settings={".flake8": "[flake8]\nformat=pylint\nshow-source=1\nstatistics=1\ncount=1\n"},
    ),
    "pyflakes": python(None, 7),
    "pylint": python("E0602", 7, None, "-f", "colorized", "--reports=y"),
    "bandit": Linter(
        "a.py", "assert 1\n", "eval('1')\n", "B307", 1, {"b.yml": "["}, ("-fcsv", "-c", "b.yml"),
        {"b.yml": "skips: []\n"},
    ),
    "cython-lint": Linter("a.pyx", "import os\n", "a = 1 \n", "W291", 6, {"a.pyx": "cdef (\n"}),
    "mypy": python(
        "name-defined", None, settings={"mypy.ini": "[mypy]\npretty=1\nshow_error_context=1\n"}
    ),
    "pyright": python("reportUndefinedVariable", 7, {"pyrightconfig.json": "{"}, "--outputjson"),
    "basedpyright": Linter(
        "a.py", "print(old)\n", "new: int = ''\n", "reportAssignmentType", 12,
        {"pyrightconfig.json": "{"},
    ),
    "ty": python("unresolved-reference", 7, {"ty.toml": "["}, "--output-format=gitlab"),
    "pyrefly": python("unknown-name", 7, {"pyrefly.toml": "["}, "--output-format", "json"),
    "tsc": Linter(
        "a.ts", 'let a: { b: 1 } = { b: "" } as { b: string };\n', 'let c: 1 = "";\n', "TS2322", 5,
        {"a.ts": "f(\n"}, ("--noEmit", "--pretty", "true"), harmless="// note\n",
    ),
    "eslint": Linter(
        "a.js", "old();\n", "fresh();\n", "no-undef", 1, {"a.js": "f(\n"}, ("-f", "html"), RULES,
        "// note\n",
    ),
    "cpplint": Linter(
        "a.cc", "int a; \n", "long b;\n", "runtime/int", None, {}, ("--output=vs7",),
        harmless="// note\n",
    ),
    "cppcheck": Linter(
        "a.cc", "int f() { return 1 / 0; }\n", "void g() { int a[1]; a[1] = 0; }\n",
        "arrayIndexOutOfBounds", 23, {"a.cc": "void f( {\n"}, ("--xml",), harmless="// note\n",
    ),
    "cmake-lint": Linter(
        "a.cmake", f"#{'a' * 90}\n\n", "function(name)\nendfunction()\n", "C0111", 1,
        {"a.cmake": "f(\n"},
    ),
    "codespell": Linter(
        "a.md", "teh\n", "recieve\n", None, None, {".codespellrc": "?"}, ("-C1", "-s", "--count")
    ),
    "typos": Linter("a.md", "teh\n", "recieve\n", None, 1, {"typos.toml": "["}, ("--format=long",)),
    "sphinx-lint": Linter("a.rst", "a \n", "b \n", "trailing-whitespace", None, {"a.rst": b"\xff"}),
    "markdownlint": markdown({".markdownlintrc": "{"}, "--json"),
    "markdownlint-cli2": markdown({".markdownlint-cli2.jsonc": "{"}),
    "shellcheck": Linter(
        "a.sh", "echo $1\n", "echo $2\n", "SC2086", 6, {"a.sh": "if\n"}, ("-ftty",)
    ),
    "yamllint": Linter(
        "a.yml", "---\na: 1 \n", "b:  1\n", "colons", 4, {"a.yml": "a: [\n"}, ("-f", "github")
    ),
    "actionlint": workflow("      - uses: a\n", "action", 15, "-format", "{{json .}}"),
    "zizmor": workflow("      - uses: a/b@v1\n", "unpinned-uses", 15, "-o", "--format=plain"),
}  # fmt: skip
# The file, a text to leave alone, a text to format, and that one's fix.
FORMATTERS = {
    "black": ("a.py", "a=1\n", "b='x'\n", 'b = "x"\n'),
    "ruff-format": ("a.py", "a=1\n", "b='x'\n", 'b = "x"\n'),
    "isort": ("a.py", "", "import sys\nimport os\n", "import os\nimport sys\n"),
    "pyupgrade": ("a.py", "", "b = set([1])\n", "b = {1}\n"),
    "mdformat": ("a.md", "Old   \n\n", "#   New\n", "# New\n"),
    "cmake-format": ("a.cmake", "set( a 1)\n", "set( b 2)\n", "set(b 2)\n"),
    "gersemi": ("a.cmake", "set( a 1)\n", "set( b 2)\n", "set(b 2)\n"),
    "prettier": ("a.js", "a( 1 );\n", "b( 2 );\n", "b(2);\n"),
}


def cases(names):
    """actionlint's package on PyPI downloads its program, so the tests take that from PATH."""
    marks = {name: needs.programs("node") for name in ALL_PRESETS.keys() - PRESETS.keys()}
    marks["actionlint"] = needs.programs("actionlint")
    return [pytest.param(name, marks=marks.get(name, ())) for name in names]


def using(name, path, args=(), version=None):
    """Gives the config that runs a tool: a table if it is on PyPI, and otherwise a hook."""
    if name not in PRESETS:
        keys = {"additional_dependencies": hooks.NODE_TOOLS, "files": path, "args": list(args)}
        return hooks.config(hooks.local(name, name, "node", **keys))
    more = f"args = {list(args)}"
    return config(
        f"[tools.{name}]\n{more}" if name == "actionlint" else preset(name, more, version)
    )


def branch(repo, name, version=None):
    case = LINTERS[name]
    repo.branch(using(name, case.path, case.args, version) | case.settings | {case.path: case.old})
    return case


def test_a_release_that_is_too_old_for_lintkits_python_can_have_another(repo):
    case = LINTERS["flake8"]
    table = preset("flake8", 'requires = ["python<3.14"]', "5.0.4")
    repo.branch(config(table) | {case.path: case.old}, {case.path: case.old + case.new})
    assert [one["code"] for one in repo.check().json["findings"]] == [case.code]


def test_a_hook_gets_a_python_that_its_tool_runs_on(repo):
    keys = {"additional_dependencies": ["cmakelang==0.6.13"], "files": "cmake$"}
    repo.branch(hooks.config(hooks.local("cmake", "cmake-format -i", "python", **keys)))
    repo.stage({"a.cmake": "set( a 1)\n"})
    assert repo.check().places == [("a.cmake", 1)]


def test_every_preset_is_named_and_tested():
    assert ALL_PRESETS.keys() == set(HOOK_PRESET_NAMES) == {*LINTERS, *FORMATTERS, "clang-tidy"}
    assert PRESETS.keys() == set(PRESET_NAMES)
    assert FORMATTERS.keys() & PRESETS.keys() == set(FORMATTER_PRESETS)


@pytest.mark.parametrize("name", cases(LINTERS))
def test_a_linter_fails_for_the_new_problem_alone(repo, name):
    case = branch(repo, name)
    repo.write({case.path: case.old + case.harmless})
    done = repo.check(env={"FORCE_COLOR": "1"})
    assert (done.status, done.places) == (0, []), done
    repo.write({case.path: case.old + case.new})
    done = repo.check()
    said = [(one["path"], one["line"], one["column"], one["code"]) for one in done.json["findings"]]
    expected = case.path, case.old.count("\n") + 1, case.column, case.code
    assert (done.status, said) == (1, [expected]), done
    assert not re.search(rf"^{case.code}|[(\[]{case.code}", done.json["findings"][0]["message"])


@pytest.mark.parametrize("name, version", [("ruff", "0.1.9"), ("zizmor", "1.7.0")])
def test_an_early_release_is_read_too(repo, name, version):
    case = branch(repo, name, version)
    repo.write({case.path: case.old + case.new})
    assert [one["code"] for one in repo.check().json["findings"]] == [case.code]


@pytest.mark.parametrize("name", cases(name for name in LINTERS if LINTERS[name].broken))
def test_a_linter_that_cannot_finish_has_judged_nothing(repo, name):
    case = LINTERS[name]
    repo.write(using(name, case.path, case.args) | case.settings | {case.path: case.old})
    repo.write(case.broken)
    done = repo.run(LINTKIT, "check", "--all")  # the tool may print a traceback
    assert done.status == 2 and "not judged" in done.out, done


@pytest.mark.parametrize("name", cases(FORMATTERS))
def test_a_formatter_fixes_the_new_lines_alone(repo, name):
    path, old, new, fixed = FORMATTERS[name]
    args = ["--write"] if name == "prettier" else []
    repo.branch(using(name, path, args) | {path: old}, {path: old + new})
    done = repo.lintkit("fix")
    assert (done.status, repo.read(path)) == (0, old + fixed), done


@pytest.mark.parametrize("name", cases(["gersemi", "prettier"]))
def test_a_formatter_that_cannot_parse_a_file_has_not_judged_it(repo, name):
    path = FORMATTERS[name][0]
    repo.write(using(name, path, ["--write"] if name == "prettier" else []) | {path: "f(\n"})
    done = repo.check("--all")
    assert (done.status, [one["path"] for one in done.json["errors"]]) == (2, [path]), done
