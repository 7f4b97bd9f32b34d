"""Says what a tool gets in the private checkout besides the files that are judged."""

import hashlib
from collections.abc import Sequence

from msgspec import Struct

from lintkit.checkout import environments
from lintkit.checkout.ignored import is_module, stamp
from lintkit.checkout.origin import Origin, Side
from lintkit.git.snapshot import Snapshot
from lintkit.model.reach import Reach


class World(Struct, frozen=True, kw_only=True):
    """Says what one tool can see. Tools whose worlds have the same links share a checkout."""

    #: Ignored paths that it asks for. They are links, so it can write to the developer's own.
    links: tuple[str, ...] = ()
    #: Submodules that it asks for, which must be checked out.
    submodules: tuple[str, ...] = ()
    has_modules: bool = False
    has_every_submodule: bool = False
    #: It gets overlays of the developer's environments, what tracked links lead to, and every
    #: filtered file in its working form.
    has_everything: bool = False
    #: Its program is the developer's, so names of the developer's files lead to the checkout.
    is_redirected: bool = False
    #: Its HEAD is the change's last commit. For other tools it is the base.
    has_commits: bool = False
    #: Its results are kept, so it gets an empty home folder, with no personal settings.
    is_cached: bool = True

    def key(self, origin: Origin, side: Side) -> str | None:
        """Gives all that the tool can see of its world, or None if its results are not kept."""
        if not self.is_cached:
            return None
        seen: list[object] = [origin.filters.key]
        if self.has_modules:
            modules = origin.modules(side)
            seen.append(modules if self.has_everything else list(modules))
        if self.has_every_submodule or self.submodules:
            seen += origin.submodules, origin.snapshot.listing.submodules
        if self.has_everything:
            seen += map(environments.stamp_of, origin.environments.values())
            seen += (stamp(origin.repo.on_disk(path)) for path in origin.ignored.link_targets)
        return hashlib.sha256(ascii(seen).encode()).hexdigest()


def world_of(
    snapshot: Snapshot,
    reach: Reach,
    extras: Sequence[str],
    *,
    is_isolated: bool,
    lists_reads: bool,
    finds_modules: bool,
    asks_only_git: bool,
    has_commits: bool,
) -> World:
    """Works out a tool's world.

    `extras` are the ignored paths and submodules that it asks for. An isolated tool has an
    environment of its own, and any other can do anything, unless the config lists what it reads.
    """
    submodules = tuple(path for path in extras if path in snapshot.listing.submodules)
    others = [path for path in extras if path not in submodules]
    links = tuple(path for path in others if not environments.kind_of(snapshot.repo.on_disk(path)))
    is_known = is_isolated or lists_reads
    looks_around = not is_known or (reach >= Reach.TREE and not asks_only_git)
    has_everything = looks_around or not is_isolated or len(links) < len(others)
    has_modules = has_everything or finds_modules
    if has_modules:  # it gets a copy of those, which it may write to
        links = tuple(path for path in links if not is_module(path))
    return World(
        links=links,
        submodules=submodules,
        has_modules=has_modules,
        has_every_submodule=looks_around or finds_modules,
        has_everything=has_everything,
        is_redirected=not is_isolated,
        has_commits=has_commits,
        is_cached=is_known and reach is not Reach.ANYTHING and not links,
    )
