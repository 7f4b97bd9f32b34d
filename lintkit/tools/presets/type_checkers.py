"""Holds the presets of type checkers, which judge a project as a whole."""

from msgspec.structs import replace

from lintkit.model.reach import Reach
from lintkit.tools.presets.preset import Mode, Preset
from lintkit.tools.presets.python_linters import PYTHON

# Unlike mypy, these look for packages in an environment that may not be their own.
_CHECKER = Preset(include=PYTHON, reach=Reach.ANYTHING, is_project_wide=True)
_PYRIGHT = replace(
    _CHECKER,
    modes=(Mode("--verifytypes|--createstub"), Mode("--warnings", {"warnings_fail": True})),
    other_form_options=("--outputjson",),
    patterns=(
        r"  (?P<path>.+?)(?::(?P<line>\d+):(?P<column>\d+) -|: ?)"
        r" (?P<level>error|warning|information): (?P<message>.*)",
    ),
    continuation=r" *\xa0.*|    .*",
    code=r" \((report\w+)\)$",
    noise=r"\S.*\.(pyi?|ipynb)|\d+ errors?, \d+ warnings?, .*",
    config_files=("/pyrightconfig.json", "/pyproject.toml"),
    extends=r"""(?m)^\W*extends"?\s*[=:]\s*["']([^"'\n]+)""",
    environment={"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"},  # or it asks PyPI for a newer release
)
# After a syntax error, tsc checks no types. These share its range of codes, but are not such.
_TYPE_ERRORS = "1192|1202|1203|1205|1208|1259|1295|1308|1343|1361|1371|1375|1378|1479|1484|1485"

TYPE_CHECKERS = {
    "mypy": replace(
        _CHECKER,
        program=("mypy",),
        package="mypy",
        lint=("mypy", "{paths}"),
        form_options=("--no-pretty", "--hide-error-context", "--no-color-output"),
        other_form_options=(
            "--pretty",
            "--show-error-context",
            "--color-output",
            "--output=",
            "-O=",
        ),
        counts_bytes=".*",
        has_notes=True,
        code=r"(?m)  \[([a-z-]+)\]$",
        fatal=r"(?i)^(syntax|invalid syntax)\b",
        stops_with_a_status=True,
        noise=r"Found \d+ errors? in .*|Success: .*|.*: note: (In .*|At top level):",
        reach=Reach.TREE,
        shadowed_by=".pyi",
        config_files=("/mypy.ini", "/.mypy.ini", "/pyproject.toml", "/setup.cfg"),
        variables=("MYPY",),
    ),
    "pyright": replace(
        _PYRIGHT, program=("pyright",), package="pyright[nodejs]", lint=("pyright", "{paths}")
    ),
    "basedpyright": replace(
        _PYRIGHT,
        program=("basedpyright",),
        package="basedpyright",
        lint=("basedpyright", "{paths}"),
        form_variables={"GITHUB_ACTIONS": ""},  # or it prints workflow commands
        warnings_fail=True,
        rewrites=True,  # its baseline file
    ),
    "ty": replace(
        _CHECKER,
        program=("ty", "check"),
        package="ty",
        lint=("ty", "check", "{paths}"),
        form_options=("--output-format=concise",),
        form_variables={"TY_OUTPUT_FORMAT": "concise"},
        other_form_options=("--output-format=",),
        patterns=(
            r"(?P<path>.+?)(?::cell \d+:\d+:\d+|:(?P<line>\d+):(?P<column>\d+))?: "
            r"(?P<level>error|warning|info)\[(?P<code>[\w-]+)\] (?P<message>.*)",
        ),
        noise=r"Found \d+ diagnostics?.*|All checks passed!|WARN .*",
        warnings_fail=True,
        fix_flags=("--fix",),
        rewrites=True,
        config_files=("/ty.toml", "/pyproject.toml"),
        project_keys=("requires-python",),
    ),
    "pyrefly": replace(
        _CHECKER,
        program=("pyrefly", "check"),
        modes=(Mode("--suppress-errors|--remove-unused-ignores(=.*)?|--update-baseline"),),
        package="pyrefly",
        lint=("pyrefly", "check", "{paths}"),
        form_options=("--output-format=min-text",),
        other_form_options=("--output-format=",),
        patterns=(
            r" ?(?P<level>ERROR|WARN|INFO) (?P<path>.+?)"
            r"(?:#\d+:[\d:-]+|:(?P<line>\d+):(?P<column>\d+)(?:-[\d:]+)?): "
            r"(?P<message>.*) \[(?P<code>[\w-]+)\]$",
            r"(?P<fatal>Fatal configuration error)",
        ),
        noise=r" INFO .*|No `pyrefly.toml` found.*|Run `pyrefly init`.*|Docs: https:.*",
        warnings_fail=True,
        config_files=("pyrefly.toml", "pyproject.toml"),
    ),
    "tsc": replace(
        _CHECKER,
        program=("tsc",),
        lint=("tsc", "{paths}"),
        include=(),
        form_options=("--pretty", "false"),
        other_form_options=("--pretty",),
        leading_options=("--build", "-b"),
        patterns=(
            r"(?P<path>.+?(?P<fatal>\.json)?)\((?P<line>\d+),(?P<column>\d+)\): "
            r"error (?P<code>TS\d+): (?P<message>.*)",
            r"(?P<fatal>error) (?P<code>TS\d+): (?P<message>.*)",
        ),
        continuation=r"  .*",
        fatal=rf"^TS((?!{_TYPE_ERRORS})1\d{{3}}|170(02|08|14|15)|2657)\b",
        noise=r"Found \d+ errors?\b.*",
        exit_codes=(1, 2),
        rewrites=True,  # what it emits
        config_files=("tsconfig.json",),
        extends=r'"extends"\s*:\s*("[^"]*"|\[[^]]*\])',
    ),
}
