"""The steps of action.yml. This runs before lintkit is installed, so it imports none of it.

    action.py plan | install | run COMMAND
"""

import hashlib
import os
import platform
import re
import shlex
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import NoReturn

_SOURCE = Path(__file__).resolve().parents[2]
_COMMANDS = ("check", "review", "autofix", "expire")


def plan() -> int:
    """Checks the inputs, and tells the later steps what to do and where."""
    commands = os.environ["INPUT_COMMANDS"].lower().replace(",", " ").split()
    if not commands or not set(commands) <= set(_COMMANDS):
        _refuse(f"the input `commands` takes one or more of: {' '.join(_COMMANDS)}")
    if "expire" in commands and len(commands) > 1:
        _refuse("`expire` needs a step of its own")
    from_artifact = "check" not in commands and "expire" not in commands
    if from_artifact and os.environ["GITHUB_EVENT_NAME"] != "workflow_run":
        _refuse("outside workflow_run, `review` and `autofix` need `check` among the `commands`")
    if not re.fullmatch(r"\w+([.-]\w+)*", os.environ["INPUT_NAME"], re.ASCII):
        _refuse("the input `name` takes letters and digits, joined by `-`, `_` or `.`")
    for name in ("cache", "upload-report"):
        if os.environ[f"INPUT_{name.upper().replace('-', '_')}"].lower() not in ("true", "false"):
            _refuse(f"the input `{name}` takes true or false")
    environment = _environment()
    outputs = {
        **{command: str(command in commands).lower() for command in _COMMANDS},
        "download": str(from_artifact).lower(),
        "key": environment.name,
        "environment": environment,
        "results": _results(),
    }  # yapf: disable
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())
    return 0


def install() -> int:
    environment = _environment()
    ready = environment / "ready"
    if not ready.exists():
        venv.create(environment, clear=True, symlinks=os.name != "nt")
        pip = [sys.executable, "-I", "-m", "pip", "--python", str(environment), "install"]
        options = ["--quiet", "--no-input", "--disable-pip-version-check", "--no-user"]
        if subprocess.call([*pip, *options, str(_SOURCE)]):
            _refuse("pip could not install lintkit. Its message is in the log.")
        ready.touch()
    return 0


def run(command: str) -> int:
    try:
        extra = shlex.split(os.environ.get("INPUT_ARGS", ""))
    except ValueError as error:
        _refuse(f"the input `args` is not quoted as a shell would have it: {error}")
    report = f"--report={os.environ.get('REPORT')}"
    words = {
        "check": ["check", "--color=always", "--format=github", *extra],
        "review": ["github", "review", report, f"--name={os.environ.get('INPUT_NAME')}"],
        "autofix": ["github", "autofix", report],
        "expire": ["github", "expire", *extra],
    }[command]
    scripts = sysconfig.get_path("scripts", "venv", {"base": _environment()})
    python = os.path.join(scripts, "python")
    env = {**os.environ, "LINTKIT_CACHE_DIR": str(_results())}
    # Isolated, so that no file of the checkout can stand in for a module.
    return subprocess.call([python, "-I", "-m", "lintkit", *words], env=env)


def _environment() -> Path:
    """Named after all that goes into it, so that the name can be its key in the cache."""
    temp = os.environ["RUNNER_TEMP"]
    host = temp, sys.executable, sys.version, platform.machine(), platform.libc_ver()
    digest = hashlib.sha256(repr(host).encode())
    for path in (_SOURCE / "pyproject.toml", *sorted(_SOURCE.glob("lintkit/**/*.py"))):
        digest.update(path.read_bytes())
    return Path(temp, f"lintkit-{digest.hexdigest()[:20]}")


def _results() -> Path:
    return Path(os.environ["RUNNER_TEMP"], "lintkit-cache")


def _refuse(message: str) -> NoReturn:
    print(f"::error title=lintkit::{message}")
    sys.exit(2)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        _refuse("the input `python` must name Python 3.11 or newer")
    step, *arguments = sys.argv[1:]
    sys.exit(run(*arguments) if step == "run" else {"plan": plan, "install": install}[step]())
