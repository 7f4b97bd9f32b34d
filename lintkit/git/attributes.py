"""What git's attributes say of a working file: how it is stored, and how conflicts are marked."""

import os
import re
from collections.abc import Collection

from lintkit.git.repository import GitError, Repository
from lintkit.model.errors import Refusal


def attributes(repo: Repository, paths: Collection[str], *names: str) -> dict[str, str]:
    """For each path that has one of these attributes, its value."""
    listed = os.fsencode("".join(f"{path}\0" for path in paths))
    fields = repo.git("check-attr", "-z", "--stdin", *names, stdin=listed).split("\0")
    return {
        path: value
        for path, value in zip(fields[::3], fields[2::3], strict=False)
        if value not in ("unspecified", "unset")
    }


def filtered(repo: Repository, path: str, content: bytes) -> bytes:
    """What `git add` would store. git shows that only as an object, so that is made elsewhere."""
    import tempfile

    store = "-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", f"--path={path}"
    with tempfile.TemporaryDirectory(prefix="lintkit-") as folder:
        env = {"GIT_OBJECT_DIRECTORY": folder}
        try:
            blob = repo.git(*store, stdin=content, env=env)
        except GitError as error:
            raise Refusal(f"git could not add it: {str(error).partition(': ')[2]}") from None
        return os.fsencode(repo.start("cat-file", "blob", blob, env=env).output())


def marker_line(repo: Repository, path: str, text: bytes) -> int | None:
    """The line of the first conflict marker."""
    setting = attributes(repo, [path], "conflict-marker-size").get(path, "")
    size = int(setting) if setting.isdecimal() and int(setting) else 7
    found = re.search(rb"(?m)^([<|=>])\1{%d,}(?!\S)" % (size - 1), text)
    return text.count(b"\n", 0, found.start()) + 1 if found else None
