"""Describes the state of a repository's set-up. One broken part does not hide the others."""

import contextlib
import os
import shlex
from collections.abc import Iterator, Sequence

from lintkit import cache, system
from lintkit.adopt import clang_tidy
from lintkit.adopt.doctor.coverage import coverage_advice
from lintkit.config.hook_file import hook_files
from lintkit.config.load import ConfigFile
from lintkit.config.settings import Config
from lintkit.git.hooks import hooks_folder, recorded_command
from lintkit.git.snapshot import Snapshot
from lintkit.git.work_tree import WorkTree
from lintkit.hooks.runners import other_stages
from lintkit.hooks.scripts import NAMES, Hook, Owner
from lintkit.model.errors import LintkitError, SetupError
from lintkit.processes.context import Context
from lintkit.report.text import plural
from lintkit.rules.build import build_rules
from lintkit.selection import compare
from lintkit.tools.clang_tidy.tool import ClangTidy
from lintkit.tools.contract import Tool
from lintkit.tools.hooks.configs import all_hooks, hook_configs
from lintkit.tools.hooks.file_types import HookScope
from lintkit.tools.hooks.hook import HookConfig
from lintkit.tools.hooks.program import origin_of
from lintkit.tools.registry import build_tools


class Diagnosis:
    """Collects labelled facts, and advice."""

    def __init__(self) -> None:
        self.facts: list[tuple[str, str]] = []
        self.advice: list[str] = []
        #: Something would keep `lintkit check` from judging.
        self.broken = False

    @contextlib.contextmanager
    def examining(self, label: str) -> Iterator[None]:
        try:
            yield
        except LintkitError as error:
            place = f"{error.path}: " if isinstance(error, SetupError) and error.path else ""
            self.facts.append((label, f"ERROR: {place}{error}"))
            self.broken = True


def overview(context: Context, snapshot: WorkTree, config_file: ConfigFile) -> Diagnosis:
    found = Diagnosis()
    files = list(snapshot.files)
    config = config_file.config
    found.facts.append(("config", config_source(config_file)))
    if config_file.path is None and not config.pre_commit:
        found.advice.append("No versions are set. To write a config: lintkit init")
    with found.examining("base"):
        found.facts.append(("base", compare.since(snapshot, config.base).base_name))
    tools = build_tools(context, config, snapshot, (*NAMES, "manual"))
    for tool in tools:
        with found.examining(tool.name):
            _describe_tool(found, tool, files, config_file)
        if isinstance(tool, ClangTidy):
            with found.examining("build"):
                found.facts.append(("build", clang_tidy.describe_build(tool, snapshot)))
    names = *config.tools, *(tool.name for tool in tools)
    if clang_tidy.has_settings(snapshot) and not any("tidy" in name for name in names):
        found.advice.append("To run the checks of .clang-tidy, add [tools.clang-tidy].")
    with found.examining("rules"):
        rules = build_rules(config, compare.whole(snapshot, None))
        found.facts.append(("rules", ", ".join(rule.name for rule in rules) or "none"))
    for name in NAMES:
        _describe_git_hook(found, Hook(snapshot.repo, name), snapshot, config)
    if config.pre_commit:
        configs = hook_configs(context, config, snapshot)
        _describe_other_stages(found, configs, snapshot)
        known = {tool.name for tool in tools}.union(*(one.selectors for one in all_hooks(configs)))
        found.advice += [
            f"[pre-commit.hooks.{name}] has no effect, as no hook has that id or alias."
            for name in config.pre_commit.hooks
            if name not in {*known, *config.pre_commit.skip}
        ]
    found.facts.append(("cache", _cache_state(context.cache_folder)))
    with found.examining("paths"):
        found.advice += coverage_advice(config, tools, files)
    return found


def config_source(config_file: ConfigFile) -> str:
    if config_file.path:
        return config_file.path
    instead = "the hooks run" if config_file.config.pre_commit else "the defaults hold"
    return f"none, so {instead}"


def _describe_tool(
    found: Diagnosis, tool: Tool, files: Sequence[str], config_file: ConfigFile
) -> None:
    covered = [path for path in files if path in tool.scope]
    for path in {os.path.dirname(path): path for path in covered}.values():
        tool.settings.of(path)  # so that a broken style shows
    if isinstance(tool.scope, HookScope):
        _describe_hook_tool(found, tool, tool.scope, len(covered))
        return
    own = config_file.config.tools.get(tool.name)
    is_set = own and (own.version or own.version_from or own.requires)
    version, origin = tool.release()
    told = f"{version or 'version unknown'} ({'' if is_set else 'not '}set in the config)"
    found.facts.append((tool.name, f"{told}, {plural(len(covered), 'file')}; {origin}"))
    if covered and config_file.path and not is_set and version:
        found.advice.append(f"Give {tool.name} a version, or two machines may disagree.")


def _describe_hook_tool(found: Diagnosis, tool: Tool, scope: HookScope, count: int) -> None:
    hook = scope.hook
    when = "" if "pre-commit" in hook.stages else f", stage {' and '.join(hook.stages)}"
    is_manual = set(NAMES).isdisjoint(hook.stages)
    release, fault = hook.rev, ""
    # An environment is built only if a commit or a push can need it.
    if (count or hook.always_run) and not (is_manual and hook.runtime):
        try:
            release = tool.release().version
        except LintkitError as error:
            if not is_manual:
                raise
            fault = f"; it cannot run: {error}"
    facts = ", ".join(filter(None, (release, plural(count, "file"))))
    found.facts.append((tool.name, f"{facts}; {origin_of(hook)}{when}{fault}"))


def _describe_other_stages(found: Diagnosis, configs: list[HookConfig], snapshot: Snapshot) -> None:
    for stage, names in other_stages(all_hooks(configs)).items():
        found.facts.append((stage, ", ".join(names)))
        if not os.path.exists(os.path.join(hooks_folder(snapshot.repo), stage)):
            found.advice.append(f"Nothing runs the {stage} stage: lintkit install -t {stage}")


def _describe_git_hook(found: Diagnosis, hook: Hook, snapshot: Snapshot, config: Config) -> None:
    state = "not installed"
    advice: str | None = "To guard commits and pushes: lintkit install"
    take_over = f"To have lintkit run the hooks in place of {hook.started_by}: lintkit install"
    if hook.owner is Owner.LINTKIT and hook.started_by:
        state = f"{hook.started_by} was installed over lintkit, so both run"
        advice = take_over if config.pre_commit and hook.can_take_over() else None
    elif hook.owner is Owner.RUNNER:
        listed = any(b"lintkit" in file.declaration for file in hook_files(snapshot, config))
        state = f"run by {hook.runner}, {'with' if listed else 'without'} lintkit"
        if config.pre_commit and hook.can_take_over():
            advice = take_over
        elif listed:
            advice = None
    elif hook.owner is Owner.OTHER:
        state = "another hook, which does not call lintkit"
    elif hook.owner is not Owner.NOBODY and not hook.runs:
        state = "not executable, so git ignores it"
    elif hook.owner is Owner.CALLER:
        state, advice = "your own script, which calls lintkit", None
    elif hook.owner is Owner.LINTKIT:
        command = recorded_command(snapshot.repo) or "lintkit"
        state = f"installed, but cannot start {command}"
        with contextlib.suppress(ValueError, IndexError):  # a command that is no command
            if system.find_program(shlex.split(command)[0]):
                state, advice = f"installed; runs {command}", None
    found.facts.append((hook.name, f"{state} ({system.relative_name(hook.path)})"))
    if advice and advice not in found.advice:
        found.advice.append(advice)


def _cache_state(folder: str) -> str:
    try:
        size = f"{os.path.getsize(cache.database_path(folder)) / 2**20:.1f} MiB of verdicts"
    except OSError:
        size = "no verdicts yet"
    unusable = os.path.exists(folder) and not os.access(folder, os.W_OK)
    return f"{folder} ({'cannot be written' if unusable else size})"
