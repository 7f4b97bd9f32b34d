"""What the well-known pre-commit hooks do, in lintkit's terms."""

from typing import NamedTuple

#: The suffixes of the file types that pre-commit's `types` names.
TYPES = {
    "python": (".py", ),
    "pyi": (".pyi", ),
    "cython": (".pyx", ".pxd", ".pxi"),
    "jupyter": (".ipynb", ),
    "c": (".c", ".h"),
    "c++": (
        ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp", ".ino",
        ".cppm", ".ixx", ".mm"
    ),
    "header": (".h", ".hh", ".hpp", ".hxx"),
    "cuda": (".cu", ".cuh"),
    "c#": (".cs", ),
    "java": (".java", ),
    "javascript": (".js", ".mjs", ".cjs"),
    "json": (".json", ),
    "objective-c": (".m", ),
    "objective-c++": (".mm", ),
    "proto": (".proto", ),
    "textproto": (".textproto", ".txtpb"),
    "metal": (".metal", ),
}  # yapf: disable
#: A config lists these even before the first such file exists, so that it will be judged.
COMMON_SUFFIXES = frozenset({".py", ".pyi", ".c", ".cc", ".cpp", ".h", ".hpp", ".cu", ".cuh"})
#: Every file that a tool could take has these.
GENERAL_TYPES = ("file", "text")


class Stock(NamedTuple):
    table: str  # its name in lintkit.toml
    package: str
    #: The names of the hook repositories whose tags are the package's versions.
    repositories: tuple[str, ...]
    #: The types that it takes unless the config names others.
    types: tuple[str, ...]
    #: `format` or `lint`, and the words before and after the hook's own `args`. None if built in.
    key: str | None = None
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    in_place: bool = False


_PYTHON, _C = ("python", "pyi"), ("c", "c++", "cuda")
_STDIN = "--stdin-filename", "{path}", "-"
_RUFF = Stock(
    "ruff", "ruff", ("ruff-pre-commit", ), _PYTHON, "lint",
    ("ruff", "check", "--no-fix", "--force-exclude", "--output-format=concise"), _STDIN
)
_BLACK = Stock(
    "black", "black", ("black", "black-pre-commit-mirror"), _PYTHON, "format", ("black", "-q"),
    _STDIN
)
#: By the id of the hook.
STOCK = {
    "yapf": Stock("yapf", "yapf", ("yapf", "mirrors-yapf"), ("python", )),
    "yapf-diff": Stock("yapf", "yapf", ("yapf", ), ("python", )),
    "clang-format": Stock(
        "clang-format", "clang-format", ("mirrors-clang-format", "clang-format-hook"), _C
    ),
    "black": _BLACK,
    "black-jupyter": _BLACK,
    "isort": Stock(
        "isort", "isort", ("isort", "mirrors-isort"), (*_PYTHON, "cython"), "format",
        ("isort", "--filter-files"), ("{path}", ), in_place=True
    ),
    "flake8": Stock(
        "flake8", "flake8", ("flake8", ), ("python", ), "lint", ("flake8", ),
        ("--stdin-display-name", "{path}", "-")
    ),
    "ruff": _RUFF,
    "ruff-check": _RUFF,
    "ruff-format": _RUFF._replace(
        table="ruff-format", key="format", before=("ruff", "format", "--force-exclude")
    ),
    "cpplint": Stock(
        "cpplint", "cpplint", ("cpplint", "mirrors-cpplint"), _C, "lint", ("cpplint", "--quiet"),
        ("{path}", )
    ),
}  # yapf: disable
#: The other types that the clang-format mirror takes, unless the config names its own.
MIRROR_TYPES = ("c#", "java", "javascript", "json", "objective-c", "proto", "textproto", "metal")
#: Options that say whether to write or how to report, which would break lintkit's command.
REPORTING_FLAGS = frozenset({
    "--fix", "--fix-only", "--unsafe-fixes", "--show-fixes", "--exit-non-zero-on-fix",
    "--exit-non-zero-on-format", "--check", "--check-only", "--diff", "--verbose", "-v",
    "--statistics", "--count", "--show-source", "--recursive",
})  # yapf: disable
REPORTING_OPTIONS = ("--output-format", "--format", "--output")
