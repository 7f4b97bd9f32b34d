"""Hands the stages that judge no change, such as `commit-msg`, to pre-commit or prek."""

import subprocess
import sys
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from lintkit.config.hook_file import hook_files
from lintkit.config.settings import Config
from lintkit.git.snapshot import Snapshot
from lintkit.hooks.scripts import NAMES
from lintkit.model.hook_files import skipped_names
from lintkit.processes.context import Context
from lintkit.tools.hooks.configs import all_hooks, hook_configs, require_loaded
from lintkit.tools.hooks.hook import Hook
from lintkit.tools.hooks.prek import find_prek
from lintkit.tools.registry import is_under_runner


def run_git_hook(
    context: Context, config: Config, snapshot: Snapshot, stage: str, arguments: Sequence[str]
) -> int:
    """Runs a stage with the `arguments` that git gave its hook, and returns the exit status."""
    if is_under_runner(context):  # which runs the stage itself
        return 0
    # The runner looks in that folder for a hook that it displaced, and must not find lintkit's.
    options = f"--hook-type={stage}", f"--hook-dir={context.scratch_folder()}"
    return hand_over(context, config, snapshot, stage, "hook-impl", (*options, "--", *arguments))


def hand_over(
    context: Context,
    config: Config,
    snapshot: Snapshot,
    stage: str,
    command: str,
    arguments: Sequence[str],
) -> int:
    """Runs a `command` of the runner at the root, unless no hook has `stage`. Gives its status.

    The runner is pre-commit, which comes with lintkit, unless the hooks need prek.
    """
    if not config.pre_commit or not hook_files(snapshot, config):
        return 0  # an old commit may have been checked out
    skipped = skipped_names(context.environ)
    configs = hook_configs(context, config, snapshot)
    hooks = [
        hook
        for hook in all_hooks(configs)
        if stage in hook.stages and hook.selectors.isdisjoint(skipped)
    ]
    require_loaded(hooks)
    if not hooks:
        return 0
    if any(hook.needs_prek for hook in hooks):
        # prek would keep its list of configs for an hour.
        words = [find_prek(context).program, "--refresh", command]
        words += [f"--config={config.pre_commit.file}"] if config.pre_commit.file else []
        skipped |= set(_excluded_folders(config, snapshot))
    else:
        words = [sys.executable, "-P", "-m", "pre_commit", command, f"--config={configs[-1].path}"]
    skip = ",".join(sorted({*skipped, *config.pre_commit.skip}))
    variables = context.environ | {"SKIP": skip, "PREK_SKIP": skip}
    done = subprocess.run([*words, *arguments], cwd=snapshot.repo.root, env=variables, check=False)
    return done.returncode


def other_stages(hooks: Iterable[Hook]) -> dict[str, list[str]]:
    """Lists by stage the hooks that neither the commit hook nor the push hook runs."""
    found: dict[str, list[str]] = {}
    for hook in hooks:
        if set(NAMES).isdisjoint(hook.stages):
            for stage in set(hook.stages) - {"manual"}:
                found.setdefault(stage, []).append(hook.label)
    return dict(sorted(found.items()))


def _excluded_folders(config: Config, snapshot: Snapshot) -> list[str]:
    """Names, as prek's selectors, the folders whose configs lintkit's `exclude` leaves out."""
    found = hook_files(snapshot, replace(config, exclude=()))
    return [f"{file.folder}/" for file in set(found).difference(hook_files(snapshot, config))]
