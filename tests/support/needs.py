"""Marks that skip a test where the system lacks what it needs. CI lacks nothing."""

import os
import shutil
import sys

import pytest

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix = pytest.mark.skipif(os.name != "posix", reason="needs sh, modes, links or signals")


def programs(*names):
    missing = [name for name in names if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)} on PATH")
