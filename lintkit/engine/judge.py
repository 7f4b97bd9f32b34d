"""Gets a verdict for each job: from the cache, or by running its check."""

import contextlib
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit.engine.plan import Job
from lintkit.engine.threads import Progress, for_each
from lintkit.execution.context import Context
from lintkit.git.snapshot import Snapshot, WideText
from lintkit.model.check import File, Tool
from lintkit.model.errors import LintkitError, Refusal, SetupError
from lintkit.model.findings import Failure, Verdict

Outcome = Verdict | Failure


def failure(check: str, path: str | None, error: Exception) -> Failure:
    if isinstance(error, SetupError):
        return Failure(check, error.path, str(error))
    if isinstance(error, LintkitError | OSError):
        return Failure(check, path, str(error), error.line if isinstance(error, Refusal) else None)
    return Failure(check, path, f"lintkit crashed on it, which is a bug in lintkit: {error!r}")


def judge_all(
    context: Context, jobs: Sequence[Job], snapshot: Snapshot, threads: int, use_cache: bool,
    progress: Progress | None
) -> dict[Job, Outcome]:
    outcomes: dict[Job, Outcome] = {}
    keys: dict[Job, bytes] = {}
    if use_cache and jobs:
        from lintkit.engine import cache

        for job in jobs:
            try:
                keys[job] = cache.key_of(*_key_parts(job, snapshot))
            except LintkitError:
                continue  # it fails again when the job runs, and is reported then
        known = cache.load(context.cache_folder, list(keys.values()))
        outcomes = {job: _at(known[key], job.path) for job, key in keys.items() if key in known}

    todo = [job for job in jobs if job not in outcomes]
    if sum(isinstance(job.check, Tool) for job in todo) > threads:
        sizes = snapshot.sizes({job.path for job in todo})
        todo.sort(key=lambda job: -sizes[job.path] * job.check.cost(bool(job.earlier)))

    def work(job: Job) -> None:
        try:
            outcomes[job] = _judge(job, snapshot)
        except Exception as error:  # one file must never hide the results of the others
            outcomes[job] = failure(job.check.name, job.path, error)

    try:
        for_each(todo, work, threads, progress)
    finally:
        # Also on Ctrl-C, so that the next run goes on from here.
        if keys and todo:
            fresh = {}
            for job in keys.keys() & todo:
                if isinstance(outcome := outcomes.get(job), Verdict) and outcome.cacheable:
                    fresh[keys[job]] = outcome
            cache.store(context.cache_folder, fresh)
    return {job: outcomes[job] for job in jobs}


def earlier_files(job: Job) -> list[File]:
    files = []
    for base, path in job.earlier:
        with contextlib.suppress(Refusal):
            if (text := base.text(path, job.check.size_limit)) is not None:
                files.append(File(path, text))
    return files


def _judge(job: Job, snapshot: Snapshot) -> Verdict:
    try:
        text = snapshot.text(job.path, job.check.size_limit)
    except WideText:
        if isinstance(job.check, Tool):
            raise
        text = None
    if text is None:
        return Verdict(skipped=True)
    verdict = job.check.judge(File(job.path, text), earlier_files(job))
    wants_crlf = any(b"\r\n" in (finding.replacement or b"") for finding in verdict.findings)
    if not wants_crlf or b"\r\n" in text:
        return verdict
    if snapshot.repo.stores_lf(job.path):
        verdict = _judge_as_crlf(job, text)
    return replace(verdict, cacheable=False)  # git's attributes are not in the key


def _judge_as_crlf(job: Job, text: bytes) -> Verdict:
    """For a style that asks for CRLF, in a file that has it on the disk but never in git."""
    files = [File(job.path, text), *earlier_files(job)]
    file, *earlier = (File(one.path, one.text.replace(b"\n", b"\r\n")) for one in files)
    findings = job.check.judge(file, earlier).findings
    as_stored = (
        replace(one, replacement=(one.replacement or b"").replace(b"\r\n", b"\n"))
        for one in findings
    )
    return Verdict(tuple(as_stored))


def _key_parts(job: Job, snapshot: Snapshot) -> list[str]:
    parts = [job.check.name, job.check.cache_key(job.path), snapshot.blob_id(job.path)]
    for base, path in job.earlier:
        parts += base.blob_id(path), "" if path == job.path else path
    return parts


def _at(verdict: Verdict, path: str) -> Verdict:
    """A cached verdict may be that of the same text at another path."""
    if not verdict.findings:
        return verdict
    return replace(verdict, findings=tuple(replace(one, path=path) for one in verdict.findings))
