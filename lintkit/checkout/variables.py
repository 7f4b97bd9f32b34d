"""Works out the variables that a tool gets in the private checkout."""

import os
import re
from collections.abc import Collection, Mapping
lazy import site

from lintkit.checkout import environments
from lintkit.checkout.checkout import Checkout
from lintkit.checkout.world import World
from lintkit.git.base import in_ci
from lintkit.processes.context import Context
from lintkit.processes.process import IN_UTF8

# Where installed programs and packages, not settings, are found below the user's home.
_KEPT_HOMES = {
    "XDG_CACHE_HOME": ".cache",
    "XDG_DATA_HOME": ".local/share",
    "ASDF_DATA_DIR": ".asdf",
    "CARGO_HOME": ".cargo",
    "RUSTUP_HOME": ".rustup",
    "GOPATH": "go",
}
_PIP_GUARD = "PIP_REQUIRE_VIRTUALENV"
_FIXED = {**IN_UTF8, "NO_COLOR": "1", "GIT_OPTIONAL_LOCKS": "0"}
# Some tools warn that these contradict NO_COLOR, and others obey them.
_FORCE_COLOUR = ("FORCE_COLOR", "CLICOLOR_FORCE", "MYPY_FORCE_COLOR", "PY_COLORS")
# Each lists places for code, or names a project, which may be among the developer's files.
_IMPORT_PATHS = ("PYTHONPATH", "MYPYPATH")
_PROJECT_NAMES = (
    "NODE_PATH",
    "PIXI_PROJECT_MANIFEST",
    "PIXI_PROJECT_ROOT",
    "UV_PROJECT",
    "UV_PYTHON",
    "UV_WORKING_DIR",
    *environments.NAMING_VARIABLES,
)
# A pull request can write `pass-env`. These would give it the job's token and its later steps.
_NEVER_PASSED = ("ACTIONS_", "GIT_", "GITHUB_", "INPUT_", "CI_JOB_", "CI_REPOSITORY_URL")
# These differ from one terminal to the next, and tell a tool nothing about the code.
_VOLATILE = (
    r"_|(OLD)?PWD|SHLVL|(I?TERM|SSH|TMUX|XDG_SESSION|LINTKIT|WT_).*|WINDOWID|DISPLAY|LINES"
    r"|SECURITYSESSIONID|SESSIONNAME"
)


def tool_variables(
    context: Context, checkout: Checkout, world: World, own: Mapping[str, str]
) -> dict[str, str]:
    """Gives all the variables of one call. `own` are the program's, and win."""
    variables = context.processes.environ | _FIXED
    if world.is_cached:
        variables = _with_empty_home(context, variables)
    variables = {name: text for name, text in variables.items() if name not in _FORCE_COLOUR}
    variables["GIT_CEILING_DIRECTORIES"] = os.path.dirname(checkout.root)
    if context.takes_shortcuts:  # Node.js keeps no byte code unless it is told where
        variables.setdefault("NODE_COMPILE_CACHE", f"{checkout.root}.node-code")
    variables |= own
    for name in variables.keys() & {
        *_IMPORT_PATHS,
        *(_PROJECT_NAMES if world.has_everything else ()),
    }:
        parts = variables[name].split(os.pathsep)
        variables[name] = os.pathsep.join(in_checkout(one, checkout) for one in parts)
    if world.has_everything:
        variables |= _for_package_managers(context, checkout)
    if world.is_redirected:
        variables |= _redirecting(variables, checkout)
    return variables


def _with_empty_home(context: Context, variables: dict[str, str]) -> dict[str, str]:
    kept = {name: os.path.expanduser(f"~/{folder}") for name, folder in _KEPT_HOMES.items()}
    kept["PYTHONUSERBASE"] = site.getuserbase()
    home = context.once("home", context.scratch_folder)
    return (
        kept
        | variables
        | dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "APPDATA"), home)
    )


def _for_package_managers(context: Context, checkout: Checkout) -> dict[str, str]:
    """Has each of them use, or else create, an environment of the checkout's own."""
    variables = {
        name: text for one in environments.MANAGERS for name, text in one.variables.items()
    }
    if chosen := context.environ.get("UV_PROJECT_ENVIRONMENT"):
        name = checkout.origin.repo.on_disk(chosen)
        if overlay := checkout.surroundings.overlays.get(os.path.realpath(name)):
            variables["UV_PROJECT_ENVIRONMENT"] = overlay
        elif os.path.isabs(chosen) or chosen.startswith(".."):
            place = os.path.join(checkout.root, environments.place_outside(name))
            variables["UV_PROJECT_ENVIRONMENT"] = os.path.normpath(place)
    return variables


def _redirecting(variables: Mapping[str, str], checkout: Checkout) -> dict[str, str]:
    """Leads the search for programs, and Python's imports, to the checkout."""
    # A folder of the developer's stays too, for the programs in it that git ignores.
    folders = os.get_exec_path(variables)
    both = (one for folder in folders for one in (in_checkout(folder, checkout), folder))
    imports = os.path.join(os.path.dirname(__file__), "startup"), variables.get("PYTHONPATH", "")
    return {
        "PATH": os.pathsep.join(dict.fromkeys(both)),
        "PYTHONPATH": os.pathsep.join(filter(None, imports)),
        "LINTKIT_USER_ROOT": checkout.origin.repo.root,
        "LINTKIT_CHECKOUT": checkout.root,
        "LINTKIT_GUARDS_PYTHON": "" if in_ci() else "1",
    }


def in_checkout(name: str, checkout: Checkout) -> str:
    """Gives the checkout's name for a file or environment of the developer's, or else `name`."""
    if not os.path.isabs(name) or "site-packages" in name.split(os.sep):
        return name  # an overlay only leads to the developer's packages
    places = {**checkout.surroundings.overlays, checkout.origin.repo.root: checkout.root}
    folder, last = os.path.split(name)
    # An environment's `python` is a link out of it.
    for real in (os.path.join(os.path.realpath(folder), last), os.path.realpath(name)):
        for theirs, ours in places.items():
            moved = ours + real[len(theirs) :]
            if f"{real}{os.sep}".startswith(theirs + os.sep) and os.path.exists(moved):
                is_empty_submodule = os.path.isdir(moved) and not os.listdir(moved)
                return name if is_empty_submodule else moved
    return name


def passed_variables(context: Context, names: Collection[str]) -> dict[str, str]:
    """Gives the withheld variables that `pass-env` names."""
    return {name: context.environ[name] for name in names if name in _passable(context)}


def withheld_advice(context: Context, output: str, passed: Collection[str]) -> str:
    """Says how to get past what lintkit kept from a tool that failed, if its output tells."""
    if "Could not find an activated virtualenv" in output and _PIP_GUARD not in context.environ:
        return (
            "\nChecking must not change your Python, so pip may install only into a virtual "
            f"environment. Install the package yourself, or set {_PIP_GUARD}=false."
        )
    for name in _passable(context):
        if name not in passed and re.search(rf"\b{re.escape(name)}\b", output):
            return (
                f"\nTools do not get {name}, because it looks like a secret. If this one needs it, "
                f'add `pass-env = ["{name}"]` at the top of the config.'
            )
    return ""


def _passable(context: Context) -> list[str]:
    withheld = (
        context.environ.keys() - context.processes.environ.keys() - {"PYTHONDONTWRITEBYTECODE"}
    )
    return sorted(name for name in withheld if not name.upper().startswith(_NEVER_PASSED))


def deciding_variables(context: Context, prefixes: tuple[str, ...] | None) -> list[tuple[str, str]]:
    """Lists those that can change a result: the ones with `prefixes` if known, or else any."""
    given = sorted(context.processes.environ.items())
    if prefixes is None:
        return [pair for pair in given if not re.fullmatch(_VOLATILE, pair[0])]
    return [pair for pair in given if pair[0].startswith((*prefixes, "PYTHON", "LANG", "LC_"))]
