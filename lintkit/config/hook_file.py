"""What can be told about `.pre-commit-config.yaml` without the time that parsing YAML takes."""

import contextlib
import re

from lintkit.git.snapshot import Snapshot

HOOK_FILE = ".pre-commit-config.yaml"
_OWN_ID = r"lintkit(-fix)?(?![\w-])"
_OWN_ENTRY = r"(\S+ (run|-m) )?(\S*/)?lintkit (hook|check|fix)\b"


def read_hook_file(snapshot: Snapshot) -> bytes | None:
    """The snapshot's own, else the one on the disk, as for lintkit's config."""
    content = snapshot.read(HOOK_FILE)
    if content is None:
        with contextlib.suppress(OSError), open(snapshot.repo.on_disk(HOOK_FILE), "rb") as file:
            return file.read()
    return content


def is_own_hook(hook_id: str, entry: str) -> bool:
    return bool(re.match(_OWN_ID, hook_id) or re.match(_OWN_ENTRY, entry))


def names_own_hook(content: bytes) -> bool:
    """Whether the file has pre-commit start lintkit, outside a comment."""
    value = r"""["']?:\s+["']?"""
    line = rf"(?m)^[^#\n]*\b(id{value}{_OWN_ID}|entry{value}{_OWN_ENTRY})"
    return b"lintkit" in content and bool(re.search(line.encode(), content))
