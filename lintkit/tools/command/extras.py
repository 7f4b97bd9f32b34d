"""Finds the ignored paths and submodules that a tool needs. A checkout has none unless asked."""

import glob
import itertools
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from lintkit import system
from lintkit.checkout.checkout import Checkout
from lintkit.checkout.ignored import is_named_as_cache
from lintkit.git.snapshot import Snapshot
from lintkit.model.paths import folders_above
from lintkit.tools.command.config_files import named_paths


def named_by(command: Sequence[str], snapshot: Snapshot, cwd: str = "") -> list[str]:
    """Lists the paths in a command.

    A bare word, as in `npm run build`, is not taken for a folder.
    """
    words = " ".join(command).split()
    bare = {
        word
        for before, word in itertools.pairwise(["", *words])
        if not before.startswith("-")
        and "/" not in word
        and os.path.isdir(snapshot.repo.on_disk(posixpath.join(cwd, word)))
    }
    others = named_paths([word for word in words if word not in bare])
    paths = [path for path in named_paths(command) if path not in bare or path in others]
    # The checkout keeps caches of its own. Through a link, a tool would write to the user's.
    own = itertools.filterfalse(is_named_as_cache, paths)
    return [posixpath.normpath(posixpath.join(cwd, path)) for path in own]


def siblings(texts: Iterable[str], snapshot: Snapshot) -> list[str]:
    """Lists the folders beside the repository that these texts name, as `../library`."""
    repo = snapshot.repo
    named = {one for text in texts for one in re.findall(r"(?<![\w./])\.\./[\w-][\w.-]*", text)}
    named.discard(f"../{os.path.basename(repo.root)}")  # the checkout has that name itself
    own = itertools.filterfalse(is_named_as_cache, named)
    return [path for path in own if os.path.isdir(repo.on_disk(path))]


def find(snapshot: Snapshot, reads: Sequence[str], named: Iterable[str]) -> list[str]:
    """Lists the ignored paths and submodules that `reads` or a command's paths lead into."""
    repo, submodules = snapshot.repo, snapshot.listing.submodules
    read = {
        path.replace(os.sep, "/")
        for pattern in reads
        for path in glob.glob(pattern.strip("/").removesuffix("/**"), root_dir=repo.root)
    }
    wanted = [
        path
        for path in sorted(read | {one.replace(os.sep, "/") for one in named})
        if path != "."
        and not path.startswith(("/", ".."))
        and system.allows_name(path)
        and not snapshot.resolve(path)
        and os.path.lexists(repo.on_disk(path))
    ]
    found = {
        one
        for one in submodules
        for path in wanted
        if one in folders_above(path) or (path in read and path in folders_above(one))
    }
    if others := [path for path in wanted if found.isdisjoint(folders_above(path))]:
        found.update(_ignored(snapshot, others, read))
    return sorted(found)


def _ignored(snapshot: Snapshot, paths: list[str], read: set[str]) -> Iterator[str]:
    repo = snapshot.repo
    # Most named folders hold tracked files, as a package's does, and git need not be asked.
    known = snapshot.paths()
    paths = [
        one for one in paths if one in read or not any(path.startswith(f"{one}/") for path in known)
    ]
    if not paths:
        return
    options = "--porcelain", "-z", "--ignored=matching", "--untracked-files=all"
    tops = {f":(literal){path.partition('/')[0]}" for path in paths}
    for record in repo.git("status", *options, "--ignore-submodules", "--", *tops).split("\0"):
        ignored = record[3:].rstrip("/")
        if not record.startswith("!! "):
            continue
        # A program in a virtual environment runs from where it is.
        is_environment = os.path.exists(repo.on_disk(f"{ignored}/pyvenv.cfg"))
        for path in paths:
            is_inside = ignored in folders_above(path) and (path in read or not is_environment)
            if is_inside or (path in read and path in folders_above(ignored)):
                yield ignored


def advice(output: str, checkout: Checkout) -> str:
    """Advises `reads` if a tool that failed spoke of a path that only the user's folder has."""
    repo = checkout.origin.repo
    for word in dict.fromkeys(re.findall(r"[\w.+-]+(?:/[\w.+-]+)*", output[:20_000])):
        for path in reversed(list(folders_above(posixpath.normpath(word)))[:-1]):
            if path.startswith("..") or not os.path.lexists(repo.on_disk(path)):
                break
            there = os.path.join(checkout.root, path)
            is_empty = os.path.isdir(there) and not os.listdir(there)
            is_submodule = is_empty and os.path.exists(repo.on_disk(f"{path}/.git"))
            if is_submodule or not os.path.lexists(there):
                if is_submodule or repo.ask("check-ignore", "--", path):
                    return (
                        f"\nTools run in a checkout without ignored files and submodules. If this "
                        f'one needs {path}, add `reads = ["{path}"]` to its table.'
                    )
                break
    return ""
