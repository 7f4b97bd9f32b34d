"""Knows the settings of a command: its words, its release and the files that it reads them from."""

import functools
import hashlib
import posixpath
import re

from lintkit.checkout.tree import Tree
from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Patterns, Scope
from lintkit.tools.command.config_files import ConfigFiles, named_paths
from lintkit.tools.command.invocation import Invocation
from lintkit.tools.contract import Settings
from lintkit.tools.presets.preset import Preset

_MODULES = (".py", ".pyi", ".pyx", ".pxd", ".so", ".pyd")
# A plug-in's settings are not known, but they are in a file like these at the root.
_PLUG_IN_SETTINGS = r"\.[^/]*|[^/]*\.(toml|cfg|ini)"


class CommandSettings(Settings):
    """Knows which files of a snapshot configure a command, and what they say to it."""

    #: The names of the files that declare the command, besides lintkit's own config.
    declared_in: frozenset[str] = frozenset()

    def __init__(self, name: str, scope: Scope, snapshot: Snapshot, how: Invocation) -> None:
        self._scope = scope
        self._snapshot = snapshot
        self._how = how
        self._preset = preset = how.preset or Preset()
        in_folder = [f"{how.folder}{one}" for one in preset.config_files if one.startswith("/")]
        listed = [*how.config_files, *(in_folder if how.folder else ())]
        names = {name, *preset.program[:1]}
        words = (
            [posixpath.join(how.cwd, one) for one in named_paths(how.command)] if how.cwd else ()
        )
        self.files = ConfigFiles(snapshot, listed, words or how.command, names, preset)

    def file_names(self) -> frozenset[str]:
        return self.files.names().union(self.declared_in, map(posixpath.basename, self._read_files))

    def paths(self) -> list[str]:
        return self.files.everywhere

    def of(self, path: str) -> object:
        meanings = [self.files.meaning(file) for file in self.files.of(path)]
        return self._how.release, self._how.command, self._how.pattern, meanings, self._read_digest

    def origin(self, path: str) -> str:
        return ", ".join(self.files.of(path)) or "no config file"

    def texts(self) -> list[str]:
        """Gives the text of each of its config files."""
        return list(map(self.files.text, self.paths()))

    def digest_in(self, tree: Tree) -> str:
        """Sums up all in `tree` that can decide the command's output for a file, but the file."""
        paths, preset = tree.paths(), self._preset
        if preset.local_code and any(re.search(preset.local_code, one) for one in self.texts()):
            return tree.digest
        start = f"{self._how.cwd}/"
        read = {*self.paths(), *self.files.among(paths)}
        read.update(
            path
            for path in paths
            if "/" not in (name := path.removeprefix(start))
            and re.fullmatch(_PLUG_IN_SETTINGS, name)
        )
        read.update(Patterns((*(self._how.reads or ()), *self._how.shared_reads)).select(paths))
        if preset.reads:
            read.update(path for path in paths if path.endswith(preset.reads))
        read.update(
            [self._snapshot.resolve(path) or path for path in read if path in tree.listing.links]
        )
        names: set[str] = set()
        if preset.finds_modules:
            names = {path if path.endswith(_MODULES) else posixpath.dirname(path) for path in paths}
            names.update(tree.listing.submodules, tree.listing.links)
        return digest([(path, tree.entry(path)) for path in sorted(read)], sorted(names))

    @functools.cached_property
    def _read_files(self) -> list[str]:
        """Lists the files of `reads` that it does not judge, such as a list of words."""
        read = Patterns(self._how.reads).select(self._snapshot.files) if self._how.reads else ()
        return [path for path in read if path not in self._scope]

    @functools.cached_property
    def _read_digest(self) -> str:
        return digest([(path, self._snapshot.blob_id(path)) for path in self._read_files])


def digest(*parts: object) -> str:
    """Sums up values whose `repr` tells them apart."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
