"""What the table remembers, and what it prints."""

import csv
import io
from random import Random

import pytest

from companion.core.events import Ask
from companion.decks.shelf import KITS
from companion.games.happy_families.players import FamilyGame
from companion.live.setup import Setup
from tests.helpers import adjust, ask, calls, card, photo_of, refereed
from vision.cards.deck import load_deck


def win(session, phone, *names):
    session.start(Setup(players=list(names)))
    return phone.enter(adjust(0, 9))["id"]


def rows(phone):
    return [(row["name"], row["played"], row["won"]) for row in phone.get("/api/standings").json()["players"]]


def test_a_name_in_any_case_is_one_player_and_a_record_counts_once(session, phone):
    win(session, phone, "ada", "Bo")
    record = phone.export(win(session, phone, "Ada ", "Bo"))
    for _ in range(2):
        phone.post("/api/matches", content=record)
    assert rows(phone) == [("Ada", 2, 2), ("Bo", 2, 0)]
    assert phone.get("/api/standings").json()["head_to_head"] == [
        {"name": "Ada", "other": "Bo", "game": "love-letter", "won": 2, "lost": 0}
    ]


def test_a_name_from_another_keyboard_is_the_same_player(session, phone):
    win(session, phone, "D'Arcy", "Bo")
    win(session, phone, "D\u2019Arcy", "Bo")
    assert rows(phone) == [("D\u2019Arcy", 2, 2), ("Bo", 2, 0)]


def test_a_match_is_put_aside_resumed_and_deleted(session, phone):
    phone.enter(adjust(1, 2), card(0, "priest"))
    won = win(session, phone, "Di", "Ed")
    assert phone.delete(f"/api/matches/{won}").status_code == 409
    phone.post("/api/matches/1/resume")
    assert phone.enter(card(1, "guard"))["scores"] == [0, 2, 0]
    assert phone.delete(f"/api/matches/{won}").is_success
    assert (rows(phone), phone.get(f"/api/matches/{won}").status_code) == ([], 404)
    assert win(session, phone, "Di", "Ed") > won


def test_names_stay_text_in_a_spreadsheet(session, phone):
    win(session, phone, "=1+1", "007", "Zoë, jr")
    table = csv.DictReader(io.StringIO(phone.get("/api/results.csv").content.decode("utf-8-sig")))
    assert [(row["player"], row["won"]) for row in table] == [("'=1+1", "1"), ("'007", "0"), ("Zoë, jr", "0")]


def test_a_name_is_quoted_whatever_the_spreadsheet_splits_at(session, phone):
    win(session, phone, "a;=cmd", "Bo")
    assert ',"a;=cmd",' in phone.get("/api/results.csv").text


@pytest.mark.parametrize("game", ["love-letter", "happy-families"])
def test_a_round_is_one_tap_and_one_undo_when_only_the_score_is_kept(session, phone, game):
    session.start(Setup(game=game, players=["Ada", "Bo"], options={"score_only": True}))
    for winner in (1, 0, 1):
        phone.post("/api/award", json={"winners": [winner], "edits": phone.state()["edits"]})
    assert (phone.match()["scores"], phone.undo()["scores"]) == ([1, 2], [1, 1])


def test_the_other_printed_rules_of_happy_families_are_options(animals):
    def called(events, players, **options):
        return calls(refereed(events, players, "happy-families", "last-family", options=options))

    asked_goes_on = [ask(0, 2, "a/1", False), ask(2, 1, "b/1", False)]
    assert (called(asked_goes_on, 3), called(asked_goes_on, 3, next="asked")) == ([("turn", [2])], [])
    for seed in range(5):
        events = FamilyGame(animals.cards, 3, Random(seed), deal=6).play().events
        assert any(isinstance(event, Ask) for event in events) and called(events, 3, deal=6) == []


def test_an_italian_phone_gets_italian_cards_refusals_and_kit(phone):
    assert phone.get("/api/decks/court/king?lang=it").content != phone.get("/api/decks/court/king").content
    assert phone.post("/api/teaching/photos?lang=it", content=b"x").json()["key"] == "error.photo"
    assert phone.get("/api/kits/love-letter.pdf?lang=it").content.count(b"/MediaBox") == 9


def test_the_camera_reads_the_court_deck_in_italian(court, court_reader):
    photo, _ = photo_of(load_deck(KITS / "it/court"), [court.cards[:5], court.cards[5:]], length=200)
    assert sorted(one.card for one in court_reader.read_photo(photo)) == sorted(court.cards)


def test_two_who_lost_the_same_match_have_met(session, phone):
    win(session, phone, "Ada", "Bo", "Cy")
    assert {one["name"]: one["met"] for one in phone.get("/api/standings").json()["regulars"]}["Bo"] == ["Ada", "Cy"]
