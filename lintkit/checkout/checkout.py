"""A private git checkout for tools to run in. It moves from tree to tree by their difference."""

import contextlib
import hashlib
import os
import posixpath
import stat
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

import msgspec

from lintkit import system
from lintkit.checkout import letter_case
from lintkit.checkout.origin import Origin
from lintkit.checkout.tree import Tree
from lintkit.git.private import PrivateGit
from lintkit.git.repository import GitError
from lintkit.git.snapshot import Commit, Listing, Snapshot
from lintkit.git.submodule import open_submodule
from lintkit.model.errors import LintkitError
from lintkit.model.paths import folders_above


class Writes(NamedTuple):
    """What tools did to the checkout."""

    #: The new content of files. None for one that was deleted or got another mode.
    changed: dict[str, bytes | None]
    #: Every file that was written to, if only with the same bytes. `.git` counts as one.
    touched: set[str]
    #: The content of each new file that git does not ignore. These are not among `touched`.
    created: Mapping[str, bytes] = {}
    #: Those of `created` that a tool staged. `.git` is then among `touched`.
    staged: Set[str] = frozenset()


class _State(msgspec.Struct):
    """What a checkout holds. It is on the disk only while that is true."""

    listing: Listing = msgspec.field(default_factory=Listing.of)
    unwritten: set[str] = set()  # as in the user's sparse checkout, or for their names
    extras: list[str] = []
    paces: dict[str, float] = {}


class Checkout:
    def __init__(self, origin: Origin, home: str, root: str, extras: Sequence[str] = ()) -> None:
        """`home` keeps what is known of `root`. `extras` are ignored paths and submodules."""
        self.root = root
        self.origin = origin
        self._home = home
        self._extras = list(extras)
        self._git = PrivateGit(origin.git, os.path.join(home, "git"), root)
        self._state = self._take_state()
        #: By tool, the seconds that a unit of its work took when it last ran here.
        self.paces = self._state.paces if self._state else {}
        self._tree: Tree | None = None
        self._submodules: dict[str, Checkout] = {}
        self._is_in_use = False

    def move(self, tree: Tree, needed: Collection[str] = ()) -> None:
        """Makes it hold `tree`, ready for tools. The `needed` files are there however sparse."""
        try:
            self._move(tree, needed)
        except (OSError, GitError):
            self._move(tree, needed)  # from nothing, as the state is gone
        self._is_in_use = True

    def take_writes(self) -> Writes:
        """Finds what tools have written since `move`. The next `move` undoes it."""
        state, tree = self._state, self._tree
        assert state and tree
        self._state = None
        written, new = self._git.differences()
        created = self._created(tree) if new else {}
        staged = self._git.staged().intersection(created) if created else set()
        for path in new:
            system.remove(self._name(path.rstrip("/")))
        changed = {}
        for path in written:
            if (content := self._content(path, tree)) != tree.content(path):
                changed[path] = content
        files = {**state.listing.files, **dict.fromkeys(written, "")} if written else None
        state.listing = state.listing._replace(files=files or state.listing.files)
        touched = {*written, *([".git"] if self._git.was_changed() else ())}
        for path, submodule in self._submodules.items():
            touched.update(f"{path}/{inner}" for inner in submodule.take_writes().touched)
        self._state, self._is_in_use = state, False
        return Writes(changed, touched, created, staged)

    def put_back(self, paths: Iterable[str]) -> None:
        """Undoes at once what tools did to these files."""
        assert self._tree
        for path in paths:
            if not self.is_untouched(path):
                self._write(path, self._tree)

    def is_untouched(self, path: str) -> bool:
        assert self._tree
        blob = self._tree.listing.files.get(path)
        try:
            return blob is None or os.lstat(self._name(path)).st_mtime == _time_of(blob)
        except OSError:
            return False

    def close(self) -> None:
        for submodule in self._submodules.values():
            submodule.close()
        # Without its state, the next run builds it anew. That is also what a full disk leads to.
        if self._state and not self._is_in_use:
            with contextlib.suppress(OSError, UnicodeEncodeError):
                packed = msgspec.msgpack.encode(self._state)
                with open(os.path.join(self._home, "state"), "wb") as file:
                    file.write(packed)

    def _created(self, tree: Tree) -> dict[str, bytes]:
        contents = {path: self._content(path, tree) for path in self._git.unignored()}
        return {path: content for path, content in contents.items() if content is not None}

    def _take_state(self) -> _State | None:
        name = os.path.join(self._home, "state")
        try:
            with open(name, "rb") as file:
                packed = file.read()
            os.remove(name)
            state = msgspec.msgpack.decode(packed, type=_State)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return None
        is_whole = os.path.isdir(self.root) and os.path.exists(
            os.path.join(self._home, "git/index")
        )
        return state if is_whole and state.extras == self._extras else None

    def _move(self, tree: Tree, needed: Collection[str]) -> None:
        old, self._state = None if self._is_in_use else self._state, None
        new = _State(tree.listing, self._left_out(tree, needed), self._extras, self.paces)
        if old and self._git.ignores_case:
            kept = set(tree.paths()) - new.unwritten
            if letter_case.overlap(_differing(old, new) - kept, kept):
                old = None
        if old is None or self._tree is None:
            if old is None:
                for name in (self.root, os.path.join(self._home, "git")):
                    system.remove(name)
                os.makedirs(self.root)
                self._submodules.clear()
            self._git.prepare(self._extras)
        old = old or _State()
        wanted = {path: tree.entry(path) for path in _differing(old, new) if _can_write(path)}
        written = [
            path
            for path, entry in wanted.items()
            if entry[:2] in ("10", "12") and path not in new.unwritten
        ]
        others = {path: wanted[path] for path in wanted.keys() - written}
        self._remove(others, tree, new.unwritten)
        for path in written:
            self._write(path, tree)
        for path in others.keys() & new.listing.submodules.keys():
            self._make_folder(path)
        # An entry that was left out keeps its flag unless it is dropped first.
        dropped = dict.fromkeys(old.unwritten.intersection(written), "")
        self._git.record({path: wanted[path] for path in written}, others | dropped)
        self._git.show(tree.head)
        for path in self._extras:
            self._add_extra(path, tree)
        self._state, self._tree = new, tree

    def _left_out(self, tree: Tree, needed: Collection[str]) -> set[str]:
        for path in needed:
            if not system.allows_name(path):
                raise LintkitError(
                    f"this system allows no file named {path}, so no tool can read it. Rename it, "
                    "or add it to `exclude` in the config."
                )
        sparse = self.origin.git.sparse.difference(needed)
        if not self._git.ignores_case:
            return sparse
        return sparse | letter_case.hidden(set(tree.paths()) - sparse, needed)

    def _remove(self, paths: Collection[str], tree: Tree, unwritten: set[str]) -> None:
        """With the folders that they leave empty, or with only a tool's cache in them."""
        if not paths:
            return
        kept = {*tree.paths(), *tree.listing.submodules, *self._extras} - unwritten
        folders = {up for one in set(map(posixpath.dirname, kept)) for up in folders_above(one)}
        for path in paths:
            outermost = path
            for folder in folders_above(posixpath.dirname(path)):
                if folder and (folder not in folders or system.is_link(self._name(folder))):
                    outermost = folder
            if path not in tree.listing.submodules or path not in self._extras:
                system.remove(self._name(outermost))

    def _write(self, path: str, tree: Tree) -> None:
        self._make_folder(posixpath.dirname(path))
        name, content = self._name(path), tree.content(path)
        system.remove(name)
        # Where there can be no link, git too writes a file that holds the target.
        if path in tree.listing.links and system.try_symlink(os.fsdecode(content), name):
            return
        mode = 0o755 if path in tree.listing.executables else 0o644
        with open(name, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        time = _time_of(tree.listing.files.get(path) or tree.listing.links[path])
        os.utime(name, (time, time))

    def _make_folder(self, folder: str) -> None:
        """In place of any file or link: nothing is ever written through a link."""
        for path in reversed(list(folders_above(folder))[:-1]):
            name = self._name(path)
            if system.is_link(name) or not os.path.isdir(name):
                system.remove(name)
                os.mkdir(name)

    def _add_extra(self, path: str, tree: Tree) -> None:
        if commit := tree.listing.submodules.get(path):
            # git refuses a link in the place of a submodule.
            if path not in self._submodules:
                origin = Origin(Snapshot(open_submodule(self.origin.repo, path)))
                home = os.path.join(self._home, hashlib.sha256(os.fsencode(path)).hexdigest()[:12])
                self._submodules[path] = Checkout(origin, home, self._name(path))
            submodule = self._submodules[path]
            submodule.move(Tree(Commit(submodule.origin.repo, commit), commit))
        elif self._submodules.pop(path, None) is None:
            name = self._name(path)
            if os.path.isfile(name) and not system.is_link(name) and not tree.entry(path):
                system.remove(name)  # a copy, which may be out of date
            if not os.path.lexists(name):
                self._make_folder(posixpath.dirname(path))
                system.link_or_copy(self.origin.repo.on_disk(path), name)

    def _content(self, path: str, tree: Tree) -> bytes | None:
        name = self._name(path)
        try:
            mode = os.lstat(name).st_mode
        except OSError:
            return None
        if path in tree.listing.links:
            return tree.content(path) if stat.S_ISLNK(mode) else None
        is_new = path not in tree.listing.files
        has_other_mode = not is_new and bool(mode & stat.S_IXUSR) != (
            path in tree.listing.executables
        )
        if not stat.S_ISREG(mode) or (has_other_mode and system.HAS_MODES_AND_LINKS):
            return None
        with open(name, "rb") as file:
            return system.as_written(file.read(), b"" if is_new else tree.content(path))

    def _name(self, path: str) -> str:
        return os.path.join(self.root, path)


def _differing(old: _State, new: _State) -> set[str]:
    paths = (old.listing.executables ^ new.listing.executables) | (old.unwritten ^ new.unwritten)
    for before, after in zip(old.listing[:3], new.listing[:3], strict=True):
        paths.update(path for path, blob in after.items() if before.get(path) != blob)
        paths.update(before.keys() - after.keys())
    return paths


def _time_of(blob: str) -> int:
    """A time of change in the past that follows the content: tools' own caches go by it."""
    return 2**29 + int(blob[:8], 16) % 2**29


def _can_write(path: str) -> bool:
    """git checks out no other path, but a commit can hold one."""
    return {"", "..", ".git"}.isdisjoint(path.lower().split("/")) and system.allows_name(path)
