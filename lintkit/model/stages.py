"""The stages of a pre-commit config that lintkit can run: those whose hooks judge files."""

STAGES = ("pre-commit", "pre-merge-commit", "pre-push", "manual")


def stage_named(name: str) -> str:
    """Before pre-commit 3.2, the first three had no `pre-`."""
    return f"pre-{name}" if f"pre-{name}" in STAGES else name
