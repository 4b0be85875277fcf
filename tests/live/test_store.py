"""The data folder: one owner, nothing in it that cannot be read back, and damage that stays small."""

import json
import shutil
import sqlite3
from contextlib import closing
from random import Random

import httpx
import pytest

from companion.core import limits, store
from companion.core.referee import Referee
from companion.decks.shelf import locate
from companion.live.setup import Setup
from tests.helpers import END, card, run, serving, won_by_ada
from tests.live.conftest import app_of, phone_at
from tests.sessions import OpenSession

HEADER = '{"event": "game", "version": 1, "game": "love-letter", "players": ["Ada", "Bo"]'
PLAY = ["play", "--camera", "none"]
LOCAL = ["--host", "127.0.0.1", "--port", 0, "--no-browser"]


def sql(home, statement, *values):
    with closing(sqlite3.connect(home / "tablecop.sqlite3")) as db, db:
        return db.execute(statement, values).fetchall()


def test_a_second_table_on_one_folder_is_refused():
    with serving(*PLAY):
        done = run(*PLAY, *LOCAL)
    assert (done.returncode, "another tablecop is playing" in done.stderr) == (2, True)


@pytest.mark.parametrize("note", ['"\\ud83d"', "[" * 220 + "]" * 220, "NaN"], ids=["half an emoji", "deep", "nan"])
def test_what_is_taken_can_be_read_back(phone, note):
    event = f'{{"event": "card", "player": 0, "card": "guard", "note": {note}}}'
    answers = [
        phone.post("/api/matches", content=f'{HEADER}}}\n{event}\n{{"event": "end"}}'),
        phone.post("/api/events", content=f'{{"event": {event}}}', headers={"content-type": "application/json"}),
    ]
    assert [one.status_code for one in answers] == [200 if "ud83d" in note else 400] * 2
    for match in phone.get("/api/matches").json()["matches"]:
        assert phone.post("/api/matches", content=phone.export(match["id"])).is_success


@pytest.mark.parametrize("note", ['"\\ud83d"', "[" * 220 + "]" * 220], ids=["half an emoji", "deep"])
def test_a_store_that_an_earlier_release_spoilt_opens(phone, session, home, finder, note):
    phone.enter(card(0, "guard"))
    sql(home, "UPDATE entries SET event = replace(event, '}', ?) WHERE place = 1", f', "note": {note}}}')
    (again := OpenSession(session.store, finder)).resume()
    phone = phone_at(app_of(again))
    assert phone.enter(card(1, "priest"))["events"] == 3
    assert '"guard"' in phone.export()
    assert phone.get("/api/matches/1").is_success
    assert phone.get("/api/matches").json()["damaged"] == []


def test_any_changed_byte_costs_its_own_match_at_most(phone, session, home, finder):
    for _ in range(2):
        phone.sit(0).enter(*won_by_ada(), END)
        session.start(Setup(players=["Ada", "Bo", "Cy"]))
    phone.enter(card(0, "guard"))
    places = [("entries", "event", "match > 1"), ("matches", "header", "id > 1"), ("matches", "started", "id > 1")]
    cells = [
        (table, column, *row)
        for table, column, where in [*places, ("settings", "value", "1")]
        for row in sql(home, f"SELECT rowid, CAST({column} AS BLOB) FROM {table} WHERE {where}")
    ]
    rng = Random(0)
    for table, column, row, whole in cells * 3:
        at, change = rng.randrange(len(whole)), f"UPDATE {table} SET {column} = CAST(? AS TEXT) WHERE rowid = ?"
        sql(home, change, whole[:at] + bytes([rng.choice(b'\xff"7x')]) + whole[at + 1 :], row)
        other = phone_at(app_of(OpenSession(session.store, finder)))
        listed = {one["id"]: one["scores"] for one in other.get("/api/matches").json()["matches"]}
        assert (listed[1], other.get("/api/state").status_code) == ([1, 0, 0], 200)
        assert all(other.get(f"/api/matches/{n}{more}").status_code < 500 for n in (2, 3) for more in ("", "/record"))
        sql(home, change, whole, row)


@pytest.mark.parametrize("table", ["entries SET event", "settings SET value"])
def test_play_says_in_one_line_what_is_damaged(phone, home, table):
    phone.enter(card(0, "guard"))
    sql(home, f"UPDATE {table} = '{{broken'")
    with serving(*PLAY) as serving_now, httpx.Client(trust_env=False) as client:
        client.get(serving_now.link)
        assert client.get(serving_now.link.split("?")[0] + "api/matches").is_success
        assert len([line for line in serving_now.said if "damaged" in line]) == 1


def test_a_folder_that_cannot_be_written_is_status_2(phone, home):
    sql(home, "CREATE TRIGGER full BEFORE INSERT ON settings BEGIN SELECT RAISE(ABORT, 'no room'); END")
    done = run("play", "--camera", "phone", *LOCAL)
    assert (done.returncode, done.stderr.count("\n"), "no room" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--option checks=ful", "table, spot, full"),
        ("--option next=banana", "left, asked"),
        ("--deck spoilt", "king"),
        ("--deck spoilt --players Di,Ed", "king"),
    ],
)
@pytest.mark.slow
def test_a_command_that_is_refused_changes_nothing(phone, home, flags, cause):
    phone.enter(card(0, "guard"))
    next(shutil.copytree(locate("court"), home / "decks" / "spoilt").glob("king*")).write_bytes(b"")
    before = [sql(home, f"SELECT * FROM {table}") for table in ("settings", "matches")]
    done = run(*PLAY, *LOCAL, *flags.split())
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert [sql(home, f"SELECT * FROM {table}") for table in ("settings", "matches")] == before


@pytest.mark.parametrize("number", [7, 10**20, -(10**20)])
def test_a_match_that_is_not_there_is_404(phone, number):
    assert [phone.get(f"/api/matches/{number}{more}").status_code for more in ("", "/record")] == [404, 404]


def test_a_commit_is_flushed_to_the_disk_itself(session):
    assert [
        session.store._database._db.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")
    ] == [
        (3,),
        (1,),
    ]


def test_undo_and_the_list_referee_no_earlier_round_again(session, phone, monkeypatch):
    session.start(Setup(players=["Ada", "Bo", "Cy"], options={"hearts": 99}))
    phone.enter(*[*won_by_ada(), END] * 10)
    phone.post("/api/matches", content=phone.export().replace('"id": "', '"id": "another '))
    taken, take = [], Referee.take
    monkeypatch.setattr(Referee, "take", lambda self, event: (taken.append(event), take(self, event)))
    phone.undo()
    assert len(phone.get("/api/matches").json()["matches"]) == 2
    assert len(taken) == 4


def test_only_the_newest_pictures_are_kept(session, monkeypatch):
    monkeypatch.setattr(store, "MOST_PICTURES", 2)
    for name in "abc":
        session.store.add_pictures({name: b"x"})
    assert [session.store.picture(name) for name in "abc"] == [None, b"x", b"x"]


def test_a_match_stops_growing_where_its_export_could_not_be_imported(phone, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    answers = [phone.tell({"event": "draw", "note": "é" * 40_000}) for _ in range(14)]
    assert answers[-1].json()["key"] == "error.most_bytes"
    assert phone.post("/api/matches", content=phone.export()).is_success


def test_a_correction_keeps_other_programs_fields(phone):
    phone.enter(card(0, "guard", mood="glad"))
    phone.put(f"/api/events/{phone.timeline()[-1]['id']}", json={"event": card(0, "priest")})
    assert json.loads(phone.export().splitlines()[-1])["mood"] == "glad"


def test_an_error_has_english_beside_its_key_and_values(phone):
    assert phone.post("/api/events?lang=it", json={"event": card(7, "guard")}).json() == {
        "detail": "player 7 is not at the table; players are counted from 0",
        "key": "error.no_player",
        "values": {"player": "7"},
    }


@pytest.mark.parametrize(
    ("names", "key"),
    [
        (["Zo\u00eb", "zoe\u0308"], "error.same_name"),
        (["D'Arcy", "D\u2019Arcy"], "error.same_name"),
        (["Ann Lee", "Ann\u00a0 Lee"], "error.same_name"),
        (["Bo", "\uff22\u200bo"], "error.same_name"),
        *((["Ada", blank], "error.blank_name") for blank in ("\u200b", "\u3164", "\u2800 \ufe0f")),
    ],
)
def test_names_that_look_the_same_or_like_nothing_are_refused(phone, names, key):
    assert phone.put("/api/players", json={"players": names}).json()["key"] == key


def test_a_name_cannot_turn_a_sentence_around(phone):
    assert phone.seat("Ada", "Bo", "Cy", "\u202eDi")["players"][3] == "Di"
