"""Calls pre-commit, whose functions are not public. This module runs as a program.

`describe` and `install` read a request and print an answer, as JSON. `run` runs one hook.
"""

import contextlib
import functools
import logging
import os
import posixpath
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import msgspec
from pre_commit import lang_base
from pre_commit.all_languages import languages
from pre_commit.clientlib import LOCAL, META, load_config
from pre_commit.hook import Hook as TheirHook
from pre_commit.prefix import Prefix
from pre_commit.repository import all_hooks, install_hook_envs
from pre_commit.store import Store

from lintkit.config.hook_file import HOOK_FILE, is_own_hook
from lintkit.processes.process import announce
from lintkit.tools.hooks.clones import ParallelStore
from lintkit.tools.hooks.hook import (
    Environment,
    Hook,
    HookConfig,
    Runtime,
    without_password,
)

# pre-commit 4.4 renamed these two.
_LANGUAGES = {"unsupported": "system", "unsupported_script": "script"}
_LOGGER = logging.getLogger("pre_commit")


class _Refused(Exception):
    """pre-commit gave up. The message is its own."""


@contextlib.contextmanager
def _attempt(progress: str = "") -> Iterator[None]:
    """Says `progress` if pre-commit starts on slow work, and turns its failures into `_Refused`."""
    errors = []
    say = functools.cache(announce)  # once, though several clones may start

    def intercept(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR:
            errors.append(record.getMessage())
        elif record.getMessage().startswith(("Initializing", "Installing")):
            say(progress)
        return False

    _LOGGER.setLevel(logging.INFO)
    _LOGGER.addFilter(intercept)
    try:
        yield
    except (Exception, SystemExit) as error:  # it logs some errors and exits
        reason = "\n".join(errors) or str(error).strip() or type(error).__name__
        if progress:
            reason = f"{reason}\nThat was while {progress}. To go on without it, skip the hook."
        raise _Refused(without_password(reason)) from None
    finally:
        _LOGGER.removeFilter(intercept)


def describe(content: bytes, skip: tuple[str, ...]) -> HookConfig:
    """Clones the hooks' repositories, and installs nothing."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), _attempt():
        with open(HOOK_FILE, "wb") as file:
            file.write(content)
        config = load_config(HOOK_FILE)
    with _attempt():
        store = ParallelStore()
        store.mark_config_used(HOOK_FILE)  # or `pre-commit gc` would delete the clones
    with _attempt("fetching the hooks"):
        store.clone_all(
            (repo["repo"], repo["rev"], dependencies)
            for repo in config["repos"]
            for given in repo["hooks"]
            if repo["repo"] not in (LOCAL, META) and not _is_left_out(given, skip)
            for dependencies in ((), tuple(given.get("additional_dependencies", ())))
        )
    hooks = [hook for repo in config["repos"] for hook in _hooks_of(repo, config, store, skip)]
    return HookConfig(tuple(hooks), config["files"], config["exclude"])


def _is_left_out(given: dict[str, Any], skip: tuple[str, ...]) -> bool:
    name = given["id"]
    return name in skip or given.get("alias") in skip or is_own_hook(name, given.get("entry", ""))


def _hooks_of(
    repo: dict[str, Any], config: dict[str, Any], store: Store, skip: tuple[str, ...]
) -> Iterator[Hook]:
    """Asks for one hook at a time, so that a broken one leaves the others working."""
    url, rev = repo["repo"], repo.get("rev", "")
    clone_error = None
    for given in repo["hooks"]:
        name, alias = given["id"], given.get("alias", "")
        if _is_left_out(given, skip):
            continue
        cloned = url in (LOCAL, META)
        try:
            if clone_error:
                raise clone_error
            with _attempt(f"fetching the hook {name}"):
                cloned = cloned or bool(store.clone(url, rev))
                [theirs] = all_hooks(config | {"repos": [repo | {"hooks": [given]}]}, store)
                hook = _described(theirs, rev)
        except _Refused as error:
            clone_error = None if cloned else error
            stages = given.get("stages") or config["default_stages"]
            hook = Hook(name, alias, url, rev, tuple(stages), str(error), always_run=True)
        yield hook


def _described(hook: TheirHook, rev: str) -> Hook:
    runtime = Runtime(
        hook.language,
        hook.language_version,
        hook.prefix.prefix_dir,
        tuple(hook.additional_dependencies),
    )
    is_installed = bool(languages[hook.language].ENVIRONMENT_DIR)
    return Hook(
        id=hook.id,
        alias=hook.alias,
        repo=hook.src,
        rev=rev,
        stages=tuple(hook.stages),
        name=hook.name,
        language=_LANGUAGES.get(hook.language, hook.language),
        entry=hook.entry,
        args=tuple(hook.args),
        command=_command(hook, runtime),
        clone=runtime.prefix if is_installed or hook.src not in (LOCAL, META) else None,
        runtime=runtime if is_installed else None,
        files=hook.files,
        exclude=hook.exclude,
        types=frozenset(hook.types),
        types_or=frozenset(hook.types_or),
        exclude_types=frozenset(hook.exclude_types),
        always_run=hook.always_run,
        pass_filenames=hook.pass_filenames,
        require_serial=hook.require_serial,
    )


class _Call(msgspec.Struct):
    runtime: Runtime
    entry: str
    args: list[str]
    is_local: bool


def _command(hook: TheirHook, runtime: Runtime) -> tuple[str, ...]:
    if languages[hook.language].run_hook is lang_base.basic_run_hook:
        program, *rest = lang_base.hook_cmd(hook.entry, hook.args)
        return program, *rest
    if _LANGUAGES.get(hook.language, hook.language) == "script":
        script, *rest = lang_base.hook_cmd(hook.entry, hook.args)
        return posixpath.join("." if hook.src == LOCAL else runtime.prefix, script), *rest
    # The other languages build a command only as they run: docker mounts the current folder.
    call = _Call(runtime, hook.entry, list(hook.args), hook.src == LOCAL)
    return (
        sys.executable,
        "-P",
        os.path.abspath(__file__),
        "run",
        msgspec.json.encode(call).decode(),
    )


def run(call: _Call, paths: list[str]) -> int:
    status, output = languages[call.runtime.language].run_hook(
        Prefix(call.runtime.prefix),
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
            sys.exit(_answer(describe, tuple[bytes, tuple[str, ...]]))
        case ["install"]:
            sys.exit(_answer(install, tuple[Runtime, str]))
        case ["run", call, *paths]:
            sys.exit(run(msgspec.json.decode(call, type=_Call), paths))
