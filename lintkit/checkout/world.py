"""What a tool gets in the private checkout besides the files that are judged."""

from collections.abc import Sequence

from msgspec import Struct

from lintkit.checkout.origin import Origin, Side
from lintkit.git.snapshot import Snapshot
from lintkit.model.reach import Reach


class World(Struct, frozen=True):
    """Holds what sets one checkout apart from another. Tools with equal worlds share one."""

    #: Ignored paths, which are links to the developer's own.
    links: tuple[str, ...] = ()
    submodules: tuple[str, ...] = ()

    def key(self, origin: Origin, side: Side, reach: Reach) -> str | None:
        """Gives what a tool of that reach can see of it, or None if that cannot be told."""
        return None if self.links or self.submodules or reach is Reach.ANYTHING else ""


def world_of(snapshot: Snapshot, reach: Reach, extras: Sequence[str] = ()) -> World:
    """Makes a tool's world. `extras` are the ignored paths and submodules that it asks for."""
    submodules = snapshot.listing.submodules
    return World(
        tuple(path for path in extras if path not in submodules),
        tuple(path for path in extras if path in submodules),
    )
