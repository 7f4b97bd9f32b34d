"""Reads every source in turn, then settles what none of them says."""

import posixpath

from lintkit.adopt.init.draft import Draft
from lintkit.adopt.init.pre_commit import carry_pre_commit
from lintkit.adopt.init.requirements import required_versions
from lintkit.adopt.init.workflows import carry_workflows
from lintkit.config.formats import tool_table
from lintkit.config.settings import BUILT_IN_TOOLS
from lintkit.execution.context import Context
from lintkit.execution.packages import provide_package
from lintkit.git.base import default_branch
from lintkit.git.snapshot import Snapshot
from lintkit.tools.clang_format.style_files import STYLE_FILES
from lintkit.tools.yapf.options import YapfStyles


def survey(context: Context, snapshot: Snapshot) -> Draft:
    draft = Draft()
    if branch := default_branch(snapshot.repo):
        draft.put("", "base", branch, "From git: the default branch.")
    else:
        draft.leave("git", 'the default branch, which this clone does not name. Set base = "…".')
    carry_pre_commit(draft, snapshot)
    carry_workflows(draft, snapshot)
    rival = _other_python_formatter(draft, snapshot)
    for tool in BUILT_IN_TOOLS:
        if tool != "yapf" or not rival:
            for version, path in required_versions(tool, snapshot):
                draft.offer(tool, "version", version, path)
            if _has_style(tool, snapshot):
                draft.tables.setdefault(tool, {})

    uses_any = len(draft.tables) > 1
    for tool in BUILT_IN_TOOLS:
        if tool == "yapf" and rival:
            draft.put(tool, "enabled", False, f"{rival} formats the Python files here.")
        elif uses_any and tool not in draft.tables:
            draft.put(tool, "enabled", False, f"Nothing here runs {tool}, or has a style for it.")
        elif not draft.has(tool, "version"):
            version = provide_package(context, tool, None)[0].version
            remark = "Nothing here pins it, so this is the version installed beside lintkit."
            draft.put(tool, "version", version, remark)
            if uses_any:
                draft.leave(tool, f"no version was found, so check that {version} is the right one")
    return draft


def _other_python_formatter(draft: Draft, snapshot: Snapshot) -> str | None:
    if "yapf" in draft.tables:
        return None
    for name in draft.tables.keys() & {"black", "ruff-format"}:
        return name
    project = snapshot.read("pyproject.toml") or b""
    if tool_table(project, "pyproject.toml", "black") is not None:
        return "black"
    return "ruff" if "format" in (tool_table(project, "pyproject.toml", "ruff") or {}) else None


def _has_style(tool: str, snapshot: Snapshot) -> bool:
    if tool == "yapf":
        return YapfStyles(snapshot, None, None).style("any.py").path is not None
    return any(posixpath.basename(path) in STYLE_FILES for path in snapshot.paths())
