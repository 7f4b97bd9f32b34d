"""Builds the environment of a Python hook with uv, where and as pre-commit would with pip.

Either program takes the other's environment for its own.
"""

import contextlib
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
from lintkit.processes.install import add_wheels, build_wheel, create_environment, fill_environment
from lintkit.processes.process import announce
from lintkit.tools.hooks.hook import HOW_TO_SKIP, Environment, Hook, Runtime, without_password
from lintkit.tools.hooks.store_lock import store_lock

_FINISHED = ".install_state_v2"


def python_environment(context: Context, hook: Hook, runtime: Runtime) -> Environment:
    """Gives the hook's environment, after building it if the store has no healthy one."""
    prefix = Prefix(runtime.prefix)
    label = runtime.version.replace("<", "below").replace(">", "above")  # for Windows
    folder = lang_base.environment_dir(prefix, python.ENVIRONMENT_DIR, label)

    def is_ready() -> bool:
        is_finished = os.path.exists(os.path.join(folder, _FINISHED))
        return is_finished and not python.health_check(prefix, label)

    try:
        if not is_ready():
            with store_lock(os.path.dirname(runtime.prefix)):
                if not is_ready():
                    announce(f"installing the environment of {hook.id}")
                    _build(context, hook, runtime, folder)
    except (SetupError, OSError) as error:
        raise SetupError(
            f"{without_password(str(error))}\nThat was while installing the environment of "
            f"{hook.id} with uv. If it needs another Python, set its `language_version`. To "
            f"install it with pip, run `pre-commit install-hooks`. {HOW_TO_SKIP}"
        ) from None
    return Environment.activated_by(folder, python.get_env_patch(folder))


def _build(context: Context, hook: Hook, runtime: Runtime, folder: str) -> None:
    system.remove(folder)
    create_environment(context, folder, python.norm_version(runtime.version) or sys.executable)
    _seed(context, folder)
    if hook.repo != "local":
        _install_repository(context, runtime, folder)
    elif runtime.dependencies:  # its own package is empty, and takes a second to build
        fill_environment(context, folder, runtime.dependencies, runtime.prefix)
    version = python._version_info(os.path.join(python.bin_dir(folder), "python"))
    # pre-commit builds it again unless the version is spelled as virtualenv spells it.
    config = Path(folder, "pyvenv.cfg")
    line = f"version_info = {version}".encode()
    config.write_bytes(re.sub(rb"(?m)^version_info = .*", line, config.read_bytes()))
    Path(folder, _FINISHED).touch()


def _seed(context: Context, folder: str) -> None:
    """Adds virtualenv's own wheels, as pre-commit does. `mypy --install-types` runs that pip."""
    virtualenv = importlib.util.find_spec("virtualenv")
    assert virtualenv and virtualenv.origin
    wheels = os.path.join(os.path.dirname(virtualenv.origin), "seed", "wheels", "embed")
    with contextlib.suppress(SetupError):  # it has none for an old Python
        add_wheels(context, folder, wheels, ["pip", "setuptools"])


def _install_repository(context: Context, runtime: Runtime, folder: str) -> None:
    """Installs the hook's own package, with its additional dependencies.

    Most such packages ask for nothing but setuptools, which the environment has. That builds them
    in one call, where an isolated build makes three and takes most of a first run.
    """
    clone = runtime.prefix
    if context.takes_shortcuts and not _has_build_requirements(clone):
        with contextlib.suppress(SetupError):
            wheel = build_wheel(context, folder, clone)
            return fill_environment(context, folder, [wheel, *runtime.dependencies], clone)
    return fill_environment(context, folder, [".", *runtime.dependencies], clone)


def _has_build_requirements(clone: str) -> bool:
    files = (Path(clone, name) for name in ("pyproject.toml", "setup.py", "setup.cfg"))
    texts = (file.read_bytes() for file in files if file.is_file())
    return any(re.search(rb"build-system|setup.requires", text) for text in texts)
