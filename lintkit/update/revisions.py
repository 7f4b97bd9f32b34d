"""Finds and moves the revisions in the configs of pre-commit and prek.

prek chooses the new revision, since it knows the dates of tags and a config's `update` table.
Neither runner gets to write the config: both fail on some layouts, and unfreeze what was frozen.
"""

import os
import re
import tomllib
from typing import Any

import msgspec
import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from lintkit.config.formats import decode
from lintkit.config.hook_file import HookFile, hook_table
from lintkit.config.version_files import as_numbers
from lintkit.git.repository import Repository
from lintkit.model.errors import SetupError, Unfinished
from lintkit.processes.context import Context
from lintkit.tools.hooks import declared
from lintkit.tools.hooks.hook import without_password
from lintkit.tools.hooks.prek import find_prek
from lintkit.update.pin import COOLDOWN, Bump, Pin

_TIMEOUT = 600
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_RELEASE = re.compile(r"v?(\d+(?:\.\d+)*)")
#: A tag with a letter after its start, such as v2.0rc1 or another-package-v5.
_NO_RELEASE = "?*[a-zA-Z]*"


class _Hook(msgspec.Struct):
    id: str
    alias: str = ""


class _Entry(msgspec.Struct):
    repo: str
    hooks: list[_Hook]
    rev: str = ""


class _Config(msgspec.Struct):
    """Holds as much of a config as `update` needs."""

    repos: list[_Entry]
    update: dict[str, Any] = {}


class RevisionPin(Pin):
    """Stands for the `rev` of one entry under `repos`."""

    def __init__(self, repo: Repository, file: HookFile, config: _Config, position: int) -> None:
        entry = config.repos[position]
        self.path = file.path
        self.name = re.split(r"[/:\\]", entry.repo.rstrip("/"))[-1].removesuffix(".git")
        self.tools = tuple(name for hook in entry.hooks for name in (hook.id, hook.alias) if name)
        self._url, self._rev = entry.repo, entry.rev
        self._folder = repo.on_disk(file.folder)
        self._position = position
        self._settings = config.update
        self.label = _label(self._rev, decode(file.content, file.path))

    def newer(self, context: Context, cooldown: int | None) -> Bump | None:
        answer = self._ask_prek(context, cooldown)
        rev = tomllib.loads(answer)["repos"][0]["rev"]
        label = _label(rev, answer)
        now, then = _RELEASE.fullmatch(self.label), _RELEASE.fullmatch(label)
        # The tag that was made last may be a mend to an older series.
        is_older = now and then and as_numbers(then[1]) <= as_numbers(now[1])
        return None if is_older or rev == self._rev else Bump(rev, label)

    def _ask_prek(self, context: Context, cooldown: int | None) -> str:
        """Has prek update a config that holds this entry alone, and gives that config's text."""
        on_disk = os.path.abspath(os.path.join(self._folder, self._url))
        url = on_disk if os.path.isdir(on_disk) else self._url
        # With no hooks named, a release that has lost one is found out when it is tried.
        entry = {"repo": url, "rev": self._rev, "hooks": []}
        settings = {"cooldown_days": COOLDOWN, **self._settings}
        folder = context.scratch_folder()
        file = os.path.join(folder, "prek.toml")
        with open(file, "w", encoding="utf-8") as config:
            tomlkit.dump({"update": settings, "repos": [entry]}, config)
        command = [find_prek(context).program, "update", f"--config={file}", "--color=never"]
        if cooldown is not None:
            command.append(f"--cooldown-days={cooldown}")
        if _COMMIT.fullmatch(self._rev):
            command.append("--freeze")
        if _RELEASE.fullmatch(self.label):
            command.append(f"--repo-exclude-tag={url}={_NO_RELEASE}")
        # Fetching runs none of a hook's code, and needs the user's ways to reach a repository.
        variables = context.environ | {"PREK_HOME": folder}
        try:
            done = context.processes.run(command, b"", _TIMEOUT, self._folder, variables)
        except Unfinished:
            raise SetupError(f"prek was killed, or took more than {_TIMEOUT} s.") from None
        if done.status:
            raise SetupError(without_password(done.complaint()))
        with open(file, encoding="utf-8") as config:
            return config.read()

    def _rewritten(self, text: str, bump: Bump) -> str:
        if self.path.endswith(".toml"):
            document = tomlkit.parse(text)
            table: Any = hook_table(self.path, document)
            table["repos"][self._position]["rev"] = bump.value
            text = document.as_string()
        else:
            text = _with_yaml_rev(text, self._position, bump.value)
        return text if bump.label == bump.value else _with_frozen_comment(text, bump)


def revision_pins(repo: Repository, file: HookFile) -> list[Pin]:
    """Lists the entries that have a revision, which local and built-in hooks do not."""
    try:
        config = msgspec.convert(declared.load(file), _Config)
    except (yaml.YAMLError, TOMLKitError, ValueError, RecursionError) as error:
        raise SetupError(f"not a valid config of hooks: {error}", file.path) from None
    return [RevisionPin(repo, file, config, n) for n, one in enumerate(config.repos) if one.rev]


def _label(rev: str, text: str) -> str:
    """Gives the tag that a frozen revision stands for, by the comment that both runners write."""
    if not _COMMIT.fullmatch(rev):
        return rev
    comment = re.search(rf"{rev}[^#\n]*#\s*frozen: *([^\s#]+)", text)
    return comment[1] if comment else rev[:10]


def _with_yaml_rev(text: str, position: int, rev: str) -> str:
    def value_of(mapping: yaml.Node, key: str) -> yaml.Node:
        for name, value in mapping.value:
            if name.value == key:
                assert isinstance(value, yaml.Node)
                return value
        raise SetupError(f"its `{key}` is merged in from elsewhere. Change it by hand.")

    document = yaml.compose(text)
    assert document
    node = value_of(value_of(document, "repos").value[position], "rev")
    assert isinstance(node, yaml.ScalarNode)
    start, end = node.start_mark.index, node.end_mark.index
    # Without quotes, YAML would take the tag 1.10 for a number.
    written = rev if node.style else yaml.safe_dump(rev).split("\n")[0]
    before, found, after = text[start:end].rpartition(node.value)
    if not found:
        raise SetupError("its `rev` is written with escapes. Change it by hand.")
    return text[:start] + before + written + after + text[end:]


def _with_frozen_comment(text: str, bump: Bump) -> str:
    """Renews the comment that names the tag, or adds one to a line that has no comment."""
    line = rf"({bump.value}[^#\r\n]*?)(?:([ \t]*)#\s*frozen: *[^\s#]+|(?=\r?\n|\Z))"
    return re.sub(line, lambda old: f"{old[1]}{old[2] or '  '}# frozen: {bump.label}", text)
