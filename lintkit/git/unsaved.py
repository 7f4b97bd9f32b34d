"""Shows the work tree as it would be if some files were saved with other content."""

import os
from collections.abc import Iterable, Mapping

from lintkit.git.objects import HEAD_SIZE
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Listing
from lintkit.git.work_tree import WorkTree


class Rewritten(WorkTree):
    """Leaves out a file of `contents` if saving it would not make it a file of the work tree."""

    def __init__(
        self, repo: Repository, contents: Mapping[str, bytes], named: Iterable[str] = ()
    ) -> None:
        super().__init__(repo, named)
        self._contents = contents

    def _list(self) -> Listing:
        listing = super()._list()
        for path in self._contents:
            if path not in listing.files:
                if os.path.lexists(self.repo.on_disk(path)) or self._is_ignored(path):
                    continue
                self.untracked.add(path)
            listing.files[path] = ""
            self.bulky.pop(path, None)
            self._on_disk.append(path)
        return listing

    def _is_ignored(self, path: str) -> bool:
        return bool(self.repo.ask("check-ignore", "--stdin", "-z", stdin=os.fsencode(f"./{path}")))

    def sizes(self, paths: Iterable[str]) -> dict[str, int]:
        wanted = set(paths)
        own = {path: len(self._contents[path]) for path in wanted & self._contents.keys()}
        return super().sizes(wanted - own.keys()) | own

    def _read(self, path: str, limit: int) -> tuple[int, bytes]:
        if path not in self._contents:
            return super()._read(path, limit)
        content = self._contents[path]
        return len(content), content[:HEAD_SIZE] if len(content) > limit else content


class Unsaved(Rewritten):
    """Has the text of one buffer of an editor."""

    def __init__(self, repo: Repository, path: str, content: bytes) -> None:
        super().__init__(repo, {path: content})
        self.path = path
        self.content = content
