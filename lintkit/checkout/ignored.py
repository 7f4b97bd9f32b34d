"""Finds what git ignores in the developer's folder, and the generated modules among that."""

import functools
import os
import posixpath
import re
from collections.abc import Iterable

from lintkit.git.snapshot import Snapshot
from lintkit.model.paths import folders_above

#: Matches a compiled module, or a library that one may load from beside it.
COMPILED = re.compile(r"\.(so(\.\d+)*|pyd|dylib|dll)$")
_SOURCES = (".py", ".pyi")
#: A folder of modules may hold these besides.
_BESIDE_MODULES = ("__pycache__", "py.typed", ".gitignore")


def is_module(path: str) -> bool:
    """Tells by its name whether Python could import the file."""
    return path.endswith(_SOURCES) or bool(COMPILED.search(path))


def is_named_as_cache(path: str) -> bool:
    """Tells by its name whether a path is a tool's cache, as `.mypy_cache` is."""
    last = os.path.basename(path)
    return last == "__pycache__" or (last.startswith(".") and last.endswith("cache"))


def stamp(*names: str) -> str:
    """Gives a text that changes whenever one of these files or folders does."""
    found = (os.stat(name) for name in names if os.path.exists(name))
    return " ".join(f"{status.st_size}:{status.st_mtime_ns}" for status in found)


class Ignored:
    """Knows the ignored files and folders that lie in the folders of a snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._repo = snapshot.repo
        options = "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        call = self._repo.start("ls-files", *options)
        parents = {path.rpartition("/")[0] for path in snapshot.paths()}
        self._parents = {"", *(up for one in parents for up in folders_above(one))}
        listed = call.output().split("\0")[:-1]
        self._files = [path for path in listed if path[-1] != "/"]
        #: git does not look into these, however much they hold.
        self.folders = self._beside_tracked(path[:-1] for path in listed if path[-1] == "/")

    def holds(self, path: str) -> bool:
        """Tells whether git ignores `path` or a folder above it."""
        return not self._all.isdisjoint(folders_above(path))

    def named(self, *names: str) -> list[str]:
        """Lists the ignored files and links that have one of these names."""
        files = (path for path in self._files if path.endswith(names))
        return [path for path in self._beside_tracked(files) if posixpath.basename(path) in names]

    @functools.cached_property
    def modules(self) -> dict[str, str]:
        """Gives a stamp for each generated module, such as `api_pb2.py`."""
        # The first test only spares the second, where a build has left many files.
        likely = (path for path in self._files if not path.endswith((".o", ".d", ".pyc")))
        paths = self._beside_tracked(filter(is_module, likely))
        for folder in self.folders:
            paths += self._package(folder) or ()
        return self._stamps(paths)

    @functools.cached_property
    def link_targets(self) -> list[str]:
        """Lists the ignored paths that tracked links lead to."""
        targets = set()
        for path in self._snapshot.links:
            if os.path.islink(name := self._repo.on_disk(path)) and os.path.exists(name):
                target = posixpath.join(posixpath.dirname(path), os.readlink(name))
                targets.add(posixpath.normpath(target.replace(os.sep, "/")))
        return sorted(one for one in targets if not posixpath.isabs(one) and self.holds(one))

    def parts_of(self, path: str) -> list[str]:
        """Lists the names in a path that no tracked file shares, the innermost first."""
        return [posixpath.basename(one) for one in folders_above(path) if one not in self._parents]

    @functools.cached_property
    def _all(self) -> set[str]:
        return {*self._files, *self.folders}

    def _beside_tracked(self, paths: Iterable[str]) -> list[str]:
        return [
            path
            for path in paths
            if path.rpartition("/")[0] in self._parents and path not in self._parents
        ]

    def _stamps(self, paths: Iterable[str]) -> dict[str, str]:
        names = {path: self._repo.on_disk(path) for path in paths}
        return {
            path: stamp(name)
            for path, name in sorted(names.items())
            if os.path.isfile(name) and path not in self._snapshot.files
        }

    def _package(self, folder: str, is_inside_one: bool = False) -> list[str] | None:
        """Lists the modules below `folder`, or gives None if it is no package.

        A package has an `__init__`, or holds nothing but modules. So the search of a build folder
        ends at the first object file.
        """
        name = self._repo.on_disk(folder)
        if not posixpath.basename(folder).isidentifier() or not os.access(name, os.R_OK):
            return None
        has_init = any(os.path.exists(os.path.join(name, f"__init__{one}")) for one in _SOURCES)
        is_package = is_inside_one or has_init
        modules, folders = [], []
        with os.scandir(name) as entries:
            for entry in entries:
                if entry.name in _BESIDE_MODULES:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}/{entry.name}")
                elif is_module(entry.name):
                    modules.append(f"{folder}/{entry.name}")
                elif not is_package:
                    return None
        for inner in folders:
            found = self._package(inner, is_package)
            if found is None and not is_package:
                return None
            modules += found or ()
        return modules
