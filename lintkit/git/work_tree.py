"""The work tree as a snapshot: each file as git would store it."""

import functools
import hashlib
import os
import posixpath
import stat
from collections.abc import Iterable

from lintkit.git.index import Entries
from lintkit.git.objects import HEAD_SIZE, READ_LIMIT
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Listing, Snapshot
from lintkit.model.errors import Refusal
from lintkit.model.paths import folders_above

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class WorkTree(Snapshot):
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
        self._entries = Entries(repo)
        self._named = named
        self._hashed: dict[str, str] = {}
        self._in_environment = functools.cache(self._is_in_environment)

    def _list(self) -> Listing:
        listing, tags = self._entries.read()
        states = {record[3:]: record[1] for record in self._status.output().split("\0")[:-1]}
        self.untracked = {
            path
            for path, state in states.items()
            if state == "?" and not self._in_environment(posixpath.dirname(path))
        }
        self.untracked.update(
            path for path in self._named if path not in listing.files
            and listing.submodules.keys().isdisjoint(folders_above(path))
        )
        edited = [path for path, state in states.items() if state not in " ?"]
        # git does not look at these, and a sparse checkout does not have them.
        unwatched = [
            path
            for path, tag in tags.items() if tag == "h" or os.path.lexists(self.repo.on_disk(path))
        ]
        for path in (*edited, *unwatched, *self.untracked):
            listing.files.pop(path, None)
            listing.links.pop(path, None)
            # A deleted file can seem to be there, through a folder that is now a link.
            mode = 0 if states.get(path) == "D" else _mode(self.repo.on_disk(path))
            if stat.S_ISREG(mode):
                listing.files[path] = ""
            elif stat.S_ISLNK(mode):
                listing.links[path] = ""
        return listing

    def _is_in_environment(self, folder: str) -> bool:
        """Looks on the disk, since git may ignore the marks and nothing else."""
        marks = (self.repo.on_disk(f"{folder}/{mark}") for mark in _ENVIRONMENT_MARKS)
        return bool(folder) and (
            self._in_environment(posixpath.dirname(folder)) or any(map(os.path.exists, marks))
        )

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
                    if size > READ_LIMIT or b"\0" in content:  # no check reads further
                        self._hashed[path] = f"{size} {self._hash(content)}"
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
        return plain if self.repo.id_as_stored(path, content) == self._hash(plain) else content

    def _hash(self, content: bytes) -> str:
        blob = b"blob %d\0%b" % (len(content), content)
        return hashlib.new(self.repo.hash_name, blob).hexdigest()


def _mode(path: str) -> int:
    try:
        return os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return 0
