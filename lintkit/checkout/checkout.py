"""Keeps a private git checkout for tools to run in.

It moves from tree to tree by their difference.
"""

import contextlib
import itertools
import os
import posixpath
import stat
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

import msgspec

from lintkit import system
from lintkit.checkout.dates import Dates
from lintkit.checkout.folder import Folder
from lintkit.checkout.origin import Origin, Side
from lintkit.checkout.surroundings import Kept, Surroundings
from lintkit.checkout.tree import Tree
from lintkit.checkout.world import World
from lintkit.git.attributes import filtered
from lintkit.git.private import PrivateGit
from lintkit.git.repository import GitError
from lintkit.git.snapshot import Listing
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.paths import folders_above
from lintkit.processes.context import Context
lazy from lintkit.checkout import letter_case

#: After this many files were written, git drops the texts that the checkout no longer has.
_MOST_WRITES_UNPRUNED = 50


class Writes(NamedTuple):
    """Says what tools did to the checkout."""

    #: The new content of files, as git would store it. None where no edit can say what happened:
    #: the file was deleted, got another mode, or is stored in a form that is not text.
    changed: dict[str, bytes | None]
    #: Every file that was written to, if only with the same bytes. `.git`, a submodule and an
    #: environment each count as one.
    touched: set[str]
    #: The content of each new file that git does not ignore. These are not among `touched`.
    created: Mapping[str, bytes] = {}
    #: Those of `created` that a tool staged. `.git` is then among `touched`.
    staged: Set[str] = frozenset()
    #: Those of `created` that are executable.
    executables: Set[str] = frozenset()


class _State(msgspec.Struct):
    """Says what a checkout holds. It is on the disk only while that is true."""

    #: The folder, in the checkout's home, that holds its root.
    place: str
    listing: Listing = msgspec.field(default_factory=Listing.of)
    unwritten: set[str] = set()  # as in the user's sparse checkout, or for their names
    #: The stamps of the files under a filter, and those of them that are in their working form.
    filtered: dict[str, str] = {}
    smudged: set[str] = set()
    dates: Dates = msgspec.field(default_factory=Dates)
    kept: Kept = msgspec.field(default_factory=Kept)
    unpruned: int = 0
    paces: dict[str, float] = {}
    rewriters: set[str] = set()


class Checkout:
    """Holds one tree at a time on the disk, and finds what tools write there."""

    def __init__(self, origin: Origin, home: str, side: Side, links: Sequence[str]) -> None:
        """`home` is a folder of its own. `links` are ignored paths that lead to the developer's."""
        self.origin = origin
        self._home = home
        self._side = side
        self._links = links
        self._state = _take_state(home)
        # The tools of a killed run may still be at work, so its place is never used again.
        self._place = self._state.place if self._state else os.urandom(4).hex()
        # Tools such as cpplint go by the name of the folder.
        name = os.path.basename(origin.repo.root) or "repository"
        self.root = os.path.join(home, self._place, name)
        self._folder = Folder(self.root)
        self._git = PrivateGit(os.path.join(home, self._place, ".git-folder"), self.root)
        if not (os.path.isdir(self.root) and self._git.has_index()):
            self._state = None
        #: By tool, the seconds that a unit of its work took when it last ran here.
        self.paces = self._state.paces if self._state else {}
        #: The tools that write to files even when they change nothing, as many scripts do.
        self.rewriters = self._state.rewriters if self._state else set()
        self._tree: Tree | None = None
        self._is_in_use = False

    def move(self, tree: Tree, needed: Collection[str] = ()) -> None:
        """Makes it hold `tree`, ready for tools. The `needed` files are there however sparse."""
        tree = tree.with_bulky(needed)
        try:
            self._move(tree, needed)
        except OSError, GitError:
            self._move(tree, needed)  # from nothing, as the state is gone
        self._is_in_use = True

    def differences_to(self, tree: Tree) -> list[str]:
        """Lists the files that it holds now and that have other content in `tree`."""
        held, wanted = self._state.listing.files if self._state else {}, tree.listing.files
        return [path for path, blob in held.items() if wanted.get(path, blob) != blob]

    def furnish(self, context: Context, world: World) -> None:
        """Adds what a tool's world has besides the tree. Other tools may be running."""
        assert self._state and self._tree
        with self.surroundings.lock:
            self.surroundings.add(context, world)
            if world.has_everything:
                self._smudge(self._state.filtered, self._state, self._tree)

    def take_writes(self) -> Writes:
        """Finds what tools have written since `move`. The next `move` undoes it."""
        state, tree = self._state, self._tree
        assert state and tree
        self._state = None
        listed, new = self._git.differences()
        # git compares whole seconds, and is told not to look at filtered files.
        unseen = (path for path in (*self._recent, *state.filtered) if path in state.listing.files)
        written = {*listed, *(path for path in unseen if not self._has_its_date(path, state))}
        contents = {path: self._stored_form(path, state, tree) for path in written}
        changed = {path: one for path, one in contents.items() if one != tree.content(path)}
        if written:
            files = {**state.listing.files, **dict.fromkeys(written, "")}
            state.listing = state.listing._replace(files=files)
        strays, installed = self.surroundings.sort_out(new)
        created = self._created(strays, tree)
        staged = self._git.staged().intersection(created) if created else set()
        executables = {path for path in created if self._is_executable(path)}
        for path in strays:
            self._folder.remove_with_empty_folders(path)
        touched = written | installed | self.surroundings.written_to()
        touched.update([".git"] if self._git.was_changed() else ())
        self._state, self._is_in_use = state, False
        return Writes(changed, touched, created, staged, executables)

    def put_back(self, paths: Iterable[str]) -> None:
        """Undoes at once what tools did to these files."""
        assert self._state and self._tree
        with self.surroundings.lock:
            for path in paths:
                if not self.is_untouched(path):
                    self._write(path, self._state, self._tree)
                    self._smudge([path], self._state, self._tree)
                    self._recent.append(path)

    def is_untouched(self, path: str) -> bool:
        """Tells whether no tool has written to the file since `move`."""
        assert self._state
        return path not in self._state.listing.files or self._has_its_date(path, self._state)

    def close(self) -> None:
        """Saves its state. Without that, as after a full disk, the next run builds it anew."""
        if self._state and not self._is_in_use:
            with contextlib.suppress(OSError, UnicodeEncodeError):
                packed = msgspec.msgpack.encode(self._state)
                with open(os.path.join(self._home, "state"), "wb") as file:
                    file.write(packed)

    def _move(self, tree: Tree, needed: Collection[str]) -> None:
        old, self._state = None if self._is_in_use else self._state, None
        unwritten = self._left_out(tree, needed)
        stamps = self.origin.filters.stamps
        under_filter = {
            path: stamps[path] for path in stamps.keys() & tree.listing.files.keys() - unwritten
        }
        target = _State(self._place, tree.listing, unwritten, under_filter)
        if old and self._git.ignores_case:
            kept = set(tree.paths()) - unwritten
            if letter_case.overlap(_differing(old, target) - kept, kept):
                old = None
        if old is None:
            self._empty()
        if old is None or self._tree is None:
            self._git.prepare(self.origin.git, self._links)
        state = self._write_difference(old, target, tree)
        self._git.show(self.origin.git, tree.head)
        self._smudge(needed, state, tree)
        for path in self._links:
            self._add_link(path, tree)
        self._recent = state.dates.recent()
        self.surroundings = Surroundings(
            self.origin, self._side, tree, self._folder, state.kept, state.dates
        )
        self._state, self._tree = state, tree

    def _empty(self) -> None:
        for entry in os.listdir(self._home):
            if entry == self._place:
                system.remove(os.path.join(self._home, entry))
                continue
            with contextlib.suppress(OSError):  # a killed run's tool is still writing there
                system.remove(os.path.join(self._home, entry))
        os.makedirs(self.root)

    def _write_difference(self, old: _State | None, target: _State, tree: Tree) -> _State:
        """Brings the files and the index from `old` to `target`, and gives the state then."""
        before = old or _State(self._place, paces=self.paces, rewriters=self.rewriters)
        state = msgspec.structs.replace(
            before, listing=target.listing, unwritten=target.unwritten, filtered=target.filtered
        )
        wanted = {
            path: _entry(tree, path)
            for path in sorted(_differing(before, target))
            if _can_write(path)
        }
        written = {
            path: entry
            for path, entry in wanted.items()
            if entry[:2] in ("10", "12") and path not in state.unwritten
        }
        others = {path: wanted[path] for path in wanted.keys() - written.keys()}
        self._remove(others, state, tree)
        for folder, paths in itertools.groupby(written, posixpath.dirname):
            self._folder.make(folder)
            for path in paths:
                self._write(path, state, tree, is_first=old is None)
        for path in others.keys() & state.listing.submodules.keys():
            self._folder.make(path)
        redated = self._date_in_order(written, state, tree)
        # An entry that git was told to pass over keeps that flag unless it is dropped first.
        dropped = dict.fromkeys((before.unwritten | before.filtered.keys()) & written.keys(), "")
        refreshed = {path: _entry(tree, path) for path in redated if path not in state.filtered}
        self._git.record(written | refreshed, others | dropped)
        self._git.pass_over(state.filtered.keys() & written.keys())
        state.unpruned += len(written) if old else 0
        if state.unpruned >= _MOST_WRITES_UNPRUNED:
            self._git.prune()
            state.unpruned = 0
        return state

    def _date_in_order(self, written: Collection[str], state: _State, tree: Tree) -> list[str]:
        """Dates the developer's changes last, and after them the texts that tools gave since.

        Gives the paths that needed another date for that.
        """
        dates, files = state.dates, state.listing.files
        given = sorted(tree.rewritten, key=lambda path: (path in written, dates.of(path)))
        edited = self.origin.edited if self._side == "change" else []
        order = [
            path
            for path in (*(one for one in edited if one not in tree.rewritten), *given)
            if path in files and path not in state.unwritten and _can_write(path)
        ]
        others = (dates.later.keys() & files.keys()).difference(order)
        last, redated = max(map(dates.of, others), default=dates.first), []
        for path in order:
            # One that was written to between runs is left for `take_writes` to find.
            if dates.of(path) <= last and self._has_its_date(path, state):
                dates.give_next(self._folder.name(path), path, files[path])
                redated.append(path)
            last = max(last, dates.of(path))
        return redated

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

    def _remove(self, paths: Collection[str], state: _State, tree: Tree) -> None:
        """Removes files, and the folders in which the tree then has nothing."""
        if not paths:
            return
        kept = {*tree.paths(), *tree.listing.submodules, *self._links} - state.unwritten
        folders = {up for one in set(map(posixpath.dirname, kept)) for up in folders_above(one)}
        for path in paths:
            outermost = path
            for folder in folders_above(posixpath.dirname(path)):
                if folder and (folder not in folders or system.is_link(self._folder.name(folder))):
                    outermost = folder
            system.remove(self._folder.name(outermost))
            state.dates.later.pop(path, None)
            state.smudged.discard(path)

    def _write(self, path: str, state: _State, tree: Tree, is_first: bool = False) -> None:
        """Writes a file or link as git stores it."""
        content = tree.content(path)
        state.smudged.discard(path)
        if path in tree.listing.links:
            self._folder.clear_place(path)
            if system.try_symlink(os.fsdecode(content), self._folder.name(path)):
                return
        # Where there can be no link, git too writes a file that holds the target.
        self._write_bytes(path, content, state, is_first)

    def _write_bytes(
        self, path: str, content: bytes, state: _State, is_first: bool = False
    ) -> None:
        name = self._folder.name(path)
        if not is_first:
            state.dates.note_write(name, path)
            self._folder.clear_place(path)
        mode = 0o755 if path in state.listing.executables else 0o644
        with open(name, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        if is_first:
            state.dates.give_first(name)
        else:
            state.dates.give_next(name, path, state.listing.files.get(path, ""))

    def _smudge(self, paths: Iterable[str], state: _State, tree: Tree) -> None:
        """Gives those of `paths` that are under a filter their working form."""
        for path in sorted((state.filtered.keys() & paths) - state.smudged, key=state.dates.of):
            stored = tree.content(path)
            with contextlib.suppress(Refusal):  # git too leaves a file that its filter fails on
                if (working := self.origin.filters.working_form(path, stored)) != stored:
                    self._write_bytes(path, working, state)
            state.smudged.add(path)

    def _add_link(self, path: str, tree: Tree) -> None:
        name = self._folder.name(path)
        if os.path.isfile(name) and not system.is_link(name) and not tree.entry(path):
            system.remove(name)  # a copy, which may be out of date
        if not os.path.lexists(name):
            self._folder.make(posixpath.dirname(path))
            system.link_or_copy(self.origin.repo.on_disk(path), name)

    def _has_its_date(self, path: str, state: _State) -> bool:
        return state.dates.holds_for(self._folder.name(path), path)

    def _created(self, strays: Collection[str], tree: Tree) -> dict[str, bytes]:
        paths = set(strays).intersection(self._git.unignored()) if strays else ()
        contents = {path: self._content(path, tree) for path in sorted(paths)}
        return {path: content for path, content in contents.items() if content is not None}

    def _is_executable(self, path: str) -> bool:
        mode = os.lstat(self._folder.name(path)).st_mode
        return system.HAS_MODES_AND_LINKS and bool(mode & stat.S_IXUSR)

    def _stored_form(self, path: str, state: _State, tree: Tree) -> bytes | None:
        """Gives what git would store of a file that was written to, as `Writes.changed` has it."""
        content = self._content(path, tree)
        if content is None or path not in state.smudged:
            return content
        try:
            if content == self.origin.filters.working_form(path, tree.content(path)):
                return tree.content(path)
            return None if tree.text(path) is None else filtered(self.origin.repo, path, content)
        except Refusal:
            return None

    def _content(self, path: str, tree: Tree) -> bytes | None:
        name = self._folder.name(path)
        try:
            mode = os.lstat(name).st_mode
        except OSError:
            return None
        if path in tree.listing.links:
            return tree.content(path) if stat.S_ISLNK(mode) else None
        is_new = path not in tree.listing.files
        has_other_mode = bool(mode & stat.S_IXUSR) != (path in tree.listing.executables)
        if not stat.S_ISREG(mode) or (has_other_mode and system.HAS_MODES_AND_LINKS and not is_new):
            return None
        with open(name, "rb") as file:
            return system.as_written(file.read(), b"" if is_new else tree.content(path))


def _take_state(home: str) -> _State | None:
    name = os.path.join(home, "state")
    try:
        with open(name, "rb") as file:
            packed = file.read()
        os.remove(name)
        return msgspec.msgpack.decode(packed, type=_State)
    except FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError:
        return None


def _differing(old: _State, new: _State) -> set[str]:
    paths = (old.listing.executables ^ new.listing.executables) | (old.unwritten ^ new.unwritten)
    paths.update(path for path, _ in old.filtered.items() ^ new.filtered.items())
    for before, after in zip(old.listing[:3], new.listing[:3], strict=True):
        paths.update(path for path, blob in after.items() if before.get(path) != blob)
        paths.update(before.keys() - after.keys())
    return paths


def _entry(tree: Tree, path: str) -> str:
    """Gives the mode and id of what the checkout is to hold at `path`, if anything."""
    listing = tree.listing
    if path in listing.files:
        return f"{listing.mode(path)} {listing.files[path]}"
    return tree.entry(path) if path in listing.links or path in listing.submodules else ""


def _can_write(path: str) -> bool:
    """Tells whether git would check the path out. A commit can hold others."""
    return {"", "..", ".git"}.isdisjoint(path.lower().split("/")) and system.allows_name(path)
