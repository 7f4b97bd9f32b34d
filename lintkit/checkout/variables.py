"""The variables that a tool gets in the private checkout."""

import os
import re
from collections.abc import Mapping

from lintkit.checkout.checkout import Checkout
from lintkit.processes.context import Context

# Where installed programs, not settings, are found below the user's home.
_KEPT_HOMES = {
    "XDG_CACHE_HOME": ".cache",
    "XDG_DATA_HOME": ".local/share",
    "ASDF_DATA_DIR": ".asdf",
    "CARGO_HOME": ".cargo",
    "RUSTUP_HOME": ".rustup",
}
_FIXED = {
    # So that any bytes pass through a tool written in Python, whatever the locale.
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8:surrogateescape",
    "NO_COLOR": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}
# Some tools warn that these contradict NO_COLOR, and others obey them.
_FORCE_COLOUR = ("FORCE_COLOR", "CLICOLOR_FORCE", "MYPY_FORCE_COLOR", "PY_COLORS")
_IMPORT_PATHS = ("PYTHONPATH", "MYPYPATH")
# These differ from one terminal to the next, and tell a tool nothing about the code.
_VOLATILE = (
    r"_|(OLD)?PWD|SHLVL|(I?TERM|SSH|TMUX|XDG_SESSION|LINTKIT|WT_).*|WINDOWID|DISPLAY|LINES"
    r"|SECURITYSESSIONID|SESSIONNAME"
)


def tool_variables(
    context: Context, checkout: Checkout, own: Mapping[str, str], is_isolated: bool
) -> dict[str, str]:
    """`own` are the program's. One that is not isolated may have the project installed."""
    import site

    home = context.once("home", context.scratch_folder)  # so that no personal settings are found
    variables = {name: os.path.expanduser(f"~/{folder}") for name, folder in _KEPT_HOMES.items()}
    variables |= context.processes.environ | _FIXED
    variables |= dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "APPDATA"), home)
    variables |= {
        "PYTHONUSERBASE": site.getuserbase(),
        "PWD": checkout.root,
        "GIT_CEILING_DIRECTORIES": os.path.dirname(checkout.root),
    }
    variables = {name: text for name, text in variables.items() if name not in _FORCE_COLOUR}
    variables |= own
    user = checkout.origin.repo.root
    for name in variables.keys() & _IMPORT_PATHS:
        folders = variables[name].split(os.pathsep)
        variables[name] = os.pathsep.join(in_checkout(one, checkout) for one in folders)
    if not is_isolated:
        # A folder of the user's stays too, for the programs in it that git ignores.
        folders = os.get_exec_path(variables)
        both = (one for folder in folders for one in (in_checkout(folder, checkout), folder))
        variables["PATH"] = os.pathsep.join(dict.fromkeys(both))
        folders = [
            os.path.join(os.path.dirname(__file__), "startup"),
            variables.get("PYTHONPATH", ""),
        ]
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        variables |= {"LINTKIT_USER_ROOT": user, "LINTKIT_CHECKOUT": checkout.root}
    return variables


def in_checkout(name: str, checkout: Checkout) -> str:
    """Where the checkout has what the full name `name` is among the user's files, else `name`."""
    user = checkout.origin.repo.root
    real = os.path.realpath(name) if os.path.isabs(name) else ""
    if not f"{real}{os.sep}".startswith(user + os.sep):
        return name
    moved = checkout.root + real[len(user) :]
    is_empty_submodule = os.path.isdir(moved) and not os.listdir(moved)
    return moved if os.path.exists(moved) and not is_empty_submodule else name


def deciding_variables(context: Context, prefixes: tuple[str, ...] | None) -> list[tuple[str, str]]:
    """Those that can change a result: the ones with `prefixes` if these are known, else any."""
    given = sorted(context.processes.environ.items())
    if prefixes is None:
        return [pair for pair in given if not re.fullmatch(_VOLATILE, pair[0])]
    return [pair for pair in given if pair[0].startswith((*prefixes, "PYTHON", "LANG", "LC_"))]
