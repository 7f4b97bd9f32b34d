"""Deals with files that git stores through a filter, as LFS and git-crypt have it do."""

import os
import re
from collections.abc import Collection, Mapping

from lintkit.git.attributes import attributes, converted
from lintkit.git.private import GitState
from lintkit.git.snapshot import Snapshot

_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\noid sha256:([0-9a-f]{64})\n"
)
_LARGEST_POINTER = 1024


def filter_names(snapshot: Snapshot, paths: Collection[str]) -> dict[str, str]:
    """Gives the name of the filter for each of `paths` that has one."""
    repo = snapshot.repo
    # Most repositories have none, and are spared the question about each of their files.
    names = [repo.on_disk(path) for path in snapshot.files if path.endswith(".gitattributes")]
    names.append(os.path.join(repo.common_folder, "info", "attributes"))
    may_have = paths and any(b"filter=" in _read(name) for name in names)
    return attributes(repo, paths, "filter") if may_have else {}


class Filters:
    """Knows which files have a working form that may differ from what git stores."""

    def __init__(self, git: GitState, names: Mapping[str, str]) -> None:
        """`names` are those of the files' filters."""
        self._git = git
        self._repo = git.repo
        drivers = self._drivers() if names else {}
        #: By path, a text that changes when the same blob would get another working form.
        self.stamps = {
            path: drivers[name] + ("?" if self._is_not_fetched(path) else "")
            for path, name in names.items()
            if name in drivers
        }
        #: The same for all files together.
        self.key = drivers, sorted(path for path, one in self.stamps.items() if one[-1] == "?")

    def working_form(self, path: str, stored: bytes) -> bytes:
        """Gives what a checkout makes of a blob. A pointer stays one if its file is not here."""
        if not (pointer := _LFS_POINTER.match(stored)):
            return converted(self._repo, path, stored, to_stored=False)
        # git-lfs itself would download a missing file into the developer's repository.
        name = pointer[1].decode()
        store = os.path.join(self._repo.common_folder, self._git.settings.get("lfs.storage", "lfs"))
        return _read(os.path.join(store, "objects", name[:2], name[2:4], name)) or stored

    def _drivers(self) -> dict[str, str]:
        return {
            found[1]: command
            for key, command in self._git.settings.items()
            if command and (found := re.fullmatch(r"filter\.(.+)\.(smudge|process)", key))
        }

    def _is_not_fetched(self, path: str) -> bool:
        name = self._repo.on_disk(path)
        is_small = os.path.isfile(name) and os.path.getsize(name) < _LARGEST_POINTER
        return is_small and bool(_LFS_POINTER.match(_read(name)))


def _read(name: str) -> bytes:
    try:
        with open(name, "rb") as file:
            return file.read()
    except OSError:
        return b""
