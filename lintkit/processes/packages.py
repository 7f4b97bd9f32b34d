"""Finds the Python packages that tools come in: beside lintkit, or installed into its cache."""

import hashlib
import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

lazy import filelock

from lintkit import system
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
lazy from lintkit.processes.install import install_packages


class Package(NamedTuple):
    version: str
    folder: str  # the folder to import it from
    prefix: str  # of its environment

    def program(self, name: str) -> str | None:
        folders = (os.path.join(self.prefix, folder) for folder in ("bin", "Scripts"))
        return system.find_program(name, os.pathsep.join(folders))


class Environment(NamedTuple):
    """Describes a Python installation that has the packages asked for."""

    prefix: str
    folders: tuple[str, ...]
    origin: str

    def package(self, name: str) -> Package | None:
        # `importlib.metadata` takes longer to import than a whole cached run may.
        stem = re.sub(r"[-_.]+", "_", name).lower() + "-"
        for folder in filter(os.path.isdir, self.folders):
            for entry in os.listdir(folder):
                if entry.lower().startswith(stem) and entry.endswith(".dist-info"):
                    return Package(entry[len(stem) : -len(".dist-info")], folder, self.prefix)
        return None

    def has(self, requirement: str) -> bool:
        """Tells whether it has `NAME`, `NAME==VERSION` or `NAME==VERSION.*`.

        Anything else is for uv.
        """
        simple = re.fullmatch(r"([\w.-]+)(?:\s*==\s*([\w.]+?)(\.\*)?)?", requirement)
        if not simple or not (package := self.package(simple[1])):
            return False
        if simple[3]:
            return is_release_of(package.version, simple[2])
        return simple[2] in (None, package.version)


def is_release_of(version: str, wanted: str) -> bool:
    """Tells whether `wanted` starts `version`: 11.1.0 takes 11.1.0.2, and 11 takes both."""
    return f"{version}.".startswith(f"{wanted}.")


def requirement(name: str, version: str | None) -> str:
    return f"{name}=={version}.*" if version else name


def provide(context: Context, requirements: Sequence[str]) -> Environment:
    """Gives the packages an environment of their own. A failed install is not tried again."""

    def make() -> Environment:
        home = _home(context, requirements)
        return _installed(home) or _install(context, requirements, home)

    return context.once(("environment", *requirements), make)


def beside_lintkit(requirements: Sequence[str]) -> Environment | None:
    """Gives lintkit's own environment, if that meets `requirements`."""
    own = Environment(sys.prefix, tuple(filter(None, sys.path)), "installed beside lintkit")
    return own if all(map(own.has, requirements)) else None


def provide_package(context: Context, name: str, version: str | None) -> tuple[Package, str]:
    """Gives a built-in formatter's package, and where it comes from."""
    wanted = [requirement(name, version)]
    environment = beside_lintkit(wanted) or provide(context, wanted)
    package = environment.package(name)
    if package is None:
        raise SetupError(f"{name} is missing from {environment.prefix}. Delete that folder.")
    return package, environment.origin


def find_package(context: Context, name: str, version: str | None) -> Package | None:
    """Finds a built-in formatter's package, if that needs no install."""
    wanted = [requirement(name, version)]
    environment = beside_lintkit(wanted) or _installed(_home(context, wanted))
    return environment and environment.package(name)


def _installed(home: str) -> Environment | None:
    """Reads what an install records as its last step: the packages' folder within `home`."""
    try:
        with open(os.path.join(home, "ready"), encoding="utf-8") as file:
            site = file.read()
    except OSError:
        return None
    return _environment(home, site) if site and os.path.isdir(os.path.join(home, site)) else None


def _install(context: Context, requirements: Sequence[str], home: str) -> Environment:
    """Installs into `home`, unless another run does so first."""

    def install_into(home: str) -> Environment:
        site = os.path.relpath(install_packages(context, requirements, home), home)
        with open(os.path.join(home, "ready.new"), "w", encoding="utf-8") as file:
            file.write(site)
        os.replace(file.name, os.path.join(home, "ready"))
        return _environment(home, site)

    try:
        os.makedirs(home, exist_ok=True)
        with filelock.FileLock(f"{home}.lock"):
            return _installed(home) or install_into(home)
    except OSError:  # the cache cannot be written, so the install lasts for this run only
        return install_into(context.scratch_folder())


def _home(context: Context, requirements: Sequence[str]) -> str:
    # An environment links to the interpreter that made it.
    identity = repr((sorted(requirements), sys.base_prefix, sys.version)).encode()
    label = re.sub(r"[^\w.]+", "-", requirements[0].rstrip(".*"))[:40]
    # Scripts name their interpreter in full, so that name must not lead through a link.
    tools = os.path.realpath(os.path.join(context.cache_folder, "tools"))
    return os.path.join(tools, f"{label}-{hashlib.sha256(identity).hexdigest()[:12]}")


def _environment(home: str, site: str) -> Environment:
    prefix = os.path.join(home, site.split(os.sep)[0])
    return Environment(prefix, (os.path.join(home, site),), f"installed in {prefix}")
