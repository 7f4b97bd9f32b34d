"""What one call of a command means, by its status and what it printed."""

import os
import re
from collections.abc import Sequence

from msgspec.structs import replace

from lintkit.model.errors import Refusal, Unreadable
from lintkit.model.findings import Finding
from lintkit.processes.process import Finished
from lintkit.tools.command import extras, user_files
from lintkit.tools.command.invocation import Batching, Invocation
from lintkit.tools.command.messages import Reader, locator, plain_text
from lintkit.tools.contract import Leftover, Output, Workspace
from lintkit.tools.presets.preset import Preset

_TRACEBACK = "Traceback (most recent call last):"
_CANNOT_RUN = (126, 127)
_LONGEST_OUTPUT = 20_000
_READS_USER_FILES = "\nIt reads your working files by their full names, so nothing counts as old."


def meaning(
    tool: str, how: Invocation, done: Finished, workspace: Workspace, paths: Sequence[str]
) -> Output:
    """Raises `Refusal` where it judged nothing."""
    tree, checkout = workspace
    assert checkout
    preset = how.preset or Preset()
    if not done.status and how.role in ("format", "fix"):
        return Output()
    text = plain_text(b"\n".join(filter(None, (done.stdout, done.stderr))), checkout.root)
    reader = Reader(tool, how.pattern, how.preset)
    read, rest = reader.read(text, paths, locator(checkout.root, tree.entry))
    messages = [
        Finding(tool, one.path, one.line, one.end_line, one.text, column=one.column, code=one.code)
        for one in read
    ]
    advice = extras.advice(text, checkout) if done.status else ""

    went_on = preset.stops_with_a_status and done.status in (0, *preset.exit_codes)
    is_fatal = re.compile(preset.fatal).search
    stopped = [one for one in messages if not went_on and is_fatal(one.message)]
    output = Output(refusals={one.path: _stop(one, advice) for one in reversed(stopped)})
    output.has_failed = bool(done.status)
    has_traceback = done.status and _TRACEBACK in text and not preset.traceback_is_finding
    if how.exit_codes is None:
        has_crashed = done.status in _CANNOT_RUN
    else:
        has_crashed = bool(has_traceback) or done.status not in (0, *how.exit_codes)
    if has_crashed and not (stopped and how.batching is Batching.PROJECT):
        raise crash(how, done, checkout.root, advice)
    if has_crashed or how.role == "fix":
        return output

    shown = _shortened(text, done.status)
    whole = Finding(tool, _named_in(shown, paths), 0, 0, shown + advice)
    is_odd = how.exit_codes is None and (has_traceback or done.status > 1)
    if done.status and (is_odd or not messages or how.role == "format"):
        return Output(complaints=[whole], has_failed=True, has_crashed=bool(has_traceback))
    level = "error" if done.status else how.after_success
    if level == "error" and user_files.is_named_in(text, tree):
        return Output(complaints=[replace(whole, message=whole.message + _READS_USER_FILES)])
    output.messages = [
        one if level == "error" else replace(one, level=level)
        for one in messages
        if one.path not in output.refusals
    ]
    if how.batching is not Batching.FILE and paths and text.startswith(" ".join(paths) + "\n"):
        rest[:1] = ["{paths}"]  # it echoes its arguments, and the base is given other files
    if how.pattern or how.preset:  # its other lines are known to say nothing, unless of a file
        rest = [line for line in rest if _named_in(line, paths)]
    if done.status and rest:
        output.leftovers.append(Leftover(tuple(rest), whole))
    return output


def crash(how: Invocation, done: Finished, root: str, advice: str = "") -> Refusal:
    text = plain_text(done.complaint().encode(errors="replace"), root)
    return Refusal(f"{how.label} ended with status {done.status}:\n{text}{advice}")


def _stop(message: Finding, advice: str) -> Unreadable:
    return Unreadable(f"it stopped at this: {message.message}{advice}", message.line or None)


def _named_in(text: str, paths: Sequence[str]) -> str:
    """The path that `text` names first. Empty if it names none."""
    text = text.replace(os.sep, "/")
    places = {
        found.start(): path
        for path in paths
        if path in text
        and (found := re.search(rf"(?<![\w/.-])(\./)?{re.escape(path)}(?![\w/-]|\.\w)", text))
    }
    return places[min(places)] if places else ""


def _shortened(text: str, status: int) -> str:
    text = text.strip() or f"It ended with status {status}, and printed nothing."
    if len(text) <= _LONGEST_OUTPUT:
        return text
    half = _LONGEST_OUTPUT // 2
    return f"{text[:half]}\n[{len(text) - 2 * half} characters are left out]\n{text[-half:]}"
