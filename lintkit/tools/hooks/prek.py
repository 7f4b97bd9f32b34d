"""Finds prek's own program, for what only prek can run."""

import os
from typing import NamedTuple

from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.packages import provide_package
from lintkit.tools.hooks.prek_manifest import PREK_VERSION


class Prek(NamedTuple):
    program: str
    version: str


def find_prek(context: Context) -> Prek:
    """Installs prek's wheel first, if need be. Raises `SetupError`."""
    package = provide_package(context, "prek", PREK_VERSION)[0]
    program = package.program("prek")
    if program is None:
        raise SetupError(f"prek's program is missing from {package.prefix}. Install it again.")
    return Prek(program, package.version)


def private_home(context: Context) -> str:
    """Gives a `PREK_HOME` for the private checkout, so that the user's own gets no trace."""
    return os.path.join(context.cache_folder, "prek")
