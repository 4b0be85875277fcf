"""Matches in which only the score is kept."""

import pytest

from companion.live.setup import Setup


@pytest.fixture(autouse=True, params=["love-letter", "happy-families"])
def score_only(request, session):
    session.start(Setup(game=request.param, players=["Ada", "Bo", "Cy"], options={"score_only": True}))


def award(phone, *winners):
    return phone.post("/api/award", json={"winners": winners, "edits": phone.state()["edits"]})


def test_a_winner_who_is_removed_is_asked_for_and_later_rounds_stay(phone):
    for winner in (0, 1, 2):
        award(phone, winner)
    phone.delete(f"/api/events/{phone.timeline()[1]['id']}")
    assert ([question["round"] for question in phone.match()["questions"]], phone.match()["scores"]) == ([1], [0, 1, 1])


def test_undo_takes_back_a_whole_round_after_a_resume(phone):
    award(phone, 0)
    award(phone, 1)
    phone.post(f"/api/matches/{phone.match()['id']}/resume")
    assert phone.undo()["scores"] == [1, 0, 0]
    award(phone, 2)
    assert phone.match()["scores"] == [1, 0, 1]


def test_a_tie_and_a_round_that_nobody_won(phone):
    award(phone, 0, 2)
    award(phone)
    assert (phone.match()["scores"], phone.match()["round"]["number"], phone.match()["questions"]) == ([1, 0, 1], 2, [])


def test_two_phones_that_tap_at_once_give_one_heart(phone, join):
    award(phone, 0)
    assert [award(join(), winner).status_code for winner in (0, 1)] == [200, 409]
    assert phone.match()["scores"] == [1, 0, 0]
