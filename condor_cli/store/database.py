"""The connection to a state folder's queue, and its transactions."""

import fcntl
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from condor_cli.errors import Hint, UserError
from condor_cli.files import try_lock

FORMAT_VERSION = 2
FILE_NAME = "queue.db"
# For `x IN`: the members of one parameter that is a JSON list, which may have any length.
LISTED = "(SELECT value FROM json_each(?))"

# Writers queue on a lock of their own, so SQLite only ever waits for a checkpoint or a recovery.
_BUSY_SECONDS = 600
_SILENT_SECONDS = 3  # then a writer that waits says for whom
_TRY_PAUSE = 0.001
_SIGNATURE_BYTES = 64
_OLDEST_SQLITE = (3, 24)
_WAL_BYTES_KEPT = 16 << 20
_WAL_BYTES_LEFT = 1 << 20  # when no runner stays; each MiB adds half a millisecond to a command
# SQLITE_ERROR. Our statements are sound, so one that fails has met a schema that is not ours.
_STATEMENT_FAILED = 1
# The same failures by their wording, as Python 3.10 does not give SQLite's error code.
_SIGNS_OF_DAMAGE = ("no such", " column", "already exists", "malformed", "file format", "ON CONF")


class StoreError(UserError):
    """The queue could not be read or written, through no fault of any one job."""


class BusyError(StoreError):
    """Another process has kept the write lock for longer than the caller would wait."""


class Database:
    """A connection to queue.db. `revision` changes whenever what was read may be out of date."""

    def __init__(
        self,
        folder: str,
        may_migrate: Callable[[int], bool] = lambda found: True,
        warn: Callable[[Hint], object] = lambda hint: None,
    ) -> None:
        self._warn = warn
        self.path = os.path.join(folder, FILE_NAME)
        self.revision = 0
        self.on_rollback: list[Callable[[], object]] = []
        with ExitStack() as opened:
            self._lock = os.open(os.path.join(folder, "write.lock"), os.O_RDWR | os.O_CREAT, 0o600)
            opened.callback(os.close, self._lock)
            try:
                self._connection = sqlite3.connect(
                    self.path, timeout=_BUSY_SECONDS, isolation_level=None
                )
            except (sqlite3.Error, UnicodeDecodeError) as error:
                raise self._explain(error) from error
            opened.callback(self._connection.close)
            _require_sqlite(self._connection)
            self.execute("PRAGMA synchronous = FULL")
            self.execute("PRAGMA fullfsync = ON")  # on macOS, fsync stops at the drive's cache
            self.execute(f"PRAGMA journal_size_limit = {_WAL_BYTES_KEPT}")
            if self.scalar("PRAGMA user_version") != FORMAT_VERSION:
                from condor_cli.store.migrations import migrate

                migrate(self, FORMAT_VERSION, allowed=may_migrate)
            self._opened = opened.pop_all()

    def close(self) -> None:
        """Close, but leave the WAL files: on a full disk, a reader could not make them again.

        SQLite deletes them as its last connection closes, unless that one is read-only.
        """
        from urllib.parse import quote

        with ExitStack() as last:
            with suppress(sqlite3.Error, UnicodeDecodeError):
                uri = f"file:{quote(os.fsencode(self.path))}?mode=ro"
                reader = sqlite3.connect(uri, uri=True)
                last.callback(reader.close)
                reader.execute("PRAGMA user_version").fetchall()
            self._opened.close()

    def empty_wal(self) -> None:
        """Move a long write-ahead log into the database, unless that would mean waiting.

        The first process to open the database reads the whole log, and only adds to it.
        """
        with suppress(OSError, StoreError):
            if os.path.getsize(self.path + "-wal") > _WAL_BYTES_LEFT:
                self.execute("PRAGMA busy_timeout = 0")
                try:
                    self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    self.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def check_format(self) -> None:
        if self.scalar("PRAGMA user_version") != FORMAT_VERSION:
            raise StoreError(f"{self.path} has been taken to the format of another release.")

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, parameters)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise self._explain(error) from error

    def executemany(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise self._explain(error) from error

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise self._explain(error) from error

    def scalar(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One snapshot. Keep it short and never print inside it: it holds back checkpoints."""
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()

    @contextmanager
    def exclusive(self, patience: float | None = None) -> Iterator[None]:
        """Be the only writer. With `patience`, raise BusyError after so many seconds."""
        if self._connection.in_transaction:
            raise RuntimeError("transactions do not nest")
        if not try_lock(self._lock):
            self._await_lock(patience)
        try:
            self._sign_lock()
            yield
        finally:
            fcntl.flock(self._lock, fcntl.LOCK_UN)

    def _await_lock(self, patience: float | None) -> None:
        if patience is not None:
            deadline = time.monotonic() + patience
            while not try_lock(self._lock):
                if time.monotonic() > deadline:
                    cause, _, remedy = self._waiting_hint()
                    raise BusyError(f"gave up {cause}", remedy=remedy)
                time.sleep(_TRY_PAUSE)
            return
        timer = threading.Timer(_SILENT_SECONDS, lambda: self._warn(self._waiting_hint()))
        with suppress(RuntimeError):  # at the limit of processes
            timer.start()
        try:
            # Unlike SQLite's busy handler, the kernel wakes a waiter at once.
            fcntl.flock(self._lock, fcntl.LOCK_EX)
        finally:
            timer.cancel()

    def _sign_lock(self) -> None:
        """Let those who wait see for whom."""
        signature = os.fsencode(f"{os.getpid()} {os.path.basename(sys.argv[0])}")
        signature = signature[:_SIGNATURE_BYTES].ljust(_SIGNATURE_BYTES)
        with suppress(OSError):
            if os.pread(self._lock, _SIGNATURE_BYTES, 0) != signature:
                os.pwrite(self._lock, signature, 0)

    def _waiting_hint(self) -> Hint:
        pid, _, name = os.fsdecode(os.pread(self._lock, _SIGNATURE_BYTES, 0)).strip().partition(" ")
        name = "the runner" if name == "-c" else name
        return Hint(
            f"waiting for process {pid} ({name}), which has the queue's write lock.",
            remedy=f"If it is stopped (Ctrl-Z), resume it (fg, or kill -CONT {pid}) or end it.",
        )

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[None]:
        """One transaction, inside `exclusive`.

        One that is not `durable` skips the fsync: a power cut may undo it, unless a durable one
        followed.
        """
        if not durable:
            self.execute("PRAGMA synchronous = NORMAL")
        self.revision += 1
        try:
            self.execute("BEGIN IMMEDIATE")
            yield
            self.execute("COMMIT")
        except BaseException:
            self._connection.rollback()
            self._rolled_back()
            raise
        finally:
            self.revision += 1
            if not durable:
                self.execute("PRAGMA synchronous = FULL")

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        self.execute("SAVEPOINT part")
        try:
            yield
        except BaseException:
            # After a full disk, SQLite has already undone the whole transaction.
            if self._connection.in_transaction:
                self.execute("ROLLBACK TO part")
                self.execute("RELEASE part")
            self._rolled_back()
            raise
        self.execute("RELEASE part")

    def counter(self, name: str) -> int:
        value = self.scalar("SELECT value FROM counters WHERE name = ?", (name,))
        if not isinstance(value, int):
            raise self.damaged("a counter is missing")
        return value

    def set_counter(self, name: str, value: int) -> None:
        self.execute(
            "UPDATE counters SET value = ? WHERE name = ? AND value != ?", (value, name, value)
        )

    def damaged(self, detail: object) -> StoreError:
        return StoreError(
            f"the queue database {self.path} is damaged ({detail}).",
            remedy="Restore it from a backup, or move the state folder away to start afresh.",
        )

    def data_version(self) -> int:
        """A number that changes when another process commits."""
        return int(self.scalar("PRAGMA data_version"))

    def _rolled_back(self) -> None:
        self.revision += 1
        for forget in self.on_rollback:
            forget()

    def _explain(self, error: Exception) -> StoreError:
        if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes the damage
            return self.damaged("its schema cannot be read")
        if _shows_damage(error):
            return self.damaged(ascii(str(error))[1:-1][:100])
        return StoreError(
            f"cannot use the queue database {self.path}: {error}.",
            remedy="Nothing was changed. Check that its disk is writable and has free space.",
        )


def _require_sqlite(connection: sqlite3.Connection) -> None:
    lack = "is too old" if sqlite3.sqlite_version_info < _OLDEST_SQLITE else ""
    try:
        connection.execute("SELECT json(1)").fetchall()
    except (sqlite3.Error, UnicodeDecodeError) as error:  # any other fault is met again at once
        if "no such function" in str(error):
            lack = "was built without JSON"
    if lack:
        raise StoreError(
            f"this Python's SQLite, {sqlite3.sqlite_version}, {lack}.",
            remedy="Install condor-cli with a Python that has SQLite 3.24 or newer with JSON1,"
            " such as one from conda or uv. The queue is unharmed.",
        )


def _shows_damage(error: Exception) -> bool:
    if type(error) in (sqlite3.DatabaseError, sqlite3.IntegrityError):
        return True
    code: int | None = getattr(error, "sqlite_errorcode", None)
    if code is None:
        return any(sign in str(error) for sign in _SIGNS_OF_DAMAGE)
    return code == _STATEMENT_FAILED
