"""Saving what can be read of a damaged store."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from companion.core.database import Database
from companion.core.errors import StoreError
from companion.core.now import Phrase
from companion.core.schema import STORE_VERSION, upgrade
from companion.core.store import FILE

_MOST_TRIES = 30_000
"""Unreadable rows on end, after which the rest of a table is given up."""


def is_damaged(folder: Path) -> bool:
    with closing(Database(folder / FILE)) as database:
        return not database.is_whole()


def salvage(folder: Path) -> list[Phrase]:
    """Replace a damaged store, keep the file, and say what was lost. Only the folder's owner may."""
    if not is_damaged(folder):
        return []
    path, saved = folder / FILE, folder / f"{FILE}.saved"
    kept = folder / f"damaged-{datetime.now():%Y-%m-%d-%H%M%S}.sqlite3"
    try:
        saved.unlink(missing_ok=True)
        shutil.copy2(path, kept)
        with closing(Database(path)) as old, closing(Database(saved)) as new:
            version = _version(old)
            new.prepare()
            upgrade(new, to=version or STORE_VERSION)
            with old.using() as source, new.using() as target:
                losses = _copy(source, target) if version else [Phrase("lost.all")]
        Path(f"{path}-wal").unlink(missing_ok=True)
        saved.replace(path)
    except (OSError, StoreError):
        kept.unlink(missing_ok=True)
        saved.unlink(missing_ok=True)
        raise
    return [Phrase("lost.file", {"name": kept.name}), *(losses or [Phrase("lost.nothing")])]


def _version(old: Database) -> int:
    """0 if not even that can be read."""
    try:
        with old.using() as db:
            # Otherwise SQLite reads nothing of a file that is shorter than its header says.
            db.execute("PRAGMA writable_schema = ON")
        return old.version(STORE_VERSION)
    except StoreError as error:
        if error.key == "error.newer_store":
            raise
        return 0


def _copy(source: sqlite3.Connection, target: sqlite3.Connection) -> list[Phrase]:
    harmed, tables = (
        set[str](),
        [name for (name,) in target.execute("SELECT name FROM sqlite_master WHERE type = 'table'")],
    )
    for table in tables:
        for row in _rows(source, table):
            if row is None or not _insert(target, table, row):
                harmed.add(table)
    if harmed == set(tables) and not target.total_changes:
        return [Phrase("lost.all")]
    # A key lies in a page of its own, so it mostly outlives its row.
    lengths = dict(_readable(source, "SELECT match, max(place) + 1 FROM entries GROUP BY match"))
    found = {"lost.matches": _without_a_header(target), "lost.events": _cut_at_holes(target, lengths)}
    losses = [Phrase(key, {"matches": ", ".join(map(str, ids))}) for key, ids in found.items() if ids]
    if harmed & {"matches", "entries"} and not losses:
        losses.append(Phrase("lost.newest"))
    return losses + [Phrase(f"lost.{table}") for table in ("people", "pictures", "settings") if table in harmed]


def _rows(db: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...] | None]:
    """One at a time, so that a bad page costs only its own rows. None stands for any that cannot be read."""
    after = tries = 0
    while tries < _MOST_TRIES:
        try:
            row = db.execute(f"SELECT rowid, * FROM {table} WHERE rowid > ? LIMIT 1", (after,)).fetchone()
        except sqlite3.DatabaseError:
            # Longer and longer steps, as a page of pointers stands for thousands of rows.
            after, tries = after + 1 + tries // 1000, tries + 1
            yield None
            continue
        if row is None:
            return
        after, tries = max(row[0], after + 1), 0
        yield row[1:]


def _insert(db: sqlite3.Connection, table: str, row: tuple[Any, ...]) -> bool:
    with suppress(sqlite3.IntegrityError):
        db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        return True
    return False


def _readable(db: sqlite3.Connection, query: str) -> Iterator[Any]:
    with suppress(sqlite3.DatabaseError):
        yield from db.execute(query)


def _without_a_header(db: sqlite3.Connection) -> list[int]:
    """Such a match is deleted like any other: its row stays, so that no later match is given its id."""
    orphans = "FROM entries WHERE typeof(match) = 'integer' AND match NOT IN (SELECT id FROM matches)"
    lost = [match for (match,) in db.execute(f"SELECT DISTINCT match {orphans} ORDER BY match")]
    db.execute(f"DELETE {orphans}")
    db.executemany("INSERT INTO matches (id, started, header) VALUES (?, '', '')", [(match,) for match in lost])
    return lost


def _cut_at_holes(db: sqlite3.Connection, lengths: dict[int, int]) -> list[int]:
    """What follows a hole would be refereed wrongly, and could accuse somebody."""
    places, cut = defaultdict[int, set[int]](set), []
    for match, place in db.execute("SELECT match, place FROM entries"):
        places[match].add(place)
    for (match,) in db.execute("SELECT id FROM matches WHERE header != ''").fetchall():
        hole = min(set(range(len(places[match]) + 1)) - places[match])
        if hole < len(places[match]) or hole < lengths.get(match, 0):
            db.execute("DELETE FROM entries WHERE match = ? AND place > ?", (match, hole))
            cut.append(match)
    return cut
