"""Holds what differs between Linux, macOS and Windows. No other module asks which one this is."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import stat
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, TextIO

IS_WINDOWS = sys.platform == "win32"
#: Elsewhere, a copy of a process may not be able to run.
HAS_FORK = sys.platform == "linux"
#: Whether files have an executable bit, and anyone may make a symbolic link.
HAS_MODES_AND_LINKS = not IS_WINDOWS
PROGRAM_SUFFIX = ".exe" if IS_WINDOWS else ""

_BATCH_SUFFIXES = (".bat", ".cmd")
# Devices, a drive or a stream, names that lose their last character, and the short name of `.git`.
_NO_WINDOWS_NAME = (
    r'(?i)[<>:"|?*\\\x00-\x1f]|[. ](/|$)|(^|/)(con|prn|aux|nul|com[1-9]|lpt[1-9]|git~1) *([./]|$)'
)

# Programs


def find_program(name: str, search_path: str | None = None) -> str | None:
    """Gives the full name of a program.

    On Windows, `shutil.which` would try the current folder first.
    """
    if not IS_WINDOWS:
        found = shutil.which(name, path=search_path)
        return found and os.path.abspath(found)
    names = [name + suffix for suffix in (".exe", ".com", *_BATCH_SUFFIXES)]
    if os.path.dirname(name):
        candidates = [*names, name]
    else:
        names += ["python.exe"] if name == "python3" else [name] if "." in name else []
        folders = search_path.split(os.pathsep) if search_path is not None else os.get_exec_path()
        candidates = [os.path.join(up.strip('"'), one) for up in folders if up for one in names]
    return next(map(os.path.abspath, filter(os.path.isfile, candidates)), None)


def program_to_start(name: str) -> str:
    """Finds a program for `Popen`, which on Windows would try the current folder before PATH."""
    if not IS_WINDOWS:
        return name
    if found := find_program(name):
        return found
    raise FileNotFoundError(name)


def interpreter_name(name: str) -> str:
    """Gives what to look for when a script's first line has `name`, such as /usr/bin/python3."""
    return os.path.basename(name) if IS_WINDOWS and name.startswith("/") else name


def split_command(line: str) -> list[str]:
    """Splits a command as a build tool here means it. On Windows, a backslash is part of a path."""
    if sys.platform == "win32":
        from lintkit.windows import split_line

        return split_line(line)
    return shlex.split(line)


def longest_command(program: str) -> int:
    """Says how many bytes of file names one command can take, with room for its variables."""
    if sys.platform == "win32":
        return 6_000 if program.lower().endswith(_BATCH_SUFFIXES) else 24_000
    return min(os.sysconf("SC_ARG_MAX"), 2**21) // 2


def as_written(output: bytes, given: bytes) -> bytes:
    """Gives a formatter's text, less the CR that Windows' text mode puts before each LF."""
    if not IS_WINDOWS:
        return output
    if b"\r\n" not in given:
        return output.replace(b"\r\n", b"\n")
    return output if b"\r\r\n" in given else output.replace(b"\r\r\n", b"\r\n")


# Processes


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_fork() -> bool:
    """Tells whether this process can be copied now. Another thread could hold a lock."""
    return HAS_FORK and threading.active_count() == 1


def start_group(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a process in such a way that `kill_group` reaches its children too."""
    if sys.platform == "win32":
        from lintkit.windows import JobProcess, batch_line

        is_batch = command[0].lower().endswith(_BATCH_SUFFIXES)
        return JobProcess(batch_line(command) if is_batch else command, **options)
    return subprocess.Popen(command, start_new_session=True, **options)


def kill_group(process: Any) -> None:
    """Kills a process and its children.

    It is from `start_group`, or is a fork that leads a session.
    """
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def crash_of(status: int) -> str | None:
    """Says what ended a process, unless it chose that status itself."""
    if status < 0:
        return f"signal {-status}"
    # Windows gives the code of the exception. Above those are `exit(-1)` and the like.
    return f"exception 0x{status:X}" if 0x8000_0000 <= status < 0xFFFF_0000 else None


# Files


def try_lock(file: IO[bytes]) -> bool:
    """Locks a file until it is closed, unless another process has. filelock is slow to import."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError, PermissionError:
        return False
    return True


def pip_config_places(environ: Mapping[str, str]) -> tuple[str, list[str], list[str]]:
    """Gives the name of pip's config file, its folders for all users, and those for this one."""
    home = environ.get("USERPROFILE" if IS_WINDOWS else "HOME") or os.path.expanduser("~")

    def folders(variable: str, default: str) -> list[str]:
        listed = (environ.get(variable) or default).split(os.pathsep)
        return [os.path.join(folder, "pip") for folder in listed if folder]

    if IS_WINDOWS:
        return "pip.ini", folders("PROGRAMDATA", ""), [f"{home}\\pip", *folders("APPDATA", "")]
    if sys.platform == "darwin":
        support = "/Library/Application Support"
        shared = folders("XDG_DATA_DIRS", f"/opt/homebrew/share:{support}")
        own = list(filter(os.path.isdir, folders("XDG_DATA_HOME", home + support)))
        personal = own or [f"{home}/.config/pip"]
    else:
        shared = [*folders("XDG_CONFIG_DIRS", "/etc/xdg"), "/etc"]
        personal = folders("XDG_CONFIG_HOME", f"{home}/.config")
    return "pip.conf", shared, [f"{home}/.pip", *personal]


def allows_name(path: str) -> bool:
    """Tells whether a path of git's can be a file here."""
    return not (IS_WINDOWS and re.search(_NO_WINDOWS_NAME, path))


def ignores_case(name: str) -> bool:
    """Tells whether the disk ignores case.

    `name` is a file or folder with a letter in its last part.
    """
    folder, last = os.path.split(name)
    try:
        return os.path.samefile(name, os.path.join(folder, last.swapcase()))
    except OSError:
        return False


def birth_time(name: str) -> int:
    """Gives the time, in nanoseconds, at which a file or folder was created, or 0 if unknown."""
    if IS_WINDOWS:
        return os.stat(name).st_ctime_ns
    # Python has this time on macOS only as a float, and on Linux not at all.
    form = ("-c", "%.9W") if sys.platform == "linux" else ("-f", "%.9FB")
    printed = subprocess.run(["stat", *form, name], capture_output=True, check=False).stdout
    return int(re.sub(rb"\D", b"", printed) or 0)


def relative_name(name: str, start: str = ".") -> str:
    """Gives a relative name with forward slashes. One on another drive stays a full name."""
    with contextlib.suppress(ValueError):
        name = os.path.relpath(name, start)
    return name.replace(os.sep, "/")


def is_link(name: str) -> bool:
    """Tells whether it is a symbolic link or a junction."""
    if sys.platform == "win32" and os.path.lexists(name):
        return os.lstat(name).st_reparse_tag in (
            stat.IO_REPARSE_TAG_SYMLINK,
            stat.IO_REPARSE_TAG_MOUNT_POINT,
        )
    return os.path.islink(name)


def try_symlink(target: str, name: str) -> bool:
    """Makes a link. Gives False on Windows for a user without the privilege."""
    if not IS_WINDOWS:
        os.symlink(target, name)
        return True
    with contextlib.suppress(OSError):
        os.symlink(target.replace("/", os.sep), name)
    return os.path.lexists(name)


def link_or_copy(target: str, name: str) -> None:
    """Shows a file or folder under another name. Only a file is ever copied."""
    if not try_symlink(target, name) and sys.platform == "win32":
        import _winapi

        make = _winapi.CreateJunction if os.path.isdir(target) else shutil.copy2
        make(os.path.normpath(target), name)


def remove(name: str) -> None:
    """Removes a file, a link or a folder, if it is there. It follows no link."""
    if os.path.isdir(name) and not is_link(name):
        shutil.rmtree(name, onerror=lambda step, inner, error: _insist(step, inner, error[1]))
        return
    try:
        os.remove(name)
    except FileNotFoundError, NotADirectoryError:
        pass
    except OSError as error:
        _insist(os.remove, name, error)


def _insist(step: Callable[[str], object], name: str, error: BaseException) -> None:
    """Windows removes nothing that is read-only, as git's objects are."""
    if not IS_WINDOWS or not isinstance(error, PermissionError) or is_link(name):
        raise error
    os.chmod(name, stat.S_IWRITE)
    step(name)


# Standard streams


def encoding_for(stream: TextIO) -> str:
    """Picks a stream's encoding. For a pipe or a file, Windows' default lacks most characters."""
    return "utf-8" if IS_WINDOWS else stream.encoding


def is_broken_pipe(error: OSError) -> bool:
    import errno

    return isinstance(error, BrokenPipeError) or (IS_WINDOWS and error.errno == errno.EINVAL)


def terminal_has_colour() -> bool:
    """Tells whether colours work.

    Windows' old console prints the codes; newer ones set a variable.
    """
    return not IS_WINDOWS or not os.environ.keys().isdisjoint(
        ("WT_SESSION", "TERM_PROGRAM", "TERM")
    )
