"""Holds the presets of formatters."""

from msgspec.structs import replace

from lintkit.model.reach import Reach
from lintkit.tools.presets.preset import Preset
from lintkit.tools.presets.python_linters import PYTHON, RUFF

CMAKE = ("CMakeLists.txt", "*.cmake")
#: What cmake-format and cmake-lint share.
CMAKELANG = Preset(
    package="cmakelang[YAML]",
    python="<3.15",  # its lexer has groups in a `re.Scanner`
    include=CMAKE,
    config_files=(
        ".cmake-format",
        ".cmake-format.py",
        ".cmake-format.yaml",
        ".cmake-format.json",
        "cmake-format.py",
        "cmake-format.yaml",
        "cmake-format.json",
    ),
    local_code=r"(?m)^\W*include\b",
    boundary=(".cmake-format.py", ""),
)
_COUNT_OF_FILES = r"\d+ files? (would be|already formatted|reformatted|left unchanged).*"
_SCRIPTS = ("js", "cjs", "mjs", "ts", "cts", "mts")

_FORMATTERS = {
    "black": Preset(
        program=("black",),
        package="black",
        format=("black", "-q", "{paths}"),
        noise=_COUNT_OF_FILES,
        include=(*PYTHON, "*.ipynb"),
        notebook_extra="jupyter",
        may_empty_files=True,
        skips_silently=True,
        config_files=("pyproject.toml",),
        project_keys=("requires-python",),
        has_one_config_a_call=True,
        variables=("BLACK_",),
        files_per_start=1000,  # it starts processes of its own
    ),
    "isort": Preset(
        program=("isort",),
        package="isort",
        format=("isort", "--filter-files", "{paths}"),
        include=(*PYTHON, "*.pyx", "*.pxd"),
        trips_on_bom=True,
        config_files=(".isort.cfg", "pyproject.toml", "setup.cfg", "tox.ini", ".editorconfig"),
        finds_modules=True,
        reads=("__init__.py",),  # for namespace packages
        has_one_config_a_call=True,
        variables=("ISORT_",),
        files_per_start=40,
    ),
    "ruff-format": replace(
        RUFF,
        program=("ruff", "format"),
        format=("ruff", "format", "--force-exclude", "{paths}"),
        noise=_COUNT_OF_FILES,
        skips_silently=True,
    ),
    "cmake-format": replace(
        CMAKELANG, program=("cmake-format",), format=("cmake-format", "--in-place", "{paths}")
    ),
    "gersemi": Preset(
        program=("gersemi",),
        package="gersemi",
        format=("gersemi", "--in-place", "--no-cache", "{paths}"),
        include=CMAKE,
        reach=Reach.TREE,  # it reads the files that `definitions` names
        config_files=(".gersemirc",),
        has_one_config_a_call=True,
        boundary=(".gersemirc", ""),
        files_per_start=1000,  # it starts processes of its own
    ),
    "mdformat": Preset(
        program=("mdformat",),
        package="mdformat",
        format=("mdformat", "{paths}"),
        include=("*.md",),
        config_files=(".mdformat.toml", "pyproject.toml"),
        harmless_plug_ins=("mdformat",),
        boundary=(".mdformat.toml", ""),
    ),
    "prettier": Preset(
        program=("prettier",),
        may_empty_files=True,
        reach=Reach.TREE,  # its settings may be code
        config_files=(
            "package.json",
            ".editorconfig",
            "/.prettierignore",
            ".prettierrc",
            *(f".prettierrc.{end}" for end in ("json", "json5", "yaml", "yml", "toml", *_SCRIPTS)),
            *(f"prettier.config.{end}" for end in _SCRIPTS),
        ),
        boundary=(".prettierrc", "{}\n"),
        variables=("PRETTIER_", "NODE_"),
        files_per_start=20,
    ),
    "pyupgrade": Preset(
        program=("pyupgrade",),
        package="pyupgrade",
        format=("pyupgrade", "{paths}"),
        may_empty_files=True,
        include=("*.py",),
    ),
}
# With `--check`, a formatter says at most where a file's first fault is.
FORMATTERS = {
    name: replace(preset, rewrites=True, lists_all=False) for name, preset in _FORMATTERS.items()
}
