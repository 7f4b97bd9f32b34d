"""The presets of the small hooks that most configs have, by the name of their program."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from lintkit.model.reach import Reach
from lintkit.tools.presets.preset import Preset

#: Matches the repositories and packages that they come from.
SOURCES = "pre.commit.hooks|texthooks|blacken.docs"

_CHECKS = Preset(files_per_start=200)
_FIXES = replace(_CHECKS, rewrites=True, may_empty_files=True)
_PARSES = Preset(files_per_start=20)
# They ask git, or look at other files than those that they are given.
_LOOKS_AROUND = Preset(reach=Reach.ANYTHING, files_per_start=1000)

#: They stop at a file's first fault, and say "line N".
PARSERS = ("check-ast", "check-json", "check-toml", "check-xml", "check-yaml")

STOCK_HOOKS = {
    # pre-commit/pre-commit-hooks
    "check-added-large-files": _LOOKS_AROUND,
    "check-ast": replace(_PARSES, traceback_is_finding=True),
    "check-builtin-literals": _PARSES,
    "check-byte-order-marker": _CHECKS,
    "check-case-conflict": replace(_LOOKS_AROUND, is_serial=True),
    "check-docstring-first": replace(_PARSES, old_problems="fail"),  # it stops at the first
    "check-executables-have-shebangs": _LOOKS_AROUND,
    "check-json": _CHECKS,
    "check-merge-conflict": _LOOKS_AROUND,
    "check-shebang-scripts-are-executable": _LOOKS_AROUND,
    "check-symlinks": _LOOKS_AROUND,
    "check-toml": _CHECKS,
    "check-vcs-permalinks": _CHECKS,
    "check-xml": _CHECKS,
    "check-yaml": _PARSES,
    "debug-statement-hook": replace(
        _PARSES,
        patterns=(
            r"(?P<path>.+) - (?P<message>Could not parse ast)$",
            r"(?P<path>.+?):(?P<line>\d+):\d+:? (?P<message>\S+ (imported|called))$",
        ),
        fatal="^Could not parse ast",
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


class Trigger(NamedTuple):
    """What a file must hold for a hook to object to it. Looking costs less than starting Python."""

    #: The arguments, joined by spaces, with which that is so.
    args: str
    fires: Callable[[bytes], object]


def _holds(*needles: bytes) -> Callable[[bytes], bool]:
    return lambda text: any(needle in text for needle in needles)


_BOM = Trigger("", lambda text: text.startswith(b"\xef\xbb\xbf"))
_NOT_ASCII = Trigger("", lambda text: not text.isascii())
TRIGGERS = {
    "blacken-docs": Trigger(
        "", lambda text: not text.isascii() or _holds(b"```", b"::", b"\\begin")(text)
    ),
    "check-added-large-files": Trigger(
        r"(--maxkb[= ]([5-9]|[1-9]\d+)\d\d)?", lambda text: len(text) > 500 * 1024
    ),
    "check-byte-order-marker": _BOM,
    "check-merge-conflict": Trigger("(--assume-in-merge)?", _holds(b"<" * 7, b"=" * 7, b">" * 7)),
    "check-shebang-scripts-are-executable": Trigger("", lambda text: text.startswith(b"#!")),
    "detect-private-key": Trigger("", _holds(b"BEGIN ", b"PuTTY")),
    "end-of-file-fixer": Trigger("", lambda text: not re.fullmatch(rb"[^\r\n]\n", text[-2:])),
    "fix-byte-order-marker": _BOM,
    "fix-ligatures": _NOT_ASCII,
    "fix-smartquotes": _NOT_ASCII,
    "forbid_crlf": Trigger("", _holds(b"\r")),
    "forbid_tabs": Trigger("", _holds(b"\t")),
    "mixed-line-ending": Trigger("((--fix[= ]|-f ?)(auto|no|lf))?", _holds(b"\r")),
    "remove_crlf": Trigger("", _holds(b"\r")),
    "remove_tabs": Trigger(r"--whitespaces-count[= ]\d+", _holds(b"\t")),
    "trailing-whitespace-fixer": Trigger(
        r"(--markdown-linebreak-ext[= ][\w,.*]+)?",
        lambda text: _holds(b" \n", b"\t\n", b"\r", b"\v", b"\f")(text + b"\n"),
    ),
}
