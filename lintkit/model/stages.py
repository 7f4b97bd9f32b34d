"""Lists the stages at which the hooks of pre-commit and prek can run."""

#: Their hooks judge files, so lintkit runs them itself.
STAGES = ("pre-commit", "pre-merge-commit", "pre-push", "manual")
#: Their hooks judge no change, so pre-commit or prek runs them, in the real folder.
RUNNER_STAGES = (
    *("commit-msg", "prepare-commit-msg", "pre-rebase"),
    *("post-checkout", "post-commit", "post-merge", "post-rewrite"),
)
ALL_STAGES = (*STAGES, *RUNNER_STAGES)
#: The stages that git starts.
GIT_HOOKS = tuple(stage for stage in ALL_STAGES if stage != "manual")


def stage_named(name: str) -> str:
    """Gives today's name of a stage. Before pre-commit 3.2, three of them had no `pre-`."""
    return f"pre-{name}" if f"pre-{name}" in STAGES else name
