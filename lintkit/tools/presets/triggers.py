"""Tells which files a stock hook could object to, so that it need not be started for the rest."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Upstream(NamedTuple):
    """Describes a repository of stock hooks."""

    #: Its name on GitHub.
    repository: str
    #: Its name on PyPI, if it is there.
    package: str
    #: Matches the names of its programs.
    programs: str
    #: The releases that the triggers were compared with (benchmarks/triggers.py): tag and commit.
    releases: dict[str, str]


UPSTREAMS = (
    Upstream(
        "Lucas-C/pre-commit-hooks",
        "",
        "(forbid|remove)_.*",
        {
            "v1.5.1": "12885e376b93",
            "v1.5.4": "762c66ea9684",
            "v1.5.5": "a30f0d816e50",
        },
    ),
    Upstream(
        "sirosen/texthooks",
        "texthooks",
        "fix-(ligatures|smartquotes)",
        {
            "0.6.8": "c1a669453f31",
            "0.7.1": "869eecde9a62",
        },
    ),
    Upstream(
        "adamchainz/blacken-docs",
        "blacken-docs",
        "blacken-docs",
        {
            "1.16.0": "960ead214cd1",
            "1.18.0": "f4606c7c5f34",
            "1.19.1": "0bc601e0cc77",
            "1.20.0": "fda77690955e",
        },
    ),
    Upstream(
        "pre-commit/pre-commit-hooks",
        "pre-commit-hooks",
        ".*",
        {
            "v3.2.0": "e1668fe86af3",
            "v3.4.0": "6e2418c5521b",
            "v4.0.1": "38b88246ccc5",
            "v4.1.0": "8fe62d14e0b4",
            "v4.2.0": "db7346d375ed",
            "v4.3.0": "3298ddab3c13",
            "v4.4.0": "f71fa2c1f9cf",
            "v4.5.0": "c4a0b883114b",
            "v4.6.0": "2c9f875913ee",
            "v5.0.0": "cef0300fd0fc",
            "v6.0.0": "3e8a8703264a",
        },
    ),
)


class _Trigger(NamedTuple):
    """Says what a file must hold for a hook to object to it."""

    #: Matches the arguments, joined by spaces, with which that is so.
    args: str
    fires: Callable[[bytes], object]


def _holds(*needles: bytes) -> Callable[[bytes], bool]:
    return lambda text: any(needle in text for needle in needles)


_BOM = _Trigger("", lambda text: text.startswith(b"\xef\xbb\xbf"))
_NOT_ASCII = _Trigger("", lambda text: not text.isascii())
_TRIGGERS = {
    "blacken-docs": _Trigger(
        "", lambda text: not text.isascii() or _holds(b"```", b"::", b"\\begin")(text)
    ),
    "check-added-large-files": _Trigger(
        r"(--maxkb[= ]([5-9]|[1-9]\d+)\d\d)?", lambda text: len(text) > 500 * 1024
    ),
    "check-byte-order-marker": _BOM,
    "check-merge-conflict": _Trigger("(--assume-in-merge)?", _holds(b"<" * 7, b"=" * 7, b">" * 7)),
    "check-shebang-scripts-are-executable": _Trigger("", lambda text: text.startswith(b"#!")),
    "detect-private-key": _Trigger("", _holds(b"BEGIN ", b"PuTTY")),
    "end-of-file-fixer": _Trigger("", lambda text: not re.fullmatch(rb"[^\r\n]\n", text[-2:])),
    "fix-byte-order-marker": _BOM,
    "fix-ligatures": _NOT_ASCII,
    "fix-smartquotes": _NOT_ASCII,
    "forbid_crlf": _Trigger("", _holds(b"\r")),
    "forbid_tabs": _Trigger("", _holds(b"\t")),
    "mixed-line-ending": _Trigger("((--fix[= ]|-f ?)(auto|no|lf))?", _holds(b"\r")),
    "remove_crlf": _Trigger("", _holds(b"\r")),
    "remove_tabs": _Trigger(r"--whitespaces-count[= ]\d+", _holds(b"\t")),
    "trailing-whitespace-fixer": _Trigger(
        r"(--markdown-linebreak-ext[= ][\w,.*]+)?",
        lambda text: _holds(b" \n", b"\t\n", b"\r", b"\v", b"\f")(text + b"\n"),
    ),
}


def trigger_for(command: Sequence[str], release: Sequence[str]) -> Callable[[bytes], object] | None:
    """Gives a test that is true of every text which the hook objects to, if one is known."""
    trigger = _TRIGGERS.get(command[0])
    if trigger and re.fullmatch(trigger.args, " ".join(command[1:])):
        return trigger.fires if is_compared(command, release) else None
    return None


def is_upstream(command: Sequence[str], release: Sequence[str]) -> bool:
    """Tells whether the hook's program comes from its makers, and not from a fork."""
    return _revision(upstream_of(command[0]), release) is not None


def is_compared(command: Sequence[str], release: Sequence[str]) -> bool:
    """Tells whether the hook is of a release that the triggers were compared with."""
    upstream = upstream_of(command[0])
    revision = (_revision(upstream, release) or "").removeprefix("v")
    return any(
        revision == tag.removeprefix("v") or revision.startswith(commit)
        for tag, commit in upstream.releases.items()
    )


def upstream_of(program: str) -> Upstream:
    """Gives the repository of a stock hook's program."""
    return next(one for one in UPSTREAMS if re.fullmatch(one.programs, program))


def _revision(upstream: Upstream, release: Sequence[str]) -> str | None:
    """Gives the revision or the pinned version, which may be empty. It is None for a fork."""
    repository, revision, *packages = release
    if re.fullmatch(rf"(?i)(.*[/@])?github\.com[:/]{upstream.repository}(\.git)?/?", repository):
        return revision
    name = upstream.package.replace("-", "[-_.]")
    found = (re.fullmatch(rf"(?i){name}(?:==(\S+)|[<>~!][^@]*)?", one) for one in packages if name)
    return next((one[1] or "" for one in found if one), None)
