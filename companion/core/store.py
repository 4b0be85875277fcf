"""Matches, pictures and settings in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from companion.core.database import Database
from companion.core.errors import RefusalError, StoreError
from companion.core.events import EVENT, Header
from companion.core.match import Entries, Entry

MOST_PICTURES = 10_000
"""Two for each play, of about 20 kB: some hundred matches."""
_SUMMARY = "summary.1."
"""Starts the name of a setting that says how a match ended. Its number rises when the rules would score one anew."""
STORE_VERSION = 1
FILE = "tablecop.sqlite3"
SCHEMA = """
CREATE TABLE matches (id INTEGER PRIMARY KEY, started TEXT NOT NULL, header TEXT NOT NULL, deck TEXT);
CREATE TABLE entries (
    match INTEGER NOT NULL REFERENCES matches, place INTEGER NOT NULL,
    id TEXT NOT NULL, event TEXT NOT NULL, picture TEXT, phone TEXT, PRIMARY KEY (match, place)
);
CREATE TABLE pictures (name TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


class StoredMatch(NamedTuple):
    id: int
    started: str
    header: Header
    deck: str | None
    entries: Entries


@contextmanager
def owning(folder: Path) -> Iterator[None]:
    """Two tables on one folder would write over each other's events. The system frees the lock after a crash."""
    lock = FileLock(folder / "tablecop.lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise StoreError("owned", path=folder) from None
    except OSError as error:
        raise StoreError("folder", path=folder, cause=error.strerror) from None
    try:
        yield
    finally:
        lock.release()


class Store:
    def __init__(self, folder: Path) -> None:
        self.path, self._database = folder / FILE, Database(folder / FILE)
        self.damaged: set[str] = set()
        """The settings that could not be read, and so have their defaults again."""
        self._database.prepare(SCHEMA, STORE_VERSION)

    def close(self) -> None:
        self._database.close()

    def setting(self, name: str, default: Any = None) -> Any:
        """`default` also says of what type the setting is."""
        with self._database.using() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        with suppress(ValueError):
            value = json.loads(row[0]) if row else None
            if value is None or default is None or isinstance(value, type(default)):
                return default if value is None else value
        self.damaged.add(name)
        return default

    def remember(self, **settings: Any) -> None:
        with self._database.using() as db:
            db.executemany("REPLACE INTO settings VALUES (?, ?)", [(k, json.dumps(v)) for k, v in settings.items()])

    def add_match(self, header: Header, deck: str | None, entries: Entries = ()) -> int:
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._database.using() as db:
            row = db.execute(
                "INSERT INTO matches VALUES (NULL, ?, ?, ?)", (started, json.dumps(header.written()), deck)
            )
            match_id = int(row.lastrowid or 0)
            self._write(db, match_id, entries, 0)
        return match_id

    def keep(self, match_id: int, header: Header, entries: Entries, first: int) -> None:
        """Store the match as it now stands. The entries before `first` are as they were."""
        with self._database.using() as db:
            db.execute("UPDATE matches SET header = ? WHERE id = ?", (json.dumps(header.written()), match_id))
            db.execute("DELETE FROM settings WHERE name = ?", (f"{_SUMMARY}{match_id}",))
            self._write(db, match_id, entries, first)

    def change_deck(self, match_id: int, deck: str) -> None:
        with self._database.using() as db:
            db.execute("UPDATE matches SET deck = ? WHERE id = ?", (deck, match_id))

    def summaries(self) -> dict[int, dict[str, Any]]:
        """What was last given to `summarise`, for each match that has not changed since."""
        with self._database.using() as db:
            rows = db.execute("SELECT name, value FROM settings WHERE name LIKE ?", (f"{_SUMMARY}%",)).fetchall()
        found = {}
        for name, value in rows:
            with suppress(ValueError, TypeError):
                found[int(name.removeprefix(_SUMMARY))] = dict(json.loads(value))
        return found

    def delete(self, match_id: int) -> None:
        """Its row stays, empty, so that no later match is given its id."""
        with self._database.using() as db:
            own = "SELECT picture FROM entries WHERE match = ?"
            db.execute(f"DELETE FROM pictures WHERE replace(name, '.card', '') IN ({own})", (match_id,))
            db.execute("DELETE FROM entries WHERE match = ?", (match_id,))
            db.execute("DELETE FROM settings WHERE name = ?", (f"{_SUMMARY}{match_id}",))
            db.execute("UPDATE matches SET started = '', header = '', deck = NULL WHERE id = ?", (match_id,))
        self._database.shrink()

    def summarise(self, match_id: int, summary: dict[str, Any]) -> None:
        self.remember(**{f"{_SUMMARY}{match_id}": summary})

    @staticmethod
    def _write(db: sqlite3.Connection, match_id: int, entries: Entries, first: int) -> None:
        db.execute("DELETE FROM entries WHERE match = ? AND place >= ?", (match_id, first))
        rows = [
            (match_id, place, entry.id, json.dumps(entry.event.written()), entry.picture, entry.phone)
            for place, entry in enumerate(entries[first:], first)
        ]
        db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)

    def started(self) -> dict[int, str]:
        """When each match began, by its id. Newest first."""
        with self._database.using() as db:
            return dict(db.execute("SELECT id, started FROM matches WHERE header != '' ORDER BY id DESC"))

    def match(self, match_id: int) -> StoredMatch:
        with self._database.using() as db:
            row = db.execute("SELECT started, header, deck FROM matches WHERE id = ?", (str(match_id),)).fetchone()
            if row is None or not row[1]:
                raise RefusalError("no_such_match", 404, match=match_id)
            columns = "SELECT event, picture, phone, id FROM entries WHERE match = ? ORDER BY place"
            rows = db.execute(columns, (match_id,)).fetchall()
        try:
            # An earlier release stored half emoji and deep nesting, which only this parser reads.
            entries = tuple(Entry(EVENT.validate_python(json.loads(event)), *rest) for event, *rest in rows)
            header = Header.model_validate(json.loads(Header.model_validate(json.loads(row[1])).as_line()))
        except (ValueError, RecursionError):
            raise RefusalError("damaged", match=match_id) from None
        return StoredMatch(match_id, row[0], header, row[2], entries)

    def add_pictures(self, pictures: dict[str, bytes]) -> None:
        with self._database.using() as db:
            db.executemany("REPLACE INTO pictures VALUES (?, ?)", pictures.items())
            db.execute("DELETE FROM pictures WHERE rowid <= (SELECT max(rowid) FROM pictures) - ?", (MOST_PICTURES,))

    def picture(self, name: str) -> bytes | None:
        with self._database.using() as db:
            row = db.execute("SELECT jpeg FROM pictures WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None
