"""Tells which generated modules a change may have had a part in.

No build tool is asked, so it goes by names. It misses a module that nothing ties to its source.
"""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping

from lintkit.checkout.ignored import COMPILED
from lintkit.git.snapshot import Snapshot

#: A generator says in this many bytes what it has read, if it says so at all.
_HEADER = 4096


def made_from(
    snapshot: Snapshot, modules: Mapping[str, list[str]], changed: Collection[str]
) -> set[str]:
    """Picks the modules that are named after a changed file, name one, or are named beside one.

    `modules` has the parts of each module's path that git ignores, the innermost first.
    """
    names = set(map(posixpath.basename, changed)) - {"__init__.py"}
    stems = tuple({_plain(posixpath.splitext(name)[0]) for name in names} - {""})
    labels = {path: _label(parts) for path, parts in modules.items()}
    recipes = [
        text
        for path, text in _texts_with(snapshot, set(labels.values()))
        if path in changed or _names_any(text, names)
    ]
    return {
        path
        for path, parts in modules.items()
        if any(_plain(part).startswith(stems) for part in parts)
        or any(labels[path] in text for text in recipes)
        or _names_any(_header(snapshot.repo.on_disk(path)), names)
    }


def _label(parts: list[str]) -> str:
    """Gives what a script may call a module: its file's name, or its package's folder."""
    return f"{parts[-1]}/" if parts[1:] else parts[0]


def _texts_with(snapshot: Snapshot, words: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yields the path and text of each tracked file that holds one of `words`."""
    wanted = os.fsencode("".join(f"{word}\n" for word in words))
    found = snapshot.repo.ask("grep", "-lIFz", "--no-color", "-f", "-", stdin=wanted)
    for path in (found or "").split("\0")[:-1]:
        if posixpath.basename(path) != ".gitignore":  # it names every one, and makes none
            yield path, os.fsdecode(snapshot.read(path) or b"")


def _header(name: str) -> str:
    if COMPILED.search(name):
        return ""
    with open(name, "rb") as file:
        return os.fsdecode(file.read(_HEADER))


def _names_any(text: str, names: set[str]) -> bool:
    return not names.isdisjoint(re.findall(r"[\w.+-]*\w", text))


def _plain(name: str) -> str:
    """Spells a name as generators do: `my-api.proto` gives `my_api_pb2.py`, `api.i` `_api.so`."""
    return name.replace("-", "_").lstrip("_").lower()
