"""How lintkit shares a repository's git hooks with pre-commit or prek."""

import posixpath
from collections.abc import Iterable

from lintkit.config.hook_file import HOOK_FILE
from lintkit.git.snapshot import Snapshot
from lintkit.hooks.scripts import NAMES, Hook
from lintkit.tools.hooks.hook import Hook as ConfiguredHook

RUNNER_CONFIGS = (HOOK_FILE, ".pre-commit-config.yml", "prek.toml")


def can_replace(hook: Hook, snapshot: Snapshot) -> bool:
    """Whether the runner in `hook`'s place runs the hooks of HOOK_FILE, and no others."""
    if hook.started_by == "prek":  # it has a format of its own, and runs nested projects too
        configs = {path for path in snapshot.paths() if posixpath.basename(path) in RUNNER_CONFIGS}
        if configs != {HOOK_FILE}:
            return False
    return hook.can_take_over()


def stages_left(hooks: Iterable[ConfiguredHook]) -> dict[str, list[str]]:
    """The stages that only a runner can run, with the hooks that would otherwise never run."""
    left: dict[str, list[str]] = {}
    for hook in hooks:
        if set(NAMES).isdisjoint(hook.stages):
            for stage in set(hook.stages) - {"manual"}:
                left.setdefault(stage, []).append(hook.id)
    return dict(sorted(left.items()))
