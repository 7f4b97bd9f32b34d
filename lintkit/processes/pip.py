"""Installs packages with pip, so that the user's index and proxy settings hold."""

import os
import re
import shutil
import sys
from collections.abc import Sequence

from lintkit import system
from lintkit.model.errors import SetupError, Unfinished
from lintkit.processes import pip_call
from lintkit.processes.context import Context
from lintkit.processes.process import Finished

_TIMEOUT = 600
# How git reaches a server. Tools get none of these.
_GIT_TRANSPORT = re.compile(
    r"SSH_AUTH_SOCK|GIT_(SSH\w*|SSL_\w+|ASKPASS|PROXY_\w+|CONFIG_(?!PARAMETERS)\w+)"
)


def installed(home: str) -> str | None:
    """The packages' folder within `home`, which an install records as its last step."""
    try:
        with open(os.path.join(home, "ready"), encoding="utf-8") as file:
            site = file.read()
    except OSError:
        return None
    return site if site and os.path.isdir(os.path.join(home, site)) else None


def install(context: Context, requirements: Sequence[str], home: str) -> tuple[str, str]:
    """Installs into `home` unless another run does so first.

    Returns the folder used, and the packages' folder within it. Where the cache cannot be
    written, the install lasts for this run only.
    """
    import filelock

    try:
        os.makedirs(home, exist_ok=True)
        with filelock.FileLock(f"{home}.lock"):
            return home, installed(home) or _install_into(context, home, requirements)
    except OSError:
        home = context.scratch_folder()
        return home, _install_into(context, home, requirements)


def _install_into(context: Context, home: str, requirements: Sequence[str]) -> str:
    import sysconfig
    import tempfile
    import venv

    # Each attempt has its own folder: the pip of a killed run may still be writing to an old one.
    for abandoned in os.listdir(home):
        shutil.rmtree(os.path.join(home, abandoned), ignore_errors=True)
    prefix = tempfile.mkdtemp(prefix="env-", dir=home)
    os.chmod(prefix, 0o755)
    venv.create(prefix, symlinks=system.HAS_MODES_AND_LINKS)
    # Only names and versions: a URL can hold a password, or text that acts on a terminal or a log.
    names = " ".join(re.split(r"[^\w.=<>~!*,-]", requirement)[0] for requirement in requirements)
    print("lintkit: installing", names, file=sys.stderr, flush=True)
    # pip takes a withdrawn release, such as yapf 0.40.0, only if it is asked for exactly.
    exact = [re.sub(r"(==\d+\.\d+\.\d+)\.\*$", r"\1", requirement) for requirement in requirements]
    try:
        done = _run_pip(context, prefix, requirements)
        if done.status and exact != list(requirements):
            done = _run_pip(context, prefix, exact)
    except Unfinished:
        raise SetupError(f"pip was killed, or took more than {_TIMEOUT} s for {names}") from None
    if done.status:
        shutil.rmtree(prefix, ignore_errors=True)
        raise SetupError(
            f"{names} is not installed, and pip could not fetch it. Check the version and the "
            f"network, or install it beside lintkit.\n{done.complaint()}"
        )
    site = sysconfig.get_path("purelib", "venv", {"base": prefix, "platbase": prefix})
    if not os.listdir(site):
        raise SetupError(f"pip did not put {names} into {prefix}. See `pip config debug`.")
    site = os.path.relpath(site, home)
    with open(os.path.join(prefix, "ready"), "w", encoding="utf-8") as file:
        file.write(site)
    os.replace(os.path.join(prefix, "ready"), os.path.join(home, "ready"))
    return site


def _run_pip(context: Context, prefix: str, requirements: Sequence[str]) -> Finished:
    env = pip_call.variables(context.processes.environ)
    if any("git+" in requirement for requirement in requirements):
        env |= {
            name: context.environ[name]
            for name in context.environ
            if _GIT_TRANSPORT.fullmatch(name)
        }
    # pip runs in the new environment, where it finds `keyring` only as a program.
    env["PATH"] = os.pathsep.join((*os.get_exec_path(env), os.path.dirname(sys.executable)))
    command = [*pip_call.command(prefix), *requirements]
    return context.processes.run(command, pip_call.NO_ANSWERS, _TIMEOUT, cwd=prefix, env=env)
