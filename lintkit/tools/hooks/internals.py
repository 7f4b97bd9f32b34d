"""Calls pre-commit, whose functions are not public. This module runs as a program.

`describe` and `install` read a request and print an answer, as JSON. `run` runs one hook.
"""

import contextlib
import logging
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any
lazy from unittest import mock

import msgspec
from msgspec.structs import replace
from pre_commit import lang_base
from pre_commit.all_languages import languages
from pre_commit.hook import Hook as TheirHook
from pre_commit.prefix import Prefix
from pre_commit.store import Store
from pre_commit.util import CalledProcessError
lazy from pre_commit.repository import install_hook_envs

from lintkit.config.hook_file import HookFile, is_own_hook
from lintkit.model.hook_files import HOOK_FILE
from lintkit.processes.process import announce
from lintkit.tools.hooks import declared
from lintkit.tools.hooks.clones import ParallelStore
from lintkit.tools.hooks.hook import (
    HOW_TO_SKIP,
    Call,
    Environment,
    Hook,
    HookConfig,
    Runtime,
    without_password,
)
from lintkit.tools.hooks.resolving import Resolver, check_versions, needs_prek

_LOGGER = logging.getLogger("pre_commit")


class _Refused(Exception):
    """pre-commit gave up. The message is its own."""


@contextlib.contextmanager
def _attempt(progress: str = "") -> Iterator[None]:
    """Says `progress` if pre-commit starts on slow work, and turns its failures into `_Refused`."""
    errors = []
    unsaid = filter(None, [progress])  # several threads may start at once

    def intercept(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR:
            errors.append(record.getMessage())
        elif record.getMessage().startswith(("Initializing", "Installing")):
            for text in unsaid:
                announce(text)
        return False

    _LOGGER.setLevel(logging.INFO)
    _LOGGER.addFilter(intercept)
    try:
        yield
    except (Exception, SystemExit) as error:  # it logs some errors and exits
        reason = "\n".join(errors) or _reason_of(error)
        if progress:
            reason = f"{reason}\nThat was while {progress}. {HOW_TO_SKIP}"
        raise _Refused(without_password(reason)) from None
    finally:
        _LOGGER.removeFilter(intercept)


def _reason_of(error: BaseException) -> str:
    """Gives an error's words. Those of a command that failed are what it printed."""
    printed = (error.stdout, error.stderr) if isinstance(error, CalledProcessError) else ()
    said = b"\n".join(filter(None, printed)).decode(errors="replace")
    return said.strip() or str(error).strip() or type(error).__name__


def describe(file: HookFile, skip: tuple[str, ...], scripts: dict[str, bytes]) -> HookConfig:
    """Clones the hooks' repositories, and installs nothing."""
    with _attempt():
        document = declared.load(file)
        config = msgspec.convert(document, declared.DeclaredConfig)
        check_versions(config)
        files, exclude = config.expressions()
        store = ParallelStore()
        if file.path.endswith(HOOK_FILE):
            store.mark_config_used(file.path)  # or `pre-commit gc` would delete the clones
        resolver = Resolver(file, config, store, needs_prek(file, document), scripts)
        wanted = [
            (repo, given)
            for repo, given in config.ranked_hooks()
            if not _is_left_out(resolver.outline(repo, given), skip)
        ]
    with _attempt("fetching the hooks"):
        store.clone_all(source for pair in wanted for source in resolver.sources(*pair))
    return HookConfig(
        tuple(_resolved(resolver, *pair) for pair in wanted),
        files,
        exclude,
        file.path,
        file.folder,
        config.orphan,
        tuple(config.default_install_hook_types),
        tuple(
            f"{file.path}: neither pre-commit nor prek knows the key {key}, so it has no effect."
            for key in declared.unknown_keys(document)
        ),
    )


def _is_left_out(hook: Hook, skip: tuple[str, ...]) -> bool:
    return is_own_hook(hook.id, hook.entry) or not hook.selectors.isdisjoint(skip)


def _resolved(resolver: Resolver, repo: declared.DeclaredRepo, given: dict[str, Any]) -> Hook:
    """Gives a broken hook with its error, so that it leaves the others working."""
    try:
        with _attempt(f"fetching {without_password(repo.repo)}" if repo.is_remote else ""):
            return resolver.hook(repo, given)
    except _Refused as error:
        return replace(resolver.outline(repo, given), error=str(error), always_run=True)


def _mount_what_the_checkout_borrows() -> None:
    """Lets a container read git's objects, and the user's files that links lead to."""
    from pre_commit.languages import docker, docker_image

    counts = subprocess.check_output(["git", "-c", "core.quotePath=false", "count-objects", "-v"])
    folders = re.findall("(?m)^alternate: (/.*)", os.fsdecode(counts))
    folders += re.findall("^/.*", os.environ.get("LINTKIT_USER_ROOT", ""))
    mounts = [f"--volume={docker._get_docker_path(one)}:{one}:ro" for one in folders]
    plain = docker.docker_cmd
    docker.docker_cmd = lambda **options: (*plain(**options), *mounts)
    vars(docker_image)["docker_cmd"] = docker.docker_cmd


def run(call: Call, paths: list[str]) -> int:
    if call.runtime.language in ("docker", "docker_image"):
        _mount_what_the_checkout_borrows()
    status, output = languages[call.runtime.language].run_hook(
        Prefix(os.path.abspath(call.runtime.prefix)),
        call.entry,
        call.args,
        paths,
        is_local=call.is_local,
        require_serial=True,
        color=False,
    )
    sys.stdout.buffer.write(output)
    return int(status)


def install(runtime: Runtime, name: str) -> Environment:
    """Installs what the store lacks, or holds in a broken state. The caller has locked it."""
    language, prefix = languages[runtime.language], Prefix(runtime.prefix)
    assert language.ENVIRONMENT_DIR
    unused: dict[str, Any] = dict.fromkeys(TheirHook._fields)
    hook = TheirHook(**unused)._replace(
        prefix=prefix,
        language=runtime.language,
        language_version=runtime.version,
        additional_dependencies=list(runtime.dependencies),
    )
    with _attempt(f"installing the environment of {name}"):
        with mock.patch.object(Store, "exclusive_lock"):
            install_hook_envs([hook], Store())
        # The recipe for each variable, as its value depends on the PATH of a later run.
        recording = mock.patch.object(language, "envcontext", create=True)
        with recording as activate, language.in_env(prefix, runtime.version):
            recipes = [pair for call in activate.call_args_list for pair in call.args[0]]
    folder = lang_base.environment_dir(prefix, language.ENVIRONMENT_DIR, runtime.version)
    return Environment.activated_by(folder, recipes)


def _answer(function: Callable[..., object], request: Any) -> int:
    try:
        answer = function(*msgspec.json.decode(sys.stdin.buffer.read(), type=request))
    except _Refused as reason:
        sys.stdout.buffer.write(str(reason).encode(errors="replace"))
        return 1
    sys.stdout.buffer.write(msgspec.json.encode(answer))
    return 0


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["describe"]:
            sys.exit(_answer(describe, tuple[HookFile, tuple[str, ...], dict[str, bytes]]))
        case ["install"]:
            sys.exit(_answer(install, tuple[Runtime, str]))
        case ["run", call, *paths]:
            sys.exit(run(msgspec.json.decode(call, type=Call), paths))
