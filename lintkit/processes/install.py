"""Makes Python environments with uv. Any number of threads may do so at once."""

import contextlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from uv import find_uv_bin

from lintkit.model.errors import SetupError, Unfinished
from lintkit.processes.context import Context
from lintkit.processes.process import announce
from lintkit.processes.uv import Uv, configured

_TIMEOUT = 3600  # a package may have to be compiled
_LINES_SHOWN = 25
# Among requirements, as in `python<3.15`, this picks the Python of their environment.
_PYTHON = r"python\s*([<>=~!].*)"
# How git reaches a server. Tools get none of these.
_GIT_TRANSPORT = re.compile(
    r"SSH_AUTH_SOCK|GIT_(SSH\w*|SSL_\w+|ASKPASS|PROXY_\w+|CONFIG_(?!PARAMETERS)\w+)"
)


def uv_for(context: Context) -> Uv:
    """Gives the uv that came with lintkit, set up as the user's pip is."""

    def make() -> Uv:
        cache = os.path.join(context.cache_folder, "uv")
        with contextlib.suppress(OSError):
            os.makedirs(cache, exist_ok=True)
        if not os.access(cache, os.W_OK):
            cache = context.scratch_folder()
        return configured(find_uv_bin(), context.processes.environ, cache)

    return context.once("uv", make)


def run_uv(context: Context, command: Sequence[str], cwd: str, stdin: bytes = b"") -> bytes:
    """Runs a command of `uv_for`, and gives its output. Raises `SetupError` with uv's reason."""
    variables = dict(uv_for(context).variables)
    if any("git+" in word for word in command):
        variables |= {
            name: value for name, value in context.environ.items() if _GIT_TRANSPORT.fullmatch(name)
        }
    return _run(context, command, cwd, stdin, variables)


def _run(
    context: Context, command: Sequence[str], cwd: str, stdin: bytes, variables: Mapping[str, str]
) -> bytes:
    try:
        done = context.processes.run(command, stdin, _TIMEOUT, cwd, variables)
    except Unfinished:
        raise SetupError(f"uv was killed, or took more than {_TIMEOUT} s.") from None
    if done.status:
        lines = done.stderr.decode(errors="replace").strip().split("\n")
        lines[_LINES_SHOWN // 5 : -_LINES_SHOWN] = []  # the cause comes first, a build's error last
        raise SetupError("\n".join(lines) or done.complaint())
    return done.stdout


def create_environment(context: Context, prefix: str, python: str = sys.executable) -> None:
    """Makes an empty virtual environment. `python` is a program, a path or a version."""
    command = uv_for(context).command("venv", "--no-project", f"--python={python}", prefix)
    run_uv(context, command, os.path.abspath(os.sep))


def fill_environment(context: Context, prefix: str, arguments: Sequence[str], cwd: str) -> None:
    """Installs what `pip install ARGUMENTS` would, if it ran in `cwd`."""
    run_uv(context, uv_for(context).pip("install", prefix, *arguments), cwd)


def build_wheel(context: Context, prefix: str, source: str) -> str:
    """Builds the package in the folder `source` with what the environment `prefix` has."""
    folder = context.scratch_folder()
    manner = "--wheel", "--no-build-isolation", "--no-sources", "--no-create-gitignore"
    command = uv_for(context).command("build", *manner, f"--python={prefix}", "-o", folder, source)
    run_uv(context, command, source)
    [wheel] = os.listdir(folder)
    return os.path.join(folder, wheel)


def add_wheels(context: Context, prefix: str, folder: str, names: Sequence[str]) -> None:
    """Installs the packages `names` from the wheels in `folder`, whatever the user's settings."""
    uv = uv_for(context)
    variables = {
        name: value
        for name, value in uv.variables.items()
        if not name.startswith("UV_") or name == "UV_CACHE_DIR"
    }
    source = "--no-config", "--no-index", f"--find-links={folder}"
    command = uv.command("pip", "install", f"--python={prefix}", *source, *names)
    _run(context, command, prefix, b"", variables)


def install_packages(context: Context, requirements: Sequence[str], home: str) -> str:
    """Makes an environment inside the folder `home`, and gives the folder of its packages."""
    # Each attempt has its own folder: the uv of a killed run may still be writing to an old one.
    for abandoned in os.listdir(home):
        shutil.rmtree(os.path.join(home, abandoned), ignore_errors=True)
    prefix = tempfile.mkdtemp(prefix="env-", dir=home)
    os.chmod(prefix, 0o755)
    # Only names and versions are shown, as a URL can hold a password.
    names = " ".join(re.split(r"[^\w.=<>~!*,-]", requirement)[0] for requirement in requirements)
    announce(f"installing {names}")
    matches = {one: re.fullmatch(_PYTHON, one) for one in requirements}
    pythons = [found[1] for found in matches.values() if found]
    packages = [one for one in requirements if not matches[one]]
    try:
        create_environment(context, prefix, pythons[-1] if pythons else sys.executable)
        _fill_with_releases(context, prefix, packages)
    except SetupError as error:
        shutil.rmtree(prefix, ignore_errors=True)
        raise SetupError(
            f"{names} is not installed, and uv could not fetch it. Check the version and the "
            f"network, or install it beside lintkit.\n{error}"
        ) from None
    if not (record := next(Path(prefix).glob("**/site-packages/*.dist-info"), None)):
        raise SetupError(f"uv did not put {names} into {prefix}. Look at your uv.toml.")
    return str(record.parent)


def _fill_with_releases(context: Context, prefix: str, requirements: Sequence[str]) -> None:
    # A withdrawn release, such as yapf 0.40.0, is taken only if it is asked for exactly.
    exact = [re.sub(r"(==\d+\.\d+\.\d+)\.\*$", r"\1", requirement) for requirement in requirements]
    try:
        fill_environment(context, prefix, ["--", *requirements], prefix)
    except SetupError:
        if exact == list(requirements):
            raise
        fill_environment(context, prefix, ["--", *exact], prefix)
