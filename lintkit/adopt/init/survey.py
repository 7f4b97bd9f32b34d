"""Reads every source in turn, then settles what none of them says."""

import posixpath
import re

import msgspec

from lintkit.adopt import clang_tidy
from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.makefiles import carry_makefile
from lintkit.adopt.init.programs import PACKAGES
from lintkit.adopt.init.requirements import lock_file_of, required_versions
from lintkit.adopt.init.scripts import LINT_WORDS, ScriptReader
from lintkit.adopt.init.workflows import carry_workflows
from lintkit.config.formats import parse_toml, tool_table
from lintkit.config.hook_file import root_hook_file
from lintkit.config.settings import BUILT_IN_TOOLS, Config
from lintkit.git.base import default_branch
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.processes.packages import provide_package
from lintkit.tools.clang_format.style_files import STYLE_FILES
from lintkit.tools.hooks.configs import all_hooks, hook_configs, require_valid
from lintkit.tools.yapf.options import YapfStyles

_LINTRUNNER = ".lintrunner.toml"
_UNREAD = (
    "tox.ini",
    "noxfile.py",
    "justfile",
    ".gitlab-ci.yml",
    ".circleci/config.yml",
    "Jenkinsfile",
    "azure-pipelines.yml",
    ".travis.yml",
    "lefthook.yml",
)


class _Linter(msgspec.Struct):
    code: str


def survey(context: Context, snapshot: Snapshot) -> Draft:
    draft = Draft()
    _name_lintrunner_linters(draft, snapshot)
    if branch := default_branch(snapshot.repo):
        draft.put("", "base", branch, "From git: the default branch.")
    else:
        draft.leave("git", 'the default branch, which this clone does not name. Set base = "…".')
    in_hooks = _carry_hooks(context, draft, snapshot)
    reader = ScriptReader(draft, snapshot, in_hooks)
    carry_workflows(draft, reader, snapshot)
    carry_makefile(reader, snapshot)
    _name_unread_files(draft, snapshot)
    if not draft.runs_hooks:
        _add_configured_tools(draft, reader, snapshot)
    # Tools without a version lose their tables, but are in use all the same.
    rival, uses_any = _other_python_formatter(draft, snapshot), len(draft.tables) > 1
    if clang_tidy.has_settings(snapshot) and "clang-tidy" not in in_hooks:
        draft.tables.setdefault("clang-tidy", {})
    _carry_versions(draft, reader, snapshot)
    _settle_built_in_tools(context, draft, rival, uses_any)
    return draft


def _name_lintrunner_linters(draft: Draft, snapshot: Snapshot) -> None:
    """Leads what was left out with lintrunner's linters, which may be all that a project runs."""
    try:
        table = parse_toml(snapshot.read(_LINTRUNNER) or b"", _LINTRUNNER)
        linters = msgspec.convert(table.get("linter", []), list[_Linter])
    except (SetupError, msgspec.ValidationError) as error:
        draft.leave(_LINTRUNNER, f"its linters, which cannot be read: {error}")
        return
    for linter in linters:
        draft.leave(_LINTRUNNER, f"the linter {linter.code}. Check that a table takes its place.")


def _carry_hooks(context: Context, draft: Draft, snapshot: Snapshot) -> set[str]:
    """Returns the known tools that the hooks run."""
    if root_hook_file(snapshot) is None:
        return set()
    configs = hook_configs(context, Config(), snapshot)
    require_valid(configs)
    hooks = all_hooks(configs)
    draft.runs_hooks = bool(hooks)
    for hook in hooks:
        if hook.error:
            draft.leave(
                hook.config_path, f"the hook {hook.id} cannot be loaded. `lintkit doctor` says why."
            )
    names = " ".join(f"{hook.id} {hook.entry}" for hook in hooks if hook.stages != ("manual",))
    return {tool for tool in PACKAGES if re.search(rf"\b{tool}\b", names)}


def _name_unread_files(draft: Draft, snapshot: Snapshot) -> None:
    for path in _UNREAD:
        words = re.findall(r"[\w-]+", (snapshot.read(path) or b"").decode(errors="replace"))
        if any(word in PACKAGES or LINT_WORDS.search(word) for word in words):
            draft.leave(path, "any lint steps in it: init does not read this kind of file")


def _add_configured_tools(draft: Draft, reader: ScriptReader, snapshot: Snapshot) -> None:
    """Adds the tools that the project pins or has a style for, even if no script runs them."""
    pinned = {tool for tool, _, _ in reader.installed}
    pinned.update(tool for tool in PACKAGES if any(required_versions(PACKAGES[tool], snapshot)))
    pinned.update(tool for tool in BUILT_IN_TOOLS if _has_style(tool, snapshot))
    if "format" not in _project_table(snapshot, "ruff"):
        pinned.discard("ruff-format")
    pinned -= {"pyflakes", "cmake-lint"}  # their packages come with flake8 and cmake-format
    for tool in PACKAGES:
        if tool in pinned and tool != "yapf":
            draft.tables.setdefault(tool, {})
    if "yapf" in pinned and not _other_python_formatter(draft, snapshot):
        draft.tables.setdefault("yapf", {})


def _carry_versions(draft: Draft, reader: ScriptReader, snapshot: Snapshot) -> None:
    for tool in list(filter(None, draft.tables)):
        sources = [(version, origin) for name, version, origin in reader.installed if name == tool]
        sources += required_versions(PACKAGES[tool], snapshot)
        for version, origin in sources:
            draft.offer(tool, "version", version, origin)
        if not draft.has_version(tool) and (lock := lock_file_of(PACKAGES[tool], snapshot)):
            draft.put(tool, "version-from", lock, f"The version follows {lock}.")
        if tool == "clang-tidy":
            clang_tidy.complete_table(draft, snapshot)
        elif tool not in BUILT_IN_TOOLS and not draft.has_version(tool):
            del draft.tables[tool]
            draft.leave(
                tool,
                f"it runs here, but no one version was found. Add [tools.{tool}] with a version.",
            )


def _settle_built_in_tools(
    context: Context, draft: Draft, rival: str | None, uses_any: bool
) -> None:
    for tool in BUILT_IN_TOOLS:
        if tool not in draft.tables and draft.runs_hooks:
            continue  # `[pre-commit]` turns it off
        if tool == "yapf" and rival:
            draft.put(tool, "enabled", False, f"{rival} formats the Python files here.")
        elif uses_any and tool not in draft.tables:
            draft.put(tool, "enabled", False, f"Nothing here runs {tool}, or has a style for it.")
        elif not draft.has_version(tool):
            version = provide_package(context, tool, None)[0].version
            remark = "No version was found, so this is the one installed beside lintkit."
            draft.put(tool, "version", version, remark)
            if uses_any:
                draft.leave(tool, f"no version was found, so check that {version} is the right one")


def _other_python_formatter(draft: Draft, snapshot: Snapshot) -> str | None:
    if "yapf" in draft.tables:
        return None
    if "black" in draft.tables or tool_table(*_project(snapshot), "black") is not None:
        return "black"
    formats = "ruff-format" in draft.tables or "format" in _project_table(snapshot, "ruff")
    return "ruff" if formats else None


def _project(snapshot: Snapshot) -> tuple[bytes, str]:
    return snapshot.read("pyproject.toml") or b"", "pyproject.toml"


def _project_table(snapshot: Snapshot, tool: str) -> dict[str, object]:
    return tool_table(*_project(snapshot), tool) or {}


def _has_style(tool: str, snapshot: Snapshot) -> bool:
    if tool == "yapf":
        return YapfStyles(snapshot, None, None).style("any.py").path is not None
    return any(posixpath.basename(path) in STYLE_FILES for path in snapshot.paths())
