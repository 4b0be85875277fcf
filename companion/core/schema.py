"""The store's tables, as the steps that lead from each version to the next. A new file takes them all."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import astuple, replace
from typing import Any

from companion.core import record
from companion.core.database import Database
from companion.core.events import EVENT, Event, Header
from companion.core.names import name_key
from companion.core.people import People, Person

STORE_VERSION = 2
_FIRST = (
    "CREATE TABLE matches (id INTEGER PRIMARY KEY, started TEXT NOT NULL, header TEXT NOT NULL, deck TEXT)",
    """CREATE TABLE entries (
        match INTEGER NOT NULL REFERENCES matches, place INTEGER NOT NULL,
        id TEXT NOT NULL, event TEXT NOT NULL, picture TEXT, phone TEXT, PRIMARY KEY (match, place)
    )""",
    "CREATE TABLE pictures (name TEXT PRIMARY KEY, jpeg BLOB NOT NULL)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)
_SECOND = (
    *(f"ALTER TABLE matches ADD {column}" for column in ("uid", "people", "left_at", "imported", "summary")),
    "ALTER TABLE entries ADD marks",
    "CREATE TABLE people (id TEXT PRIMARY KEY, person TEXT NOT NULL)",
)


def stored_header(text: str) -> Header:
    # Store 1 could hold half emoji and deep nesting, which only this parser reads.
    return Header.model_validate(json.loads(Header.model_validate(json.loads(text)).as_line()))


def stored_event(text: str) -> Event:
    return EVENT.validate_python(json.loads(text))


def stored_value(text: Any, default: Any) -> Any:
    """The default stands in for what is damaged, or not of its type."""
    with suppress(ValueError, TypeError):
        if isinstance(value := json.loads(text), object if default is None else type(default)):
            return value
    return default


def person_row(person: Person) -> tuple[str, str]:
    return person.id, json.dumps(astuple(person)[1:])


def upgrade(database: Database, to: int = STORE_VERSION) -> None:
    """All or nothing. The file as it was is kept beside it, for the release that wrote it."""
    if (version := database.version(STORE_VERSION)) >= to:
        return
    if version:
        database.copy_to(database.path.with_name(f"store-{version}.sqlite3"))
    with database.using() as db:
        db.execute("BEGIN IMMEDIATE")
        for statement in (statement for step in (_FIRST, _SECOND)[version:to] for statement in step):
            db.execute(statement)
        if version == 1:
            _give_ids(db)
        db.execute(f"PRAGMA user_version = {to}")


def _take(db: sqlite3.Connection, name: str, default: Any) -> Any:
    """Takes a setting out of the store."""
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    db.execute("DELETE FROM settings WHERE name = ?", (name,))
    return stored_value(row and row[0], default)


def _give_ids(db: sqlite3.Connection) -> None:
    """Store 1 knew people by their names, and matches by their contents."""
    headers: dict[int, Header] = {}
    for match, text in db.execute("SELECT id, header FROM matches WHERE header != '' ORDER BY id").fetchall():
        with suppress(ValueError, RecursionError):  # A damaged match stays as it is, and is listed as such.
            header, rows = stored_header(text), "SELECT event FROM entries WHERE match = ? ORDER BY place"
            uid = record.digest(header, [stored_event(event) for (event,) in db.execute(rows, (match,))])
            left, summary = _take(db, f"left.{match}", 0.0), _take(db, f"summary.1.{match}", {})
            update = "UPDATE matches SET uid = ?, left_at = ?, summary = ? WHERE id = ?"
            db.execute(update, (uid, left, json.dumps(summary), match))
            headers[match] = header
    people, ids = People(), {}
    for match, header in headers.items():
        people, ids[match] = people.enrolled(header.players)
        db.execute("UPDATE matches SET people = ? WHERE id = ?", (json.dumps(ids[match]), match))
    people = _as_regulars(people, renamed := _take(db, "renamed", {}), _take(db, "looks", {}))
    if isinstance(names := (setup := _take(db, "setup", {})).get("players"), list):
        # An old name that was left there would now be a new person's.
        today = {name_key(old): new for old, new in renamed.items()}
        setup["players"] = [today.get(name_key(str(name)), name) for name in names]
    db.execute("INSERT INTO settings VALUES ('setup', ?)", (json.dumps(setup),))
    db.executemany("INSERT INTO people VALUES (?, ?)", map(person_row, people.by_id.values()))
    _follow_the_claims(db, people, ids)


def _as_regulars(people: People, renamed: dict[str, Any], looks: dict[str, Any]) -> People:
    """A rename and a merge were one thing. Both become merges, which can be undone."""
    earlier = {old: person for old in renamed if (person := people.named(old))}
    for old, new in renamed.items():
        if old in earlier and isinstance(new, str):
            people, (into,) = people.enrolled([new])
            people = people if into == earlier[old].id else people.with_(replace(earlier[old], into=into))
    for name, look in looks.items():
        if isinstance(look, dict) and all(isinstance(look.get(part), int) for part in ("avatar", "colour")):
            former = name_key(renamed.get(name, name)) != name_key(name)
            person = people.named(name) or people.newcomer(name)
            people = people if former else people.with_(replace(person, avatar=look["avatar"], colour=look["colour"]))
    return people


def _follow_the_claims(db: sqlite3.Connection, people: People, ids: dict[int, tuple[str, ...]]) -> None:
    """Seats were claimed by their numbers in the match being played."""
    current, phones, names = _take(db, "current", 0), _take(db, "claims", {}), _take(db, "names", {})
    roles = {str(player): person for player, person in enumerate(ids.get(current, ()))}
    claims = {
        "seats": {roles[role]: phone for role, phone in phones.items() if role in roles},
        "policeman": phones.get("policeman") if current else None,
        "policeman_name": names.pop("policeman", ""),
        "sat_as": {phone: person.id for phone, name in names.items() if (person := people.once_named(str(name)))},
    }
    db.execute("DELETE FROM settings WHERE name = 'judged' OR name LIKE 'left.%' OR name LIKE 'summary.1.%'")
    settings = [("current", json.dumps(current)), ("claims", json.dumps(claims))]
    db.executemany("INSERT INTO settings VALUES (?, ?)", settings)
