"""Says which files a shell command hands to a formatter, as gitignore patterns."""

import itertools
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.adopt.init.arguments import wildcard_patterns


class Files(NamedTuple):
    include: list[str]
    exclude: Sequence[str] = ()


def named(words: Sequence[str], folder: str, suffixes: Sequence[str]) -> Files | None:
    """Takes paths and shell globs typed in `folder`.

    A folder stands for its files with `suffixes`.
    """
    include = []
    for word in words:
        if (path := _from_root(word, folder)) is None:
            return None
        if word.endswith("/") or not posixpath.splitext(path)[1]:
            include += [_below(path, f"*{suffix}") for suffix in suffixes]
        else:
            include.append(path.replace("**", "*"))  # a shell's `**` is `*` unless told otherwise
    return Files(include) if include else None


def listed(command: Sequence[str], folder: str) -> Files | None:
    """Works out what `find` or `git ls-files` prints, or None if that is not certain."""
    if command[0] == "find":
        return _found(command[1:], folder)
    if list(command[:2]) != ["git", "ls-files"]:
        return None
    include: list[str] = []
    exclude: list[str] = []
    for word in command[2:]:
        spec = re.sub(r"^:(!:?|\^|\(exclude\))", "", word)
        if word in ("-z", "--"):
            continue
        patterns = wildcard_patterns(posixpath.join(folder, spec))
        if not patterns or spec[0] in "-:" or (spec == word and not posixpath.splitext(spec)[1]):
            return None
        (include if spec == word else exclude).extend(patterns)
    return Files(include, exclude) if include else None


def _found(words: Sequence[str], folder: str) -> Files | None:
    starts = list(itertools.takewhile(lambda word: word[:1] not in "-(!", words))
    roots = [_from_root(word, folder) for word in starts or ["."]]
    names: list[str] = []
    exclude: list[str] = []
    tests = [word for word in words[len(starts) :] if word not in ("(", ")", "-print", "-print0")]
    may_name = True  # two names with no -o between them must both match, which is a slip
    while tests:
        match tests:
            case ["-type", "f" | "d", *tests]:
                pass
            case ["-o" | "-or", *tests]:
                may_name = True
            case ["-name" | "-iname", name, *tests] if may_name and tests[:1] != ["-prune"]:
                names.append(name)
                may_name = False
            case ["-not" | "!", "-path", path, *tests] | ["-path", path, "-prune", *tests]:
                if not (patterns := wildcard_patterns(posixpath.join(folder, path))):
                    return None
                exclude += patterns
            case _:
                return None
    if not names or None in roots or any("$" in name for name in names):
        return None
    return Files([_below(root, name) for root in roots if root for name in names], exclude)


def _from_root(word: str, folder: str) -> str | None:
    path = posixpath.normpath(posixpath.join(folder, word))
    if re.search(r"[$`{]|^/|^\.\.", path):
        return None
    return "/" if path == "." else f"/{path}"


def _below(folder: str, name: str) -> str:
    return name if folder == "/" else f"{folder}/**/{name}"
