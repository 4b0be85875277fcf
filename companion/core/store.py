"""Matches, people, pictures and settings in one SQLite file."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from companion.core.database import Database
from companion.core.errors import RefusalError, StoreError
from companion.core.events import Event, Header
from companion.core.match import Entries, Entry
from companion.core.people import People, Person
from companion.core.schema import STORE_VERSION, person_row, stored_event, stored_header, stored_value, upgrade

MOST_PICTURES = 10_000
"""Two for each play, of about 20 kB: some hundred matches."""
FILE = "tablecop.sqlite3"


@dataclass(frozen=True)
class Filed:
    """All that is kept of a match, but for its header and events."""

    id: int
    uid: str
    """Its id in records, on any computer."""
    started: str
    deck: str | None = None
    people: tuple[str, ...] = ()
    left_at: float = 0
    """When it was last put aside, in seconds since 1970."""
    imported: bool = False
    """It is as it came, and goes out so again."""
    summary: Mapping[str, Any] | None = None
    """How it ended. That takes refereeing it, so it is worked out once."""


_PERSON = TypeAdapter(Person)


def _seal(summary: Mapping[str, Any]) -> int:
    """A summary with a changed byte is worked out again."""
    return zlib.crc32(repr(summary).encode(errors="replace"))


def _marked(text: str, marks: str | None) -> Event:
    return (
        stored_event(text).model_copy(update={"marks": tuple(str(marks).split(","))}) if marks else stored_event(text)
    )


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
        raise StoreError("folder", path=folder, cause=error) from None
    try:
        yield
    finally:
        lock.release()


class Store:
    def __init__(self, folder: Path, owned: bool = True) -> None:
        """Only whoever is `owning` the folder may upgrade it: an earlier release may be playing from it."""
        self.path, self._database = folder / FILE, Database(folder / FILE)
        self.damaged: set[str] = set()
        """The settings that could not be read, and so have their defaults again."""
        if not self._database.version(STORE_VERSION) or owned:
            self._database.prepare()
            upgrade(self._database)

    def close(self) -> None:
        self._database.close()

    def setting(self, name: str, default: Any = None) -> Any:
        """`default` also says of what type the setting is."""
        with self._database.using() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        value = stored_value(row and row[0], default)
        if row and value is default and row[0] not in ("null", json.dumps(default)):
            self.damaged.add(name)
        return value

    def remember(self, **settings: Any) -> None:
        with self._database.using() as db:
            db.executemany("REPLACE INTO settings VALUES (?, ?)", [(k, json.dumps(v)) for k, v in settings.items()])

    def transaction(self) -> AbstractContextManager[object]:
        """Whatever is written inside it is stored together, or not at all."""
        return self._database.using()

    def people(self) -> People:
        with self._database.using() as db:
            rows = db.execute("SELECT id, person FROM people ORDER BY rowid").fetchall()
        found, names = [], [one.name for one in fields(Person)]
        for person_id, text in rows:
            try:
                values = person_id, *stored_value(text, [])
                found.append(_PERSON.validate_python(dict(zip(names, values, strict=True))))
            except ValueError:
                self.damaged.add("people")
        return People({person.id: person for person in found})

    def keep_people(self, people: Iterable[Person]) -> None:
        with self._database.using() as db:
            upsert = "INSERT INTO people VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET person = excluded.person"
            db.executemany(upsert, map(person_row, people))

    def last_id(self) -> int:
        with self._database.using() as db:
            return int(db.execute("SELECT max(id) FROM matches").fetchone()[0] or 0)

    def filed(self) -> dict[int, Filed]:
        with self._database.using() as db:
            columns = "id, uid, started, deck, people, left_at, imported, summary"
            rows = db.execute(f"SELECT {columns} FROM matches WHERE header != '' ORDER BY id").fetchall()
        found = {}
        for number, uid, started, deck, people, left_at, imported, text in rows:
            summary, ids = stored_value(text, {}), tuple(map(str, stored_value(people, [])))
            whole = summary.pop("seal", None) == _seal(summary)
            about = deck, ids, left_at if isinstance(left_at, float) else 0, bool(imported), summary if whole else None
            found[number] = Filed(number, str(uid or f"damaged {number}"), str(started), *about)
        return found

    def file(self, match: Filed) -> None:
        summary = match.summary and json.dumps({**match.summary, "seal": _seal(match.summary)})
        values = match.uid, match.started, match.deck, json.dumps(match.people), match.left_at, match.imported, summary
        with self._database.using() as db:
            db.execute("INSERT OR IGNORE INTO matches (id, started, header) VALUES (?, '', '')", (match.id,))
            columns = "uid, started, deck, people, left_at, imported, summary"
            db.execute(f"UPDATE matches SET ({columns}) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?", (*values, match.id))

    def keep(self, match_id: int, header: Header, entries: Entries, first: int = 0) -> None:
        """Store a filed match as it now stands. The entries before `first` are as they were."""
        rows = [
            (match_id, place, e.id, json.dumps(e.event.written()), e.picture, e.phone, ",".join(e.event.marks) or None)
            for place, e in enumerate(entries[first:], first)
        ]
        with self._database.using() as db:
            db.execute("UPDATE matches SET header = ? WHERE id = ?", (json.dumps(header.written()), match_id))
            db.execute("DELETE FROM entries WHERE match = ? AND place >= ?", (match_id, first))
            db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def delete(self, *match_ids: int) -> None:
        """Their rows stay with nothing but ids: no later match gets their numbers, and an export finds its people."""
        own, rows = "SELECT picture FROM entries WHERE match = ?", [(match_id,) for match_id in match_ids]
        with self._database.using() as db:
            db.executemany(f"DELETE FROM pictures WHERE replace(name, '.card', '') IN ({own})", rows)
            db.executemany("DELETE FROM entries WHERE match = ?", rows)
            db.executemany(
                "UPDATE matches SET (started, header, deck, summary) = ('', '', NULL, NULL) WHERE id = ?", rows
            )

    def people_of(self, uid: str) -> tuple[str, ...]:
        """Who played a match, also one that has been deleted."""
        with self._database.using() as db:
            row = db.execute("SELECT people FROM matches WHERE uid = ? ORDER BY id DESC", (uid,)).fetchone()
        return tuple(map(str, stored_value(row and row[0], [])))

    def shrink(self) -> None:
        self._database.shrink()

    def match(self, match_id: int) -> tuple[Header, Entries]:
        with self._database.using() as db:
            row = db.execute("SELECT header FROM matches WHERE id = ?", (str(match_id),)).fetchone()
            if row is None or not row[0]:
                raise RefusalError("no_such_match", 404, match=match_id)
            columns = "SELECT event, marks, picture, phone, id FROM entries WHERE match = ? ORDER BY place"
            rows = db.execute(columns, (match_id,)).fetchall()
        try:
            return stored_header(row[0]), tuple(Entry(_marked(event, marks), *rest) for event, marks, *rest in rows)
        except (ValueError, RecursionError):
            raise RefusalError("damaged", match=match_id) from None

    def add_pictures(self, pictures: dict[str, bytes]) -> None:
        with self._database.using() as db:
            db.executemany("REPLACE INTO pictures VALUES (?, ?)", pictures.items())
            db.execute("DELETE FROM pictures WHERE rowid <= (SELECT max(rowid) FROM pictures) - ?", (MOST_PICTURES,))

    def picture(self, name: str) -> bytes | None:
        with self._database.using() as db:
            row = db.execute("SELECT jpeg FROM pictures WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None
