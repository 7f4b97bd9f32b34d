"""Writes to a file of the work tree, which git may store in another form than it has there."""

import contextlib
import os
import re
import shutil
import tempfile

from lintkit.git.repository import Repository
from lintkit.model.errors import Refusal

CHANGED = "it changed while lintkit ran, so it was left alone. Run lintkit again."


def read_file(repo: Repository, path: str) -> bytes:
    """Gives the bytes on the disk, if writing there would stay inside the repository."""
    with open(_without_links(repo, path), "rb") as file:
        return file.read()


def create_file(repo: Repository, path: str, text: bytes, executable: bool) -> None:
    """Writes a new file. One that is already there is never replaced."""
    target = _without_links(repo, path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    mode = 0o777 if executable else 0o666
    try:
        with open(target, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text)
    except FileExistsError:
        if repo.id_as_stored(path, read_file(repo, path)) != repo.id_as_stored(path, text):
            raise Refusal("another file of this name is in the way. Move or delete it.") from None


def _without_links(repo: Repository, path: str) -> str:
    target = repo.on_disk(path)
    if os.path.realpath(target) != os.path.normpath(target):
        raise Refusal("it is now behind a symbolic link.")
    return target


def checked_out_like(
    repo: Repository, path: str, text: bytes, old: bytes, found: bytes
) -> bytes | None:
    """Gives `text` the form that a checkout gives it, just as `found` is the form of `old`.

    None if `found` has something that git does not store, such as what a filter strips.
    """
    new, again = (_checked_out(repo, path, one) for one in (text, old))
    for ends in ((b"", b""), (b"\r\n", b"\n"), (b"\n", b"\r\n")):
        if _without_ids(again.replace(*ends)) == _without_ids(found):
            return new.replace(*ends)
    return None


def _checked_out(repo: Repository, path: str, text: bytes) -> bytes:
    blob = repo.git("hash-object", "-w", "--no-filters", "--stdin", stdin=text)
    return os.fsencode(repo.start("cat-file", "--filters", f"--path={path}", blob).output())


def _without_ids(text: bytes) -> bytes:
    """Drops the ids that `ident` wrote when the file was checked out."""
    return re.sub(rb"\$Id:[^$\n]*\$", b"$Id$", text)


def replace_file(target: str, text: bytes, expected: bytes) -> None:
    """Replaces a file in one step, with its mode and owner, unless it is no longer `expected`."""
    handle, draft = tempfile.mkstemp(prefix=".lintkit-", dir=os.path.dirname(target))
    try:
        with open(handle, "wb") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(draft, os.stat(target).st_uid, os.stat(target).st_gid)
        shutil.copymode(target, draft)
        with open(target, "rb") as current:
            if current.read() != expected:
                raise Refusal(CHANGED)
        os.replace(draft, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)
