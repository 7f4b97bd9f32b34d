"""Lets git into the workspace of a CI job. In a container, another user has checked it out."""

import os
from pathlib import Path
lazy import tempfile

_WORKSPACES = {"GITHUB_ACTIONS": "GITHUB_WORKSPACE", "GITLAB_CI": "CI_PROJECT_DIR"}


def trust(folder: str) -> dict[str, str]:
    """Gives variables that let git open the repository at `folder`, if it is in the workspace."""
    here = Path(folder).resolve()
    workspaces = [
        Path(os.environ[variable]).resolve()
        for service, variable in _WORKSPACES.items()
        if os.environ.get(service) == "true" and os.environ.get(variable)
    ]
    trusted = [one for one in (here, *here.parents) if any(map(one.is_relative_to, workspaces))]
    if not trusted:
        return {}
    # Before 2.38, as in Ubuntu 22.04, git reads `safe.directory` from no variable or option.
    lines = ["[include]", *(f"path = {_quoted(path)}" for path in _global_configs())]
    lines += ["[safe]", *(f"directory = {_quoted(path)}" for path in trusted)]
    handle, name = tempfile.mkstemp(".gitconfig", "lintkit-", os.environ.get("RUNNER_TEMP"))
    with open(handle, "wb") as file:
        file.write(os.fsencode("\n".join(lines)))
    return {"GIT_CONFIG_GLOBAL": name}


def _global_configs() -> list[Path]:
    if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [Path(chosen).absolute()]
    home = Path(os.path.expanduser("~"))
    shared = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    return [shared / "git" / "config", home / ".gitconfig"]


def _quoted(path: Path) -> str:
    escapes = {ord("\\"): r"\\", ord('"'): r"\"", ord("\n"): r"\n"}
    return f'"{path.as_posix().translate(escapes)}"'
