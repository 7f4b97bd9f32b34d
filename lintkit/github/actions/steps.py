"""Runs the steps of action.yml. It imports no dependency of lintkit, as none is installed yet."""

import fnmatch
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

from lintkit import system
from lintkit.github.actions import caches, runner
from lintkit.github.actions.extra_args import check_arguments
from lintkit.model.errors import LintkitError
from lintkit.processes import uv

_COMMANDS = ("check", "review", "autofix", "expire")
_UV = "uv>=0.14"  # as in pyproject.toml


def main(step: str) -> int:
    own_steps = {"plan": _plan, "install": _install, "hooks": _name_hooks}
    try:
        if step in _COMMANDS:
            return _run(step)
        own_steps[step]()
    except LintkitError as error:
        print(runner.command("error", str(error), title="lintkit"), end="")
        return 2
    return 0


def _plan() -> None:
    """Checks the inputs, and tells the later steps what to do and where."""
    commands = _input("commands").lower().replace(",", " ").split()
    if not commands or not set(commands) <= set(_COMMANDS):
        raise LintkitError(f"the input `commands` takes one or more of: {' '.join(_COMMANDS)}")
    if "expire" in commands and len(commands) > 1:
        raise LintkitError("`expire` needs a step of its own")
    from_artifact = "check" not in commands and "expire" not in commands
    if from_artifact and runner.variable("GITHUB_EVENT_NAME") != "workflow_run":
        raise LintkitError(
            "outside workflow_run, `review` and `autofix` need `check` among the `commands`"
        )
    if not re.fullmatch(r"\w+([.-]\w+)*", _input("name"), re.ASCII):
        raise LintkitError("the input `name` takes letters and digits, joined by `-`, `_` or `.`")
    for name in ("cache", "upload-report"):
        _is_on(name)
    if _is_on("autofix-forks") and not (from_artifact and "autofix" in commands):
        raise LintkitError("`autofix-forks` is for `autofix` under workflow_run, without `check`")
    check_arguments(_words("extra_args"))
    environment = caches.environment()
    runner.set_outputs(
        {
            **{command: str(command in commands).lower() for command in _COMMANDS},
            "download": str(from_artifact).lower(),
            "python": sys.executable,
            "libraries": os.environ.get("LD_LIBRARY_PATH", ""),
            "key": environment.name,
            "environment": environment,
            "results": caches.result_patterns(),
            "hooks": caches.hook_patterns(),
            "hooks-key": caches.hooks_key(_input("working-directory"), _input("name")),
        }
    )


def _install() -> None:
    environment = caches.environment()
    ready = environment / "ready"
    if ready.exists():
        return
    venv.create(environment, clear=True, symlinks=system.HAS_MODES_AND_LINKS)
    with tempfile.TemporaryDirectory() as folder:
        wheel, program = _fetch_uv(Path(folder))
        installer = uv.configured(str(program), os.environ, os.path.join(folder, "cache"))
        # The environment is saved before its first use, so later runs would compile it again.
        wanted = "--compile-bytecode", str(wheel), str(caches.SOURCE)
        command = installer.pip("install", str(environment), *wanted)
        if subprocess.call(command, cwd=folder, env=installer.variables):
            raise LintkitError("uv could not install lintkit. Its message is in the log.")
    ready.touch()


def _fetch_uv(folder: Path) -> tuple[Path, Path]:
    """Has pip download uv's wheel into `folder`. Gives the wheel, and the program from it."""
    pip = sys.executable, "-I", "-m", "pip", "--quiet", "--disable-pip-version-check", "download"
    # pip asks the keyring only if it may prompt too. Blank answers end any prompt.
    done = subprocess.run(
        [*pip, "--only-binary=uv", "--dest=.", _UV], input=b"\n" * 100, cwd=folder
    )
    if done.returncode:
        raise LintkitError("pip could not download uv. Its message is in the log.")
    [wheel] = folder.glob("uv-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        [name] = fnmatch.filter(archive.namelist(), f"*/scripts/uv{system.PROGRAM_SUFFIX}")
        program = Path(archive.extract(name, folder))
    program.chmod(0o755)
    return wheel, program


def _name_hooks() -> None:
    runner.set_outputs({"hooks": caches.installed_hooks()})


def _run(command: str) -> int:
    report = f"--report={os.environ.get('REPORT')}"
    match command:
        case "check":
            chosen = *_words("args"), *check_arguments(_words("extra_args"))
            words = ["check", "--color=always", "--format=github", *chosen]
        case "review":
            declined = f"--declined={os.environ['DECLINED']}"
            words = ["github", "review", report, f"--name={_input('name')}", declined]
        case "autofix":
            words = ["github", "autofix", report, *(["--forks"] if _is_on("autofix-forks") else [])]
        case _:
            words = ["github", "expire", *_words("args")]
    scripts = sysconfig.get_path("scripts", "venv", {"base": caches.environment()})
    env = {**os.environ, "LINTKIT_CACHE_DIR": str(caches.folder())}
    # Isolated, so that no file of the checkout can stand in for a module.
    return subprocess.call(
        [os.path.join(scripts, "python"), "-I", "-m", "lintkit", *words], env=env
    )


def _input(name: str) -> str:
    return os.environ[f"INPUT_{name.upper().replace('-', '_')}"]


def _is_on(name: str) -> bool:
    if (value := _input(name).lower()) not in ("true", "false"):
        raise LintkitError(f"the input `{name}` takes true or false")
    return value == "true"


def _words(name: str) -> list[str]:
    try:
        return shlex.split(_input(name))
    except ValueError as error:
        problem = f"the input `{name}` is not quoted as a shell would have it: {error}"
        raise LintkitError(problem) from None
