"""Tells uv that the developer's build of the project holds for the checkout too.

uv builds a project again unless the `uv_cache.json` of its install has the times of the project's
`cache-keys`. No checkout can have the developer's times, so the overlay's record gets the
checkout's. A release of uv that reads the record otherwise builds, which only takes time.
"""

import contextlib
import glob
import os
from typing import Any
lazy import tomllib

import msgspec

from lintkit import system
from lintkit.checkout.environments import SITES, matching
from lintkit.checkout.overlay import installed_from

_RECORD = "uv_cache.json"
_BUILD_FILES = "pyproject.toml", "setup.py", "setup.cfg"


def local_builds(source: str, root: str, is_compiled: bool) -> dict[str, str]:
    """Gives the path of each project that the environment `source` has from `root`, by its record.

    A build that uv would renew for the developer is left out, unless that means compiling.
    """
    builds = {}
    for told in matching(source, *(f"{site}/*.dist-info/direct_url.json" for site in SITES)):
        record = os.path.join(os.path.dirname(told), _RECORD)
        project = installed_from(os.path.dirname(told))
        if not project or not os.path.isdir(project) or not os.path.exists(record):
            continue
        path = system.relative_name(os.path.realpath(project), root)
        is_current = _last_change(project, _BUILD_FILES) <= os.stat(record).st_ctime_ns
        if not path.startswith("..") and (is_current or is_compiled or _has_compiled(record)):
            builds[os.path.relpath(record, source)] = path
    return builds


def vouch_for(record: str, project: str) -> None:
    """Rewrites an overlay's record with the times that the folder `project` has now."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):  # uv says what is wrong
        with open(record, "rb") as file:
            told = msgspec.json.decode(file.read())
        told["timestamp"] = _as_uv_writes(_last_change(project, _key_files(project)))
        for folder in told.get("directories", ()):
            name = os.path.join(project, folder)
            is_there = os.path.isdir(name)
            told["directories"][folder] = _as_uv_writes(system.birth_time(name) if is_there else 0)
        # What uv installed itself is a hard link into its cache.
        os.remove(record)
        with open(record, "wb") as file:
            file.write(msgspec.json.encode(told))


def _has_compiled(record: str) -> bool:
    with open(os.path.join(os.path.dirname(record), "WHEEL"), "rb") as file:
        return b"Root-Is-Purelib: false" in file.read()


def _key_files(project: str) -> list[str]:
    with open(os.path.join(project, "pyproject.toml"), "rb") as file:
        settings = tomllib.load(file).get("tool", {}).get("uv", {})
    keys: list[Any] = settings.get("cache-keys", _BUILD_FILES)
    return [
        key if isinstance(key, str) else key["file"]
        for key in keys
        if isinstance(key, str) or "file" in key
    ]


def _last_change(project: str, patterns: list[str] | tuple[str, ...]) -> int:
    paths = (path for one in patterns for path in glob.glob(one, root_dir=project, recursive=True))
    names = filter(os.path.isfile, (os.path.join(project, path) for path in paths))
    found = [os.stat(name) for name in names]
    return max(
        (one.st_mtime_ns if system.IS_WINDOWS else one.st_ctime_ns for one in found), default=0
    )


def _as_uv_writes(time: int) -> dict[str, int] | None:
    seconds, rest = divmod(time, 10**9)
    return {"secs_since_epoch": seconds, "nanos_since_epoch": rest} if time else None
