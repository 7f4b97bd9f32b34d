"""Drops the CRLF that a style asks for in a file that has it on the disk, but never in git."""

from lintkit.git.repository import Repository


def gains_crlf(text: bytes, rewritten: bytes) -> bool:
    return b"\r\n" in rewritten and b"\r\n" not in text


def as_stored(text: bytes, rewritten: bytes, path: str, repo: Repository) -> bytes:
    if gains_crlf(text, rewritten) and repo.stores_lf(path):
        return rewritten.replace(b"\r\n", b"\n")
    return rewritten
