"""Builds the environment of a Python hook with uv, where and as pre-commit would with pip.

Either program takes the other's environment for its own.
"""

import importlib.util
import os
import re
import sys
from pathlib import Path

from pre_commit import lang_base
from pre_commit.languages import python
from pre_commit.prefix import Prefix

from lintkit import system
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.install import add_wheels, create_environment, fill_environment
from lintkit.processes.process import announce
from lintkit.tools.hooks.hook import Environment, Hook, Runtime, without_password
from lintkit.tools.hooks.store_lock import store_lock

_FINISHED = ".install_state_v2"


def python_environment(context: Context, hook: Hook, runtime: Runtime) -> Environment:
    """Gives the hook's environment, after building it if the store has no healthy one."""
    prefix = Prefix(runtime.prefix)
    folder = lang_base.environment_dir(prefix, python.ENVIRONMENT_DIR, runtime.version)

    def is_ready() -> bool:
        is_finished = os.path.exists(os.path.join(folder, _FINISHED))
        return is_finished and not python.health_check(prefix, runtime.version)

    try:
        if not is_ready():
            with store_lock(os.path.dirname(runtime.prefix)):
                if not is_ready():
                    announce(f"installing the environment of {hook.id}")
                    _build(context, hook, runtime, folder)
    except (SetupError, OSError) as error:
        raise SetupError(
            f"{without_password(str(error))}\nThat was while installing the environment of "
            f"{hook.id} with uv. To install it with pip, run `pre-commit install-hooks`. To go on "
            "without it, skip the hook."
        ) from None
    return Environment.activated_by(folder, python.get_env_patch(folder))


def _build(context: Context, hook: Hook, runtime: Runtime, folder: str) -> None:
    system.remove(folder)
    create_environment(context, folder, python.norm_version(runtime.version) or sys.executable)
    version = python._version_info(os.path.join(python.bin_dir(folder), "python"))
    _seed(context, folder, version)
    # A local hook's folder holds only an empty package, which takes a second to build.
    wanted = [*([] if hook.repo == "local" else ["."]), *runtime.dependencies]
    if wanted:
        fill_environment(context, folder, wanted, runtime.prefix)
    # pre-commit builds it again unless the version is spelled as virtualenv spells it.
    config = Path(folder, "pyvenv.cfg")
    line = f"version_info = {version}".encode()
    config.write_bytes(re.sub(rb"(?m)^version_info = .*", line, config.read_bytes()))
    Path(folder, _FINISHED).touch()


def _seed(context: Context, folder: str, version: str) -> None:
    """Adds virtualenv's own wheels, as pre-commit does. `mypy --install-types` runs that pip."""
    virtualenv = importlib.util.find_spec("virtualenv")
    assert virtualenv and virtualenv.origin
    wheels = os.path.join(os.path.dirname(virtualenv.origin), "seed", "wheels", "embed")
    names = ["pip", "setuptools"] if re.match(r"3\.(\d|1[01])\.", version) else ["pip"]
    add_wheels(context, folder, wheels, names)
