"""Says which files and stages the hooks inside prek take. prek itself runs them."""

from typing import Any

from lintkit.model.hook_files import HOOK_FILE_NAMES

#: The release that these rows and the keys of a config were compared with.
PREK_VERSION = "0.6.3"

_TEXT = {"types": ["text"]}
_FILE_STAGES = {"stages": ["pre-commit", "pre-push", "manual"]}
_FIXER = _TEXT | _FILE_STAGES
_NO_FILES = {"always_run": True, "pass_filenames": False}
_DEVICE = r"(^|/)(con|prn|aux|nul|(com|lpt)[\d\xb9\xb2\xb3])([./]|$)"
_CONFIGS = {"files": {"glob": list(HOOK_FILE_NAMES)}}

BUILTIN_HOOKS: dict[str, dict[str, Any]] = {
    "check-added-large-files": _FILE_STAGES,
    "check-case-conflict": {},
    "check-commit-trailers": {"always_run": True, "stages": ["commit-msg", "pre-push"]},
    "check-executables-have-shebangs": {"types": ["text", "executable"]} | _FILE_STAGES,
    "check-illegal-windows-names": {
        "files": rf'(?i){_DEVICE}|[<>:"\\|?*\x00-\x1f]|/[^/]*[.\s]/|[.\s]$'
    },
    "check-json": {"types": ["json"]},
    "check-json5": {"types": ["json5"]},
    "check-jsonc": {"types": ["jsonc"]},
    "check-merge-conflict": _TEXT,
    "check-shebang-scripts-are-executable": _TEXT | _FILE_STAGES,
    "check-signed-commit": {**_NO_FILES, "stages": ["pre-push", "manual"]},
    "check-symlinks": {"types": ["symlink"]},
    "check-toml": {"types": ["toml"]},
    "check-vcs-permalinks": _TEXT,
    "check-xml": {"types": ["xml"]},
    "check-yaml": {"types": ["yaml"]},
    "deny-filename-pattern": {},
    "deny-pattern": _TEXT,
    "destroyed-symlinks": _FILE_STAGES,
    "detect-private-key": _TEXT,
    "end-of-file-fixer": _FIXER,
    "file-contents-sorter": {"files": "^$"},
    "fix-byte-order-marker": _TEXT,
    "forbid-new-submodules": {"types": ["directory"]},
    "mixed-line-ending": _TEXT,
    "no-commit-to-branch": _NO_FILES,
    "normalize-indentation": _FIXER,
    "pretty-format-json": {"types": ["json"]} | _FILE_STAGES,
    "replace-pattern": _FIXER,
    "require-filename-pattern": {},
    "require-pattern": _TEXT,
    "requirements-txt-fixer": {"files": r"(requirements|constraints).*\.txt$"},
    "trailing-whitespace": _FIXER,
}
#: These rewrite files.
FIXERS = {
    *("end-of-file-fixer", "file-contents-sorter", "fix-byte-order-marker", "mixed-line-ending"),
    *("normalize-indentation", "pretty-format-json", "replace-pattern", "requirements-txt-fixer"),
    "trailing-whitespace",
}
JUDGES_OF_COMMITS = {"check-commit-trailers", "check-signed-commit"}
#: These ask git, or look at other files than those that they are given.
LOOKING_AROUND = {
    *("check-added-large-files", "check-case-conflict", "check-executables-have-shebangs"),
    *("check-merge-conflict", "check-shebang-scripts-are-executable", "check-symlinks"),
    *("destroyed-symlinks", "forbid-new-submodules", "no-commit-to-branch", *JUDGES_OF_COMMITS),
}
META_HOOKS: dict[str, dict[str, Any]] = {
    "check-hooks-apply": _CONFIGS,
    "check-useless-excludes": _CONFIGS,
    "identity": {},
}
#: prek can install these, and pre-commit cannot.
PREK_LANGUAGES = ("bun", "deno", "mise", "php")
