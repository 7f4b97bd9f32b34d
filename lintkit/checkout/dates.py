"""Gives out the times of change that files have in the private checkout.

Tools go by them in three ways. make and cargo rebuild what is older than its source, so a write is
dated now. jupytext copies the newer file of a pair over the older, so dates never go back. mypy and
Python's byte code take a file for unchanged if it has the same size and the same whole second.
"""

import os
import time

from msgspec import Struct, field

_SECOND = 10**9
#: The least time between two dates. It is more than a float of seconds can tell apart.
_STEP = 10_000


def _moments_ago() -> int:
    """Gives a time that git knows to be older than its index, and that any disk can store."""
    return (time.time_ns() // (2 * _SECOND) - 1) * 2 * _SECOND


class Dates(Struct):
    """Gives out dates, in nanoseconds, and remembers them from run to run."""

    #: The date of the files that the checkout was first filled with.
    first: int = field(default_factory=_moments_ago)
    later: dict[str, int] = {}
    last: int = 0
    #: By size and path, the content that each file has had in the second of `last`.
    contents: dict[str, str] = {}

    def of(self, path: str) -> int:
        """Gives the date that `path` has unless a tool wrote to it."""
        return self.later.get(path, self.first)

    def give_first(self, name: str) -> None:
        """Dates the file `name` as one of the first filling."""
        os.utime(name, ns=(self.first, self.first))

    def give_next(self, name: str, path: str, content_id: str) -> None:
        """Dates the file `name` after every other."""
        size = os.lstat(name).st_size
        date = max(time.time_ns(), self.last + _STEP)
        has_had_other = self.contents.get(f"{size} {path}", content_id) != content_id
        if has_had_other and date // _SECOND == self.last // _SECOND:
            date = (date // _SECOND + 1) * _SECOND
        os.utime(name, ns=(date, date))
        self.later[path] = os.lstat(name).st_mtime_ns  # as exactly as the disk stores it
        self._note(path, size, date, content_id)

    def note_write(self, name: str, path: str) -> None:
        """Takes in the date of what a tool wrote to `name`, which other tools may remember."""
        try:
            status = os.lstat(name)
        except OSError:
            return
        if self.of(path) != status.st_mtime_ns <= time.time_ns():
            self._note(path, status.st_size, status.st_mtime_ns, "")

    def holds_for(self, name: str, path: str) -> bool:
        """Tells whether the file `name` still has the date that it was given."""
        try:
            return os.lstat(name).st_mtime_ns == self.of(path)
        except OSError:
            return False

    def recent(self) -> list[str]:
        """Lists the paths that a tool could now write to within the second of their date."""
        since = _moments_ago()
        return [path for path, date in self.later.items() if date >= since]

    def _note(self, path: str, size: int, date: int, content_id: str) -> None:
        if date // _SECOND > self.last // _SECOND:
            self.contents.clear()
        self.last = max(self.last, date)
        if date // _SECOND == self.last // _SECOND:
            self.contents[f"{size} {path}"] = content_id
