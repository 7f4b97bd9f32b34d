"""Holds the presets of linters for Python and Cython."""

from msgspec.structs import replace

from lintkit.model.reach import Reach
from lintkit.tools.presets import json_forms
from lintkit.tools.presets.preset import Mode, Preset

PYTHON = ("*.py", "*.pyi")
_PLACE = r"(?P<path>.+?):(?P<line>\d+):(?:(?P<column>\d+):?)? "
# The line of source, and a caret below it.
_QUOTE = r"\n.*\n[ \t]*\^$"

#: What ruff's linter and its formatter share.
RUFF = Preset(
    package="ruff",
    include=(*PYTHON, "*.ipynb"),
    rewrites=True,
    may_empty_files=True,
    config_files=(".ruff.toml", "ruff.toml", "pyproject.toml"),
    project_keys=("requires-python",),
    extends=r"""(?m)^\s*extend\s*=\s*["']([^"'\n]+)""",
    boundary=("ruff.toml", 'src = ["{root}", "{root}/src"]\n'),
    variables=("RUFF_",),
    # Its own cache goes on using a verdict when a module becomes first-party.
    environment={"RUFF_NO_CACHE": "true"},
    files_per_start=1000,
)

PYTHON_LINTERS = {
    "ruff": replace(
        RUFF,
        program=("ruff",),
        modes=(
            Mode("analyze|clean|config|--diff|--statistics"),
            Mode("check", {"no_fix_flag": "--no-fix"}),
        ),
        lint=("ruff", "check", "--no-fix", "--force-exclude", "{paths}"),
        fix=("ruff", "check", "--fix-only", "--force-exclude", "{paths}"),
        # A release that is too old for the variable prints `path:line:column: CODE text`.
        form_variables={"RUFF_OUTPUT_FORMAT": "json-lines"},
        other_form_options=("--output-format=", "--format="),
        json_form=json_forms.Ruff,
        code=r"^([A-Z]+\d{3,4}) (?:\[\*\] )?",
        fatal=r"^(E999|E902|SyntaxError|invalid-syntax)\b",
        measure=r"^(?:C901|PLR\d+) .*\((\d+) ?[>/] ?\d+\)",
        noise=r"warning: .*|  - '.*' -> '.*'|Found \d+ errors?\b.*|\[\*\] \d+ .*",
        fix_flags=("--fix",),
        finds_modules=True,
    ),
    "flake8": Preset(
        program=("flake8",),
        package="flake8",
        lint=("flake8", "{paths}"),
        include=("*.py",),
        form_options=("--format=default",),
        other_form_options=("--format=", "--show-source", "--quiet", "-q"),
        patterns=(rf"{_PLACE}(?P<code>[A-Z]+\d+) (?P<message>.*)(?:{_QUOTE})?",),
        noise=r"\d+( +[A-Z]+\d+ .*)?",  # `count` and `statistics`
        counts_bytes=r"[BCFN]\d+",
        fatal=r"^E(999|902)\b",
        measure=r"^(?:C901 .* is too complex \(|CCR001 .* too high \()(\d+)",
        config_files=("/setup.cfg", "/tox.ini", "/.flake8", "/pyproject.toml"),
        local_code=r"local-plugins\]",
        harmless_plug_ins=(
            *("flake8", "mccabe", "pycodestyle", "pyflakes", "pydocstyle", "pep8-naming"),
            *("flake8-2020", "flake8-bugbear", "flake8-builtins", "flake8-comprehensions"),
            *("flake8-debugger", "flake8-docstrings", "flake8-implicit-str-concat"),
            *("flake8-print", "flake8-pyi", "flake8-pyproject", "flake8-quotes", "flake8-simplify"),
        ),
        files_per_start=1000,
    ),
    "pyflakes": Preset(
        program=("pyflakes",),
        package="pyflakes",
        lint=("pyflakes", "{paths}"),
        include=("*.py",),
        patterns=(
            rf"{_PLACE}(?P<message>.*)(?P<fatal>{_QUOTE})?",
            r"(?P<path>.+?): (?P<message>(?P<fatal>problem decoding source))$",
        ),
        counts_bytes=".*",
        fatal="^source code string cannot contain null bytes",
        variables=("PYFLAKES_",),
        files_per_start=20,
    ),
    "pylint": Preset(
        program=("pylint",),
        package="pylint",
        lint=("pylint", "--persistent=n", "{paths}"),
        include=("*.py",),
        form_options=("--output-format=json",),
        other_form_options=("--output-format=", "-f=", "--msg-template="),
        json_form=json_forms.Pylint,
        first_column=0,
        counts_bytes=".*",
        code=r"^([A-Z]\d{4}): ",
        fatal=r"^(E0001|F\d{4})\b",
        measure=r"^(?:R\d+ Too many .*\(|R1260 .* rating is )(\d+)",
        noise=r"\*+ Module .*|-+|Your code has been rated.*",
        # A bit for each kind of message. The first is for fatal ones, and for `fail-on`.
        exit_codes=tuple(range(1, 32)),
        reach=Reach.TREE,
        is_serial=True,
        config_files=(
            "/pylintrc",
            "/.pylintrc",
            "/pylintrc.toml",
            "/.pylintrc.toml",
            "/pyproject.toml",
            "/setup.cfg",
            "/tox.ini",
        ),
        variables=("PYLINT",),
    ),
    "bandit": Preset(
        program=("bandit",),
        # It compares with a baseline by other rules, and a folder may have settings of its own.
        modes=(Mode("-b|--baseline(=.*)?"), Mode("-r|--recursive", {"reach": Reach.TREE})),
        package="bandit[toml]",
        lint=("bandit", "--quiet", "{paths}"),
        include=("*.py",),
        form_options=("--format=json",),
        other_form_options=("--format=", "-f=", "--msg-template="),
        json_form=json_forms.Bandit,
        first_column=0,
        counts_bytes=".*",
        noise=r"\[\w+\]\t(INFO|WARNING)\t.*|Working\.\.\. .*|\d+ \[[\d. ]*\]",
        files_per_start=20,
    ),
    "cython-lint": Preset(
        program=("cython-lint",),
        package="cython-lint",
        lint=("cython-lint", "{paths}"),
        include=("*.pyx", "*.pxd", "*.pxi"),
        patterns=(
            rf"{_PLACE}(?:(?P<code>[EW]\d{{3}}) )?(?P<message>.*)",
            r"(?P<message>(?P<fatal>Skipping file) (?P<path>.+?), as it cannot be parsed.*)",
        ),
        reach=Reach.TREE,  # it follows `include`
        config_files=("pyproject.toml",),
        has_one_config_a_call=True,
        files_per_start=10,
    ),
}
