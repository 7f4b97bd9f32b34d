"""Deals with paths that git tells apart, and that a disk on Windows or macOS takes for one."""

import posixpath
from collections.abc import Collection, Iterable

from lintkit.model.errors import LintkitError
from lintkit.model.paths import folded, folders_above


def hidden(paths: Collection[str], needed: Collection[str]) -> set[str]:
    """Picks the paths to leave out, so that no file is written over another. None is `needed`."""
    wanted = set(needed).intersection(paths)
    # A folder wins over a file of its name.
    holders = {folded(folder): folder for folder in _folders(paths)}
    left_out = set()
    for path in (*sorted(wanted), *sorted(set(paths) - wanted)):
        if (holder := holders.setdefault(folded(path), path)) != path:
            if path in wanted:
                raise LintkitError(
                    f"{holder} and {path} differ only by case, and this disk cannot hold both for "
                    "a tool to read. Rename one, or add it to `exclude` in the config."
                )
            left_out.add(path)
    return left_out


def overlap(removed: Collection[str], kept: Collection[str]) -> bool:
    """Tells whether removing paths and their folders could take a kept one of another case."""
    staying = {*kept, *_folders(kept)}
    going = {*removed, *_folders(removed)} - staying
    return bool(going) and not set(map(folded, going)).isdisjoint(map(folded, staying))


def _folders(paths: Iterable[str]) -> set[str]:
    return {up for one in set(map(posixpath.dirname, paths)) for up in folders_above(one)}
