"""Finds where the wheels of clang-format keep the native binary."""

import os

from lintkit import system
from lintkit.processes.packages import Package


def binary(package: Package) -> str:
    folders = ("bin",) if _is_old(package) else ("data", "bin")
    name = f"clang-format{system.PROGRAM_SUFFIX}"
    return os.path.join(package.folder, "clang_format", *folders, name)


def launcher(package: Package) -> str | None:
    """Gives what a user can run.

    An old wheel's script imports pkg_resources, which may not be there.
    """
    return binary(package) if _is_old(package) else package.program("clang-format")


def _is_old(package: Package) -> bool:
    return int(package.version.partition(".")[0]) < 10
