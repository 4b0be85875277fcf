"""Store 1 becomes store 2 in one transaction, and loses nothing."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.core import schema
from companion.core.errors import StoreError
from companion.core.store import FILE, Store
from tests.live.conftest import app_of, phone_at
from tests.released.conftest import holds
from tests.sessions import OpenSession

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "b82739a" / "expected.json").read_text(encoding="utf-8"))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())


@pytest.fixture
def app(home, finder):
    shutil.copytree(HERE / "b82739a" / "home", home)
    with closing(Store(home)) as store:
        yield app_of(OpenSession(store, finder).resume())


def standings(phone):
    return phone.get("/api/standings").json()


def test_the_match_goes_on_with_its_seats_hands_and_policeman(app):
    zoe, pat = (phone_at(app, EXPECTED["cookies"][role]) for role in ("1", "policeman"))
    assert holds(zoe.match(), EXPECTED["match"])
    assert (zoe.state()["seats"], app.state.auth.key) == (EXPECTED["seats"], EXPECTED["key"])
    assert (zoe.me()["hands"]["1"]["cards"], zoe.me()["role"], pat.me()["role"]) == (["king"], "1", "policeman")


def test_standings_renames_looks_and_dates_are_the_same(app):
    now = standings(phone := phone_at(app))
    assert now["players"] == EXPECTED["standings"]
    assert sorted(map(str, now["head_to_head"])) == sorted(map(str, EXPECTED["head_to_head"]))
    assert EXPECTED["looks"].items() <= {one["name"]: one["look"] for one in now["regulars"]}.items()
    assert {str(one["id"]): one["started"] for one in phone.get("/api/matches").json()["matches"]} == EXPECTED[
        "started"
    ]


def test_its_exports_are_known_as_its_matches(app):
    phone = phone_at(app)
    for record in (EXPECTED["record"], phone.export(1)):
        assert phone.post("/api/matches", content=record).json() == {"id": 1, "outcome": "known"}


def test_a_merge_that_was_made_then_can_be_undone(app):
    phone = phone_at(app)
    [bob] = next(one for one in standings(phone)["regulars"] if one["name"] == "Bobby")["merged"]
    phone.delete(f"/api/merges/{bob['id']}")
    assert {"name": "Bob", "game": "love-letter", "played": 1, "won": 0} in standings(phone)["players"]


@pytest.mark.parametrize("release", ["52fca46", "b82739a"])
def test_a_copy_is_kept_and_a_migration_that_fails_changes_nothing(home, release, monkeypatch):
    shutil.copytree(HERE / release / "home", home)
    before = dump(home / FILE)
    with monkeypatch.context() as patch:
        patch.setattr(schema, "_follow_the_claims", lambda db, *_: db.execute("SELECT no_room"))
        with pytest.raises(StoreError):
            Store(home)
    Store(home, owned=False).close()
    assert dump(home / FILE) == before
    Store(home).close()
    assert (dump(home / "store-1.sqlite3"), dump(home / FILE)[0]) == (before, (2,))
