"""Marks that skip a test where the system lacks what it needs. CI lacks nothing."""

import os
import shutil
import sys

import pytest

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix = pytest.mark.skipif(os.name != "posix", reason="needs sh, modes, links or signals")

#: conda-forge's package for a program, where the two names differ.
PACKAGES = {
    "c++": "cxx-compiler",
    "g++": "cxx-compiler",
    "clang-tidy": "clang-tools",
    "gofmt": "go",
    "node": "nodejs",
    "npm": "nodejs",
    "npx": "nodejs",
    "rg": "ripgrep",
}
#: The packages of the programs that the tests collected so far lack. .ci/run installs them.
missing_packages = set()


def programs(*names):
    missing = [name for name in names if not shutil.which(name)]
    missing_packages.update(PACKAGES.get(name, name) for name in missing)
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)} on PATH")
