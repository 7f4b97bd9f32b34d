"""The work tree as a snapshot: each file as git would store it."""

import hashlib
import os
import posixpath
import stat
from collections.abc import Iterable

from lintkit.errors import Refusal
from lintkit.git.objects import HEAD_SIZE, READ_LIMIT
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Index, Listing

_ENVIRONMENT_MARKS = ("/pyvenv.cfg", "/conda-meta/history")


class WorkTree(Index):
    """Every tracked file, and every untracked one that is neither ignored nor in an environment.

    A file that git knows to be unchanged is read from git, so it needs no hashing and a sparse
    checkout has it too.
    """
    def __init__(self, repo: Repository, named: Iterable[str] = ()) -> None:
        """`named` files are part of it even if git ignores them."""
        self._status = repo.start(
            "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
            "--ignore-submodules=all"
        )
        super().__init__(repo)
        self._named = named
        self._hashed: dict[str, str] = {}

    def _list(self) -> Listing:
        listing = self._list_index()
        records = self._status.output().split("\0")[:-1]
        on_disk = [record[3:] for record in records if record[1] not in " ?"]
        on_disk += _outside_environments([record[3:] for record in records if record[1] == "?"])
        on_disk += [path for path in self._named if path not in listing.files]
        on_disk += [
            path for flag, path in self._unwatched
            if flag == "h" or os.path.lexists(self.repo.on_disk(path))
        ]
        for path in on_disk:
            listing.files.pop(path, None)
            listing.links.pop(path, None)
            try:
                mode = os.lstat(self.repo.on_disk(path)).st_mode
            except (FileNotFoundError, NotADirectoryError):
                continue
            if stat.S_ISREG(mode):
                listing.files[path] = ""
            elif stat.S_ISLNK(mode):
                listing.links[path] = ""
        return listing

    def blob_id(self, path: str) -> str:
        if not self.files[path] and path not in self._hashed:
            self._load(path, READ_LIMIT)
        return self.files[path] or self._hashed[path]

    def sizes(self, paths: Iterable[str]) -> dict[str, int]:
        paths = list(paths)
        stored = super().sizes(path for path in paths if self.files[path])
        return {
            path: stored[path] if path in stored else os.path.getsize(self.repo.on_disk(path))
            for path in paths
        }

    def _load(self, path: str, limit: int) -> tuple[int, bytes]:
        if self.files.get(path) or self.links.get(path):
            return super()._load(path, limit)
        if path in self.links:
            target = os.fsencode(os.readlink(self.repo.on_disk(path)))
            return len(target), target
        try:
            with open(self.repo.on_disk(path), "rb") as file:
                size = os.fstat(file.fileno()).st_size
                content = file.read(HEAD_SIZE)
                if size > limit or b"\0" in content:
                    self._hashed.setdefault(path, f"{size} {self._hash(content)}")
                    return size, content
                content += file.read()
        except OSError as error:
            raise Refusal(f"cannot read {path}: {error.strerror}") from None
        content = self._as_stored(path, content)
        # A verdict is cached under the id, so it must be the id of the text that was judged.
        if self._hashed.setdefault(path, blob := self._hash(content)) != blob:
            raise Refusal(f"{path} changed while lintkit was reading it. Run lintkit again.")
        return len(content), content

    def _as_stored(self, path: str, content: bytes) -> bytes:
        """Undoes the CRLF that `core.autocrlf` or an `eol` attribute put on the disk."""
        if b"\r\n" not in content:
            return content
        plain = content.replace(b"\r\n", b"\n")
        stored = self.repo.git("hash-object", "--stdin", f"--path={path}", stdin=content)
        return plain if stored == self._hash(plain) else content

    def _hash(self, content: bytes) -> str:
        return hashlib.new(self.repo.hash_name,
                           b"blob %d\0%b" % (len(content), content)).hexdigest()


def _outside_environments(untracked: list[str]) -> list[str]:
    environments = tuple(
        path.removesuffix(mark) + posixpath.sep for path in untracked
        for mark in _ENVIRONMENT_MARKS if path.endswith(mark)
    )
    return [path for path in untracked if not path.startswith(environments)]
