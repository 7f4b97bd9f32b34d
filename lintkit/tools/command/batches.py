"""Shares a tool's files among its calls."""

import collections
import math
import os
import posixpath
from collections.abc import Collection, Iterable, Sequence

from lintkit import system
from lintkit.model.paths import folders_above
from lintkit.tools.contract import Batching
from lintkit.tools.presets.preset import Preset

_MOST_FILES = 500  # in one call, so that `timeout` is enough for it


def batches(
    paths: Sequence[str],
    batching: Batching,
    preset: Preset,
    program: str,
    settings: Collection[str],
    cores: int,
) -> list[Sequence[str]]:
    """Gives the files of each call, for a command with `{paths}` and these config files."""
    if suffix := preset.shadowed_by:
        stubs = {path.removesuffix(suffix) for path in paths if path.endswith(suffix)}
        paths = [
            path
            for path in paths
            if path.endswith(suffix) or posixpath.splitext(path)[0] not in stubs
        ]
    is_mixed = preset.has_one_config_a_call and batching is not Batching.PROJECT
    found: list[Sequence[str]] = []
    for group in _by_nearest(settings, paths) if is_mixed else [paths]:
        length = sum(len(os.fsencode(path)) + 11 for path in group)
        count = math.ceil(length / system.longest_command(program))
        if batching is Batching.BATCHES:
            worthwhile = min(cores, len(group) // preset.files_per_start)
            count = max(count, worthwhile, math.ceil(len(group) / _MOST_FILES))
        # Dealt in turns, because neighbours tend to be alike in size.
        found += (group[first::count] for first in range(count))
    return found or [paths]


def _by_nearest(settings: Collection[str], paths: Sequence[str]) -> Iterable[list[str]]:
    """Groups files by their nearest config file, so that none is judged by another's."""
    homes = {"", *map(posixpath.dirname, settings)}
    groups = collections.defaultdict(list)
    for path in paths:
        groups[next(up for up in folders_above(path) if up in homes)].append(path)
    return groups.values()
