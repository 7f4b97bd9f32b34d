"""Files that git stores through a filter, as LFS and git-crypt have it do."""

import os
import posixpath
import re
from collections.abc import Collection

from lintkit.git.attributes import attributes, converted
from lintkit.git.private import GitState

_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\noid sha256:([0-9a-f]{64})\n"
)
_LARGEST_POINTER = 1024


class Filters:
    """Knows which files have a working form that may differ from what git stores."""

    def __init__(self, git: GitState, paths: Collection[str]) -> None:
        self._git = git
        self._repo = git.repo
        drivers = self._drivers() if self._may_apply(paths) else {}
        given = attributes(self._repo, paths, "filter") if drivers else {}
        #: By path, a text that changes when the same blob would get another working form.
        self.stamps = {
            path: drivers[name] + ("?" if self._is_not_fetched(path) else "")
            for path, name in given.items()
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
        store = os.path.join(self._git.common_folder, self._git.settings.get("lfs.storage", "lfs"))
        return _read(os.path.join(store, "objects", name[:2], name[2:4], name)) or stored

    def _may_apply(self, paths: Collection[str]) -> bool:
        """Spares most repositories the question to git about each of their files."""
        found = (path for path in paths if path.endswith(".gitattributes"))
        names = [self._repo.on_disk(one) for one in found if posixpath.basename(one)[0] == "."]
        names.append(os.path.join(self._git.common_folder, "info", "attributes"))
        return any(b"filter=" in _read(name) for name in names)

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
