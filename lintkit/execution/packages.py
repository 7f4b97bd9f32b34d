"""Finds the Python packages that tools come in: beside lintkit, or installed into its cache."""

import hashlib
import os
import re
import shutil
import sys
import threading
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.execution.folders import cache_folder
from lintkit.execution.pip import install, installed
from lintkit.model.errors import SetupError


class Package(NamedTuple):
    version: str
    folder: str  # the folder to import it from
    prefix: str  # of its environment

    def program(self, name: str) -> str | None:
        folders = (os.path.join(self.prefix, folder) for folder in ("bin", "Scripts"))
        return shutil.which(name, path=os.pathsep.join(folders))


class Environment(NamedTuple):
    """A Python installation that has the packages asked for."""

    prefix: str
    folders: tuple[str, ...]
    origin: str

    def package(self, name: str) -> Package | None:
        # `importlib.metadata` takes longer to import than a whole cached run may.
        stem = re.sub(r"[-_.]+", "_", name).lower() + "-"
        for folder in filter(os.path.isdir, self.folders):
            for entry in os.listdir(folder):
                if entry.lower().startswith(stem) and entry.endswith(".dist-info"):
                    return Package(entry[len(stem):-len(".dist-info")], folder, self.prefix)
        return None

    def has(self, requirement: str) -> bool:
        """Whether it has `NAME`, `NAME==VERSION` or `NAME==VERSION.*`. Anything else is for pip."""
        simple = re.fullmatch(r"([\w.-]+)(?:\s*==\s*([\w.]+?)(\.\*)?)?", requirement)
        if not simple or not (package := self.package(simple[1])):
            return False
        if simple[3]:
            return is_release_of(package.version, simple[2])
        return simple[2] in (None, package.version)


_lock = threading.Lock()
_known: dict[tuple[str, ...], Environment | SetupError] = {}


def is_release_of(version: str, pin: str) -> bool:
    """Whether `pin` starts `version`: 11.1.0 takes the re-release 11.1.0.2, and 11 takes both."""
    return f"{version}.".startswith(f"{pin}.")


def provide(requirements: Sequence[str]) -> Environment:
    """An environment that meets `requirements`. One that fails to install is tried only once."""
    wanted = tuple(requirements)
    with _lock:
        if wanted not in _known:
            try:
                _known[wanted] = _find(requirements) or _install(requirements)
            except SetupError as error:
                _known[wanted] = error
        found = _known[wanted]
    if isinstance(found, SetupError):
        raise found
    return found


def provide_package(name: str, pin: str | None) -> tuple[Package, str]:
    """A formatter's package, and where it comes from."""
    environment = provide([_requirement(name, pin)])
    package = environment.package(name)
    if package is None:
        raise SetupError(f"{name} is missing from {environment.prefix}. Delete that folder.")
    return package, environment.origin


def find_package(name: str, pin: str | None) -> Package | None:
    """As `provide_package`, if that needs no install."""
    environment = _find([_requirement(name, pin)])
    return environment and environment.package(name)


def _requirement(name: str, pin: str | None) -> str:
    return f"{name}=={pin}.*" if pin else name


def _find(requirements: Sequence[str]) -> Environment | None:
    own = Environment(sys.prefix, tuple(filter(None, sys.path)), "installed beside lintkit")
    if all(map(own.has, requirements)):
        return own
    home = _home(requirements)
    site = installed(home)
    return _environment(home, site) if site else None


def _install(requirements: Sequence[str]) -> Environment:
    return _environment(*install(requirements, _home(requirements)))


def _home(requirements: Sequence[str]) -> str:
    # An environment links to the interpreter that made it.
    identity = repr((sorted(requirements), sys.base_prefix, sys.version)).encode()
    label = re.sub(r"[^\w.]+", "-", requirements[0].rstrip(".*"))[:40]
    return os.path.join(
        cache_folder(), "tools", f"{label}-{hashlib.sha256(identity).hexdigest()[:12]}"
    )


def _environment(home: str, site: str) -> Environment:
    prefix = os.path.join(home, site.split(os.sep)[0])
    return Environment(prefix, (os.path.join(home, site), ), f"installed in {prefix}")
