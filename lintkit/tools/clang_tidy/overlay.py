"""Shows the compiler the files that are judged at their real paths, and the disk for the rest.

The work tree is never written to, and the compile database is used as the build made it.
"""

import contextlib
import functools
import hashlib
import json
import os
import threading
import time
from collections.abc import Iterable
from pathlib import PurePath

from lintkit.checkout.tree import Tree
from lintkit.git.snapshot import Snapshot
from lintkit.processes.context import Context
from lintkit.tools.clang_tidy.file_kinds import can_be_included

SETTINGS_FILE = ".clang-tidy"


class Overlay:
    """Knows the file system as the compiler sees it. It takes and gives files' full names."""

    def __init__(
        self, context: Context, tree: Tree, disk: Tree, settings: Snapshot, build: str
    ) -> None:
        """`settings` has the .clang-tidy files. What `build` holds untracked stays as it is."""
        self._context = context
        self.tree = tree
        self.root = tree.snapshot.repo.root
        self._made_at = time.time()
        self._texts = _differences(tree, disk, settings, build)
        self._texts |= dict.fromkeys(_settings_above(self.root))
        #: Other names of those files, through links. The compiler's overlay goes by spelling.
        self._aliases: dict[str, str] = {}
        self._lock = threading.Lock()
        self._description: str | None = None
        self._copies: dict[str, str] = {}
        self._added: dict[str, set[str]] = {}
        for name in filter(self._has_own_text, self._texts):
            for part in (PurePath(name), *PurePath(name).parents):
                self._added.setdefault(str(part.parent), set()).add(part.name)
        self.real = functools.cache(self._real)
        self.digest = functools.cache(self._digest)
        self.entries = functools.cache(self._list)
        self._is_file = functools.cache(self._check_file)

    def read(self, name: str) -> bytes | None:
        """Gives a file's content, or None if there is no such file."""
        real = self.real(name)
        if real in self._texts:
            return self._texts[real]
        with contextlib.suppress(OSError):
            if os.path.isfile(real):
                with open(real, "rb") as file:
                    return file.read()
        return None

    def find(self, folder: str, included: IncludedNames) -> list[str]:
        """Lists the files that the compiler would find in `folder` under any of these names."""
        starts = included.keys() & self.entries(folder)
        names = (os.path.join(folder, name) for start in starts for name in included[start])
        return [name for name in names if self._is_file(name)]

    def was_written_to(self, name: str) -> bool:
        """Tells whether a file that is read from the disk has changed since this was made."""
        with contextlib.suppress(OSError):
            is_on_disk = self.real(name) not in self._texts
            return is_on_disk and self._made_at < os.path.getmtime(name) <= time.time()
        return False

    def add_root(self, spelled: str) -> None:
        """Shows the same files below another name of the repository's root."""
        with self._lock:
            for name in _settings_above(spelled):
                self._texts.setdefault(self.real(name), None)
        inside = (name for name in list(self._texts) if name.startswith(self.root + os.sep))
        self.add_aliases([*(spelled + name[len(self.root) :] for name in inside)])
        self.add_aliases(_settings_above(spelled))

    def add_aliases(self, names: Iterable[str]) -> set[str]:
        """Takes in those of `names` that lead to a judged file through a link, and gives them."""
        pairs = ((os.path.normpath(name), self.real(name)) for name in names)
        aliases = {name: real for name, real in pairs if name != real and real in self._texts}
        with self._lock:
            if aliases.keys() - self._aliases.keys():
                self._aliases |= aliases
                self._description = None
        return set(aliases)

    def description(self) -> tuple[str, set[str]]:
        """Gives the file for `--vfsoverlay`, and the aliases that are in it."""
        with self._lock:
            if self._description is None:
                folder = self._context.scratch_folder()
                shown = {name: name for name in self._texts} | self._aliases
                roots = [self._root_entry(name, real, folder) for name, real in shown.items()]
                self._description = os.path.join(folder, "overlay.json")
                write_json(
                    self._description, {"version": 0, "use-external-names": False, "roots": roots}
                )
            return self._description, set(self._aliases)

    def _root_entry(self, name: str, real: str, folder: str) -> dict[str, object]:
        text = self._texts[real]
        if text is None:
            # An overlay cannot remove a file, but a search for one passes over a folder.
            return {"type": "directory", "name": name, "contents": []}
        # One copy for all its names, since `#pragma once` goes by the file.
        if real not in self._copies:
            self._copies[real] = os.path.join(folder, str(len(self._copies)))
            with open(self._copies[real], "wb") as file:
                file.write(text)
        return {"type": "file", "name": name, "external-contents": self._copies[real]}

    def _has_own_text(self, name: str) -> bool:
        return self._texts[name] is not None

    def _real(self, name: str) -> str:
        folder, last = os.path.split(name)
        if last in ("", ".", ".."):
            return os.path.realpath(name)
        real = os.path.join(self.real(folder), last)
        return os.path.realpath(real) if real not in self._texts and os.path.islink(real) else real

    def _digest(self, name: str) -> str:
        content = self.read(name)
        return "" if content is None else hashlib.sha256(content).hexdigest()

    def _list(self, folder: str) -> set[str]:
        entries = {"", ".", "..", *self._added.get(self.real(folder), ())}
        with contextlib.suppress(OSError):
            entries.update(os.listdir(folder))
        return entries

    def _check_file(self, name: str) -> bool:
        real = self.real(name)
        return self._has_own_text(real) if real in self._texts else os.path.isfile(real)


class IncludedNames(dict[str, list[str]]):
    """Holds names as in `#include`, by their first part, so that a folder is quick to search."""

    def __init__(self, names: Iterable[str]) -> None:
        for name in names:
            self.setdefault("" if os.path.isabs(name) else name.partition("/")[0], []).append(name)


def write_json(name: str, value: object) -> None:
    """Writes a file for clang-tidy, which takes the bytes of names as they are."""
    with open(name, "w", encoding="utf-8", errors="surrogateescape") as file:
        json.dump(value, file, ensure_ascii=False)


def _differences(tree: Tree, disk: Tree, settings: Snapshot, build: str) -> dict[str, bytes | None]:
    """Gives the text of each file that the disk has otherwise. None is a file to hide."""
    repo = tree.snapshot.repo
    judged, working = tree.listing, disk.listing
    pairs = (judged.files.items() ^ working.files.items()) | (
        judged.links.items() ^ working.links.items()
    )
    texts = {
        path: tree.content(path) if path in judged.files else tree.snapshot.read(path)
        for path in {path for path, _ in pairs if can_be_included(path)}
        if not (path in disk.snapshot.untracked and path.startswith(f"{build}/"))
        and (path in judged.files or not os.path.isdir(repo.on_disk(path)))
    }
    texts |= {path: None for path in texts if path not in judged.files and path not in judged.links}
    for path in {*tree.paths(), *disk.paths(), *settings.paths()}:
        if f"/{path}".endswith(f"/{SETTINGS_FILE}"):
            texts[path] = settings.read(path)
    return {os.path.normpath(repo.on_disk(path)): text for path, text in texts.items()}


def _settings_above(root: str) -> list[str]:
    """Lists the places of settings that other clones would not have."""
    return [str(folder / SETTINGS_FILE) for folder in PurePath(root).parents]
