"""Remembers outputs and fixes, in a run and between runs. A fault here costs only time."""

import contextlib
import functools
import hashlib
import os
import threading
import time
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import cast
lazy import sqlite3

import msgspec

#: What the runs of one command share, as the checks before and after a fix do.
type Memory = dict[bytes, object]

#: Past this, the half that was used longest ago is dropped. It holds about 1.5 million verdicts.
SIZE_LIMIT = 128 * 2**20
_LARGEST_VERDICT = 4 * 2**20
_KEYS_PER_QUERY = 900
_DAY = 86400
# These are packages at the top. `tools/hooks` has the name of one, and does decide verdicts.
_DECIDE_NO_VERDICT = {"adopt", "cli", "debt", "editor", "github", "hooks", "report", "selection"}
_READING_OWN_CODE = threading.Lock()  # so that two threads do not both read it
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS verdicts (
        key BLOB PRIMARY KEY, verdict BLOB NOT NULL, sum INTEGER NOT NULL, used INTEGER NOT NULL
    ) WITHOUT ROWID
"""


def key_of(*parts: str) -> bytes:
    """Makes the key of a value that `parts` decide."""
    text = "\0".join(parts).encode(errors="surrogatepass")
    return hashlib.blake2b(text, digest_size=16).digest()


class Cache:
    """Holds what this run has worked out, and writes the part that lasts when it is closed."""

    def __init__(self, folder: str | None, memory: Memory | None = None) -> None:
        """With no `folder`, nothing is read from the disk or written to it."""
        self._folder = folder
        self._memory = {} if memory is None else memory
        self._known = dict(self._memory)
        self._fresh: dict[bytes, object] = {}

    def load(self, keys: Sequence[bytes], kind: type[object]) -> None:
        """Fetches what earlier runs left under `keys`, for `get` to find."""
        if self._folder and (
            wanted := {_stored(self._folder, key): key for key in keys if key not in self._known}
        ):
            found = load(self._folder, list(wanted), kind)
            self._known.update((wanted[key], value) for key, value in found.items())

    def get[T](self, key: bytes, kind: type[T]) -> T | None:
        """Gives the value that was loaded or put under `key`. Nobody may change it."""
        return cast("T | None", self._known.get(key))

    def put(self, key: bytes, value: object, lasts: bool) -> None:
        """Keeps `value` for this run, and if it `lasts`, for later ones."""
        self._known[key] = value
        if lasts:
            self._fresh[key] = value

    def pass_on(self, key: bytes) -> None:
        """Keeps a value that does not last for the next run of the same command."""
        self._memory[key] = self._known[key]

    def close(self) -> None:
        """Writes the new values that last."""
        if self._folder and self._fresh:
            fresh = self._fresh.copy().items()
            store(self._folder, {_stored(self._folder, key): value for key, value in fresh})


def _stored(folder: str, key: bytes) -> bytes:
    """Gives the key on the disk, where another lintkit's values must not be found."""
    with _READING_OWN_CODE:
        return _own_code(folder) + key


@functools.cache
def _own_code(folder: str) -> bytes:
    """Sums up lintkit's code. A new install of the same code, as in CI, gives the same sum."""
    files = list(_files_below(os.path.dirname(__file__), _DECIDE_NO_VERDICT))
    # Reading them all would add a twentieth to a quick check, so the sum is cached too.
    key = key_of(*(f"{one.path} {one.stat().st_size} {one.stat().st_mtime_ns}" for one in files))
    if known := load(folder, [key], bytes):
        return known[key]
    digest = hashlib.blake2b(digest_size=8)
    for entry in files:
        with open(entry, "rb", buffering=0) as file:
            digest.update(file.read())
    store(folder, {key: digest.digest()})
    return digest.digest()


def _files_below(folder: str, left_out: Collection[str] = ()) -> Iterator[os.DirEntry[str]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not entry.is_dir():
            yield entry
        elif entry.name != "__pycache__" and entry.name not in left_out:
            yield from _files_below(entry.path)


def database_path(folder: str) -> str:
    return os.path.join(folder, "verdicts.sqlite3")


def load[T](folder: str, keys: Sequence[bytes], kind: type[T]) -> dict[bytes, T]:
    found = {}
    decode = functools.cache(msgspec.msgpack.Decoder(kind).decode)
    today = int(time.time()) // _DAY
    stale = []
    with _tolerating_faults(folder), contextlib.closing(_connect(folder)) as database, database:
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[start : start + _KEYS_PER_QUERY]
            query = f"SELECT * FROM verdicts WHERE key IN ({','.join('?' * len(some))})"
            for key, verdict, checksum, used in database.execute(query, some):
                # SQLite does not notice a damaged value.
                if isinstance(verdict, bytes) and checksum == zlib.crc32(key + verdict):
                    found[key] = decode(verdict)
                    if used != today:
                        stale.append((today, key))
        if stale:
            database.executemany("UPDATE verdicts SET used = ? WHERE key = ?", stale)
    return found


def store(folder: str, verdicts: Mapping[bytes, object]) -> None:
    today = int(time.time()) // _DAY
    rows = []
    for key, verdict in verdicts.items():
        with contextlib.suppress(UnicodeEncodeError):  # a file name that is not UTF-8
            packed = msgspec.msgpack.encode(verdict)
            if len(packed) <= _LARGEST_VERDICT:
                rows.append((key, packed, zlib.crc32(key + packed), today))
    with _tolerating_faults(folder), contextlib.closing(_connect(folder)) as database, database:
        database.executemany("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", rows)
        while _size(database) > SIZE_LIMIT:
            database.execute(
                "DELETE FROM verdicts WHERE key IN (SELECT key FROM verdicts ORDER BY used "
                "LIMIT (SELECT count(*) / 2 + 1 FROM verdicts))"
            )


def _size(database: sqlite3.Connection) -> int:
    pages, free, page_size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * page_size)


def _connect(folder: str) -> sqlite3.Connection:
    os.makedirs(folder, exist_ok=True)
    database = sqlite3.connect(database_path(folder), timeout=1)
    database.execute("PRAGMA synchronous = OFF")
    database.execute(_SCHEMA)
    return database


@contextlib.contextmanager
def _tolerating_faults(folder: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        # The subclasses of DatabaseError mean busy, full or read-only. It alone means damaged.
        if type(error) in (sqlite3.DatabaseError, UnicodeDecodeError):
            with contextlib.suppress(OSError):
                os.remove(database_path(folder))
