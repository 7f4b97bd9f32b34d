"""Reads the one input of `pre-commit/action`, so a workflow need change only its `uses` line."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from lintkit.model.errors import LintkitError
from lintkit.model.stages import STAGES, stage_named


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LintkitError(
            f"the input `extra_args` has no counterpart in lintkit: {message}. Use `args`."
        )


def check_arguments(words: Sequence[str]) -> list[str]:
    """Translates the arguments of `pre-commit run` into those of `lintkit check`."""
    parser = _Parser(add_help=False)
    parser.add_argument("hook", nargs="?")
    parser.add_argument("--files", nargs="*", default=[])
    parser.add_argument("--hook-stage", type=stage_named, choices=STAGES, default="pre-commit")
    # lintkit finds the change itself, and always shows diffs.
    parser.add_argument("--all-files", "-a", "--verbose", "-v", action="store_true")
    parser.add_argument("--show-diff-on-failure", action="store_true")
    parser.add_argument("--from-ref", "--source", "-s", "--to-ref", "--origin", "-o", "--color")
    given = parser.parse_args(words)
    only = [f"--only={given.hook}"] if given.hook else []
    stage = [f"--hook-stage={given.hook_stage}"] if given.hook_stage != "pre-commit" else []
    return [*only, *stage, *given.files]
