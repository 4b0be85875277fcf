"""People and matches have ids: a name is a label, and two matches with one result are two."""

import json
import shutil
import time

import pytest

from companion.decks.shelf import locate
from companion.live.exports import STILL_IN_PLAY
from companion.live.setup import Setup
from tests.helpers import END, adjust, card, won_by_ada
from tests.live.conftest import app_of, phone_at
from tests.live.test_standings import rows, win
from tests.sessions import OpenSession

THREE = ["Ada", "Bo", "Cy"]


def rename(phone, old, new, **more):
    return phone.put("/api/regulars/name", json={"old": old, "new": new, **more})


def regular(phone, name):
    return next(one for one in phone.get("/api/standings").json()["regulars"] if one["name"] == name)


def header_of(record):
    return json.loads(record.splitlines()[0])


def imported(phone, record):
    return phone.post("/api/matches", content=record).json()


def listed(phone):
    return phone.get("/api/matches").json()["matches"]


@pytest.mark.parametrize("then", ["rematch", "new match", "undo"])
@pytest.mark.parametrize("game", ["love-letter", "happy-families"])
def test_seating_the_next_match_leaves_the_won_one_untouched(session, phone, game, then):
    session.start(Setup(game=game, players=THREE, options={"score_only": True, "hearts": 1}))
    phone.post("/api/award", json={"winners": [0], "edits": phone.state()["edits"]})
    won, record = phone.match()["id"], phone.export()
    match = phone.seat("Ada", "Eve", "Cy")
    assert [match["players"][player] for player in match["seated"]] == ["Ada", "Eve", "Cy"]
    if then == "undo":
        assert phone.undo()["id"] == won
    else:
        phone.post("/api/rematch", json={"match": match["id"]}) if then == "rematch" else phone.delete("/api/match")
        assert phone.state()["setup"]["players"] == ["Ada", "Eve", "Cy"]
    assert (phone.export(won), rows(phone)) == (record, [("Ada", 1, 1), ("Bo", 1, 0), ("Cy", 1, 0)])


def test_a_name_that_was_given_up_is_a_new_persons(session, phone):
    win(session, phone, "Sam", "Ada")
    rename(phone, "Sam", "Sam B")
    win(session, phone, "Sam", "Sam B")
    assert rows(phone) == [("Sam", 1, 1), ("Sam B", 2, 1), ("Ada", 1, 0)]
    assert [match["players"] for match in listed(phone)] == [["Sam", "Sam B"], ["Sam B", "Ada"]]
    assert phone.get("/api/results.csv").text.count('"Sam B"') == 2


def test_hearts_seat_and_animal_follow_a_person_through_a_rename_leaving_and_a_restart(session, phone, finder):
    look = phone.sit(1).enter(adjust(1, 2))["looks"][1]
    rename(phone, "Bo", "Rob")
    assert (phone.match()["players"], phone.me()["role"]) == (["Ada", "Rob", "Cy"], "1")
    phone.seat("Ada", "Cy")
    phone.enter(card(0, "priest"), END)
    phone = phone_at(app_of(OpenSession(session.store, finder).resume()), phone.cookies)
    match = phone.seat("Rob", "Ada", "Cy")
    assert (match["seated"], match["scores"][1], match["looks"][1], phone.me()["role"]) == ([1, 0, 2], 2, look, "1")


def test_undo_does_not_bring_an_old_name_back(phone):
    phone.enter(card(0, "priest"))
    rename(phone, "Bo", "Rob")
    assert (phone.undo()["players"], header_of(phone.export())["players"]) == (["Ada", "Rob", "Cy"],) * 2


def test_a_name_that_is_typed_over_is_one_row_in_the_standings(session, phone):
    win(session, phone, "Ada", "Bo")
    session.start(Setup(players=["Ada", "Bo"]))
    phone.seat("Adele", "Bo", renamed={"Ada": "Adele"})
    phone.enter(adjust(0, 9))
    assert rows(phone) == [("Adele", 2, 2), ("Bo", 2, 0)]


def test_a_merge_is_asked_for_and_can_be_undone(session, phone):
    win(session, phone, "Bo", "Cy")
    win(session, phone, "Cy", "Ada")
    apart, look = rows(phone), regular(phone, "Cy")["look"]
    assert (rename(phone, "Cy", "bo").json()["key"], rows(phone)) == ("error.name_taken", apart)
    assert rename(phone, "Cy", "Ada", merge=True).json()["key"] == "error.both_playing"
    assert rename(phone, "Cy", "bo", merge=True).is_success
    assert (rows(phone), phone.match()["players"]) == ([("Bo", 2, 2), ("Ada", 1, 0)], ["Bo", "Ada"])
    [merged] = regular(phone, "Bo")["merged"]
    assert phone.delete(f"/api/merges/{merged['id']}").is_success
    assert (rows(phone), regular(phone, "Cy")["look"]) == (apart, look)


def test_somebody_who_is_parted_after_their_name_was_taken_is_told_apart(session, phone):
    win(session, phone, "Bob", "Ada")
    win(session, phone, "Bobby", "Ada")
    rename(phone, "Bob", "Bobby", merge=True)
    win(session, phone, "Bob", "Ada")
    phone.delete(f"/api/merges/{regular(phone, 'Bobby')['merged'][0]['id']}")
    assert rows(phone) == [("Bob", 1, 1), ("Bob 2", 1, 1), ("Bobby", 1, 1), ("Ada", 3, 0)]


def test_an_animal_that_nobody_chose_stays_and_a_chosen_one_follows_a_rename(session, phone):
    looks = dict(zip(THREE, phone.match()["looks"], strict=True))
    phone.put("/api/regulars/look", json={"name": "bo", "avatar": 3, "colour": 1})
    rename(phone, "Bo", "Rob")
    win(session, phone, "Cy", "Rob", "Ada")
    expected = [looks["Cy"], {"avatar": 3, "colour": 1}, looks["Ada"]]
    assert phone.match()["looks"] == [regular(phone, name)["look"] for name in ("Cy", "Rob", "Ada")] == expected


def test_two_matches_with_one_result_are_two(session, phone):
    first = win(session, phone, "Ada", "Bo")
    win(session, phone, "Ada", "Bo")
    assert rows(phone) == [("Ada", 2, 2), ("Bo", 2, 0)]
    phone.delete(f"/api/matches/{first}")
    assert rows(phone) == [("Ada", 1, 1), ("Bo", 1, 0)]


@pytest.mark.parametrize("named", [{}, {"id": "final"}, {"id": 7}])
def test_a_record_that_is_imported_twice_and_then_changed_is_one_match(phone, named):
    header = {"event": "game", "version": 1, "game": "love-letter", "rules": "standard", "players": THREE} | named
    record = "".join(f"{json.dumps(line)}\n" for line in (header, {"event": "round"}, adjust(0, 9)))
    first, second = imported(phone, record), imported(phone, record)
    assert (second, phone.export(first["id"])) == (first | {"outcome": "known"}, record)
    phone.post(f"/api/matches/{first['id']}/resume")
    phone.enter(adjust(1, 1))
    assert [imported(phone, one)["outcome"] for one in (record, phone.export())] == ["known"] * 2
    assert rows(phone)[0] == ("Ada", 1, 1)


def test_a_later_record_of_a_match_brings_it_up_to_date_and_another_account_does_not(phone):
    early = phone.export(phone.enter(*won_by_ada(), END)["id"])
    late = phone.export(phone.enter(adjust(1, 9))["id"])
    phone.delete("/api/match")
    phone.delete("/api/matches/1")
    outcomes = [imported(phone, one)["outcome"] for one in (early, late, early, late.replace('"by": 9', '"by": 8'))]
    assert (outcomes, [match["scores"] for match in listed(phone)]) == (
        ["new", "updated", "known", "differs"],
        [[1, 9, 0]],
    )


def test_the_date_and_the_deck_survive_an_export(session, phone, home):
    shutil.copytree(locate("court"), home / "decks" / "box")
    session.start(Setup(players=THREE, deck="box"))
    record = phone.export(phone.enter(adjust(0, 9))["id"])
    record = record.replace(header_of(record)["started"], "2020-02-03T20:00:00+01:00")
    phone.delete("/api/match")
    phone.delete("/api/matches/2")
    later = win(session, phone, "Di", "Ed")
    number = imported(phone, record)["id"]
    assert [(match["id"], match["started"][:4] == "2020") for match in listed(phone)] == [
        (later, False),
        (number, True),
    ]
    assert (phone.get(f"/api/matches/{number}").json()["deck"], phone.export(number)) == ("box", record)


@pytest.mark.parametrize("said", [{"started": "soon"}, {"started": 5}, {"deck": "../court"}, {"deck": []}, {"id": {}}])
def test_odd_fields_in_the_first_line_are_kept_and_do_no_harm(phone, said):
    header = {"event": "game", "game": "love-letter", "players": THREE} | said
    number = imported(phone, f'{json.dumps(header)}\n{{"event": "round"}}\n{json.dumps(adjust(0, 9))}')["id"]
    assert said.items() <= header_of(phone.export(number)).items()
    assert (listed(phone)[0]["id"], phone.get(f"/api/matches/{number}").json()["deck"]) == (number, "court")


def test_a_record_from_elsewhere_knows_somebody_by_an_earlier_name(session, phone):
    record = phone.export(win(session, phone, "Di", "Bo"))
    rename(phone, "Di", "Diana")
    imported(phone, record.replace(header_of(record)["id"], "another"))
    assert rows(phone) == [("Diana", 2, 2), ("Bo", 2, 0)]


def test_an_export_says_that_hands_are_left_out_and_until_when(join, monkeypatch):
    join().sit(0).show(0, "king")
    (bo := join()).enter(card(0, "priest"))
    assert {"hands": 1, "until": None}.items() <= header_of(bo.export())["withheld"].items()
    bo.delete("/api/match")
    assert header_of(bo.export(1))["withheld"]["until"] == bo.get("/api/matches/1").json()["withheld"]["until"] > "2"
    later = time.time() + STILL_IN_PLAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert ("withheld" in header_of(bo.export(1)), bo.get("/api/matches/1").json()["withheld"]) == (False, None)


def test_a_match_that_is_deleted_and_imported_again_has_its_own_people(session, phone):
    record = phone.export(first := win(session, phone, "Ann", "Bo"))
    rename(phone, "Ann", "Anna")
    win(session, phone, "Bo", "Ann")
    before = rows(phone)
    phone.delete(f"/api/matches/{first}")
    imported(phone, record)
    assert rows(phone) == before
