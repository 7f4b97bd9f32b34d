"""The part of a snapshot that a tool is shown. Nothing else of it can decide a verdict."""

import functools
import hashlib
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from lintkit.config.settings import ToolSettings
from lintkit.git.snapshot import Snapshot
from lintkit.model.paths import folders_above
from lintkit.model.patterns import Patterns
from lintkit.tools.command.config_files import ConfigFiles
from lintkit.tools.command.known import Habits

_MODULES = (".py", ".pyi", ".pyx", ".pxd", ".so", ".pyd")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")


class View:
    def __init__(
        self, snapshot: Snapshot, own: ToolSettings, habits: Habits | None,
        config_files: ConfigFiles, covers: Callable[[str], bool]
    ) -> None:
        """`habits` is None for a tool that lintkit does not know."""
        self.snapshot = snapshot
        self._own = own
        self._habits = habits or Habits()
        self._is_known = habits is not None
        self._config_files = config_files
        self._covers = covers

    @functools.cached_property
    def _may_read_anything(self) -> bool:
        if self._own.reads is not None:
            return False
        # flake8 can be told to load code from the repository.
        texts = map(self._config_files.text, self._config_files.everywhere)
        return not self._is_known or any("local-plugins]" in text for text in texts)

    @functools.cached_property
    def copied(self) -> set[str]:
        """The files that are there with their content."""
        paths = self.snapshot.paths()
        if not self._may_read_anything:
            paths = Patterns(self._own.reads or ()).select(paths)
        elif self._own.format:
            # A formatter's output for one file does not depend on the others that it formats.
            formatted = set(filter(self._covers, paths))
            paths = [*set(paths) - formatted, *self._own_code(self._own.format, formatted)]
        return {*self._config_files.everywhere, *filter(self.snapshot.resolve, paths)}

    def _own_code(self, command: Sequence[str], candidates: Iterable[str]) -> list[str]:
        """The candidates that the command, or a script that it runs, may load by name."""
        by_name: dict[str, list[str]] = {}
        for path in candidates:
            stem = re.sub(r"/__(init|main)__$", "", posixpath.splitext(path)[0])
            by_name.setdefault(posixpath.basename(stem), []).append(path)
        loading = re.compile(r"\b(?:from|import|require|source)\b\s*(?:\([^)]*|.*)")
        found = []
        todo = [" ".join(command)]
        for path in self._config_files.everywhere:
            todo += loading.findall(self._config_files.text(path))
        for text in todo:
            for word in re.findall(r"\w+", text):
                for path in by_name.pop(word, ()):
                    found.append(path)
                    todo += loading.findall(self._config_files.text(path))
        return found

    @functools.cached_property
    def empty(self) -> set[str]:
        """The files that are there by name only."""
        paths: Iterable[str] = ()
        if self._may_read_anything:
            paths = self.snapshot.paths()
        elif self._habits.finds_modules:
            paths = (path for path in self.snapshot.paths() if path.endswith(_MODULES))
        return set(filter(self.snapshot.resolve, paths)) - self.copied

    @functools.cached_property
    def folders(self) -> set[str]:
        if not self._may_read_anything and not self._habits.finds_modules:
            return set()
        # Submodules, and links that lead to no file, are shown as empty folders.
        return {
            *map(posixpath.dirname, self.snapshot.paths()),
            *(path for path in self.snapshot.links if not self.snapshot.resolve(path)),
            *re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", self._config_files.text(".gitmodules")),
        }

    def beside(self, path: str) -> list[str]:
        """The files that are there only while `path` is judged."""
        if not self._habits.reads_own_header:
            return []
        return [header for header in self._headers.get(_module(path), ()) if header != path]

    @functools.cached_property
    def _headers(self) -> dict[str, list[str]]:
        by_module: dict[str, list[str]] = {}
        for path in sorted(self.snapshot.paths()):
            if path.endswith(_HEADERS) and self.snapshot.resolve(path):
                by_module.setdefault(_module(path), []).append(path)
        return by_module

    def key(self, path: str) -> str:
        """Differs between any two snapshots that look different while `path` is judged."""
        return repr((self._shared_key, self._ids(self.beside(path))))

    @functools.cached_property
    def _shared_key(self) -> str:
        folders = {above for folder in self.folders for above in folders_above(folder)}
        parts = self._ids(self.copied), sorted(self.empty), sorted(folders)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def _ids(self, paths: Iterable[str]) -> list[tuple[str, str]]:
        snapshot = self.snapshot
        return [(path, snapshot.blob_id(snapshot.resolve(path) or path)) for path in sorted(paths)]


def _module(path: str) -> str:
    """The same for a C++ source, its test and its headers."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return re.sub(r"(_test|_unittest|_regtest|-inl)$", "", stem)
