"""Starts a process on Windows. Only `lintkit.system` imports this, and only there."""

import ctypes
import errno
import os
import re
import subprocess
import sys
import weakref
from collections.abc import Sequence
from ctypes import wintypes
from typing import Any

assert sys.platform == "win32"  # mypy reads no further for the other systems

_CREATE_SUSPENDED = 0x4
_PROCESS_ALL_ACCESS = 0x1F_FFFF
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """Mirrors JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_processes_affinity", ctypes.c_size_t * 4),
        ("priority_scheduling", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class JobProcess(subprocess.Popen[bytes]):
    """Runs a process in a job object, which holds its children too and ends when lintkit does."""

    def __init__(self, command: str | Sequence[str], **options: Any) -> None:
        self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        weakref.finalize(self, _kernel.CloseHandle, self._job)
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        _checked(
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )
        # Suspended, or it could start a child before it is in the job.
        super().__init__(command, creationflags=_CREATE_SUSPENDED, **options)
        handle = wintypes.HANDLE(_kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, self.pid))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._job, handle))
            _checked(ctypes.WinDLL("ntdll").NtResumeProcess(handle) == 0)
        except OSError:
            self.terminate()
            raise
        finally:
            _kernel.CloseHandle(handle)

    def kill(self) -> None:
        _checked(_kernel.TerminateJobObject(self._job, 1))


def _checked(result: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def split_line(line: str) -> list[str]:
    split = ctypes.WinDLL("shell32", use_last_error=True).CommandLineToArgvW
    split.restype = ctypes.POINTER(wintypes.LPWSTR)
    count = ctypes.c_int()
    words = _checked(split(line.strip(), ctypes.byref(count)))
    try:
        return list(words[: count.value])
    finally:
        _kernel.LocalFree(words)


def batch_line(command: Sequence[str]) -> str:
    """Quotes a call of a batch file, for which cmd would take `a&b.md` for two commands."""
    words = []
    for word in (os.path.normpath(command[0]), *command[1:]):
        if re.search(r'["%\r\n]', word):
            raise OSError(errno.EINVAL, f"a batch file cannot safely be given {word!r}")
        # A backslash before the closing quote would escape it for the program behind the file.
        ends_safely = re.sub(r"\\+$", r"\g<0>\g<0>", word)
        words.append(word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{ends_safely}"')
    shell = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return f'"{shell}" /d /v:off /s /c "{" ".join(words)}"'
