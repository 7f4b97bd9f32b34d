"""Finds the configs of pre-commit and prek, without the time that parsing YAML takes."""

import contextlib
import os
import posixpath
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from lintkit.config.formats import parse_toml
from lintkit.config.settings import Config
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.hook_files import HOOK_FILE_NAMES, IGNORE_FILES, MANIFEST_TABLES, PREK_KEY
from lintkit.model.paths import folders_above
from lintkit.model.patterns import Patterns

_OWN_ID = r"lintkit(-fix)?(?![\w-])"
_OWN_ENTRY = r"(\S+ (run|-m) )?(\S*/)?lintkit (hook|check|fix|run)\b"


class HookFile(NamedTuple):
    """Holds one config of pre-commit or prek."""

    path: str
    #: The folder that its hooks run in and take their files from. The root is "".
    folder: str
    content: bytes

    @property
    def declaration(self) -> bytes:
        """Gives the part that declares hooks, which in a pyproject.toml is one table."""
        if posixpath.basename(self.path) in MANIFEST_TABLES:
            with contextlib.suppress(SetupError):
                return ascii(hook_table(self.path, parse_toml(self.content, self.path))).encode()
        return self.content


def hook_files(snapshot: Snapshot, config: Config) -> list[HookFile]:
    """Lists the configs that prek would find, in its order: the deepest first, the root's last."""
    if config.pre_commit and (chosen := config.pre_commit.file):
        content = snapshot.read(chosen) or _read_from_disk(snapshot, chosen)
        return [] if content is None else [HookFile(chosen, "", content)]
    endings = tuple(f"/{name}" for name in HOOK_FILE_NAMES)
    folders = {posixpath.dirname(path) for path in snapshot.paths() if path.endswith(endings)}
    in_order = sorted(folders, key=lambda folder: (-folder.count("/"), folder.split("/")))
    excluded = Patterns(config.exclude)
    below = [
        file
        for folder in in_order
        if (file := _first_in(folder, snapshot.read))
        and not excluded.matches(file.path)
        and not _is_passed_over(snapshot, folder)
    ]
    root = root_hook_file(snapshot)
    return [*below, root] if root else below


def root_hook_file(snapshot: Snapshot) -> HookFile | None:
    """Finds the snapshot's own config, else the one on the disk, as for lintkit's config."""
    return _first_in("", snapshot.read) or _first_in(
        "", lambda path: _read_from_disk(snapshot, path)
    )


def hook_table(path: str, document: Mapping[str, Any]) -> object:
    """Picks the table that declares hooks out of a TOML file. A manifest may have none."""
    for keys in MANIFEST_TABLES.get(posixpath.basename(path), [()]):
        table: object = document
        for key in keys:
            table = table.get(key) if isinstance(table, Mapping) else None
        if table is not None:
            return table
    return None


def is_own_hook(hook_id: str, entry: str) -> bool:
    """Tells whether a hook starts lintkit."""
    return bool(re.match(_OWN_ID, hook_id) or re.match(_OWN_ENTRY, entry))


def names_own_hook(content: bytes) -> bool:
    """Tells whether a config has its runner start lintkit, outside a comment."""
    value = r"""["']?(:\s+|\s*=\s*)["']?"""
    line = rf"(?m)^[^#\n]*\b(id{value}{_OWN_ID}|entry{value}{_OWN_ENTRY})"
    return b"lintkit" in content and bool(re.search(line.encode(), content))


def _first_in(folder: str, read: Callable[[str], bytes | None]) -> HookFile | None:
    for name in HOOK_FILE_NAMES:
        path = posixpath.join(folder, name)
        content = read(path)
        if content is not None and (name not in MANIFEST_TABLES or _declares_hooks(path, content)):
            return HookFile(path, folder, content)
    return None


def _declares_hooks(path: str, manifest: bytes) -> bool:
    if b"prek" not in manifest or not re.search(PREK_KEY, manifest):
        return False
    try:
        return hook_table(path, parse_toml(manifest, path)) is not None
    except SetupError:
        return True  # it may be in TOML 1.1, and if it is broken, loading its hooks will say so


def _is_passed_over(snapshot: Snapshot, folder: str) -> bool:
    """Tells whether prek's search stops at this folder, or at one above it."""
    return any(
        re.fullmatch(r"\..*|\{\{.*cookiecutter.*\}\}", posixpath.basename(one))
        or _is_ignored(snapshot, one)
        for one in folders_above(folder)
        if one
    )


def _is_ignored(snapshot: Snapshot, folder: str) -> bool:
    """Asks each kind of ignore file in turn, the nearest first, until one names the folder."""
    for name in IGNORE_FILES:
        for above in sorted(folders_above(posixpath.dirname(folder)), key=len, reverse=True):
            if content := snapshot.read(posixpath.join(above, name)):
                lines = os.fsdecode(content.removeprefix(b"\xef\xbb\xbf")).splitlines()
                verdict = _ignores(lines, folder[len(above) :].lstrip("/"))
                if verdict is not None:
                    return verdict
    return False


def _ignores(lines: list[str], folder: str) -> bool | None:
    """Gives the word of the last line that names the folder, if any does."""
    for line in reversed(lines):
        pattern = line.removeprefix("!")
        # `docs/*` names what is in the folder, and not the folder.
        subject = f"{folder}/" if pattern.rstrip().endswith("/") else folder
        if pattern.strip() and not line.startswith("#") and Patterns([pattern]).select([subject]):
            return pattern == line
    return None


def _read_from_disk(snapshot: Snapshot, path: str) -> bytes | None:
    with contextlib.suppress(OSError), open(snapshot.repo.on_disk(path), "rb") as file:
        return file.read()
    return None
