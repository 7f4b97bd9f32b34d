"""Names the presets, so that only a run which has one imports `tools/presets/`."""

FORMATTER_PRESETS = (
    *("black", "isort", "ruff-format", "pyupgrade"),
    *("cmake-format", "gersemi", "mdformat"),
)
#: Those that `[tools.NAME]` can name.
PRESET_NAMES = (
    *FORMATTER_PRESETS,
    *("ruff", "flake8", "pyflakes", "pylint", "bandit", "cython-lint"),
    *("mypy", "pyright", "basedpyright", "ty", "pyrefly"),
    *("cpplint", "clang-tidy", "cppcheck", "cmake-lint"),
    *("codespell", "typos", "sphinx-lint", "shellcheck", "yamllint", "actionlint", "zizmor"),
)
#: Those that a hook's `preset` can name, which need not be on PyPI.
HOOK_PRESET_NAMES = (
    *PRESET_NAMES,
    "eslint",
    "markdownlint",
    "markdownlint-cli2",
    "prettier",
    "tsc",
)
