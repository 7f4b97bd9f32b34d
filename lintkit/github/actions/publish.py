"""Writes the rest of the `github` format: the job summary, and the step's outputs and files."""

import os
import tempfile

from lintkit.engine.result import Result
from lintkit.github import markdown, report
from lintkit.github.actions import runner
from lintkit.report import patch, sarif, text
from lintkit.report.commands import Audience, plain_commands
from lintkit.report.markdown import code

_MOST_NOTES = 20


def publish(result: Result, audience: Audience) -> None:
    handed = report.of_result(result, audience)
    head = [f"### lintkit: {text.summary(result)}"]
    if result.fixes:
        how = "To fix the formatting, run this in your clone:"
        head.append(markdown.command_block(how, handed.fix_command))
    for command, tool in plain_commands(result, audience):
        head.append(markdown.command_block(f"Without lintkit, with {code(tool)}:", command))
    facts = [f"Judged {result.selection.description}", *result.notes[:_MOST_NOTES]]
    facts += [
        f"{name} {result.versions[name]}".strip() + f": {text.plural(count, 'file')}"
        for name, count in result.checked.items()
    ]
    foot = ["\n".join(f"- {code(fact)}" for fact in facts)]
    runner.add_summary(markdown.document(head, handed, foot, runner.summary_room()))
    files = {"patch": patch.render(result), "sarif": sarif.render(result)}
    _set_outputs(handed, result.count("error"), files)


def publish_error(message: str) -> None:
    handed = report.of_error(message)
    runner.add_summary(markdown.document(["### lintkit: ERROR"], handed, [], runner.summary_room()))
    _set_outputs(handed, 0, {})


def _set_outputs(handed: report.Report, count: int, files: dict[str, bytes]) -> None:
    """Writes the files that have content outside the work tree, and makes each an output."""
    if not os.environ.get("GITHUB_OUTPUT"):
        return
    outputs: dict[str, object] = {"verdict": handed.verdict, "count": count}
    folder = tempfile.mkdtemp(prefix="lintkit-", dir=os.environ.get("RUNNER_TEMP"))
    for name, content in {**files, "report": report.dump(handed)}.items():
        if content:
            outputs[name] = path = os.path.join(folder, f"lintkit.{name}")
            with open(path, "wb") as file:
                file.write(content)
    runner.set_outputs(outputs)
