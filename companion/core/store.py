"""Matches, pictures and settings in one SQLite file."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from companion.core.errors import StoreError
from companion.core.events import EVENT, Header
from companion.core.match import Entries, Entry
from vision.errors import InputError

STORE_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE matches (id INTEGER PRIMARY KEY, started TEXT NOT NULL, header TEXT NOT NULL, deck TEXT);
CREATE TABLE entries (
    match INTEGER NOT NULL REFERENCES matches, place INTEGER NOT NULL,
    id TEXT NOT NULL, event TEXT NOT NULL, picture TEXT, phone TEXT, PRIMARY KEY (match, place)
);
CREATE TABLE pictures (name TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {STORE_VERSION};
COMMIT;
"""


class StoredMatch(NamedTuple):
    id: int
    started: str
    header: Header
    deck: str | None
    entries: Entries


class Store:
    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / "tablecop.sqlite3", threading.RLock()
        self._kept: tuple[int, Entries] = 0, ()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # It holds the key to the table and private checks.
            self._db = sqlite3.connect(self.path, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise StoreError(f"cannot use the data folder {folder}: {cause}; set TABLECOP_HOME to another") from None
        with self._using() as db:
            [version] = db.execute("PRAGMA user_version").fetchone()
            if version > STORE_VERSION:
                raise StoreError(f"{self.path} is from a newer tablecop (format {version}); upgrade to open it")
            db.execute("PRAGMA synchronous = FULL")
            if not version:
                db.executescript(_SCHEMA)

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise StoreError("the disk is full, so that was not saved; free some space and carry on") from None
            raise StoreError(f"cannot use {self.path}: {error}; check the disk, or move the file away") from None

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def setting(self, name: str, default: Any = None) -> Any:
        with self._using() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def remember(self, **settings: Any) -> None:
        with self._using() as db:
            db.executemany("REPLACE INTO settings VALUES (?, ?)", [(k, json.dumps(v)) for k, v in settings.items()])

    def add_match(self, header: Header, deck: str | None, entries: Entries = ()) -> int:
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._using() as db:
            row = db.execute(
                "INSERT INTO matches VALUES (NULL, ?, ?, ?)", (started, json.dumps(header.written()), deck)
            )
            match_id = int(row.lastrowid or 0)
            self._write(db, match_id, entries, 0)
        return match_id

    def keep(self, match_id: int, header: Header, entries: Entries) -> None:
        """Store the match as it now stands, writing only from the first entry that differs."""
        with self._using() as db:
            before = self._kept[1] if self._kept[0] == match_id else ()
            shared = min(len(before), len(entries))
            same = next((place for place in range(shared) if before[place] is not entries[place]), shared)
            db.execute("UPDATE matches SET header = ? WHERE id = ?", (json.dumps(header.written()), match_id))
            self._write(db, match_id, entries, same)
        self._kept = match_id, entries

    @staticmethod
    def _write(db: sqlite3.Connection, match_id: int, entries: Entries, first: int) -> None:
        db.execute("DELETE FROM entries WHERE match = ? AND place >= ?", (match_id, first))
        rows = [
            (match_id, place, entry.id, json.dumps(entry.event.written()), entry.picture, entry.phone)
            for place, entry in enumerate(entries[first:], first)
        ]
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)

    def match_ids(self) -> list[int]:
        """Newest first."""
        with self._using() as db:
            return [row[0] for row in db.execute("SELECT id FROM matches ORDER BY id DESC")]

    def match(self, match_id: int) -> StoredMatch:
        with self._using() as db:
            row = db.execute("SELECT started, header, deck FROM matches WHERE id = ?", (match_id,)).fetchone()
            rows = db.execute(
                "SELECT event, picture, phone, id FROM entries WHERE match = ? ORDER BY place", (match_id,)
            )
            entries = tuple(Entry(EVENT.validate_json(event), *rest) for event, *rest in rows)
        if row is None:
            raise InputError(f"there is no match {match_id}")
        return StoredMatch(match_id, row[0], Header.model_validate_json(row[1]), row[2], entries)

    def add_pictures(self, pictures: dict[str, bytes]) -> None:
        with self._using() as db:
            db.executemany("REPLACE INTO pictures VALUES (?, ?)", pictures.items())

    def picture(self, name: str) -> bytes | None:
        with self._using() as db:
            row = db.execute("SELECT jpeg FROM pictures WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None
