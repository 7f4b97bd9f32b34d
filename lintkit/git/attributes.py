"""Reads what git's attributes say of a working file: how it is stored, and its conflict markers."""

import os
import re
from collections.abc import Collection
lazy import tempfile

from lintkit.git.repository import GitError, Repository
from lintkit.model.errors import Refusal


def attributes(repo: Repository, paths: Collection[str], *names: str) -> dict[str, str]:
    """Gives the value for each path that has one of these attributes."""
    listed = os.fsencode("".join(f"{path}\0" for path in paths))
    fields = repo.git("check-attr", "-z", "--stdin", *names, stdin=listed).split("\0")
    return {
        path: value
        for path, value in zip(fields[::3], fields[2::3], strict=False)
        if value not in ("unspecified", "unset")
    }


def filtered(repo: Repository, path: str, content: bytes) -> bytes:
    """Gives what `git add` would store for a working file."""
    return converted(repo, path, content, to_stored=True)


def converted(repo: Repository, path: str, content: bytes, to_stored: bool) -> bytes:
    """Converts between the working and the stored form of a file.

    git does that only for an object, which is therefore made outside the repository.
    """
    as_path = f"--path={path}"
    store = "-c", "core.safecrlf=false", "hash-object", "-w", "--stdin"
    as_stored = "-c", "core.autocrlf=false", "-c", "core.eol=lf"
    with tempfile.TemporaryDirectory(prefix="lintkit-") as folder:
        env = {"GIT_OBJECT_DIRECTORY": folder}
        try:
            blob = repo.git(
                *store, as_path if to_stored else "--no-filters", stdin=content, env=env
            )
            form = ("blob",) if to_stored else ("--filters", as_path)
            return os.fsencode(repo.start(*as_stored, "cat-file", *form, blob, env=env).output())
        except GitError as error:
            raise Refusal(f"git could not add it: {str(error).partition(': ')[2]}") from None


def marker_line(repo: Repository, path: str, text: bytes) -> int | None:
    """Gives the line of the first conflict marker."""
    setting = attributes(repo, [path], "conflict-marker-size").get(path, "")
    size = int(setting) if setting.isdecimal() and int(setting) else 7
    found = re.search(rb"(?m)^([<|=>])\1{%d,}(?!\S)" % (size - 1), text)
    return text.count(b"\n", 0, found.start()) + 1 if found else None
