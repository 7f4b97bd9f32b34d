"""Puts a tool's world around the judged files, and clears away what tools leave there."""

import os
import posixpath
import shutil
import threading
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from lintkit import system
from lintkit.checkout import environments, submodules
from lintkit.checkout.dates import Dates
from lintkit.checkout.folder import Folder
from lintkit.checkout.ignored import COMPILED, is_module, is_named_as_cache, stamp
from lintkit.checkout.origin import Origin, Side
from lintkit.checkout.submodules import Submodule
from lintkit.checkout.tree import Tree
from lintkit.checkout.world import World
from lintkit.model.paths import folders_above
from lintkit.processes.context import Context
lazy from lintkit.checkout import overlay, uv_builds
lazy from lintkit.checkout.uv_builds import vouch_for

#: A larger file is a link. Only compiled libraries are, and a linker replaces them, not writes.
_LARGEST_COPY = 16 * 2**20


class Overlay(Struct):
    """Says which of the developer's environments an overlay was made from."""

    source: str
    stamp: str
    #: The path of each project that the developer has built, by uv's record of that build.
    builds: dict[str, str]


class Kept(Struct):
    """Says what a checkout holds besides the judged files, by path."""

    #: For each copy of an ignored file, the stamp of the original.
    copies: dict[str, str] = {}
    submodules: dict[str, Submodule] = {}
    overlays: dict[str, Overlay] = {}
    #: A stamp of each environment, whether it is an overlay or a tool made it.
    environments: dict[str, str] = {}
    #: The modules that a package manager generated as it installed the project.
    built: set[str] = set()
    #: Where package managers said that the developer's environments are.
    answers: dict[str, tuple[str, str]] = {}


class Surroundings:
    """Lasts for one move of a checkout. It adds each part when the first tool needs it."""

    def __init__(
        self, origin: Origin, side: Side, tree: Tree, folder: Folder, kept: Kept, dates: Dates
    ) -> None:
        self._origin = origin
        self._side = side
        self._tree = tree
        self._folder = folder
        self._kept = kept
        self._dates = dates
        self._added: set[str] = set()
        self._used_submodules: set[str] = set()
        self.lock = threading.Lock()

    @property
    def overlays(self) -> dict[str, str]:
        """Gives the full name of each overlay, by the real name of the developer's environment."""
        overlays = list(self._kept.overlays.items())
        return {os.path.realpath(one.source): self._folder.name(path) for path, one in overlays}

    def add(self, context: Context, world: World) -> None:
        """Adds what `world` has and the checkout still lacks."""
        origin = self._origin
        for path in {*world.submodules, *(origin.submodules if world.has_every_submodule else ())}:
            self._add_submodule(path)
        if world.has_modules and "modules" not in self._added:
            self._add_copies(world.links)
            self._added.add("modules")
        if world.has_everything and "environments" not in self._added:
            asked = environments.ask_managers(context, origin.snapshot, self._kept.answers)
            self._add_overlays(origin.environments | asked)
            self._added.add("environments")

    def _add_submodule(self, path: str) -> None:
        recorded = self._tree.listing.submodules.get(path)
        if not recorded or path in self._used_submodules:
            return
        commits = [recorded]
        # On the base, what the developer's newer commit breaks would count as old.
        if self._side == "change" and path in self._origin.submodules:
            commits.append(self._origin.submodules[path])
        root, held = self._folder.root, self._kept.submodules.pop(path, None)
        if not (
            held and held.stamps and held.commits == commits and submodules.is_there(root, held)
        ):
            self._folder.make(path)
            held = submodules.check_out(self._origin.repo, root, path, commits)
        self._kept.submodules[path] = held
        self._used_submodules.add(path)

    def _add_copies(self, links: Iterable[str]) -> None:
        """Copies generated modules, and what tracked links lead to. A folder stays empty."""
        repo, copies = self._origin.repo, self._kept.copies
        targets = {path: stamp(repo.on_disk(path)) for path in self._origin.ignored.link_targets}
        originals = targets | self._origin.modules(self._side)
        taken = {*links, *(self._origin.environments if originals else ())}
        wanted = {
            path: original
            for path, original in originals.items()
            if taken.isdisjoint(folders_above(path)) and not self._is_in_the_way(path)
        }
        for path in copies.keys() - wanted.keys():
            del copies[path]
            if not self._tree.is_file(path) and not os.path.isdir(self._folder.name(path)):
                self._folder.remove_with_empty_folders(path)
        for path, original in wanted.items():
            name, source = self._folder.name(path), repo.on_disk(path)
            if os.path.isdir(source):
                self._folder.make(path)
            elif copies.get(path) != original or not self._is_untouched(path):
                self._dates.note_write(name, path)
                self._folder.clear_place(path)
                if os.path.getsize(source) > _LARGEST_COPY:
                    system.link_or_copy(source, name)
                else:
                    shutil.copy(source, name)
                    self._dates.give_next(name, path, original)
            copies[path] = original

    def _is_in_the_way(self, path: str) -> bool:
        """Tells whether the tree has a file, link or submodule at `path` or above it."""
        return any(map(self._tree.entry, folders_above(path)))

    def _is_untouched(self, path: str) -> bool:
        name = self._folder.name(path)
        return os.path.islink(name) or os.path.isdir(name) or self._dates.holds_for(name, path)

    def _add_overlays(self, sources: Mapping[str, str]) -> None:
        kept = self._kept
        for path in kept.overlays.keys() - sources.keys():
            del kept.overlays[path]
            if kept.environments.pop(path, None) and environments.kind_of(self._folder.name(path)):
                system.remove(self._folder.name(path))
        for path, source in sources.items():
            name, now = self._folder.name(path), environments.stamp_of(source)
            if not os.path.isdir(os.path.dirname(name)) and not path.startswith("../"):
                continue  # this tree lacks the project that it belongs to
            held = kept.overlays.get(path)
            is_current = held and (held.source, held.stamp) == (source, now)
            if not self._is_in_the_way(path) and not (is_current and environments.kind_of(name)):
                kept.overlays.pop(path, None)
                kept.overlays[path] = Overlay(source, now, self._make_overlay(source, name))
                kept.environments[path] = environments.stamp_of(name)
        for path, made in kept.overlays.items():
            for record, project in made.builds.items():
                vouch_for(os.path.join(self._folder.name(path), record), self._folder.name(project))

    def _make_overlay(self, source: str, name: str) -> dict[str, str]:
        """Makes it anew, and gives its `Overlay.builds`."""
        system.remove(name)
        if environments.kind_of(source) is environments.NODE:
            overlay.overlay_node_modules(source, name)
            return {}
        root = self._origin.repo.root
        overlay.overlay_virtual(source, name, root, self._in_any_tree)
        is_compiled = any(map(COMPILED.search, self._origin.ignored.modules))
        return uv_builds.local_builds(source, root, is_compiled)

    def _in_any_tree(self, name: str) -> str:
        """Gives the checkout's name for one of the developer's, unless no tree can have that."""
        ignored = self._origin.ignored
        path = system.relative_name(os.path.realpath(name), self._origin.repo.root)
        is_generated = any(f"{one}/".startswith(f"{path}/") for one in ignored.modules)
        is_outside = os.path.isabs(path) or path.partition("/")[0] == ".."
        return (
            name
            if is_outside or (ignored.holds(path) and not is_generated)
            else self._folder.name(path)
        )

    def written_to(self) -> set[str]:
        """Lists the submodules and copies that tools wrote to. The next move renews them."""
        kept, root = self._kept, self._folder.root
        used = {path: kept.submodules[path] for path in self._used_submodules}
        written = submodules.written_to(root, used.items())
        written.update(path for path in used if not submodules.is_there(root, used[path]))
        for path in written:
            del kept.submodules[path]
        copies = kept.copies if "modules" in self._added else ()
        return written | {path for path in copies if not self._is_untouched(path)}

    def sort_out(self, new: Iterable[str]) -> tuple[list[str], set[str]]:
        """Takes the outermost paths that are not in the tree, and looks through them.

        Gives the files that are not to be kept, and the environments that a tool changed.
        """
        kept = self._kept
        found = dict.fromkeys(path for path in kept.environments if path.startswith("../"))
        strays = [stray for path in new for stray in self._strays(path, found)]
        stamps = {path: environments.stamp_of(self._folder.name(path)) for path in found}
        if stamps.items() - kept.environments.items():
            kept.built.update(path for path in strays if self._is_built(path))
        changed = {path for path, old in kept.environments.items() if stamps.get(path, old) != old}
        kept.environments = stamps
        return [path for path in strays if path not in kept.built], changed

    def _is_built(self, path: str) -> bool:
        """Tells whether it is a module that git ignores, among the project's own."""
        folder = posixpath.dirname(path)
        is_in_place = any(one.startswith(f"{folder}/") for one in self._tree.listing.files)
        if not is_module(path) or (folder and not is_in_place):
            return False
        return bool(self._origin.repo.ask("check-ignore", "--no-index", "--", path))

    def _strays(self, path: str, found: dict[str, None]) -> Iterator[str]:
        """Yields what is to be removed at or below `path`, and adds environments to `found`."""
        name = self._folder.name(path)
        if system.is_link(name) or not os.path.isdir(name):
            if path not in self._kept.copies:
                yield path
        elif environments.kind_of(name):
            found[path] = None
        elif not _is_cache(name):
            inner = os.listdir(name)
            if not inner and path not in self._kept.copies:
                yield path
            for one in inner:
                yield from self._strays(f"{path}/{one}", found)


def _is_cache(name: str) -> bool:
    """Tells whether a folder is a tool's cache, which is safe to keep, unlike make's stamps."""
    return is_named_as_cache(name) or os.path.exists(os.path.join(name, "CACHEDIR.TAG"))
