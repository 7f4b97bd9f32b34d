"""Works out a command's traits from what the config says of it and from its preset."""

from typing import Literal

from lintkit.model.reach import Reach
from lintkit.tools.command.invocation import Invocation
from lintkit.tools.contract import Batching, Traits


def traits_of(how: Invocation) -> Traits:
    """Assumes the worst of whatever neither the config nor a preset tells."""
    return Traits(
        kind="hook" if how.is_hook else "tool",
        in_checkout=True,
        batching=how.batching,
        reach=_reach(how),
        edits=_edits(how),
        is_fixer=how.role == "fix",
        forgives=_forgives(how),
        level=how.level,
        always_runs=how.always_runs,
        takes_deleted=how.takes_deleted,
        may_empty_files=bool(how.preset and how.preset.may_empty_files),
    )


def _reach(how: Invocation) -> Reach:
    if how.always_runs or how.takes_deleted or how.judges_commits:
        return Reach.ANYTHING
    least = Reach.TREE if how.batching in (Batching.PROJECT, Batching.UNNAMED) else Reach.FILE
    if how.preset and not how.wraps_preset:
        return max(least, how.preset.reach)
    if how.reads is None:
        return Reach.REPOSITORY
    own = Reach.FILE if how.batching is Batching.FILE else Reach.CALL
    return max(least, own, how.preset.reach if how.preset else own)


def _edits(how: Invocation) -> Literal["none", "layout", "any"]:
    if how.role != "any":
        return "none" if how.role == "lint" else "layout" if how.role == "format" else "any"
    if how.preset is None or how.wraps_preset:
        return "any"
    if not how.preset.rewrites:
        return "none"
    return "any" if how.preset.lint else "layout"  # a linter's own config can make it fix


def _forgives(how: Invocation) -> Literal["all", "edits", "nothing"]:
    preset = how.preset
    if (how.old_problems or (preset and preset.old_problems)) == "fail":
        return "nothing"
    is_understood = preset.lists_all if preset else not how.is_hook
    return "all" if is_understood or how.old_problems or how.pattern else "edits"
