"""Installs packages with pip, so that the user's index and proxy settings hold."""

import os
import re
import shutil
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Callable, Sequence

import filelock

from lintkit.errors import SetupError, Unfinished
from lintkit.folders import scratch_folder
from lintkit.tools import process

_TIMEOUT = 600


def install(requirements: Sequence[str], home: str,
            installed: Callable[[str], str | None]) -> tuple[str, str]:
    """Installs into `home` unless another run does so first.

    Returns the folder used, and the packages' folder within it. Where the cache cannot be
    written, the install lasts for this run only.
    """
    try:
        os.makedirs(home, exist_ok=True)
        with filelock.FileLock(f"{home}.lock"):
            return home, installed(home) or _install_into(home, requirements)
    except OSError:
        home = scratch_folder()
        return home, _install_into(home, requirements)


def _install_into(home: str, requirements: Sequence[str]) -> str:
    # Each attempt has its own folder: the pip of a killed run may still be writing to an old one.
    for abandoned in os.listdir(home):
        shutil.rmtree(os.path.join(home, abandoned), ignore_errors=True)
    prefix = tempfile.mkdtemp(prefix="env-", dir=home)
    os.chmod(prefix, 0o755)
    venv.create(prefix, symlinks=os.name != "nt")
    names = " ".join(requirements)
    # Only names and versions: a URL can hold a password, or text that acts on a terminal or a log.
    shown = (re.split(r"[^\w.=<>~!*,-]", requirement)[0] for requirement in requirements)
    print("lintkit: installing", *shown, file=sys.stderr, flush=True)
    pip = [sys.executable, "-P", "-m", "pip", "--python", prefix, "install", "--quiet"]
    options = ["--no-input", "--disable-pip-version-check", "--no-user", "--retries=2"]
    try:
        done = process.run([*pip, *options, "--", *requirements], b"", _TIMEOUT, cwd=prefix)
    except Unfinished:
        raise SetupError(f"pip was killed, or took more than {_TIMEOUT} s for {names}") from None
    if done.returncode:
        shutil.rmtree(prefix, ignore_errors=True)
        raise SetupError(
            f"{names} is not installed, and pip could not fetch it. Check the version and the "
            f"network, or install it beside lintkit.\n{process.complaint(done)}"
        )
    site = sysconfig.get_path("purelib", "venv", {"base": prefix, "platbase": prefix})
    site = os.path.relpath(site, home)
    with open(os.path.join(prefix, "ready"), "w", encoding="utf-8") as file:
        file.write(site)
    os.replace(os.path.join(prefix, "ready"), os.path.join(home, "ready"))
    return site
