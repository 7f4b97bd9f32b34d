"""Keeps, of what tools said of the change, what they did not say of its bases."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from lintkit.attribution.messages import new_messages, on_changed_lines, words
from lintkit.checkout.tree import Tree
from lintkit.engine.commands.before import Before
from lintkit.engine.commands.executor import Calls
from lintkit.model.check import File
from lintkit.model.errors import Unfinished, Unreadable
from lintkit.model.findings import Finding
from lintkit.tools.contract import Depends, Leftover, Output, Tool

_ALSO_FAILS = "\nIt fails on the base too, but gives no place, so nothing counts as old."
_PASSED_BEFORE = "It fails now and passes on the base, though it has no new message:"
_MOST_LISTED = 20


def drop_old(
    outputs: Mapping[Tool, Output], calls: Calls, tree: Tree, befores: Sequence[Before]
) -> None:
    """Takes from `outputs` what any base had too."""
    said = {tool: list(output.messages) for tool, output in outputs.items() if _fails(output)}
    failed_before: set[Tool] = set()
    for before in befores:
        failed_before.update(
            tool for tool, old in _drop_base(outputs, calls, tree, before) if _fails(old)
        )
    for tool, messages in said.items():
        # The base's warnings do not explain why it fails now.
        if not _fails(outputs[tool]) and tool not in failed_before:
            listed = "".join(
                f"\n{one.path}:{one.line}: {one.message}" for one in messages[:_MOST_LISTED]
            )
            outputs[tool].complaints.append(Finding(tool.name, "", 0, 0, _PASSED_BEFORE + listed))


def _fails(output: Output) -> bool:
    has_error = any(message.level == "error" for message in output.messages)
    return has_error or bool(output.complaints or output.leftovers or output.refusals)


def _drop_base(
    outputs: Mapping[Tool, Output], calls: Calls, tree: Tree, before: Before
) -> Iterator[tuple[Tool, Output]]:
    """Yields each run on the base, once its messages are taken from `outputs`."""
    wanted = {}
    for tool, output in outputs.items():
        has_said = output.messages or output.complaints or output.leftovers
        if has_said and tool.tells_old_from_new():
            named = {message.path for message in output.messages}
            is_placed = not output.complaints and not output.leftovers and named <= set(calls[tool])
            is_by_file = is_placed and tool.depends() is Depends.FILE
            wanted[tool] = sorted(named) if is_by_file else calls[tool]
    earlier = {tool: before.earlier(tool, paths) for tool, paths in wanted.items()}
    for tool, old in before.run(earlier).items():
        _drop(outputs[tool], old, tree, before)
        yield tool, old

    # A new file can bring to light the old problems of one that it imports or includes.
    unnamed = {}
    for tool in wanted:
        paths = {message.path for message in outputs[tool].messages}.difference(wanted[tool])
        if covered := sorted(path for path in paths if tree.entry(path) and tool.covers(path)):
            unnamed[tool] = before.earlier(tool, covered)
    for tool, old in before.run(unnamed).items():
        named_now = [message for message in old.messages if message.path in unnamed[tool]]
        _drop(outputs[tool], Output(messages=named_now), tree, before)
        yield tool, old
    for tool in wanted:
        yield tool, _drop_moved(tool, outputs[tool], calls[tool], tree, before)


def _drop_moved(
    tool: Tool, output: Output, paths: Sequence[str], tree: Tree, before: Before
) -> Output:
    old = Output()
    has = _by_path(output)
    sources = {path: before.base.sources(path, tool) for path in has if path}
    if named := sorted({source.path for found in sources.values() for source in found}):
        old = before.run({tool: before.earlier(tool, paths) if tool.is_project_wide else named})[
            tool
        ]
        had = _by_path(old)
        for path, found in sources.items():
            for source in found:
                has[path] = new_messages(
                    has[path], File(path, tree.content(path)), had[source.path], source
                )
        output.messages = [message for messages in has.values() for message in messages]
    return old


def _drop(output: Output, old: Output, tree: Tree, before: Before) -> None:
    output.refusals |= {
        path if tree.entry(path) else "": Unfinished(f"on the base: {error}")
        for path, error in old.refusals.items()
        if isinstance(error, Unfinished)
    }
    had, has = _by_path(old), _by_path(output)
    output.messages = []
    for path, messages in has.items():
        earlier = before.base.earlier_path(path) if path else ""
        if earlier is not None and (earlier in had or earlier in old.refusals):
            file = File(path, tree.content(path) if path else b"")
            base = File(earlier, before.tree.content(earlier) if path else b"")
            if isinstance(old.refusals.get(earlier), Unreadable):
                messages = on_changed_lines(messages, file, base)
            else:
                messages = new_messages(messages, file, had[earlier], base)
        output.messages += messages

    leftovers = [*old.leftovers, *following_lines(old.messages)] if output.leftovers else ()
    printed = {words(line) for leftover in leftovers for line in leftover.lines}
    output.leftovers = [
        one for one in output.leftovers if not printed.issuperset(map(words, one.lines))
    ]
    if old.complaints:
        output.complaints = [
            replace(one, message=one.message.removesuffix(_ALSO_FAILS) + _ALSO_FAILS)
            for one in output.complaints
        ]


def following_lines(messages: Iterable[Finding]) -> Iterator[Leftover]:
    """What was printed after each message, which may be another failure."""
    for one in messages:
        if one.level == "error" and (lines := one.message.split("\n")[1:]):
            text = f"{one.path}:{one.line}: {one.message}"
            yield Leftover(tuple(lines), Finding(one.check, "", 0, 0, text))


def _by_path(output: Output) -> dict[str, list[Finding]]:
    by_path = collections.defaultdict(list)
    for message in output.messages:
        by_path[message.path].append(message)
    return by_path


def findings_of(tool: Tool, output: Output) -> list[Finding]:
    findings = list(output.messages)
    if not any(one.level == "error" for one in findings):
        findings += [leftover.finding for leftover in output.leftovers]
    findings += output.complaints
    # Line 0 means the whole file, but a report can only point at a line.
    findings = [
        replace(one, line=1, end_line=1) if one.path and not one.line else one for one in findings
    ]
    return (
        findings if tool.level == "error" else [replace(one, level="warning") for one in findings]
    )
