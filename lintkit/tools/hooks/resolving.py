"""Turns the keys that declare a hook into a `Hook`, with the help of pre-commit's languages."""

import json
import os
import posixpath
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cfgv
import msgspec
import yaml
from msgspec.structs import replace
from pre_commit import lang_base
from pre_commit.all_languages import languages
from pre_commit.clientlib import CONFIG_SCHEMA, check_min_version, parse_version
from pre_commit.store import Store
from pre_commit.yaml import yaml_load

from lintkit.config.hook_file import HookFile
from lintkit.model.hook_files import HOOK_FILE
from lintkit.tools.hooks.clones import Source
from lintkit.tools.hooks.declared import (
    PREK_KEYS,
    DeclaredConfig,
    DeclaredHook,
    DeclaredRepo,
    Toolchain,
    inline_dependencies,
    load_yaml,
    stages_named,
)
from lintkit.tools.hooks.hook import SCRIPT_FILE, Call, Hook, Runtime
from lintkit.tools.hooks.prek_manifest import (
    BUILTIN_HOOKS,
    META_HOOKS,
    PREK_LANGUAGES,
    PREK_VERSION,
)
from lintkit.tools.presets.launchers import program_words
from lintkit.tools.presets.table import PRESETS

_MANIFEST = ".pre-commit-hooks.yaml"
_INTERNALS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "internals.py")
# pre-commit 4.4 renamed these two.
_OLD_NAMES = {"unsupported": "system", "unsupported_script": "script"}
_THEIR_NAMES = {_OLD_NAMES.get(name, name): name for name in languages}
_PLACEHOLDER = r"\{hook_repo\}|\{config_dir\}"
# The keys that prek needs, to run a hook on files that were chosen for it.
_PASSED_ON = {
    *("id", "name", "entry", "args", "env", "shell", "pass_filenames", "require_serial"),
    *("language", "language_version", "additional_dependencies"),
}
_POWERSHELL = "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File"
_SHELLS = {
    "sh": ("-e", "-c"),
    "bash": ("--noprofile", "--norc", "-eo", "pipefail", "-c"),
    "pwsh": (*_POWERSHELL, f"{SCRIPT_FILE}.ps1"),
    "powershell": (*_POWERSHELL, f"{SCRIPT_FILE}.ps1"),
    "cmd": ("/D", "/E:ON", "/V:OFF", "/S", "/C", "CALL", f"{SCRIPT_FILE}.cmd"),
}


class Resolver:
    """Resolves the hooks of one config. Its methods raise what is wrong with a hook."""

    def __init__(
        self,
        file: HookFile,
        config: DeclaredConfig,
        store: Store,
        needs_prek: bool,
        scripts: Mapping[str, bytes],
    ) -> None:
        """`scripts` has those of the project's scripts that declare their dependencies."""
        self._scripts = scripts
        self._file = file
        self._config = config
        self._store = store
        self._needs_prek = needs_prek

    def outline(self, repo: DeclaredRepo, given: dict[str, Any]) -> Hook:
        """Gives as much of a hook as the config itself says."""
        return Hook(
            id=given["id"],
            alias=given.get("alias", ""),
            repo=repo.repo,
            rev=repo.rev,
            stages=tuple(stages_named(given.get("stages", [])) or self._config.default_stages),
            config_path=self._file.path,
            folder=self._file.folder,
            entry=str(given.get("entry", "")),
        )

    def sources(self, repo: DeclaredRepo, given: dict[str, Any]) -> list[Source]:
        """Lists the clones that a hook is likely to need."""
        wanted = (), tuple(given.get("additional_dependencies", ()))
        return [(self._url(repo), repo.rev, one) for one in wanted if repo.is_remote]

    def hook(self, repo: DeclaredRepo, given: dict[str, Any]) -> Hook:
        """Lays the keys that the config gives a hook over those of its repository."""
        defaults = self._defaults(repo, given)
        keys = defaults | given
        declared = msgspec.convert(keys, DeclaredHook)
        check_versions(declared)
        declared.language = _OLD_NAMES.get(declared.language, declared.language)
        files, exclude = declared.expressions()
        hook = replace(
            self.outline(repo, keys),
            name=declared.name,
            language=declared.language,
            args=tuple(declared.args),
            files=files,
            exclude=exclude,
            types=frozenset(declared.types),
            types_or=frozenset(declared.types_or),
            exclude_types=frozenset(declared.exclude_types),
            always_run=declared.always_run,
            pass_filenames=bool(declared.pass_filenames),
            most_files=0 if declared.pass_filenames is True else declared.pass_filenames or 0,
            require_serial=declared.require_serial,
            env=tuple((self._config.default_env | defaults.get("env", {}) | declared.env).items()),
            include_deleted=declared.include_deleted,
            stage_fixed=declared.stage_fixed,
            needs_prek=self._needs_prek or not PREK_KEYS.isdisjoint(keys),
        )
        is_preks_meta = repo.repo == "meta" and self._needs_prek
        if repo.repo == "builtin" or is_preks_meta or hook.language in PREK_LANGUAGES:
            return self._for_prek(hook, repo, given)
        return self._with_command(hook, repo, declared)

    def _defaults(self, repo: DeclaredRepo, given: dict[str, Any]) -> dict[str, Any]:
        name = given["id"]
        if repo.repo == "local":
            return {}
        if repo.is_remote:
            with open(os.path.join(self._clone(repo), _MANIFEST), "rb") as file:
                listed = msgspec.convert(load_yaml(file.read(), _MANIFEST), list[dict[str, Any]])
            hooks = {str(hook.get("id")): hook for hook in listed}
        else:
            hooks = BUILTIN_HOOKS if repo.repo == "builtin" else META_HOOKS
        if name not in hooks:
            raise ValueError(f"`{name}` is not present in repository {repo.repo} {repo.rev}")
        if repo.is_remote:
            return hooks[name]
        language = given.get("language", "system")
        if "entry" in given or "shell" in given or _OLD_NAMES.get(language, language) != "system":
            raise ValueError(f"a {repo.repo} hook takes no `entry`, `shell` or `language`")
        module = f"pre_commit.meta_hooks.{name.replace('-', '_')}"
        entry = name if repo.repo == "builtin" else shlex.join([sys.executable, "-m", module])
        keys = {"name": name, "entry": entry, "language": "system"} | hooks[name]
        # pre-commit's meta hooks would take a pyproject.toml for a config.
        is_narrower = "files" in keys and not self._needs_prek
        return keys | {"files": {"glob": HOOK_FILE}} if is_narrower else keys

    def _clone(self, repo: DeclaredRepo, dependencies: tuple[str, ...] = ()) -> str:
        return str(self._store.clone(self._url(repo), repo.rev, dependencies))

    def _url(self, repo: DeclaredRepo) -> str:
        """Gives what git clones. A relative path starts from the config's folder."""
        beside = posixpath.join(self._file.folder, repo.repo)
        return os.path.abspath(beside) if self._file.folder and os.path.isdir(beside) else repo.repo

    def _for_prek(self, hook: Hook, repo: DeclaredRepo, given: dict[str, Any]) -> Hook:
        """Writes a config in which prek runs this one hook, on whatever files it is given."""
        if hook.folder and hook.language in PREK_LANGUAGES:
            raise ValueError(f"lintkit runs {hook.language} hooks only from the root's config")
        if hook.include_deleted and hook.pass_filenames:
            raise ValueError("lintkit cannot name deleted files to a hook that only prek can run")
        takes_all = {"files": "", "exclude": "^$", "types": [], "types_or": [], "exclude_types": []}
        own = {key: given[key] for key in given if key in _PASSED_ON}
        own |= takes_all | {"stages": list(hook.stages), "always_run": True, "verbose": False}
        entry: dict[str, Any] = {"repo": repo.repo, "hooks": [own]}
        if repo.is_remote:  # so that prek needs no credentials
            entry |= {"repo": self._clone(repo), "rev": "HEAD"}
        versions = msgspec.to_builtins(self._config.default_language_version.get(hook.language))
        config = {"repos": [entry], "default_env": self._config.default_env}
        if versions:
            config["default_language_version"] = {hook.language: versions}
        # That config is in a folder of its own, so `{config_dir}` is filled in here.
        text = json.dumps(config, ensure_ascii=False).replace("{config_dir}", self._config_dir())
        return replace(hook, command=(hook.id, *hook.args), prek_config=text, needs_prek=True)

    def _with_command(self, hook: Hook, repo: DeclaredRepo, declared: DeclaredHook) -> Hook:
        if hook.language not in _THEIR_NAMES:
            raise ValueError(f"there is no language {hook.language!r}")
        name = _THEIR_NAMES[hook.language]
        language, version = languages[name], self._version(declared)
        dependencies = tuple(declared.additional_dependencies)
        if hook.language == "python" and not dependencies and not declared.shell:
            dependencies = inline_dependencies(self._script(hook, repo))
            hook = replace(hook, needs_prek=hook.needs_prek or bool(dependencies))
        is_installed = bool(language.ENVIRONMENT_DIR)
        if not is_installed and (dependencies or version != "default"):
            key = "additional_dependencies" if dependencies else "language_version"
            raise ValueError(f"a {hook.language} hook installs nothing, so it takes no `{key}`")
        clone = None
        if repo.is_remote:
            clone = self._clone(repo, dependencies)
        elif is_installed:
            clone = self._store.make_local(dependencies)
        if version == "default":
            version = _python_of(hook) or language.get_default_version()
        runtime = Runtime(name, version, clone or ".", dependencies)
        hook = replace(hook, clone=clone, runtime=runtime if is_installed else None)
        home = clone if repo.is_remote and clone else "."
        args = [self._expanded(word, home) for word in hook.args]
        is_plain = language.run_hook is lang_base.basic_run_hook or hook.language == "script"
        if declared.shell and not is_plain:
            raise ValueError(f"lintkit cannot honour `shell` in a {hook.language} hook")
        if declared.shell:
            options = _SHELLS[declared.shell]
            source = (hook.entry, declared.shell) if options[-1] == "-c" else ()
            return replace(hook, command=(declared.shell, *options, *source, *args))
        if not is_plain:
            # These languages build a command only as they run: docker mounts the current folder.
            call = msgspec.json.encode(Call(runtime, hook.entry, args, repo.repo == "local"))
            return replace(hook, command=(sys.executable, "-P", _INTERNALS, "run", call.decode()))
        words = [self._expanded(word, home) for word in lang_base.hook_cmd(hook.entry, ())]
        if not words:
            raise ValueError("its `entry` is empty")
        if hook.language == "script":
            words[0] = posixpath.join(home, words[0])
        return replace(hook, command=(*words, *args))

    def _script(self, hook: Hook, repo: DeclaredRepo) -> bytes:
        """Gives the script that a hook's `entry` starts with, if it does."""
        name = self._expanded("".join(shlex.split(hook.entry)[:1]), ".")
        if not repo.is_remote:
            return self._scripts.get(posixpath.normpath(posixpath.join(hook.folder, name)), b"")
        path = Path(self._clone(repo), name)
        return path.read_bytes() if "/" in name and os.path.isfile(path) else b""

    def _version(self, declared: DeclaredHook) -> str:
        defaults = {
            _OLD_NAMES.get(name, name): version
            for name, version in self._config.default_language_version.items()
        }
        for version in (declared.language_version, defaults.get(declared.language, "default")):
            request = version.request if isinstance(version, Toolchain) else version
            if request != "default":
                # To prek, `system` means any Python that is there. pre-commit has no such name.
                is_any = declared.language == "python" and request == "system"
                return "default" if is_any else request
        return "default"

    def _expanded(self, word: str, home: str) -> str:
        """Fills in prek's placeholders, as paths from the folder that the hook runs in."""
        beside = "." if self._file.folder else self._config_dir()
        return re.sub(_PLACEHOLDER, lambda found: home if "repo" in found[0] else beside, word)

    def _config_dir(self) -> str:
        """Gives the config's folder from the root, or in full if no checkout would have it."""
        folder = posixpath.dirname(self._file.path) or "."
        return Path(folder).resolve().as_posix() if folder.split("/")[0] == ".." else folder


def _python_of(hook: Hook) -> str:
    """Gives the Pythons that the hook's tool runs on, if lintkit's own is not among them."""
    words = hook.entry.split()
    program = tuple(program_words(words)[:1]) if words and hook.language == "python" else None
    return next((one.python for one in PRESETS.values() if one.program == program), "")


def check_versions(declared: DeclaredConfig | DeclaredHook) -> None:
    """Refuses what asks for a newer runner than lintkit stands in for."""
    check_min_version(declared.minimum_pre_commit_version)
    wanted = declared.minimum_prek_version
    if wanted and parse_version(re.split("[-+]", wanted)[0]) > parse_version(PREK_VERSION):
        raise ValueError(
            f"`minimum_prek_version` is {wanted}, and this lintkit knows prek {PREK_VERSION}"
        )


def needs_prek(file: HookFile, document: dict[str, Any]) -> bool:
    """Tells whether pre-commit would pass over or refuse some of a valid config."""
    hooks = [hook for repo in document["repos"] for hook in repo["hooks"]]
    if file.folder or file.path.endswith(".toml") or re.search(_PLACEHOLDER, repr(hooks)):
        return True
    if any(not PREK_KEYS.isdisjoint(keys) for keys in (document, *hooks)):
        return True
    try:
        cfgv.validate(yaml_load(file.content), CONFIG_SCHEMA)  # type: ignore[no-untyped-call]
    except cfgv.ValidationError, yaml.YAMLError:
        return True
    return False
