"""Splits jobs over the machines of a CI matrix."""

import heapq
from typing import NamedTuple

from lintkit.engine.plan import Job
from lintkit.git.snapshot import Snapshot


class Shard(NamedTuple):
    number: int  # from 1
    total: int


def share(jobs: list[Job], shard: Shard, snapshot: Snapshot) -> list[Job]:
    """Deals the files, largest first, each to the shard that has the least of their kind so far.

    All of a file's jobs stay together, so that one machine knows its whole fix.
    """
    checks: dict[str, list[str]] = {}
    for job in jobs:
        checks.setdefault(job.path, []).append(job.check.name)
    sizes = snapshot.sizes(checks)
    loads: dict[tuple[str, ...], list[tuple[int, int]]] = {}
    ours = set()
    for path in sorted(checks, key=lambda path: (-sizes[path], path)):
        kind = tuple(checks[path])
        if kind not in loads:
            loads[kind] = [(0, number) for number in range(1, min(shard.total, len(checks)) + 1)]
        load, number = loads[kind][0]
        heapq.heapreplace(loads[kind], (load + sizes[path] + 1, number))
        if number == shard.number:
            ours.add(path)
    return [job for job in jobs if job.path in ours]
