"""Speaks to the Actions runner: its variables, its log commands and its files."""

import os
import re
import secrets
from collections.abc import Mapping

from lintkit.git import remote
from lintkit.model.errors import LintkitError

_MESSAGE_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}
#: The runner drops a step's whole summary if it is larger.
_SUMMARY_LIMIT = 2**20


def variable(name: str) -> str:
    if value := os.environ.get(name):
        return value
    raise LintkitError(f"{name} is not set. GitHub Actions sets it for every step.")


def token() -> str | None:
    return (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or "").strip() or None


def git_credentials(overriding: bool = False) -> dict[str, str]:
    """Lets git fetch from a private repository whose checkout kept no credentials."""
    if (secret := token()) and (server := os.environ.get("GITHUB_SERVER_URL")):
        return remote.credentials(server, secret, overriding)
    return {}


def command(name: str, message: str, **properties: object) -> str:
    """Makes a line that the runner acts on. Properties that are empty or 0 are left out."""
    listed = ",".join(
        f"{key}={str(value).translate(_PROPERTY_ESCAPES)}"
        for key, value in properties.items()
        if value
    )
    return f"::{name}{listed and ' '}{listed}::{message.translate(_MESSAGE_ESCAPES)}\n"


def pause() -> tuple[str, str]:
    """Makes two lines between which the runner takes nothing for a command."""
    word = secrets.token_hex(16)
    return command("stop-commands", word), command(word, "")


def defused(text: str) -> str:
    """Breaks up any command in `text`: a `::` that starts a line, and `##[` anywhere."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1\\x3a", text).replace("##[", r"#\x23[")


def set_outputs(outputs: Mapping[str, object]) -> None:
    end = secrets.token_hex(16)
    text = "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items())
    _append("GITHUB_OUTPUT", text)


def summary_room() -> int:
    """Tells how many more bytes the step's summary takes."""
    path = os.environ.get("GITHUB_STEP_SUMMARY", "")
    return _SUMMARY_LIMIT - (os.path.getsize(path) if os.path.exists(path) else 0)


def add_summary(markdown: str) -> None:
    if len(markdown.encode()) < summary_room():
        _append("GITHUB_STEP_SUMMARY", markdown)


def _append(file_variable: str, text: str) -> None:
    if path := os.environ.get(file_variable):
        with open(path, "a", encoding="utf-8", newline="") as file:
            file.write(text)
