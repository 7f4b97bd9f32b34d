"""Splits a plan over the machines of a CI matrix."""

from typing import NamedTuple
lazy import heapq

from lintkit.engine.plan import Plan
from lintkit.git.snapshot import Snapshot


class Shard(NamedTuple):
    """Names one machine among several."""

    number: int  # from 1
    total: int


def share(plan: Plan, shard: Shard, snapshot: Snapshot) -> Plan:
    """Deals the files, largest first, each to the shard that has the least of their kind so far.

    All of a file's checks stay together, so that one machine knows its whole fix. What judges the
    project as a whole goes to the first shard.
    """
    whole = {tool for tool, paths in plan.items() if tool.traits.is_project_wide or not paths}
    checks: dict[str, list[str]] = {}
    for check, paths in plan.items():
        for path in () if check in whole else paths:
            checks.setdefault(path, []).append(check.name)
    sizes = dict.fromkeys(checks, 0) | snapshot.sizes(checks.keys() & snapshot.files.keys())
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
    shared: Plan = {}
    for check, paths in plan.items():
        if check in whole and shard.number == 1:
            shared[check] = paths
        elif check not in whole and (own := [path for path in paths if path in ours]):
            shared[check] = own
    return shared
