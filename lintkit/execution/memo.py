"""Keeps small, slow answers on the disk between runs, as Python keeps bytecode."""

import contextlib
import os
import zlib
from collections.abc import Callable

from lintkit.execution.folders import cache_folder

_SLOTS = 1024  # bounds the folder's size: an answer may take the place of another


def remembered(question: str, work_out: Callable[[], str]) -> str:
    """The answer that `work_out` gives, which `question` must fully decide."""
    asked = ascii(question).encode()
    path = os.path.join(cache_folder(), "memos", str(zlib.crc32(asked) % _SLOTS))
    with contextlib.suppress(OSError), open(path, "rb") as file:
        record = file.read()
        answer = record.split(b"\n", 2)[-1]
        if record == _record(asked, answer):  # not damaged, half written or another's
            return answer.decode()
    answer = work_out().encode()
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as draft:
            draft.write(_record(asked, answer))
    return answer.decode()


def _record(asked: bytes, answer: bytes) -> bytes:
    return b"%b\n%d\n%b" % (asked, zlib.crc32(answer), answer)
