"""Finds the program that a hook starts, as pre-commit would."""

import io
import os
import posixpath
import re

from identify import identify

from lintkit import system
from lintkit.checkout.environments import SITES, matching
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.processes import packages
from lintkit.processes.context import Context
from lintkit.tools.command.program import Program, identity_of
from lintkit.tools.hooks import store
from lintkit.tools.hooks.hook import SCRIPT_FILE, Hook, without_password
from lintkit.tools.presets.launchers import program_words


def hook_program(context: Context, hook: Hook, snapshot: Snapshot) -> Program:
    """Finds what a hook runs. It installs the hook's environment first, if need be."""
    variables = {"PRE_COMMIT": "1"} | (context.push_variables if hook.is_for_pushes else {})
    folder, identity, version = "", "", hook.rev
    if hook.runtime:
        environment = store.install(context, hook)
        variables |= environment.activation(context.processes.environ)
        folder = environment.folder
        # A package that is built from a shallow clone may not know its version.
        if not hook.rev and (package := python_packages(context, hook).package(hook.command[0])):
            version = package.version
        identity = repr([environment.folder, *map(store.stamp, store.marks_of(environment))])
    variables |= dict(hook.env)
    search_path = variables.get("PATH", context.environ.get("PATH", os.defpath))
    program, start = _locate(hook.command[0], hook, search_path, snapshot)
    arguments = [_script_file(context, hook, word) for word in hook.command[1:]]
    command = [program, *arguments]
    is_installed = bool(folder) and program.startswith(folder + os.sep)
    identity += identity_of([program, *hook.command[1:]], is_installed)
    # pre-commit reads `#!` itself, so a line that the system would refuse works in a hook.
    if not is_installed and (shebang := identify.parse_shebang(io.BytesIO(start))):
        interpreter = _locate(system.interpreter_name(shebang[0]), hook, search_path, snapshot)[0]
        script = program if os.path.isabs(program) else hook.command[0]
        command = [interpreter, *shebang[1:], script, *arguments]
    is_isolated = is_installed and not re.fullmatch(
        r"python[\d.]*|node", program_words(hook.command)[0]
    )
    return Program(command, variables, origin_of(hook), version, identity, is_isolated)


def starts_script(hook: Hook, snapshot: Snapshot) -> bool:
    """Tells whether the hook's program is a file of the project."""
    return "/" in hook.command[0] and snapshot.resolve(hook.program_path) is not None


def _script_file(context: Context, hook: Hook, word: str) -> str:
    """Writes the hook's `entry` to a file if `word` stands for that, and gives the word to use."""
    if not word.startswith(SCRIPT_FILE):
        return word
    path = os.path.join(context.scratch_folder(), word.replace(SCRIPT_FILE, "entry"))
    with open(path, "w", encoding="utf-8") as file:
        file.write(hook.entry)
    return path


def _locate(name: str, hook: Hook, search_path: str, snapshot: Snapshot) -> tuple[str, bytes]:
    """Gives a program's full name, or its path in the snapshot, and its first bytes."""
    path = posixpath.normpath(posixpath.join(hook.folder, name))
    if "/" in name and (target := snapshot.resolve(path)):
        content = snapshot.read(path) or b""
        # prek goes by the first line alone.
        if target not in snapshot.listing.executables and not (
            hook.needs_prek and content[:2] == b"#!"
        ):
            raise SetupError(f"its script is not executable. Run: git add --chmod=+x {path}")
        return f"./{path}", content
    found = system.find_program(snapshot.repo.on_disk(path) if "/" in name else name, search_path)
    if found is None:
        # prek also finds a script by its bare name, in the folder where the hook runs.
        if (content := snapshot.read(path) or b"").startswith(b"#!"):
            return f"./{path}", content
        raise SetupError(f"there is no program {name}. Install it, or skip the hook.")
    with open(found, "rb") as file:
        return found, file.read(1024)


def python_packages(context: Context, hook: Hook) -> packages.Environment:
    """Finds the packages of a hook that has a runtime."""
    folder = store.install(context, hook).folder
    return packages.Environment(folder, tuple(matching(folder, *SITES)), origin_of(hook))


def origin_of(hook: Hook) -> str:
    """Says in words where a hook comes from."""
    source = f"from {without_password(hook.repo)}" if hook.rev else f"({hook.repo})"
    return f"a {hook.language} hook {source}"
