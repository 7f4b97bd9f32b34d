"""The work tree as it would be if an editor saved one file."""

import os
from collections.abc import Iterable

from lintkit.git.objects import HEAD_SIZE
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Listing
from lintkit.git.work_tree import WorkTree


class Unsaved(WorkTree):
    """`path` is left out if saving it would not make it a file of the work tree."""

    def __init__(self, repo: Repository, path: str, content: bytes) -> None:
        super().__init__(repo)
        self.path = path
        self.content = content

    def _list(self) -> Listing:
        listing = super()._list()
        if self.path not in listing.files:
            if os.path.lexists(self.repo.on_disk(self.path)) or self._is_ignored():
                return listing
            self.untracked.add(self.path)
        listing.files[self.path] = ""
        self._on_disk.append(self.path)
        return listing

    def _is_ignored(self) -> bool:
        name = os.fsencode(f"./{self.path}")
        return bool(self.repo.ask("check-ignore", "--stdin", "-z", stdin=name))

    def sizes(self, paths: Iterable[str]) -> dict[str, int]:
        wanted = set(paths)
        own = {self.path: len(self.content)} if self.path in wanted else {}
        return super().sizes(wanted - {self.path}) | own

    def _read(self, path: str, limit: int) -> tuple[int, bytes]:
        if path != self.path:
            return super()._read(path, limit)
        size = len(self.content)
        return size, self.content[:HEAD_SIZE] if size > limit else self.content
