"""Finds and moves the versions of packages in lintkit's own config."""

import contextlib
import datetime
import os
import re
import sys
from typing import Any, NamedTuple

import tomlkit

from lintkit.config.settings import Config
from lintkit.config.version_files import as_numbers
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.install import run_uv, uv_for
from lintkit.tools.registry import package_of
from lintkit.update.pin import COOLDOWN, Bump, Pin

_EXACT = re.compile(r"(?P<package>\w[\w.-]*)(\[.*\])? *== *(?P<version>\d+(\.\d+)*)")
_UNDATED = "The index does not say when this was released, so the cooldown was not applied."


class _Place(NamedTuple):
    tool: str
    requirement: int | None  # its position in `requires`, or None for the key `version`


class VersionPin(Pin):
    """Stands for one version of one package, which several tables may name, as ruff's two do."""

    def __init__(self, path: str, package: str, version: str, places: list[_Place]) -> None:
        self.path, self.name, self.label = path, package, version
        self.tools = tuple(place.tool for place in places)
        self._places = places

    def newer(self, context: Context, cooldown: int | None) -> Bump | None:
        days = COOLDOWN if cooldown is None else cooldown
        newest = _newest(context, self.name)
        if not days or not self._bump_to(newest):
            return self._bump_to(newest)
        # uv passes over a release that has no date, whichever day it is given.
        if _newest_before(context, self.name, days=-1, at_most=newest) != newest:
            return self._bump_to(newest, _UNDATED)
        return self._bump_to(_newest_before(context, self.name, days, at_most=newest))

    def _bump_to(self, release: str, note: str = "") -> Bump | None:
        """Keeps the way of writing it: "11" stands for the latest 11, and becomes "23"."""
        if not (numbers := re.match(r"\d+(\.\d+)*", release)):
            return None
        is_exact = any(place.requirement is not None for place in self._places)
        parts = numbers[0].split(".")
        version = ".".join(parts if is_exact else parts[: self.label.count(".") + 1])
        is_newer = as_numbers(version) > as_numbers(self.label)
        return Bump(version, version, note) if is_newer else None

    def _rewritten(self, text: str, bump: Bump) -> str:
        document: Any = tomlkit.parse(text)
        config = document["tool"]["lintkit"] if self.path == "pyproject.toml" else document
        for tool, position in self._places:
            table = config["tools"][tool]
            if position is None:
                table["version"] = bump.value
            else:
                requirement = table["requires"][position]
                table["requires"][position] = requirement.removesuffix(self.label) + bump.value
        return tomlkit.dumps(document)


def version_pins(config: Config, path: str) -> list[Pin]:
    """Lists each `version`, and each `NAME==VERSION` in a `requires`."""
    places: dict[tuple[str, str], list[_Place]] = {}
    for name, own in config.tables().items():
        # With `executable`, the version describes a program that lintkit does not install.
        if own.version and not own.executable:
            places.setdefault((package_of(name), own.version), []).append(_Place(name, None))
        for position, requirement in enumerate(own.requires):
            if exact := _EXACT.fullmatch(requirement):
                key = exact["package"], exact["version"]
                places.setdefault(key, []).append(_Place(name, position))
    return [VersionPin(path, *key, found) for key, found in places.items()]


def _newest(context: Context, requirement: str, *options: str) -> str:
    """Asks the user's index. Nothing is built, as that would run a release that is too young."""
    manner = "--no-deps", "--no-build", "--no-header", "--no-annotate", "--refresh"
    command = uv_for(context).pip("compile", sys.executable, *manner, *options, "-")
    answer = run_uv(context, command, os.path.abspath(os.sep), requirement.encode())
    return answer.decode().strip().rpartition("==")[2]


def _newest_before(context: Context, package: str, days: int, at_most: str) -> str:
    """Gives the newest release that is `days` old, or "" if there is none."""
    then = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=days)
    with contextlib.suppress(SetupError):
        return _newest(context, f"{package}<={at_most}", f"--exclude-newer={then.isoformat()}")
    return ""
