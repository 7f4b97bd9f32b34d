"""Makes one fix for a file out of the findings of all the formatters that cover it."""

from collections.abc import Mapping

from lintkit.attribution.differences import own_edits
from lintkit.attribution.languages.detect import language_of
from lintkit.engine.judge import earlier_files
from lintkit.engine.plan import Job
from lintkit.engine.result import Fix, PlainCommand
from lintkit.model.check import File
from lintkit.model.edits import anchored, apply, edits_of, split_lines
from lintkit.model.errors import Refusal
from lintkit.model.findings import Verdict
from lintkit.tools.formatter import MOST_PASSES, Formatter


def combine(file: File, verdicts: Mapping[Job, Verdict]) -> Fix | None:
    formatters = {job: job.check for job in verdicts if isinstance(job.check, Formatter)}
    if not any(verdicts[job].findings for job in formatters):
        return None
    if len(formatters) == 1:
        [(job, tool)] = formatters.items()
        words = tool.plain_command(file.path) if verdicts[job].plain else None
        plain = PlainCommand(tool.name, words, tool.plain_program()) if words else None
        return Fix(edits_of(verdicts[job].findings), tool.keeps_meaning, plain, verdicts[job].whole)

    # One formatter's edits can give another something to do, as isort's do black.
    text = file.text
    for _ in range(MOST_PASSES):
        busy = {}
        for job, tool in formatters.items():
            verdict = verdicts[job] if text == file.text else tool.judge(
                File(file.path, text), earlier_files(job)
            )
            if verdict.findings:
                busy[tool.name] = verdict.findings[0].line
                text = apply(split_lines(text), edits_of(verdict.findings))
        if not busy:
            lines = split_lines(file.text)
            edits = own_edits(lines, split_lines(text), language_of(file.path))
            return Fix(anchored(lines, edits), keeps_meaning=False)
        if text == file.text:
            break
    raise Refusal(
        f"no stable format: {' and '.join(busy)} undo each other's edits. Make their settings "
        "agree, or keep one of them off this file with `include`, `exclude` or `enabled`.",
        min(busy.values())
    )
