"""Puts a commit, the index and the work tree behind one interface."""

import functools
import os
import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from lintkit.git.objects import HEAD_SIZE, READ_LIMIT
from lintkit.git.repository import Repository
from lintkit.model.errors import LintkitError, Refusal, SetupError
from lintkit.model.paths import folders_above

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_MOST_LINKS = 8


class Listing(NamedTuple):
    """Holds the ids of a tree's entries by path."""

    files: dict[str, str]
    links: dict[str, str]
    submodules: dict[str, str]
    executables: set[str]

    @classmethod
    def of(cls, entries: Iterable[tuple[str, str, str]] = ()) -> Listing:
        """Makes a listing from the mode, id and path of each entry."""
        files: dict[str, str] = {}
        listing = cls(files, {}, {}, set())
        for mode, name, path in entries:
            if mode == "120000":
                listing.links[path] = name
            elif mode == "160000":
                listing.submodules[path] = name
            else:
                files[path] = name
                if mode == "100755":
                    listing.executables.add(path)
        return listing

    def mode(self, path: str) -> str:
        return "100755" if path in self.executables else "100644"


class WideText(Refusal):
    """The file is UTF-16, which git takes for binary although people see text."""


class Snapshot:
    """Stands for a tree of files. This base class is the empty one."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        #: The paths that git does not track. It is filled in with the listing.
        self.untracked: set[str] = set()
        #: A stamp for each of those that is read only if a tool judges it, such as a data set.
        self.bulky: dict[str, str] = {}

    def _list(self) -> Listing:
        return Listing.of()

    @functools.cached_property
    def listing(self) -> Listing:
        return self._list()

    @functools.cached_property
    def files(self) -> dict[str, str]:
        """Gives the regular files. An id is empty where only `blob_id` can tell it."""
        return self.listing.files

    @functools.cached_property
    def links(self) -> dict[str, str]:
        return self.listing.links

    def paths(self) -> list[str]:
        return [*self.files, *self.links]

    def blob_id(self, path: str) -> str:
        return self.files[path]

    def diff_from(self, commit: str) -> tuple[str, ...]:
        """Gives the git command that compares `commit` with this, if there is one."""
        return ()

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
        """Gives the size, and the content: only its start, if the size is past `limit`."""
        found = self.repo.objects.read(self.files.get(path) or self.links[path], limit)
        if found is None:
            raise LintkitError(f"git has lost the content of {path}. Try `git fsck`.")
        return found.size, found.content

    def text(self, path: str, limit: int = READ_LIMIT) -> bytes | None:
        """Gives the content of a regular file, or None if it is binary or an LFS pointer."""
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
        """Gives the regular file that `path` is or links to, without leaving the repository."""
        target = self._follow(path)
        return target if target in self.files else None

    def _follow(self, path: str) -> str:
        for _ in range(_MOST_LINKS):
            if path not in self.links:
                break
            target = self._load(path, READ_LIMIT)[1].decode(errors="surrogateescape")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        return path

    def read(self, path: str) -> bytes | None:
        """Gives a settings file's content, through links and in submodules, or None."""
        target = self._follow(path)
        if target in self.files:
            return self._load(target, READ_LIMIT)[1]
        for folder in self.listing.submodules.keys() & folders_above(posixpath.dirname(target)):
            return self._read_in_submodule(folder, target[len(folder) + 1 :])
        return None

    def _read_in_submodule(self, folder: str, path: str) -> bytes | None:
        """Reads at the recorded commit, which every clone has, whatever is checked out here."""
        name = os.fsencode(f"{self.listing.submodules[folder]}:{path}\n")
        git_dir = f"--git-dir={folder}/.git"
        answer = self.repo.ask(git_dir, "cat-file", "--batch", "--follow-symlinks", stdin=name)
        header, _, content = (answer or "").partition("\n")
        return os.fsencode(content) if header.split()[1:2] == ["blob"] else None

    def read_style(self, path: str) -> bytes | None:
        """Reads a style file. One out of reach is an error: the default must not take its place."""
        content = self.read(path)
        if content is None and path in self.links:
            raise SetupError(
                "it links to a file that this repository does not hold. If that is in a "
                "submodule, run `git submodule update --init`; if not, commit a copy.",
                path,
            )
        on_disk = content is None and os.path.isfile(self.repo.on_disk(path))
        if on_disk and self.repo.ask("check-ignore", "--stdin", "-z", stdin=os.fsencode(path)):
            raise SetupError(
                "git ignores this style, so other clones would not have it. Add it with "
                "`git add -f`, or remove it.",
                path,
            )
        return content


class Commit(Snapshot):
    def __init__(self, repo: Repository, commit: str) -> None:
        super().__init__(repo)
        self.id = commit
        self._call = repo.start("ls-tree", "-r", "-z", "--full-tree", commit)

    def diff_from(self, commit: str) -> tuple[str, ...]:
        return "diff-tree", "-r", commit, self.id

    def _list(self) -> Listing:
        records = (record.partition("\t") for record in self._call.output().split("\0")[:-1])
        # "100644 blob <id>"
        return Listing.of((entry[:6], entry.rpartition(" ")[2], path) for entry, _, path in records)
