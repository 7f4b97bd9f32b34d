"""Finds the config files of a tool that is a command, and the part of them that is its own."""

import contextlib
import functools
import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
lazy import json

from lintkit.config.formats import parse_ini, parse_toml
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.paths import folders_above
from lintkit.tools.presets.preset import Preset

_SHARED_INI = ("setup.cfg", "tox.ini")
# What parts the paths of a list in TOML, JSON, YAML or an INI file.
_BETWEEN_PATHS = r"""[][,"'\n]|(?<!\S)- |\s#.*"""


def named_paths(command: Sequence[str]) -> list[str]:
    """Lists the words that may be paths, as in `--config=ci/lint.toml` and `-Ibuild/include`."""
    parts = (part for word in command for part in (word, *re.split(r"[=,\s]", word)))
    return [posixpath.normpath(re.sub(r"^(-[A-Za-z](?=.)|@)", "", part)) for part in parts if part]


class ConfigFiles:
    """Knows the config files of one tool in one snapshot."""

    def __init__(
        self,
        snapshot: Snapshot,
        listed: Sequence[str],
        command: Sequence[str],
        tool_names: Collection[str],
        preset: Preset,
    ) -> None:
        """A bare name in `listed` counts in any folder, and a path counts for the whole tree."""
        self._snapshot = snapshot
        self._tool_names = tool_names
        self._preset = preset
        listed = [*preset.config_files, *listed]
        self._anywhere = [name for name in dict.fromkeys(listed) if "/" not in name]
        # The command may name a script, or a config file as in --config=ci/lint.toml.
        paths = [name.lstrip("/") for name in listed if "/" in name]
        self._fixed = list(dict.fromkeys([*map(posixpath.normpath, paths), *named_paths(command)]))
        self._of_folder = functools.cache(self._find)
        self._extended_by = functools.cache(self._read_extended)
        self._meanings: dict[str, object] = {}

    @functools.cached_property
    def everywhere(self) -> list[str]:
        """Lists all of the tool's config files that the snapshot has."""
        paths = self._snapshot.paths() if self._anywhere else ()
        return self._existing([*self.among(paths), *self._fixed])

    def among(self, paths: Iterable[str]) -> list[str]:
        """Picks those of `paths` that have the name of a config file."""
        endings = tuple(self._anywhere)
        named = (path for path in (paths if endings else ()) if path.endswith(endings))
        return sorted(path for path in named if posixpath.basename(path) in endings)

    def names(self) -> frozenset[str]:
        """Gives the names of the config files that exist, and of those that would count."""
        paths = *self._anywhere, *self._fixed, *(self.everywhere if self._preset.extends else ())
        return frozenset(map(posixpath.basename, paths))

    def of(self, path: str) -> list[str]:
        """Lists the config files that say something to this tool about `path`, nearest first."""
        return self._of_folder(posixpath.dirname(path))

    def _find(self, folder: str) -> list[str]:
        near = [posixpath.join(up, name) for up in folders_above(folder) for name in self._anywhere]
        return [path for path in self._existing([*near, *self._fixed]) if self.meaning(path)]

    def _existing(self, candidates: Sequence[str]) -> list[str]:
        """Lists the candidates that exist, and the files that those build on."""
        found: dict[str, None] = {}
        todo = list(candidates)
        for path in todo:
            if path not in found and self._snapshot.resolve(path):
                found[path] = None
                if self._preset.extends:
                    todo += self._extended_by(path)
        return list(found)

    def _read_extended(self, path: str) -> list[str]:
        """Lists the files that `path` may name. Some tools start from it, others from the root."""
        return [
            posixpath.normpath(posixpath.join(folder, other.strip()))
            for listed in re.findall(self._preset.extends, self.text(path))
            for other in re.split(_BETWEEN_PATHS, listed)
            if other.strip()
            for folder in (posixpath.dirname(path), "")
        ]

    def text(self, path: str) -> str:
        """Gives the text of a file, which is empty if there is none."""
        return (self._snapshot.read(path) or b"").decode("utf-8-sig", "replace")

    def meaning(self, path: str) -> object:
        """Gives what a file says to this tool, without comments, layout or others' sections."""
        if path not in self._meanings:
            self._meanings[path] = self._read_meaning(path)
        return self._meanings[path]

    def _read_meaning(self, path: str) -> object:
        name, content = posixpath.basename(path), self._snapshot.read(path) or b""
        # Whether a file that does not parse is at fault is for the tool to say.
        with contextlib.suppress(SetupError, ValueError, RecursionError):
            if name == "pyproject.toml":
                tables = parse_toml(content, path)
                own = self._own(tables.get("tool"), self._tool_names)
                return own | self._own(tables.get("project"), self._preset.project_keys)
            if name == "package.json":
                package = json.loads(self.text(path))
                return self._own(package, [*self._tool_names, *self._preset.project_keys])
            if name.endswith(".toml"):
                return [parse_toml(content, path)]  # even an empty one hides those above it
            if name in _SHARED_INI:
                return self._own(parse_ini(content, path), self._tool_names)
        lines = (line.rstrip() for line in self.text(path).split("\n"))
        return [[line for line in lines if line and not line.lstrip().startswith("#")]]

    @staticmethod
    def _own(sections: object, names: Collection[str]) -> dict[str, object]:
        """Picks the sections for `names`, such as [isort], [tool:isort] and [mypy-numpy.*]."""
        own = re.compile(rf"(tool:)?({'|'.join(map(re.escape, names))})($|[:.-])", re.IGNORECASE)
        items = sections.items() if isinstance(sections, dict) and names else ()
        return {name: section for name, section in items if own.match(name)}
