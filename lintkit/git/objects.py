"""Reads git objects through one `git cat-file --batch` process."""

import hashlib
import os
import subprocess
import threading
from collections.abc import Callable
from typing import NamedTuple

from lintkit.model.errors import LintkitError

#: GitHub takes no larger file, so no source that is meant to be shared is larger.
READ_LIMIT = 100 * 2**20
#: As much of a file as git looks at to tell whether it is binary.
HEAD_SIZE = 8000
# Each of a dozen hooks and rules reads the changed files, so this many bytes are kept.
_MOST_KEPT = 16 * 2**20


class Object(NamedTuple):
    id: str
    size: int
    content: bytes  # only the first `HEAD_SIZE` bytes, if `size` is past the limit


def blob_id(content: bytes, hash_name: str) -> str:
    return hashlib.new(hash_name, b"blob %d\0%b" % (len(content), content)).hexdigest()


class Objects:
    def __init__(self, start: Callable[[], subprocess.Popen[bytes]]) -> None:
        self._start = start
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._kept: dict[str, Object] = {}
        self._room = _MOST_KEPT

    def read(self, name: str, limit: int = READ_LIMIT) -> Object | None:
        if "\n" in name:
            return None
        with self._lock:
            if (found := self._kept.get(name)) and found.size <= limit:
                return found
            if self._process is None:
                self._process = self._start()
            try:
                found = _exchange(self._process, name, limit)
            except EOFError, BrokenPipeError:
                reason = os.fsdecode(self._process.communicate()[1]).strip()
                self._process = None
                raise LintkitError(f"git cannot read {name}: {reason}") from None
            if found and found.id == name and found.size <= min(limit, _MOST_KEPT):
                if found.size > self._room:
                    self._kept, self._room = {}, _MOST_KEPT
                self._kept[name] = found
                self._room -= found.size
            return found

    def close(self) -> None:
        with self._lock:
            if self._process:
                self._process.communicate()
                self._process = None


def _exchange(process: subprocess.Popen[bytes], name: str, limit: int) -> Object | None:
    assert process.stdin and process.stdout
    process.stdin.write(os.fsencode(name) + b"\n")
    process.stdin.flush()
    header = process.stdout.readline().split()
    if not header:
        raise EOFError
    if not header[-1].isdigit():  # "missing" or "ambiguous"
        return None
    size = int(header[-1])
    content = process.stdout.read(size if size <= limit else min(size, HEAD_SIZE))
    unread = size + 1 - len(content)
    while unread:
        if not (passed := len(process.stdout.read(min(unread, 2**20)))):
            raise EOFError
        unread -= passed
    return Object(header[0].decode(), size, content)
