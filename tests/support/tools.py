"""Configs for presets, and for scripts that stand for a project's own tools."""

import json
import sys

VERSIONS = {
    "black": "26.12.0",
    "isort": "9.0.2",
    "ruff": "0.17.8",
    "ruff-format": "0.17.8",
    "flake8": "7.5.0",
    "pylint": "4.2.2",
    "mypy": "2.5.0",
    "cpplint": "2.0.2",
    "codespell": "2.4.3",
    "typos": "1.54.1",
    "shellcheck": "0.12.0",
    "cmake-format": "0.6.13",
    "mdformat": "1.0.0",
    "pyupgrade": "3.22.0",
    "clang-tidy": "23.1.8",
    "gersemi": "0.30.3",
    "pyflakes": "4.1.0",
    "bandit": "1.9.4",
    "cython-lint": "0.22.1",
    "pyright": "1.1.414",
    "basedpyright": "1.40.2",
    "ty": "1.5.0",
    "pyrefly": "1.5.3",
    "cppcheck": "1.5.3",
    "cmake-lint": "0.6.13",
    "sphinx-lint": "1.1.0",
    "yamllint": "1.38.0",
    "zizmor": "1.34.0",
}
NO_BUILT_INS = "[tools.yapf]\nenabled = false\n[tools.clang-format]\nenabled = false\n"
FIND_BAD = """import sys
found = [
    f"{path}:{number}: bad word" for path in sys.argv[1:]
    for number, line in enumerate(open(path), 1) if "bad" in line
]
print(*found, sep="\\n")
sys.exit(bool(found))
"""


def preset(name, more="", version=None):
    return f'[tools.{name}]\nversion = "{version or VERSIONS[name]}"\n{more}\n'


def config(*tables, top=""):
    return {"lintkit.toml": f"{top}\n{NO_BUILT_INS}{''.join(tables)}"}


def script_command(name, *words):
    return json.dumps([sys.executable, "-S", f"ci/{name}.py", *words])


def script(name="mine", kind="lint", words=("{paths}",), more="", include="*.txt"):
    """The table of the script ci/NAME.py."""
    command = script_command(name, *words)
    return f'[tools.{name}]\n{kind} = {command}\ninclude = ["{include}"]\n{more}\n'


def replacing(old, new):
    """A script that rewrites the files that it is given."""
    return (
        "import pathlib, sys\nfor path in map(pathlib.Path, sys.argv[1:]):\n"
        f"    path.write_bytes(path.read_bytes().replace({old.encode()!r}, {new.encode()!r}))\n"
    )


def found(done):
    return [(one["check"], one["path"], one["line"]) for one in done.json["findings"]]
