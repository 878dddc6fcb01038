"""Keeps results between runs, in one SQLite file. Whatever goes wrong with it costs only time."""

import os
import sqlite3
import threading
import time
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from jiaodui.errors import describe
from jiaodui.messages import tr
from jiaodui.runtime.build import cache_folder

FILE_NAME = "results-1.sqlite3"
"""The number is the format's version."""
MOST_BYTES = 128 << 20
_KEY_BYTES = 16
_WRITE_EVERY = 200
_WAIT_SECONDS = 3
_SECONDS_A_DAY = 86_400
_SCHEMA = "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB, sum INT, day INT) WITHOUT ROWID"
_FORGET_OLDEST_QUARTER = """DELETE FROM results WHERE key IN
    (SELECT key FROM results ORDER BY day LIMIT (SELECT count(*) / 4 + 1 FROM results))"""
_BYTES_USED = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, None)


def results_folder() -> Path:
    return Path(os.environ.get("JIAODUI_RESULTS") or cache_folder() / "results")


def _today() -> int:
    return int(time.time()) // _SECONDS_A_DAY


class DiskCache:
    """One may serve many threads, and many processes may share its file."""

    def __init__(self, folder: Path, origin: bytes) -> None:
        """`origin` is a digest of what makes the results. Those of another origin are never given."""
        self._path, self._origin = folder / FILE_NAME, origin
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._unwritten: dict[bytes, bytes] = {}
        self._usable, self._renewed = True, False

    def _own(self, key: bytes) -> bytes:
        return blake2b(self._origin + key, digest_size=_KEY_BYTES).digest()

    def get(self, key: bytes) -> bytes | None:
        key = self._own(key)
        with self._guarded():
            rows = self._usable and self._open().execute("SELECT value, sum, day FROM results WHERE key = ?", [key])
            for value, checksum, day in rows.fetchall() if rows else ():
                # SQLite notices damage to its own structure, but not to a value.
                if isinstance(value, bytes) and zlib.crc32(key + value) == checksum:
                    if day != _today():
                        self._write_later(key, value)
                    return value
        return None

    def put(self, key: bytes, value: bytes) -> None:
        with self._lock:
            self._write_later(self._own(key), value)

    def _write_later(self, key: bytes, value: bytes) -> None:
        self._unwritten[key] = value
        if len(self._unwritten) >= _WRITE_EVERY:
            self.flush()

    def flush(self) -> None:
        with self._guarded():
            rows = [(key, value, zlib.crc32(key + value), _today()) for key, value in self._unwritten.items()]
            self._unwritten = {}
            if rows and self._usable:
                with self._open() as connection:
                    connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)
                    if connection.execute(_BYTES_USED).fetchone()[0] > MOST_BYTES:
                        connection.execute(_FORGET_OLDEST_QUARTER)

    def close(self) -> None:
        with self._lock:
            self.flush()
            self._usable = False
            self._disconnect()

    def _open(self) -> sqlite3.Connection:
        if not self._connection:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, _WAIT_SECONDS, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = OFF")
            self._connection.execute(_SCHEMA)
        return self._connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A damaged file is begun anew, once. After any other failure the run goes on without it."""
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                self._disconnect()
                code = getattr(error, "sqlite_errorcode", None)
                if not self._renewed and not isinstance(error, OSError) and (code and code & 0xFF) in _DAMAGED:
                    self._renewed = True
                    with suppress(OSError):
                        self._path.unlink()
                    return
                self._usable = False
                problem = tr("results are not remembered in {path}: {reason}", path=self._path, reason=describe(error))
                warnings.warn(problem, stacklevel=1)
