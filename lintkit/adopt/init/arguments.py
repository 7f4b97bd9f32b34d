"""Reads the command line of yapf or clang-format."""

import re
from collections.abc import Sequence

from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.globs import translate

# These say how to report or to write, which is now lintkit's business.
_HARMLESS = re.compile(
    r"-[irpdqvnm]+|--?(in-place|recursive|parallel|diff|quiet|verbose|print-modified|dry-run"
    r"|Werror|ferror-limit=\d+|version|no-diff)|--"
)
_WITH_VALUE = ("style", "exclude", "e")


def carry_options(draft: Draft, tool: str, words: Sequence[str], origin: str) -> list[str]:
    """Puts the options into `draft`, and returns the other words, which are paths."""
    paths = []
    rest = iter(words)
    for word in rest:
        name, has_value, value = word.lstrip("-").partition("=")
        if not word.startswith("-"):
            paths.append(word)
        elif name in _WITH_VALUE:
            value = value if has_value else next(rest, "")
            if name != "style":
                _carry_exclude(draft, tool, value, origin)
            elif "$" in value:
                draft.leave(origin, f"the style of {tool} is in a variable: {value}")
            elif value and value != "file":
                draft.offer(tool, "style", value, origin)
        elif name == "version" and re.fullmatch(r"\d+(\.\d+)*", value):  # of a wrapper hook
            draft.offer(tool, "version", value, origin)
        elif not _HARMLESS.fullmatch(word):
            draft.leave(origin, f"the option {word} of {tool}")
    return paths


def wildcard_patterns(wildcard: str) -> list[str] | None:
    """Patterns for a wildcard of `yapf --exclude` or `find -path`, whose `*` takes slashes too."""
    if re.search(r"[?\[$]", wildcard):
        return None
    expression = ".*".join(map(re.escape, wildcard.removeprefix("./").split("*")))
    patterns, complete = translate(f"^{expression}$", ())
    return patterns if complete else None


def _carry_exclude(draft: Draft, tool: str, wildcard: str, origin: str) -> None:
    if patterns := wildcard_patterns(wildcard):
        draft.extend(tool, "exclude", patterns, origin)
    else:
        draft.leave(origin, f"the exclusion {wildcard!r} of {tool}")
