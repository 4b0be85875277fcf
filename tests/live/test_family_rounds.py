"""When the camera ends a round of Happy Families, on described tables."""

import numpy as np
import pytest

from companion.live.setup import Setup
from tests.helpers import END, ask
from tests.views import MIDDLE, SIZE, Described, outline


@pytest.fixture
def families(session, animals):
    def table(rules, players=("Ada", "Bo", "Cy")):
        session.start(Setup(game="happy-families", rules=rules, players=list(players)))
        described = Described(session)

        def lay(player, family):
            names = [card for card in animals.cards if card.startswith(family)]
            cards = [described.lay(player, name, wait=0) for name in names]
            described.wait()
            return cards

        return described, lay

    return table


RULES = pytest.mark.parametrize("rules", ["standard", "last-family"])


@RULES
def test_a_hand_over_the_only_family_ends_nothing(families, rules):
    table, lay = families(rules)
    cats = lay(1, "cat")
    table.wait(3, backs=())
    table.wait(0, hidden=(tuple(np.array(table.places[1]) * SIZE),))
    table.take(*cats, wait=60)
    table.wait(0, hidden=())
    lay(1, "cat")
    assert (table.kinds, table.scores) == (["round", "family", "pile-empty"], [0, 1, 0])


def test_families_that_are_turned_over_end_no_game_to_the_last_family(families):
    table, lay = families("last-family")
    table.wait(3, backs=())
    for player, family in enumerate(["cat", "owl", "fox"]):
        table.take(*lay(player, family), wait=40)
    assert ("end" in table.kinds, table.scores) == (False, [1, 1, 1])


@RULES
@pytest.mark.parametrize("pile_has_gone", [True, False])
def test_play_goes_on_when_a_camera_is_chosen_again(families, rules, pile_has_gone):
    table, lay = families(rules)
    lay(1, "cat")
    table.wait(3, backs=() if pile_has_gone else table.view.backs)
    table.restart(blind=30)
    lay(0, "owl")
    assert table.kinds == ["round", "family", *["pile-empty"] * pile_has_gone, "family"]
    assert table.scores == [1, 1, 0]


@RULES
def test_the_next_deal_ends_the_round_and_its_families_count_anew(families, rules):
    table, lay = families(rules)
    lay(1, "cat")
    table.wait(3, backs=())
    table.sweep()
    table.wait(5, backs=(outline(MIDDLE),))
    lay(0, "cat")
    assert table.kinds == ["round", "family", "pile-empty", "end", "round", "family"]


def test_a_pile_that_is_squared_has_not_run_out(families):
    table, lay = families("standard")
    lay(1, "cat")
    table.wait(3, backs=())
    table.wait(3, backs=(outline(MIDDLE),))
    assert table.kinds == ["round", "family"]


def test_a_table_that_stays_empty_after_the_last_draw_has_finished(families):
    table, lay = families("standard")
    lay(1, "cat")
    table.wait(3, backs=())
    table.sweep()
    assert "end" not in table.kinds
    table.wait(20)
    assert table.kinds[-1] == "end"


def test_a_family_of_the_last_round_scores_again_only_after_a_deal(families, animals):
    table, lay = families("last-family", "ABCDEF")
    table.wait(3, backs=())
    for number, family in enumerate(dict.fromkeys(card.split("/")[0] for card in animals.cards)):
        table.take(*lay(number % 6, family), wait=0.5)
    table.sweep()
    scores = table.scores
    table.take(*lay(0, "cat"), wait=25)
    assert (table.kinds[-1], table.scores, sum(scores)) == ("end", scores, 7)
    lay(0, "cat")
    assert sum(table.scores) == 8


def test_families_that_still_lie_there_do_not_score_in_the_next_round(families):
    table, lay = families("last-family")
    lay(1, "cat")
    for event in (END, {"event": "round"}):
        table.tap(event)
    table.wait()
    table.restart()
    assert table.kinds == ["round", "family", "end", "round"]


def test_a_hand_put_face_down_in_the_middle_is_no_new_deal_for_six_players(families):
    table, lay = families("last-family", "ABCDEF")
    table.take(*lay(1, "cat"), wait=30)
    assert table.kinds == ["round", "family"]


def test_a_camera_that_sees_no_family_follow_the_last_card_lets_the_winner_be_announced(families, phone):
    table, lay = families("standard")
    lay(1, "cat")
    table.wait(3, backs=())
    assert phone.match()["winners"] == []
    table.wait(15)
    assert (table.kinds, phone.match()["winners"]) == (["round", "family", "pile-empty"], [1])


@pytest.mark.parametrize(("accept", "scores"), [(True, [1, 1, 0]), (False, [1, 0, 0])])
def test_the_table_is_asked_about_a_family_that_is_undone(families, phone, accept, scores):
    table, lay = families("standard")
    cats = lay(1, "cat")
    assert phone.undo()["notes"] == ["That took the Cat family from Bo."]
    table.take(*cats)
    table.restart()
    lay(0, "owl")
    table.tap(ask(0, 2, "fox/son", True))
    table.wait(3, backs=())
    [repair] = phone.match()["repairs"]
    assert repair["text"].startswith("The camera saw Bo put down the Cat family")
    assert phone.post(f"/api/repairs/{repair['id']}", json={"accept": accept}).is_success
    table.wait()
    assert (table.scores, table.calls, phone.match()["repairs"]) == (scores, set(), [])


@pytest.mark.parametrize(("accept", "winners"), [(True, [0, 1]), (False, [0]), (None, [0])])
def test_the_winner_waits_for_that_answer_or_for_the_next_deal(families, phone, accept, winners):
    table, lay = families("standard")
    lay(0, "owl")
    lay(1, "cat")
    phone.undo()
    table.wait(30, backs=())
    assert (phone.match()["round"]["winners"], phone.match()["winners"]) == (None, [])
    if accept is not None:
        phone.post(f"/api/repairs/{phone.match()['repairs'][0]['id']}", json={"accept": accept})
    table.sweep()
    table.wait(30)
    assert bool(phone.match()["winners"]) == (accept is not None)
    table.wait(5, backs=(outline(MIDDLE),))
    assert (table.kinds[-1], phone.match()["winners"], phone.match()["repairs"]) == ("end", winners, [])


@pytest.mark.parametrize(("accept", "winners"), [(True, [0, 1]), (False, [0])])
def test_that_answer_names_the_winner_once_a_recording_has_ended(families, phone, session, accept, winners):
    table, lay = families("standard")
    lay(0, "owl")
    lay(1, "cat")
    phone.undo()
    table.wait(30, backs=())
    session.recording_ended()
    assert phone.match()["winners"] == []
    phone.post(f"/api/repairs/{phone.match()['repairs'][0]['id']}", json={"accept": accept})
    assert phone.match()["winners"] == winners
    phone.undo()
    assert "end" not in table.kinds


def test_a_camera_that_takes_over_from_a_recording_waits_for_the_last_family(families, phone, session):
    table, lay = families("standard")
    lay(0, "owl")
    session.recording_ended()
    table.wait(5, backs=())
    lay(1, "cat")
    table.wait(30)
    assert (table.scores, phone.match()["winners"]) == ([1, 1, 0], [0, 1])


@pytest.mark.parametrize("change", [{"player": 2}, {"family": "owl"}])
def test_a_family_that_is_corrected_is_not_asked_about(families, phone, change):
    table, lay = families("standard")
    lay(1, "cat")
    event = {"event": "family", "player": 1, "family": "cat"} | change
    assert phone.put(f"/api/events/{phone.timeline()[-1]['id']}", json={"event": event}).is_success
    table.wait()
    assert (sum(table.scores), phone.match()["repairs"]) == (1, [])


def test_a_player_with_an_empty_hand_is_told_to_draw(session, phone):
    session.start(Setup(game="happy-families", players=["Ada", "Bo"], options={"deal": 5}))
    assert phone.enter(ask(0, 1, "fox/son", True))["round"]["now"]["must_draw"] == []
    assert phone.enter({"event": "family", "player": 0, "family": "fox"})["round"]["now"]["must_draw"] == [0]


def test_a_family_that_is_tapped_again_for_another_player_accuses_nobody(session, phone):
    session.start(Setup(game="happy-families", players=["Ada", "Bo"]))
    phone.enter({"event": "family", "player": 0, "family": "cat"})
    refusal = phone.tell({"event": "family", "player": 1, "family": "cat"}).json()
    assert (refusal["key"], phone.calls()) == ("error.family_down", [])


def test_the_standings_count_no_win_that_the_last_card_may_undo(session, phone):
    session.start(Setup(game="happy-families", players=["Ada", "Bo"]))
    phone.enter({"event": "family", "player": 0, "family": "cat"}, {"event": "pile-empty"})
    assert phone.get("/api/standings").json()["players"] == []
    phone.answer("no")
    assert phone.get("/api/standings").json()["players"][0]["won"] == 1
