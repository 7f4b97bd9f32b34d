"""Knows which commands an editor may run here.

That is kept in git's config, which is not cloned.
"""

import hashlib

from lintkit.git.repository import Repository

_KEYS = {True: "lintkit.trusted", False: "lintkit.distrusted"}


def answers(repo: Repository) -> dict[str, bool]:
    """Gives the user's answer for each set of commands, by its digest."""
    listed = repo.ask("config", "--local", "--get-regexp", r"^lintkit\.(dis)?trusted$") or ""
    entries = (line.partition(" ") for line in listed.splitlines())
    return {digest: key == _KEYS[True] for key, _, digest in entries}


def record(repo: Repository, digest: str, is_trusted: bool) -> None:
    repo.ask("config", "--local", "--unset-all", _KEYS[not is_trusted], digest)
    repo.git("config", "--local", "--replace-all", _KEYS[is_trusted], digest, digest)


def forget(repo: Repository) -> None:
    repo.ask("config", "--local", "--unset-all", _KEYS[True])


def digest_of(commands: bytes) -> str:
    return hashlib.sha256(commands).hexdigest()
