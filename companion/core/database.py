"""An SQLite file that survives a power cut, and that other programs may read meanwhile."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from companion.core.errors import StoreError

_PATIENCE = 200
"""Milliseconds to wait for another program that is writing. Every phone waits as long."""
_CAUSES = {
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_BUSY: "store_busy",
    sqlite3.SQLITE_CORRUPT: "store_damaged",
    sqlite3.SQLITE_NOTADB: "store_damaged",
}


class Database:
    def __init__(self, path: Path) -> None:
        self.path, self._lock, self._in_use = path, threading.RLock(), False
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # It holds the key to the table and private checks.
            self._db = sqlite3.connect(path, timeout=_PATIENCE / 1000, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise StoreError("folder", path=path.parent, cause=error) from None
        self._db.text_factory = lambda stored: stored.decode(errors="replace")

    def version(self, newest: int) -> int:
        """That of the tables, or 0 if there are none. A file from a newer release is refused."""
        with self.using() as db:
            [version] = db.execute("PRAGMA user_version").fetchone()
        if version > newest:
            raise StoreError("newer_store", path=self.path, version=version)
        return int(version)

    def prepare(self) -> None:
        """For a file that is about to be written."""
        with self.using() as db:
            # Without these a power cut can undo the last commit: anywhere, and on macOS.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")
            if not db.execute("PRAGMA page_count").fetchone()[0]:
                db.execute("PRAGMA auto_vacuum = INCREMENTAL")
            # With a write-ahead log, a backup program that is reading holds nothing up.
            db.execute("PRAGMA journal_mode = WAL")

    def copy_to(self, path: Path) -> None:
        with closing(Database(path)) as copy, copy.using() as target, self.using() as db:
            db.backup(target)

    @contextmanager
    def using(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Inside another, it is part of that one."""
        with self._lock:
            inner, self._in_use = self._in_use, True
            try:
                changes = self._db.total_changes
                with nullcontext() if inner else self._db:
                    yield self._db
                if not inner and self._db.total_changes != changes:
                    self._empty_the_log()
            except sqlite3.Error as error:
                cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "store")
                raise StoreError(cause, path=self.path, cause=error) from None
            finally:
                self._in_use = inner

    def _empty_the_log(self) -> None:
        """People copy and replace the one file, so it should hold everything. If not now, then next time."""
        self._db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self._db.execute(f"PRAGMA busy_timeout = {_PATIENCE}")

    def shrink(self) -> None:
        """Give free pages back to the disk. A file that was not made for that has to be rewritten once."""
        with suppress(StoreError), self.using() as db:
            [incremental] = db.execute("PRAGMA auto_vacuum").fetchone()
            db.executescript("PRAGMA incremental_vacuum" if incremental else "PRAGMA auto_vacuum = INCREMENTAL; VACUUM")
            self._empty_the_log()

    def is_whole(self) -> bool:
        try:
            with self.using() as db:
                return bool(db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)])
        except StoreError as error:
            if error.key == "error.store_damaged":
                return False
            raise

    def close(self) -> None:
        with self._lock:
            self._db.close()
