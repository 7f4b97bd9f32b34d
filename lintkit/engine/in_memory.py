"""Judges files by the checks that take text: the rules, and each built-in formatter by itself."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from lintkit.engine.base import Base
from lintkit.engine.failures import failure, refuse_stray_nul
from lintkit.engine.formatting import judge_formatting
from lintkit.engine.state import Run
from lintkit.git.snapshot import Snapshot, WideText
from lintkit.model.check import File, FileCheck, Source
from lintkit.model.errors import LintkitError, Refusal
from lintkit.model.findings import Failure, Verdict
from lintkit.tools.formatter import Formatter


class Job(NamedTuple):
    check: FileCheck | Formatter
    path: str


class _Version(NamedTuple):
    """The file in a base, or one there that code was moved from."""

    snapshot: Snapshot
    path: str
    #: The base's own formatter, where it had other settings for the file.
    formatter: Formatter | None = None
    #: As `Source.moved`, where only some lines came from there.
    moved: dict[int, int] | None = None


def judge_in_memory(run: Run, jobs: Sequence[Job]) -> dict[Job, Verdict | Failure]:
    versions = {job: _versions(job, run.excuses) for job in jobs}
    outcomes = _judge_all(run, versions)
    # Looking for moved code means reading the whole change, so it waits for a finding.
    again = {
        job: [*versions[job], *moved]
        for job, outcome in outcomes.items()
        if isinstance(outcome, Verdict)
        and outcome.findings
        and (moved := _sources(job, run.excuses))
    }
    return outcomes | _judge_all(run, again)


def _judge_all(
    run: Run, versions: Mapping[Job, Sequence[_Version]]
) -> dict[Job, Verdict | Failure]:
    snapshot, scheduler, cache_folder = run.selection.snapshot, run.scheduler, run.cache_folder
    jobs = list(versions)
    outcomes: dict[Job, Verdict | Failure] = {}
    keys: dict[Job, bytes] = {}
    if cache_folder and jobs:
        from lintkit.engine import cache

        for job in jobs:
            # It fails again when the job runs, and is reported then.
            with contextlib.suppress(LintkitError):
                keys[job] = cache.key_of(*_key_parts(job, snapshot, versions[job]))
        known = cache.load(cache_folder, list(keys.values()), Verdict)
        outcomes = {job: _at(known[key], job.path) for job, key in keys.items() if key in known}

    todo = [job for job in jobs if job not in outcomes]
    if sum(isinstance(job.check, Formatter) for job in todo) > scheduler.cores:
        todo = _slowest_first({job: versions[job] for job in todo}, snapshot)

    def work(job: Job) -> None:
        try:
            outcomes[job] = _judge(job, snapshot, versions[job])
        except Exception as error:  # one file must never hide the results of the others
            outcomes[job] = failure(job.check.name, job.path, error)

    try:
        scheduler.each(todo, work)
    finally:
        # Also on Ctrl-C, so that the next run goes on from here.
        if cache_folder and keys and todo:
            fresh = {}
            for job in keys.keys() & todo:
                if isinstance(outcome := outcomes.get(job), Verdict) and outcome.cacheable:
                    fresh[keys[job]] = outcome
            cache.store(cache_folder, fresh)
    return {job: outcomes[job] for job in jobs}


def _versions(job: Job, bases: Sequence[Base]) -> list[_Version]:
    olds = ((base, base.earlier_path(job.path)) for base in bases)
    return [version for base, old in olds if old and (version := _version(job, base, old))]


def _sources(job: Job, bases: Sequence[Base]) -> list[_Version]:
    return [
        version._replace(moved=source.moved)
        for base in bases
        for source in base.sources(job.path, job.check)
        if (version := _version(job, base, source.path))
    ]


def _version(job: Job, base: Base, old: str) -> _Version | None:
    check = job.check
    if not isinstance(check, Formatter):
        return _Version(base.snapshot, old) if check.covers(old) else None
    own = base.own(check) if base.differs(check, job.path, old) else None
    return _Version(base.snapshot, old, own if isinstance(own, Formatter) else None)


def _slowest_first(jobs: Mapping[Job, Sequence[_Version]], snapshot: Snapshot) -> list[Job]:
    sizes = snapshot.sizes({job.path for job in jobs})
    earlier = [versions[0] for versions in jobs.values() if versions]
    old_sizes: dict[str, int] = {}
    for base in {version.snapshot for version in earlier}:
        old_sizes |= base.sizes({one.path for one in earlier if one.snapshot is base})

    def cost(job: Job) -> int:
        size, old = sizes[job.path], old_sizes[jobs[job][0].path] if jobs[job] else 0
        return job.check.cost(size, max(size - old, 0)) if isinstance(job.check, Formatter) else 0

    return sorted(jobs, key=cost, reverse=True)


def _judge(job: Job, snapshot: Snapshot, versions: Sequence[_Version]) -> Verdict:
    check, path = job
    try:
        text = snapshot.text(path, check.size_limit)
    except WideText:
        if isinstance(check, Formatter):
            raise
        text = None
    if text is None:
        if isinstance(check, Formatter):
            refuse_stray_nul(snapshot, path)
        return Verdict(skipped=True)
    earlier = []
    for version in versions:
        with contextlib.suppress(Refusal):
            if (old := version.snapshot.text(version.path, check.size_limit)) is not None:
                file = (
                    Source(version.path, old, version.moved)
                    if version.moved
                    else File(version.path, old)
                )
                earlier.append((file, version.formatter))
    if isinstance(check, Formatter):
        return judge_formatting(check, File(path, text), earlier, snapshot.repo)
    return check.judge(File(path, text), [old for old, _ in earlier])


def _key_parts(job: Job, snapshot: Snapshot, versions: Sequence[_Version]) -> list[str]:
    check, path = job
    level = check.level if isinstance(check, Formatter) else ""
    parts = [check.name, level, check.cache_key(path), snapshot.blob_id(path)]
    for base, old, own, moved in versions:
        parts += (
            base.blob_id(old),
            "" if old == path else old,
            repr((own and own.settings(old), moved)),
        )
    return parts


def _at(verdict: Verdict, path: str) -> Verdict:
    """A cached verdict may be that of the same text at another path."""
    if not verdict.findings:
        return verdict
    return replace(verdict, findings=tuple(replace(one, path=path) for one in verdict.findings))
