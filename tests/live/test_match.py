import sqlite3

import pytest

from companion.core.schema import STORE_VERSION
from companion.core.store import Store
from tests.helpers import END, card, play, won_by_ada
from tests.sessions import OpenSession
from vision.errors import InputError


def win_a_round(phone, loser=1, other=2):
    phone.enter(*won_by_ada(loser, other), END)


def test_an_event_is_stored_before_it_is_shown(phone, home, finder):
    phone.tell(card(0, "priest"))
    reopened = OpenSession(Store(home), finder)
    assert reopened.resume()
    assert reopened.match.events[-1].card == "priest"


def test_the_score_follows_a_change_in_an_earlier_round(phone):
    win_a_round(phone)
    phone.tell(card(0, "handmaid"))
    assert phone.state()["match"]["scores"] == [1, 0, 0]
    princess = phone.timeline()[3]
    phone.put(f"/api/events/{princess['id']}", json={"event": play(2, "baron", 0)})
    assert phone.state()["match"]["scores"] == [0, 0, 0]
    phone.tell(card(0, "priest"), after=phone.timeline()[3]["id"])
    assert phone.state()["match"]["scores"] == [0, 0, 1]
    for _ in range(2):
        phone.undo()
    assert phone.state()["match"]["scores"] == [1, 0, 0]


def test_a_ruling_follows_its_call_when_lines_move(phone):
    phone.tell(play(0, "priest", 1))
    phone.tell(play(2, "handmaid"))
    phone.tell({"event": "ruling", "choice": "out"}, about=phone.timeline()[-1]["id"])
    phone.tell({"event": "draw"}, after=phone.timeline()[0]["id"])
    assert phone.state()["match"]["round"]["now"]["out"] == [2]
    phone.delete(f"/api/events/{phone.timeline()[3]['id']}")
    assert [entry["event"]["event"] for entry in phone.timeline()] == ["round", "draw", "card"]


def test_two_phones_cannot_undo_each_other_unawares(phone, join):
    other = join()
    phone.tell(card(0, "priest"))
    seen, entry = other.state(), other.timeline()[-1]
    assert phone.put(f"/api/events/{entry['id']}", json={"event": card(0, "baron")}).is_success
    late = [
        other.put(f"/api/events/{entry['id']}", json={"event": card(0, "king")}),
        other.delete(f"/api/events/{entry['id']}"),
        other.post("/api/undo", json={"version": seen["match"]["version"]}),
        other.tell(card(1, "guard"), edits=seen["edits"]),
    ]
    assert [response.status_code for response in late] == [409] * 4
    assert phone.timeline()[-1]["event"]["card"] == "baron"


@pytest.mark.parametrize("event", [card(7, "guard"), card(0, "joker"), {"event": "ask"}, {"event": "x"}])
def test_a_bad_event_is_refused_and_nothing_is_lost(phone, event):
    phone.tell(card(0, "priest"))
    assert phone.tell(event).status_code == 400
    assert phone.tell(event, after=phone.timeline()[0]["id"]).status_code == 400
    assert len(phone.timeline()) == 2


def test_players_join_and_leave_between_rounds(phone):
    phone.tell(card(0, "priest"))
    assert "between rounds" in phone.put("/api/players", json={"players": ["Ada", "Bo"]}).json()["detail"]
    phone.tell({"event": "end", "abandoned": True})
    win_a_round(phone)
    assert phone.put("/api/players", json={"players": ["Ada", "Di", "Cy"]}).is_success
    win_a_round(phone, loser=3)
    match = phone.state()["match"]
    assert (match["seated"], match["scores"], match["round"]["calls"]) == ([0, 3, 2], [2, 0, 0, 0], [])
    phone.post("/api/rematch", json={"match": match["id"]})
    assert phone.state()["match"]["players"] == ["Ada", "Di", "Cy"]


def test_a_record_survives_export_and_import(phone):
    for _ in range(4):
        win_a_round(phone)
    record = phone.get(f"/api/matches/{phone.state()['match']['id']}/record").content
    imported = phone.post("/api/matches", content=record).json()["id"]
    assert phone.get(f"/api/matches/{imported}/record").content == record
    assert phone.get("/api/standings").json()["players"][0] == {
        "name": "Ada",
        "game": "love-letter",
        "played": 1,
        "won": 1,
    }
    assert phone.get(f"/api/matches/{imported}", params={"events": 5}).json()["match"]["scores"] == [1, 0, 0]


def test_a_full_disk_is_named_and_shows_nothing_unstored(phone, session):
    session.store._database._db.execute("PRAGMA max_page_count = 1")
    refused = phone.tell(card(0, "priest", note="x" * 50_000))
    assert (refused.status_code, "disk is full" in refused.json()["detail"], len(phone.timeline())) == (507, True, 1)
    assert phone.state()["match"]["round"]["piles"][0] == []
    session.store._database._db.execute("PRAGMA max_page_count = 100000")
    assert phone.tell(card(0, "priest")).is_success


def test_a_newer_store_is_refused_untouched(home):
    Store(home).close()
    with sqlite3.connect(path := home / "tablecop.sqlite3") as db:
        db.execute(f"PRAGMA user_version = {STORE_VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer tablecop"):
        Store(home)
    assert path.read_bytes() == before
