"""Runs tools on a base, with the settings that it had, or with today's where it had none."""

import posixpath
from collections.abc import Mapping, Sequence

from lintkit.checkout.tree import Tree
from lintkit.engine.base import Base
from lintkit.engine.outputs import Outputs
from lintkit.model.errors import Unfinished
from lintkit.tools.contract import Calls, Output, Tool


def earlier_paths(base: Base, tool: Tool, paths: Sequence[str]) -> list[str]:
    """Lists what to give `tool` on the base, where today it is given `paths`."""
    earlier = {old for path in paths if (old := base.history(tool, path))}
    if tool.traits.is_project_wide:
        earlier.update(path for path in base.change.deleted if base.covered(tool, path))
    return sorted(earlier)


def outputs_on(
    base: Base, outputs: Outputs, calls: Calls, texts: Mapping[str, bytes] | None = None
) -> dict[Tool, Output]:
    """Runs the base's counterpart of each tool. All paths are the base's, also those of `texts`.

    Today's tool stands in for the files that its counterpart did not cover, and for all of them
    if the change replaces settings that no longer run.
    """
    tree = base.tree.with_texts(texts or {})
    own_calls = {}
    for tool, paths in calls.items():
        covered = [path for path in paths if base.covered(tool, path)]
        if (own := base.own(tool)) and (covered or own.traits.always_runs):
            own_calls[own] = covered
    ran = outputs.of(own_calls, tree)

    found = {}
    for tool, paths in calls.items():
        own = base.own(tool)
        found[tool], rest, needs_a_run = Output(), paths, tool.traits.always_runs
        if own and own in ran and not (base.may_differ(tool) and _failed_to_run(ran[own])):
            found[tool], needs_a_run = ran[own], False
            rest = sorted(set(paths).difference(own_calls[own]))
        if rest or needs_a_run:
            given = paths if tool.traits.is_project_wide else rest
            found[tool].add(with_new_settings(base, outputs, tool, given, tree))
    return found


def with_new_settings(
    base: Base, outputs: Outputs, tool: Tool, paths: Sequence[str], tree: Tree
) -> Output:
    """Runs today's tool, with today's config files, on the files of the base's `tree`."""
    change = base.change
    today = Tree(change.snapshot, None)
    settings = {today.snapshot.resolve(path) or path for path in tool.settings.paths()}
    # A new script may come with modules of its own.
    folders = set(map(posixpath.dirname, settings)) - {""}
    added = change.changed - change.base.files.keys()
    settings.update(path for path in added if posixpath.dirname(path) in folders)
    names = tool.settings.file_names()
    texts: dict[str, bytes | None] = {
        path: None for path in change.deleted if posixpath.basename(path) in names
    }
    texts |= {path: today.content(path) for path in settings & change.touched if today.entry(path)}
    tree = tree.with_texts(texts, today.snapshot.listing.executables & texts.keys())
    present = [path for path in paths if texts.get(path, b"") is not None]
    return outputs.of({tool: present}, tree)[tool]


def _failed_to_run(output: Output) -> bool:
    errors = filter(None, (output.error, *output.not_judged.values()))
    has_failure = any(message.kind == "failure" for message in output.messages)
    return has_failure or not all(isinstance(error, Unfinished) for error in errors)
