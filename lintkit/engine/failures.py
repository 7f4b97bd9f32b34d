"""Turns what went wrong in a check into a line of the report."""

from lintkit.git.objects import HEAD_SIZE
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import LintkitError, Refusal, SetupError
from lintkit.model.findings import Failure
from lintkit.model.paths import some_of

_TEXT = bytes([0, 9, 10, 12, 13, *range(32, 256)])


def failure(check: str, path: str | None, error: Exception) -> Failure:
    """Says that `check` could not judge `path`, or anything if that is None."""
    error = as_error(error)
    if isinstance(error, SetupError):
        return Failure(check, error.path, str(error))
    return Failure(check, path, str(error), error.line if isinstance(error, Refusal) else None)


def as_error(error: Exception) -> LintkitError:
    """Gives any exception words that a user can act on."""
    if isinstance(error, LintkitError):
        return error
    if isinstance(error, OSError):
        return LintkitError(str(error))
    return LintkitError(f"lintkit crashed on it, which is a bug in lintkit: {error!r}")


def refuse_stray_nul(snapshot: Snapshot, path: str) -> None:
    """Raises `Refusal` for a file that git takes for binary only because of a stray NUL."""
    start = (snapshot.read(path) or b"")[:HEAD_SIZE]
    if 0 < 8 * start.count(b"\0") <= len(start) and not start.translate(None, _TEXT):
        raise Refusal(
            "it is text with a NUL byte in it, so git takes it for binary. Write the byte as an "
            "escape, or exclude the file.",
            start.count(b"\n", 0, start.index(b"\0")) + 1,
        )


def once_for_each_cause(failures: list[Failure]) -> list[Failure]:
    """Merges the failures that differ only in their file, as those of a broken tool do."""
    by_cause: dict[tuple[str, str], list[Failure]] = {}
    for one in failures:
        cause = one.message.replace(one.path, "") if one.path else one.message
        by_cause.setdefault((one.check, f"{cause}{one.line and one.path}"), []).append(one)
    merged = []
    for first, *others in by_cause.values():
        paths = [one.path for one in others if one.path]
        also = f"\nThe same for {some_of(paths)}." if paths else ""
        merged.append(Failure(first.check, first.path, first.message + also, first.line))
    return merged
