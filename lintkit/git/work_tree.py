"""Reads the work tree as a snapshot: each file as git would store it."""

import collections
import contextlib
import functools
import os
import posixpath
import stat
from collections.abc import Iterable

from lintkit.git.attributes import attributes, filtered, marker_line
from lintkit.git.index import Entries
from lintkit.git.objects import HEAD_SIZE, READ_LIMIT, blob_id
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Listing, Snapshot
from lintkit.model.errors import Refusal
from lintkit.model.paths import folders_above

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# No tool takes a larger file, so a binary one is not read just to be passed over.
_LARGE = 16 * 2**20
# An untracked file is bulky from this size, and so are smaller ones that fill a folder with more.
_BULKY_FILE = 2**20
_BULKY_FOLDER = 4 * 2**20


class WorkTree(Snapshot):
    """Holds every tracked file, and each untracked one not ignored or in an environment.

    A file that git knows to be unchanged is read from git, so it needs no hashing and a sparse
    checkout has it too.
    """

    def __init__(self, repo: Repository, named: Iterable[str] = ()) -> None:
        """`named` files are part of it even if git ignores them."""
        self._status = repo.start(
            "status",
            "--porcelain",
            "-z",
            "--untracked-files=all",
            "--no-renames",
            "--ignore-submodules=all",
        )
        super().__init__(repo)
        self._entries = Entries(repo)
        self._named = named
        self._unmerged: set[str] = set()
        self._on_disk: list[str] = []  # the regular files that are not read from git
        # Nobody may be editing an untracked file, as a log shows. So it is read as it first was.
        self._sizes: dict[str, int] = {}
        self._first_read: dict[str, bytes] = {}
        self._hashed: dict[str, str] = {}
        self._filtered = functools.cache(functools.partial(filtered, repo))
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
            path
            for path in self._named
            if path not in listing.files
            and listing.submodules.keys().isdisjoint(folders_above(path))
        )
        edited = [path for path, state in states.items() if state not in " ?"]
        # git does not look at these, and a sparse checkout does not have them.
        unwatched = [
            path
            for path, tag in tags.items()
            if tag == "h" or os.path.lexists(self.repo.on_disk(path))
        ]
        self._unmerged = {path for path, tag in tags.items() if tag in "Mm"}
        streams, found = _standard_streams(), {}
        for path in dict.fromkeys((*edited, *unwatched, *self.untracked)):
            # A deleted file can seem to be there, through a folder that is now a link.
            deleted = states.get(path) == "D" and path not in self._unmerged
            status = None if deleted else _status(self.repo.on_disk(path))
            if status and any(os.path.samestat(status, stream) for stream in streams):
                self.untracked.discard(path)  # it is this run's report
                continue
            self._relist(listing, path, status.st_mode if status else 0)
            if status and stat.S_ISREG(status.st_mode) and path in self.untracked:
                found[path] = status
        self._sizes = {path: status.st_size for path, status in found.items()}
        for path in self._bulky(listing):
            status = found[path]
            self.bulky[path] = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        return listing

    def _bulky(self, listing: Listing) -> list[str]:
        small = {path: size for path, size in self._sizes.items() if size < _BULKY_FILE}
        large = [path for path in self._sizes if path not in small]
        if sum(small.values()) < _BULKY_FOLDER:
            return large
        parents = {posixpath.dirname(path) for path in listing.files.keys() - self.untracked}
        tracked = {"", *(up for one in parents for up in folders_above(one))}
        by_folder = collections.defaultdict(list)
        for path in small:
            folder = posixpath.dirname(path)
            untracked = [up for up in folders_above(folder) if up not in tracked]
            by_folder[untracked[-1] if untracked else folder].append(path)
        for paths in by_folder.values():
            if sum(small[path] for path in paths) >= _BULKY_FOLDER:
                large += paths
        return large

    def _relist(self, listing: Listing, path: str, mode: int) -> None:
        listing.files.pop(path, None)
        listing.links.pop(path, None)
        if stat.S_ISREG(mode):
            listing.files[path] = ""
            self._on_disk.append(path)
            if bool(mode & stat.S_IXUSR) != (path in listing.executables) and self._trusts_modes:
                listing.executables.symmetric_difference_update([path])
        else:
            listing.executables.discard(path)
            if stat.S_ISLNK(mode):
                listing.links[path] = ""

    @functools.cached_property
    def _trusts_modes(self) -> bool:
        return self.repo.ask("config", "--type=bool", "core.fileMode") != "false"

    def _is_in_environment(self, folder: str) -> bool:
        """Looks on the disk, since git may ignore the marks and nothing else."""
        marks = (self.repo.on_disk(f"{folder}/{mark}") for mark in _ENVIRONMENT_MARKS)
        return bool(folder) and (
            self._in_environment(posixpath.dirname(folder)) or any(map(os.path.exists, marks))
        )

    def diff_from(self, commit: str) -> tuple[str, ...]:
        return "diff-index", commit

    def blob_id(self, path: str) -> str:
        """Gives a file's id.

        For one too large to be read, that is not git's, but changes with the file.
        """
        if self.files[path]:
            return self.files[path]
        if path not in self._hashed and not self._is_large_binary(path):
            self._load(path, READ_LIMIT)
        if path in self._hashed:
            return self._hashed[path]
        status = os.stat(self.repo.on_disk(path))
        return f"{status.st_size} {status.st_mtime_ns}"

    def holds(self, path: str, text: bytes) -> bool:
        """Tells whether `git add` would store `text` for this path."""
        try:
            return path in self.files and self.blob_id(path) == self._hash(text)
        except Refusal:
            return False

    def text(self, path: str, limit: int = READ_LIMIT) -> bytes | None:
        if not self.files[path] and self._is_large_binary(path):
            return None
        text = super().text(path, limit)
        if text and path in self._unmerged and (line := marker_line(self.repo, path, text)):
            raise Refusal("it has a merge conflict. Resolve it, then `git add` it.", line)
        return text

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
        size, content = self._read(path, limit)
        if size > limit:
            return size, content
        content = self._as_stored(path, content)
        # A verdict is cached under the id, so it must be the id of the text that was judged.
        if self._hashed.setdefault(path, blob := self._hash(content)) != blob:
            raise Refusal(f"{path} changed while lintkit was reading it. Run lintkit again.")
        return len(content), content

    def _read(self, path: str, limit: int) -> tuple[int, bytes]:
        if (content := self._first_read.get(path)) is not None:
            return len(content), content
        try:
            with open(self.repo.on_disk(path), "rb") as file:
                if path in self.bulky:
                    size = self._sizes[path]
                    return size, file.read(HEAD_SIZE if size > limit else size)
                size = os.fstat(file.fileno()).st_size
                if path in self._sizes:
                    content = self._first_read.setdefault(path, file.read())
                    return len(content), content
                return size, file.read(HEAD_SIZE if size > limit else -1)
        except OSError as error:
            raise Refusal(f"cannot read {path}: {error.strerror}") from None

    def _is_large_binary(self, path: str) -> bool:
        size, start = self._read(path, 0)
        return (size > _LARGE or path in self.bulky) and b"\0" in start

    @functools.cached_property
    def _filters(self) -> dict[str, str]:
        return attributes(self.repo, self._on_disk, "filter", "ident", "working-tree-encoding")

    def _as_stored(self, path: str, content: bytes) -> bytes:
        """Undoes what a checkout does: filters, and the CRLF of `core.autocrlf` or of `eol`."""
        if path in self._filters:
            return self._filtered(path, content)
        if b"\r\n" not in content:
            return content
        plain = content.replace(b"\r\n", b"\n")
        return plain if self.repo.id_as_stored(path, content) == self._hash(plain) else content

    def _hash(self, content: bytes) -> str:
        return blob_id(content, self.repo.hash_name)


def _status(name: str) -> os.stat_result | None:
    try:
        return os.lstat(name)
    except FileNotFoundError, NotADirectoryError:
        return None


def _standard_streams() -> list[os.stat_result]:
    """Identifies the files that standard output and standard error go to."""
    streams = []
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):  # it is closed
            streams.append(os.fstat(descriptor))
    return [stream for stream in streams if stat.S_ISREG(stream.st_mode)]
