"""Holds the presets of the small hooks that most configs have, by the name of their program."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit.model.reach import Reach
from lintkit.tools.presets.preset import Mode, Preset
from lintkit.tools.presets.triggers import is_upstream

# Matches the repositories and packages that they come from, and forks of those.
_SOURCES = "pre.commit.hooks|texthooks|blacken.docs"

_CHECKS = Preset(files_per_start=200)
_FIXES = replace(_CHECKS, rewrites=True, may_empty_files=True)
_PARSES = Preset(files_per_start=20)
# They ask git, or look at other files than those that they are given.
_LOOKS_AROUND = Preset(reach=Reach.ANYTHING, asks_only_git=True, files_per_start=1000)

#: They stop at a file's first fault, and say "line N".
PARSERS = ("check-ast", "check-json", "check-toml", "check-xml", "check-yaml")

STOCK_HOOKS = {
    # pre-commit/pre-commit-hooks
    "check-added-large-files": _LOOKS_AROUND,
    "check-ast": replace(_PARSES, traceback_is_finding=True),
    "check-builtin-literals": _PARSES,
    "check-byte-order-marker": _CHECKS,
    "check-case-conflict": replace(_LOOKS_AROUND, is_serial=True),
    "check-docstring-first": replace(_PARSES, lists_all=False),
    "check-executables-have-shebangs": _LOOKS_AROUND,
    "check-json": _CHECKS,
    "check-merge-conflict": _LOOKS_AROUND,
    "check-shebang-scripts-are-executable": _LOOKS_AROUND,
    "check-symlinks": replace(_LOOKS_AROUND, asks_only_git=False),
    "check-toml": _CHECKS,
    "check-vcs-permalinks": _CHECKS,
    "check-xml": _CHECKS,
    "check-yaml": _PARSES,
    "debug-statement-hook": replace(
        _PARSES,
        patterns=(
            r"(?P<path>.+) - (?P<message>(?P<fatal>Could not parse ast))$",
            r"(?P<path>.+?):(?P<line>\d+):\d+:? (?P<message>\S+ (imported|called))$",
        ),
        traceback_is_finding=True,
        noise=r"\t.*",
    ),
    "destroyed-symlinks": _LOOKS_AROUND,
    "detect-aws-credentials": replace(_LOOKS_AROUND, exit_codes=(1, 2)),
    "detect-private-key": _CHECKS,
    "double-quote-string-fixer": replace(_PARSES, rewrites=True),
    "end-of-file-fixer": _FIXES,
    "file-contents-sorter": _FIXES,
    "fix-byte-order-marker": _FIXES,
    "fix-encoding-pragma": _FIXES,
    "forbid-new-submodules": _LOOKS_AROUND,
    "mixed-line-ending": _FIXES,
    "name-tests-test": _CHECKS,
    "no-commit-to-branch": _LOOKS_AROUND,
    "pretty-format-json": _FIXES,
    "requirements-txt-fixer": _FIXES,
    "sort-simple-yaml": _FIXES,
    "trailing-whitespace-fixer": _FIXES,
    # Lucas-C/pre-commit-hooks
    "forbid_crlf": _CHECKS,
    "forbid_tabs": _CHECKS,
    "remove_crlf": _FIXES,
    "remove_tabs": _FIXES,
    # sirosen/texthooks
    "fix-ligatures": _FIXES,
    "fix-smartquotes": _FIXES,
    # adamchainz/blacken-docs
    "blacken-docs": replace(_FIXES, exit_codes=(1, 2)),
}

#: These bring a copyright year up to date, which is a job for whoever touches the file.
COPYRIGHT_HOOKS = (
    # Lucas-C/pre-commit-hooks
    replace(
        _LOOKS_AROUND,
        program=("insert-license",),
        modes=(Mode("--use-current-year", {"old_problems": "fail"}),),
        rewrites=True,
        lists_all=False,
    ),
    # rapidsai/pre-commit-hooks
    replace(_LOOKS_AROUND, program=("verify-copyright",), old_problems="fail", rewrites=True),
)


def stock_preset(command: Sequence[str], release: Sequence[str]) -> Preset | None:
    """Gives the preset of a stock hook. `release` is its repository, revision and packages."""
    preset = STOCK_HOOKS.get(command[0])
    if preset is None or not any(re.search(_SOURCES, source) for source in release):
        return None
    if is_upstream(command, release):
        return preset
    # A fork may read, write and leave out anything.
    return replace(preset, reach=Reach.ANYTHING, rewrites=True, lists_all=False)
