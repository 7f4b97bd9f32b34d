"""How pip is told to fill one environment. The action uses this before lintkit is installed.

The user's settings say where packages come from. They must not say where those go, or that some
are there already. They may stand in pip's config files, so they are overridden, not just unset.
"""

import os
import sys
from collections.abc import Mapping

#: pip asks for a password only if it may prompt, and it asks the keyring only then too.
#: As its input, these blank answers end any prompt.
NO_ANSWERS = b"\n" * 100
_SWITCHED_OFF = ("PIP_DRY_RUN", "PIP_NO_DEPS", "PIP_NO_DEPENDENCIES")
# The pip that pip starts for a build gets the variables, but not the options.
_UNSET = ("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_REQUIREMENT", "PIP_EDITABLE")


def command(prefix: str) -> list[str]:
    """To be followed by requirements, and run in a folder that holds no modules."""
    pip = [sys.executable, "-P", "-m", "pip", "--python", prefix, "install"]
    # pip takes an empty target for none, but not an empty prefix or root.
    root = os.path.splitdrive(prefix)[0] + os.sep
    place = ["--no-user", "--target=", f"--prefix={prefix}", f"--root={root}"]
    manner = ["--ignore-installed", "--quiet", "--disable-pip-version-check", "--retries=2"]
    return [*pip, *place, *manner, "--"]


def variables(environ: Mapping[str, str]) -> dict[str, str]:
    kept = {name: value for name, value in environ.items() if name not in _UNSET}
    return kept | dict.fromkeys(_SWITCHED_OFF, "0") | {"GIT_TERMINAL_PROMPT": "0"}
