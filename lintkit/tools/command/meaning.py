"""Works out what one call of a command means, by its status and what it printed."""

import functools
import os
import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec.structs import replace

from lintkit.checkout.tree import Tree
from lintkit.checkout.workspace import Workspace
from lintkit.model.edits import split_lines
from lintkit.model.errors import Refusal, Unreadable
from lintkit.model.findings import Message
from lintkit.processes.process import Finished
from lintkit.tools.command import user_files
from lintkit.tools.command.invocation import Invocation
from lintkit.tools.command.messages import Locate, Reader, locator, plain_text, with_code
from lintkit.tools.contract import Batching, Ending, Output
from lintkit.tools.presets.preset import Preset

_CANNOT_RUN = (126, 127)
_LONGEST_OUTPUT = 20_000
_READS_USER_FILES = "\nIt reads your working files by their full names, so nothing counts as old."


def meaning(
    tool: str,
    how: Invocation,
    done: Finished,
    workspace: Workspace,
    paths: Sequence[str],
    advise: Callable[[str], str],
) -> Output:
    """Reads a finished call. Raises `Refusal` if it judged nothing.

    `advise` gives what to add to the output of one that failed.
    """
    tree, checkout = workspace.tree, workspace.checkout
    assert checkout
    preset = how.preset or Preset()
    if not done.status and how.role in ("format", "fix"):
        return Output()
    text = plain_text(b"\n".join(filter(None, (done.stdout, done.stderr))), checkout.root)
    printed = Reader(how.pattern, how.preset).read(text, paths, _locator(how, workspace, paths))
    messages, stops = _in_characters(printed.messages, preset, tree), printed.stops
    went_on = preset.stops_with_a_status and done.status in preset.exit_codes
    if went_on or (not done.status and how.after_success != "error"):
        messages, stops = [*messages, *stops], []
    problems = [one for one in (*messages, *stops) if one.kind == "problem"]
    advice = advise(text) if done.status else ""

    has_traceback = bool(done.status and printed.has_traceback and not preset.traceback_is_finding)
    if how.exit_codes is None:
        has_crashed = done.status in _CANNOT_RUN
    else:
        has_crashed = has_traceback or done.status not in (0, *how.exit_codes)
    is_explained = stops and how.batching in (Batching.PROJECT, Batching.UNNAMED)
    if (has_crashed and not is_explained) or any(not one.path for one in stops):
        raise crash(how, done, checkout.root, advice)
    output = Output(
        not_judged={one.path: _stop(one, advice) for one in reversed(stops)},
        ending=Ending.CRASHED if has_traceback else Ending.FAILED if done.status else Ending.PASSED,
    )
    if has_crashed or how.role == "fix":
        return output

    if not done.status:
        messages = [replace(one, level=how.after_success) for one in messages if one.kind != "line"]
    elif not any(one.level == "error" for one in problems):
        messages = [replace(one, level="error") for one in messages]
    names_user_files = user_files.is_named_in(text, tree) and Output(messages=messages).fails
    if names_user_files or (
        done.status and (has_traceback or not problems or how.role == "format")
    ):
        # A count of files is noise, and would differ by which others came from the cache.
        lines = (
            line for line in text.split("\n") if not (line and re.fullmatch(preset.noise, line))
        )
        shown = _shortened("\n".join(lines), done.status)
        told = shown + advice + (_READS_USER_FILES if names_user_files else "")
        return Output(
            messages=[_about(told, "failure", shown, paths, how.cwd)], ending=output.ending
        )
    output.messages = [
        _about(one.text, "line", one.text, paths, how.cwd) if one.kind == "line" else one
        for one in messages
        if one.kind == "line" or one.path not in output.not_judged
    ]
    if how.pattern:  # it tells what a message is, so a line that names no file is noise
        output.messages = [one for one in output.messages if one.kind != "line" or one.path]
    return output


def _in_characters(messages: list[Message], preset: Preset, tree: Tree) -> list[Message]:
    """Has every column count characters, where the tool counts bytes."""
    lines_of = functools.cache(lambda path: split_lines(tree.content(path).removeprefix(BOM_UTF8)))

    def converted(one: Message) -> Message:
        if not one.column or not re.fullmatch(preset.counts_bytes or "(?!)", one.code or ""):
            return one
        line = b"".join(lines_of(one.path)[one.line - 1 : one.line])
        before = line[: one.column - 1]
        return replace(one, column=one.column - len(before) + len(before.decode(errors="replace")))

    return [converted(one) if one.path in tree.listing.files else one for one in messages]


def _locator(how: Invocation, workspace: Workspace, paths: Sequence[str]) -> Locate:
    """Gives the function that finds the file which a message names."""
    tree, checkout = workspace.tree, workspace.checkout
    assert checkout
    locate = locator(checkout.root, tree.entry)
    if how.folder:
        return lambda name: locate(posixpath.join(how.folder, name)) or locate(name)
    if how.preset or how.pattern or not how.is_hook:
        return locate
    given = set(paths if "{paths}" in how.command else ())

    # Nobody said which folder this hook's script runs its tool in.
    @functools.cache
    def locate_if_sure(name: str) -> str | None:
        path = locate(name)
        is_sure = (
            not path
            or path in given
            or not any(other.endswith(f"/{path}") for other in tree.listing.files)
        )
        return path if is_sure else None

    return locate_if_sure


def _about(
    text: str, kind: Literal["line", "failure"], printed: str, paths: Sequence[str], cwd: str
) -> Message:
    """Makes a message with no line, about the first of `paths` that `printed` names."""
    by_name = {path.removeprefix(f"{cwd}/"): path for path in paths}
    return Message(text, by_name.get(_named_in(printed, list(by_name)), ""), kind=kind)


def crash(how: Invocation, done: Finished, root: str, advice: str = "") -> Refusal:
    """Makes the error for a call whose status says that it did not run to the end."""
    # A formatter's standard output may be the file's text.
    streams = [done.stderr or done.stdout] if how.role == "format" else [done.stdout, done.stderr]
    text = _shortened(plain_text(b"\n".join(filter(None, streams)), root), done.status)
    return Refusal(f"{how.label} ended with status {done.status}:\n{text}{advice}")


def _stop(message: Message, advice: str) -> Unreadable:
    return Unreadable(f"it stopped at this: {with_code(message)}{advice}", message.line or None)


def _named_in(text: str, paths: Sequence[str]) -> str:
    """Gives the path that `text` names first, or an empty one if it names none."""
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
