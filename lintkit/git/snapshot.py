"""A commit, the index or the work tree, behind one interface."""

import functools
import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from lintkit.errors import LintkitError, Refusal
from lintkit.git.objects import HEAD_SIZE, READ_LIMIT
from lintkit.git.repository import Repository

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_MOST_LINKS = 8


class Listing(NamedTuple):
    """Blob ids by path. Submodules are left out."""

    files: dict[str, str]
    links: dict[str, str]

    def add(self, mode: str, blob: str, path: str) -> None:
        if mode.startswith("100"):
            self.files[path] = blob
        elif mode == "120000":
            self.links[path] = blob


class WideText(Refusal):
    """The file is UTF-16, which git takes for binary although people see text."""


class Snapshot:
    """A tree of files. This base class is the empty one."""
    def __init__(self, repo: Repository) -> None:
        self.repo = repo

    def _list(self) -> Listing:
        return Listing({}, {})

    @functools.cached_property
    def _listing(self) -> Listing:
        return self._list()

    @functools.cached_property
    def files(self) -> dict[str, str]:
        """The regular files. An id is empty where only `blob_id` can tell it."""
        return self._listing.files

    @functools.cached_property
    def links(self) -> dict[str, str]:
        return self._listing.links

    def paths(self) -> list[str]:
        return [*self.files, *self.links]

    def blob_id(self, path: str) -> str:
        return self.files[path]

    def sizes(self, paths: Iterable[str]) -> dict[str, int]:
        """Sizes as git stores the files, so that every clone gives the same."""
        paths = list(paths)
        ids = "".join(f"{self.files[path]}\n" for path in paths).encode()
        answers = self.repo.git("cat-file", "--batch-check=%(objectsize)", stdin=ids).split("\n")
        return {
            path: int(answer) if answer.isdigit() else 0
            for path, answer in zip(paths, answers, strict=False)
        }

    def _load(self, path: str, limit: int) -> tuple[int, bytes]:
        """The size, and the content: only its start, if the size is past `limit`."""
        found = self.repo.objects.read(self.files.get(path) or self.links[path], limit)
        if found is None:
            raise LintkitError(f"git has lost the content of {path}. Try `git fsck`.")
        return found.size, found.content

    def text(self, path: str, limit: int = READ_LIMIT) -> bytes | None:
        """The content of a regular file, or None if it is binary or an LFS pointer."""
        size, content = self._load(path, limit)
        if content.startswith(_UTF16_MARKS):
            raise WideText("it is saved as UTF-16. Save it as UTF-8, or exclude it.")
        if b"\0" in content[:HEAD_SIZE] or content.startswith(_LFS_POINTER):
            return None
        if size > limit:
            raise Refusal(
                f"it is {size / 2**20:.1f} MiB, past the limit of {limit // 2**20} MiB. "
                "Add it to `exclude` in the config."
            )
        return content

    def resolve(self, path: str) -> str | None:
        """The regular file that `path` is or links to, without leaving the repository."""
        for _ in range(_MOST_LINKS):
            if path not in self.links:
                break
            target = self._load(path, READ_LIMIT)[1].decode(errors="surrogateescape")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        return path if path in self.files else None

    def read(self, path: str) -> bytes | None:
        """The content of a settings file, through links; None if there is none."""
        target = self.resolve(path)
        return None if target is None else self._load(target, READ_LIMIT)[1]


class Commit(Snapshot):
    def __init__(self, repo: Repository, commit: str) -> None:
        super().__init__(repo)
        self.id = commit
        self._call = repo.start("ls-tree", "-r", "-z", "--full-tree", commit)

    def _list(self) -> Listing:
        listing = Listing({}, {})
        for record in self._call.output().split("\0")[:-1]:
            entry, _, path = record.partition("\t")
            listing.add(entry[:6], entry[12:], path)  # "100644 blob <id>"
        return listing


class Index(Snapshot):
    """What the next commit would hold."""
    def __init__(self, repo: Repository) -> None:
        super().__init__(repo)
        self._call = repo.start("ls-files", "--stage", "-v", "-z")
        self._unmerged: list[str] = []
        self._unwatched: list[tuple[str, str]] = []

    def _list_index(self) -> Listing:
        listing = Listing({}, {})
        for record in self._call.output().split("\0")[:-1]:
            entry, _, path = record.partition("\t")
            listing.add(entry[2:8], entry[9:-2], path)  # "H 100644 <id> 0"
            if entry[-1] != "0":
                self._unmerged.append(path)
            elif entry[0] != "H":  # skip-worktree or assume-unchanged
                self._unwatched.append((entry[0], path))
        return listing

    def _list(self) -> Listing:
        # `git add -N` leaves an empty entry that a commit does not take.
        only_intended = "--name-only", "-z", "--diff-filter=A", "--no-renames"
        intended = self.repo.start("diff-files", *only_intended)
        listing = self._list_index()
        for path in intended.output().split("\0"):
            listing.files.pop(path, None)
        if self._unmerged:
            raise LintkitError(
                f"{self._unmerged[0]} has a merge conflict. Resolve it, then `git add` it."
            )
        return listing
