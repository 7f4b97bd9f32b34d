"""Keeps private checkouts in the cache from run to run, and lends each to one run at a time."""

import contextlib
import hashlib
import itertools
import os
import time
from collections.abc import Iterator

from lintkit import system
from lintkit.checkout.checkout import Checkout
from lintkit.checkout.origin import Origin, Side
from lintkit.checkout.world import World
from lintkit.processes.context import Context

_MOST_CHECKOUTS = 24
_LONGEST_UNUSED = 30 * 86400


@contextlib.contextmanager
def borrow(
    context: Context, origin: Origin, world: World, side: Side, is_kept: bool = True
) -> Iterator[Checkout]:
    """Lends the checkout for a world and a side. It is a new one if the cache cannot be written."""
    with contextlib.ExitStack() as stack:
        home = None
        if is_kept:
            with contextlib.suppress(OSError):
                home = stack.enter_context(
                    _free_home(context, origin.repo.root, side, *world.links)
                )
        home = home or context.scratch_folder()
        checkout = Checkout(origin, home, side, world.links)
        stack.callback(checkout.close)
        yield checkout


@contextlib.contextmanager
def _free_home(context: Context, *purpose: str) -> Iterator[str]:
    store = os.path.join(os.path.realpath(context.cache_folder), "checkouts")
    os.makedirs(store, exist_ok=True)
    label = hashlib.sha256(os.fsencode("\0".join(purpose))).hexdigest()[:12]
    for number in itertools.count():
        home = os.path.join(store, f"{label}-{number}")
        with open(f"{home}.lock", "ab") as lock:
            if system.try_lock(lock):
                if not os.path.isdir(home):
                    _evict(store)
                    os.mkdir(home)
                os.utime(home)
                yield home
                return


def _evict(store: str) -> None:
    with open(os.path.join(store, ".gitignore"), "w", encoding="ascii") as file:
        file.write("/*\n")  # CI often keeps the cache inside the repository
    with contextlib.suppress(OSError):  # another run is doing the same
        homes = [(one.stat().st_mtime, one.path) for one in os.scandir(store) if one.is_dir()]
        for rank, (used, home) in enumerate(sorted(homes, reverse=True), 1):
            if rank >= _MOST_CHECKOUTS or used < time.time() - _LONGEST_UNUSED:
                with open(f"{home}.lock", "ab") as lock:
                    if system.try_lock(lock):
                        with contextlib.suppress(FileNotFoundError):
                            os.remove(os.path.join(home, "state"))
                        with contextlib.suppress(OSError):
                            system.remove(home)
