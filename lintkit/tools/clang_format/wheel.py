"""Where the wheels of clang-format keep the native binary."""

import os

from lintkit import system
from lintkit.execution.packages import Package


def binary(package: Package) -> str:
    major = int(package.version.partition(".")[0])
    folders = ("data", "bin") if major >= 10 else ("bin", )
    name = f"clang-format{system.PROGRAM_SUFFIX}"
    return os.path.join(package.folder, "clang_format", *folders, name)
