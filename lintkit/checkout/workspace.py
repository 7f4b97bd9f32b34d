"""Says where a call of a tool finds its files."""

from typing import TYPE_CHECKING, NamedTuple

from lintkit.cache import Cache
from lintkit.checkout.tree import Tree

if TYPE_CHECKING:
    from lintkit.checkout.checkout import Checkout


class Workspace(NamedTuple):
    """Holds the files that a tool is given. They are on the disk only if it needs a checkout."""

    tree: Tree
    checkout: Checkout | None = None
    #: For a tool that learns only by running what decides its output.
    cache: Cache | None = None
