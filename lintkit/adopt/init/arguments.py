"""Reads the command line of a tool."""

import posixpath
import re
from collections.abc import Sequence

from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.own_settings import carry_own_settings
from lintkit.git.snapshot import Snapshot

# These say how to report or to write, which is now lintkit's business.
_HARMLESS = re.compile(
    r"-[irpdqvnm]+|--?(in-place|recursive|parallel|diff|quiet|verbose|print-modified|dry-run"
    r"|Werror|ferror-limit=\d+|version|no-diff)|--"
)
_WITH_VALUE = ("style", "exclude", "e")
_REPORTING = re.compile(
    r"--(check|check-only|diff|fix|show-fixes|exit-non-zero-on-\w+|quiet|verbose|color|count"
    r"|statistics|show-source|recursive|in-place|write-changes|(output-)?format=.*)|-[qv]|\{\}|\+"
)
# One letter means another thing to each tool. mypy's name modules, in place of paths.
_SHORT_DROPPED = {
    "isort": ("-c", "-df", "-rc", "-y"),
    "codespell": ("-w",),
    "typos": ("-w",),
    "cmake-format": ("-i",),
    "gersemi": ("-i", "-c"),
    "bandit": ("-r",),
    "mypy": ("-p", "--package", "-m", "--module"),
}
_SHORT_WITH_VALUE = {
    "isort": ("-b", "-o", "-p", "-s"),
    "codespell": ("-D", "-I", "-L", "-S", "-x"),
    "typos": ("-c",),
    "cmake-format": ("-c",),
    "shellcheck": ("-P",),
    "bandit": ("-c", "-x"),
    "yamllint": ("-c",),
    "cppcheck": ("-I", "-i"),
    "pyright": ("-p", "--project"),
    "basedpyright": ("-p", "--project"),
}
# What follows one of these is its value, even if it is the name of a file.
_TAKES_A_PATH = re.compile(
    r"--[\w-]*(config|exclude|ignore|skip|file|path|src|dir|root|repository|words)"
    r"(-(paths?|words|dir))?"
)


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
        elif not _HARMLESS.fullmatch(word):
            draft.leave(origin, f"the option {word} of {tool}")
    return paths


def carry_preset_options(
    draft: Draft, tool: str, words: Sequence[str], origin: str, folder: str, snapshot: Snapshot
) -> list[str]:
    """Does as `carry_options`. A word that names no file of the repository is an option's."""
    paths, options = [], []
    words = re.sub(r"(--(?:output-)?format)\0", r"\1=", "\0".join(words)).split("\0")
    for before, word in zip(["", *words], words, strict=False):
        if not word or _REPORTING.fullmatch(word) or word in _SHORT_DROPPED.get(tool, ()):
            continue
        takes_a_path = _TAKES_A_PATH.fullmatch(before) and before != "--force-exclude"
        is_value = takes_a_path or before in _SHORT_WITH_VALUE.get(tool, ())
        if tool == "mypy" and before in _SHORT_DROPPED[tool]:
            paths.append(_module_path(word, folder, snapshot))
        elif not word.startswith("-") and not is_value and _is_path(word, snapshot):
            paths.append(word)
        else:
            options.append(_from_root(word, folder, snapshot))
    options = carry_own_settings(draft, tool, options, folder, snapshot)
    if any(re.search(r"\$[\w({]", word) for word in options):
        draft.leave(origin, f"the options of {tool}, which hold a variable: {' '.join(options)}")
    elif options:
        draft.offer(tool, "args", options, origin)
    return paths


def _is_path(word: str, snapshot: Snapshot) -> bool:
    name = f"/{posixpath.normpath(word)}/"
    is_wild = name == "/./" or bool(re.search("[*$]", word))
    return is_wild or any(name in f"/{path}/" for path in snapshot.files)


def _from_root(word: str, folder: str, snapshot: Snapshot) -> str:
    """Makes an option such as `--config=setup.cfg`, given in `folder`, work at the root."""
    option, equals, value = word.rpartition("=")
    path = posixpath.normpath(posixpath.join(folder, value))
    return option + equals + path if folder and path in snapshot.files else word


def _module_path(module: str, folder: str, snapshot: Snapshot) -> str:
    path = module.replace(".", "/")
    for name in (path, f"{path}.py", f"src/{path}"):
        start = f"{posixpath.join(folder, name)}/"
        if any(f"{one}/".startswith(start) for one in snapshot.files):
            return name
    return f"${module}"  # as unknown as a variable


def wildcard_patterns(wildcard: str) -> list[str] | None:
    """Patterns for a wildcard of `yapf --exclude` or `find -path`, whose `*` takes slashes too."""
    if not wildcard or re.search(r"[?\[$\\\s]", wildcard):
        return None
    pattern = "/" + re.sub(r"\*+", "*", wildcard.removeprefix("./"))
    if pattern.endswith("/*"):
        pattern = pattern[:-1]  # a folder takes all that is in it
    pattern = re.sub(r"/\*", "/**/*", pattern)
    in_any_folder = re.fullmatch(r"/\*\*/([^/]+)", pattern)
    return [in_any_folder[1] if in_any_folder else pattern if pattern != "/" else "*"]


def _carry_exclude(draft: Draft, tool: str, wildcard: str, origin: str) -> None:
    if patterns := wildcard_patterns(wildcard):
        draft.extend(tool, "exclude", patterns, origin)
    else:
        draft.leave(origin, f"the exclusion {wildcard!r} of {tool}")
