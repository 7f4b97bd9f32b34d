"""Asks pre-commit about hooks, and keeps its answers: importing it takes longer than a check."""

import contextlib
import hashlib
import importlib.util
import os
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from lintkit.config.hook_file import HookFile
from lintkit.model.errors import SetupError, Unfinished
from lintkit.processes.context import Context
from lintkit.tools.hooks.hook import Environment, Hook, HookConfig, Runtime
lazy from lintkit.tools.hooks.python_environment import python_environment
lazy from lintkit.tools.hooks.store_lock import store_lock

_INTERNALS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "internals.py")
# Some hooks compile their tool, and one install waits for another's lock on the store.
_TIMEOUT = 3600


def describe(
    context: Context, root: str, source: HookFile, skip: Sequence[str], scripts: Mapping[str, bytes]
) -> HookConfig:
    """Gives the hooks of the config `source`, less lintkit's own and those named in `skip`."""

    def make() -> HookConfig:
        file = _answer_file(context, root, source, skip, scripts)
        if config := _recall(file, HookConfig):
            return config
        # Cloning runs none of a hook's code, and needs the user's ways to reach a repository.
        request = source, skip, scripts
        config = _ask(context, "describe", request, HookConfig, root, context.environ)
        if not any(hook.error for hook in config.hooks):
            _keep(file, config, filter(None, map(_clone_mark, config.hooks)))
        return config

    return context.once(("hooks", root, source, *skip, *scripts.items()), make)


def install(context: Context, hook: Hook) -> Environment:
    """Gives the environment of a hook that has a runtime, installed first if need be."""
    runtime = hook.runtime
    assert runtime

    def make() -> Environment:
        if environment := _kept_environment(context, runtime):
            return environment
        # Two environments in one clone would build its package in the same folder.
        with (
            context.once(("building in", runtime.prefix), threading.Lock),
            _with_env(context, hook) as own,
        ):
            environment = _build(own, hook, runtime)
        _keep(_answer_file(context, runtime), environment, marks_of(environment))
        return environment

    return context.once(runtime, make)


def is_installed(context: Context, hook: Hook) -> bool:
    """Tells whether an earlier run found the hook's environment, or it needs none."""
    return not hook.runtime or _kept_environment(context, hook.runtime) is not None


def _kept_environment(context: Context, runtime: Runtime) -> Environment | None:
    return context.once(
        ("kept", runtime), lambda: _recall(_answer_file(context, runtime), Environment)
    )


def _with_env(context: Context, hook: Hook) -> contextlib.AbstractContextManager[Context]:
    """Adds the hook's `env`, which may name the index that its packages must come from."""
    return (
        Context(context.environ | dict(hook.env)) if hook.env else contextlib.nullcontext(context)
    )


def _build(context: Context, hook: Hook, runtime: Runtime) -> Environment:
    if runtime.language == "python":
        return python_environment(context, hook, runtime)
    request, environ = (runtime, hook.id), context.processes.environ
    with store_lock(os.path.dirname(runtime.prefix)):
        return _ask(context, "install", request, Environment, runtime.prefix, environ)


def marks_of(environment: Environment) -> list[str]:
    """Lists the files that change when it is built again, or gets another interpreter."""
    names = ".install_state_v2", "bin/python", "Scripts/python.exe", "bin/node"
    return [os.path.join(environment.folder, name) for name in names]


def stamp(path: str) -> int | None:
    try:
        return int(os.stat(path).st_mtime)  # a CI cache may keep only whole seconds
    except OSError:
        return None


def _clone_mark(hook: Hook) -> str | None:
    return hook.clone and os.path.join(
        hook.clone, "setup.py" if hook.repo == "local" else ".git/HEAD"
    )


def _ask[Answer: (HookConfig, Environment)](
    context: Context,
    question: str,
    request: object,
    shape: type[Answer],
    folder: str,
    environ: Mapping[str, str],
) -> Answer:
    processes = context.processes
    # It shares lintkit's standard error, to show progress.
    process = processes.start(
        [sys.executable, "-P", _INTERNALS, question], folder, environ, stderr=2
    )
    try:
        done = processes.finish(process, "pre-commit", msgspec.json.encode(request), _TIMEOUT)
    except Unfinished:
        raise SetupError(f"pre-commit was killed, or took more than {_TIMEOUT} s") from None
    if done.status:
        raise SetupError(done.stdout.decode() or "pre-commit could not be started")
    return msgspec.json.decode(done.stdout, type=shape)


def _answer_file(context: Context, *request: object) -> str:
    """Names a file for all that decides an answer: the request, the store and the code."""
    store = [context.environ.get(name) for name in ("PRE_COMMIT_HOME", "XDG_CACHE_HOME", "HOME")]
    code = context.once("code that answers", _own_code)
    name = hashlib.sha256(repr((request, store, code)).encode()).hexdigest()[:32]
    return os.path.join(context.cache_folder, "hooks", f"{name}.json")


def _own_code() -> tuple[object, ...]:
    package = importlib.util.find_spec("pre_commit")
    own = [stamp(one.path) for one in os.scandir(os.path.dirname(_INTERNALS)) if one.is_file()]
    theirs = package and package.origin and stamp(package.origin)
    return sys.executable, sorted(filter(None, own)), theirs


def _recall[Answer: (HookConfig, Environment)](file: str, shape: type[Answer]) -> Answer | None:
    """Gives a kept answer, unless the store has changed under it, as after `pre-commit clean`."""
    try:
        with open(file, "rb") as kept:
            stamps, answer = msgspec.json.decode(
                kept.read(), type=tuple[dict[str, int | None], msgspec.Raw]
            )
        is_current = all(stamp(path) == then for path, then in stamps.items())
        return msgspec.json.decode(answer, type=shape) if is_current else None
    except OSError, msgspec.DecodeError:
        return None


def _keep[Answer: (HookConfig, Environment)](
    file: str, answer: Answer, marks: Iterable[str]
) -> None:
    """Saves an answer. Half a file is no JSON, so a reader that meets one just asks again."""
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(file), exist_ok=True)
        with open(file, "wb") as kept:
            kept.write(msgspec.json.encode(({path: stamp(path) for path in marks}, answer)))
