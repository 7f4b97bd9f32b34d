"""Holds the files that a tool is given: a snapshot, perhaps with other texts in some of them."""

import functools
import os
import sys
from collections.abc import Collection, Iterable, Mapping

from lintkit.git.objects import READ_LIMIT, blob_id
from lintkit.git.snapshot import Commit, Listing, Snapshot
from lintkit.model.errors import LintkitError, Refusal


class Tree:
    """Holds the files of a snapshot, with any texts that were laid over them."""

    def __init__(
        self,
        snapshot: Snapshot,
        head: str | None,
        texts: Mapping[str, bytes | None] | None = None,
        executables: Iterable[str] = (),
        is_base: bool = False,
    ) -> None:
        """`head` is the commit that git gives a tool as HEAD. A text of None removes its file."""
        self.snapshot = snapshot
        self.head = head
        #: It is a base of the change, or was made from one.
        self.is_base = is_base
        self._texts = dict(texts or {})
        self._executables = set(executables)
        self._unsaved_ids: dict[str, str] = {}
        self._wanted: set[str] = set()

    def with_texts(
        self, texts: Mapping[str, bytes | None], executables: Iterable[str] = ()
    ) -> Tree:
        """Gives the same tree with other texts in some files."""
        if not texts:
            return self
        both = {**self._texts, **texts}
        tree = Tree(
            self.snapshot, self.head, both, {*self._executables, *executables}, self.is_base
        )
        tree._unsaved_ids = self._unsaved_ids
        return tree

    def with_commits(self) -> Tree:
        """Gives the same tree, with the snapshot's own last commit as HEAD."""
        snapshot = self.snapshot
        head = snapshot.id if isinstance(snapshot, Commit) else snapshot.repo.commit("HEAD")
        tree = Tree(snapshot, head, self._texts, self._executables, self.is_base)
        tree._unsaved_ids = self._unsaved_ids
        return tree

    def with_bulky(self, paths: Iterable[str]) -> Tree:
        """Gives the same tree, with a `listing` that has these files even if they are bulky."""
        wanted = self.snapshot.bulky.keys() & paths
        if not wanted:
            return self
        tree = Tree(self.snapshot, self.head, self._texts, self._executables, self.is_base)
        tree._unsaved_ids, tree._wanted = self._unsaved_ids, wanted
        return tree

    @property
    def rewritten(self) -> Collection[str]:
        """Gives the paths whose text is not the snapshot's."""
        return self._texts.keys()

    @functools.cached_property
    def listing(self) -> Listing:
        """Knows every id. It leaves out working files that are bulky, too large or unreadable."""
        own = self.snapshot.listing
        files, links = dict(own.files), dict(own.links)
        for path in self.snapshot.bulky.keys() - self._wanted:
            del files[path]
        for ids in (files, links):
            for path in [path for path, blob in ids.items() if not blob]:
                try:
                    ids[path] = self._unsaved_id(path)
                except Refusal:
                    del ids[path]
        for path, text in self._texts.items():
            links.pop(path, None)
            if text is None:
                files.pop(path, None)
            else:
                files[path] = self._hash(text)
        return Listing(files, links, own.submodules, own.executables | self._executables)

    def entry(self, path: str) -> str:
        """Gives the mode and id of a file, a link or a submodule, or "" if there is none."""
        listing = self.snapshot.listing
        mode = "100755" if path in self._executables else listing.mode(path)
        try:
            if path in self._texts:
                text = self._texts[path]
                return "" if text is None else f"{mode} {self._hash(text)}"
            if path in listing.files:
                return f"{mode} {self.snapshot.bulky.get(path) or self.snapshot.blob_id(path)}"
            if path in listing.links:
                return f"120000 {listing.links[path] or self._unsaved_id(path)}"
        except Refusal:
            return ""
        return f"160000 {listing.submodules[path]}" if path in listing.submodules else ""

    def is_file(self, path: str) -> bool:
        """Tells whether it has a regular file at `path`."""
        return self._texts[path] is not None if path in self._texts else path in self.snapshot.files

    def sizes(self, paths: Collection[str]) -> dict[str, int]:
        """Gives the size of each of these regular files."""
        own = {path: len(self._texts[path] or b"") for path in self._texts.keys() & paths}
        return self.snapshot.sizes(path for path in paths if path not in own) | own

    def paths(self) -> list[str]:
        return [*self.listing.files, *self.listing.links]

    @functools.cached_property
    def digest(self) -> str:
        files, links, submodules, executables = self.listing
        entries = sorted(map(" ".join, (*files.items(), *links.items(), *submodules.items())))
        entries += sorted(map(" ".join, self.snapshot.bulky.items()))
        return self._hash(os.fsencode("\0".join((*entries, *sorted(executables), *sorted(links)))))

    @property
    def identity(self) -> str:
        """Stands in for `digest` within one run. It costs nothing in a large tree."""
        texts = sorted((path, text and self._hash(text)) for path, text in self._texts.items())
        return repr((id(self.snapshot), texts, sorted(self._executables)))

    def text(self, path: str, limit: int = READ_LIMIT) -> bytes | None:
        """Gives a file's content as `Snapshot.text` does."""
        return self._texts[path] if path in self._texts else self.snapshot.text(path, limit)

    def content(self, path: str) -> bytes:
        """Gives all the bytes of any file, or the target of a link."""
        if (text := self._texts.get(path)) is not None:
            return text
        snapshot = self.snapshot
        if not (blob := snapshot.files.get(path) or snapshot.links.get(path)):
            return self._unsaved(path)
        if (found := snapshot.repo.objects.read(blob, sys.maxsize)) is None:
            raise LintkitError(f"git has lost the content of {path}. Try `git fsck`.")
        return found.content

    def _unsaved_id(self, path: str) -> str:
        if path not in self._unsaved_ids:
            self._unsaved(path)
        return self._unsaved_ids[path]

    def _unsaved(self, path: str) -> bytes:
        name = self.snapshot.repo.on_disk(path)
        try:
            if path in self.snapshot.links:
                content = os.fsencode(os.readlink(name))
            elif (
                not os.path.exists(name) or os.path.getsize(name) <= READ_LIMIT
            ):  # an editor's is not
                content = self.snapshot.read(path) or b""
            else:
                raise Refusal(
                    f"it is past the limit of {READ_LIMIT // 2**20} MiB. Have git ignore it, or "
                    "add it to `exclude` in the config."
                )
        except OSError as error:
            raise Refusal(f"cannot read {path}: {error.strerror}") from None
        # A result is cached under the id, so it must be the id of what the tool was given.
        if self._unsaved_ids.setdefault(path, blob := self._hash(content)) != blob:
            raise Refusal(f"{path} changed while lintkit was reading it. Run lintkit again.")
        return content

    def _hash(self, content: bytes) -> str:
        return blob_id(content, self.snapshot.repo.hash_name)
