"""The presets that `[tools.NAME]` can name. Only a run that has one imports `tools/presets/`."""

FORMATTER_PRESETS = ("black", "isort", "ruff-format", "cmake-format", "mdformat", "pyupgrade")
PRESET_NAMES = (
    *FORMATTER_PRESETS,
    "ruff",
    "flake8",
    "pylint",
    "mypy",
    "cpplint",
    "codespell",
    "typos",
    "shellcheck",
    "clang-tidy",
)
