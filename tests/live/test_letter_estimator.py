"""Love Letter from table views and taps, with no video."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import numpy as np
import pytest

from companion.live.setup import Setup
from tests.helpers import card
from tests.views import MIDDLE, SIZE, Described, outline

# Ada throws in the Princess and her hand, and Bo loses his own Baron.
WON_BY_CY = [(0, "princess"), (0, "guard"), (1, "baron"), (1, "priest")]
UNDECIDED = [(0, "priest"), (1, "handmaid"), (2, "countess"), (0, "priest")]


@pytest.fixture
def table(session):
    return Described(session)


def repairs(phone):
    return phone.state()["match"]["repairs"]


def test_a_round_goes_through_its_phases(table, phone):
    def phase():
        return phone.state()["match"]["phase"]

    assert phase() == "dealing"
    first = table.play(*WON_BY_CY[:2])
    assert phase() == "playing"
    table.play(*WON_BY_CY[2:])
    assert (phase(), table.scores) == ("decided", [0, 0, 1])
    table.take(*first)
    assert phase() == "gathering"
    table.sweep()
    assert (phase(), table.kinds[-1], table.cards, table.calls) == ("dealing", "end", WON_BY_CY, set())


def test_a_covered_first_card_abandons_nothing_and_counts_once(table):
    first = table.lay(0, "priest")
    table.cover(first, wait=20)
    table.cover(first, "visible")
    assert table.kinds == ["round", "card"]


def test_an_undecided_round_that_is_gathered_face_up_just_ends(table):
    cards = table.play(*UNDECIDED)
    heap = [table.move(one, table.places[1]) for one in cards if one.card != "handmaid"]
    table.lay(1, "king")  # Somebody throws in their hand.
    table.take(*heap)
    table.sweep()
    assert (table.cards, table.kinds[-1], table.calls) == (UNDECIDED, "end", set())


@pytest.mark.parametrize("restart", [False, True])
def test_cards_tapped_during_an_outage_count_once(table, restart):
    table.play(*UNDECIDED[:1])
    lost_at = table.view.t
    for play in UNDECIDED[1:]:
        table.wait(3, seen=False)
        table.tap(card(*play))
    for play in UNDECIDED[1:]:
        table.lay(*play, wait=0, since=lost_at)
    table.restart() if restart else table.wait(5)
    table.lay(1, "guard")
    assert (table.cards, table.calls, table.session.evening.estimator.repairs) == (
        [*UNDECIDED, (1, "guard")],
        set(),
        [],
    )


@pytest.mark.parametrize("tap_first", [False, True])
@pytest.mark.parametrize("name", ["guard", "prince", "handmaid"])
def test_a_card_that_is_seen_and_tapped_counts_once(table, tap_first, name):
    steps = [lambda: table.lay(0, name), lambda: table.tap(card(0, name))]
    for step in steps[:: -1 if tap_first else 1]:
        step()
        table.wait(2)
    assert (table.cards, table.calls) == ([(0, name)], set())


def test_two_missed_guards_are_two_repairs(table, phone):
    table.lay(0, "priest")
    table.lay(1, "guard", wait=0)
    table.lay(1, "guard", wait=0)
    table.restart()
    offered = repairs(phone)
    assert len(offered) == 2
    for repair in offered:
        assert phone.post(f"/api/repairs/{repair['id']}", json={"accept": True}).is_success
        table.wait()
    assert (table.cards, repairs(phone)) == ([(0, "priest"), (1, "guard"), (1, "guard")], [])


@pytest.mark.parametrize("since", [[], UNDECIDED[2:3]], ids=["at once", "after the next card"])
def test_undo_takes_back_a_no_and_leaves_the_cards(table, phone, since):
    table.lay(*UNDECIDED[0])
    table.lay(*UNDECIDED[1], wait=0)
    table.restart()
    [repair] = repairs(phone)
    phone.post(f"/api/repairs/{repair['id']}", json={"accept": False})
    table.wait()
    assert repairs(phone) == []
    for play in since:
        table.lay(*play)
        phone.undo()
    phone.undo()
    table.wait()
    assert (table.cards, repairs(phone)) == (UNDECIDED[:1], [repair])
    phone.post(f"/api/repairs/{repair['id']}", json={"accept": True})
    table.wait()
    assert table.cards == UNDECIDED[:2]


def test_undo_says_which_of_the_cameras_cards_it_took_and_a_tap_puts_it_back(table, phone):
    table.play(*UNDECIDED[:2])
    assert phone.undo()["notes"][0] == "That took the Handmaid off Bo's pile."
    table.wait()
    table.tap(card(*UNDECIDED[1]))
    table.play(*UNDECIDED[2:])
    assert (table.cards, table.calls, "gap" in table.kinds) == (UNDECIDED, set(), False)
    phone.put(f"/api/events/{phone.timeline()[-1]['id']}", json={"event": card(0, "king")})
    assert (phone.undo()["notes"], table.cards) == ([], UNDECIDED)


def test_a_card_that_is_undone_and_entered_again_keeps_its_place_before_the_next_draw(table, phone):
    for play in UNDECIDED[:2]:
        table.play(play)
        table.draw()
    table.play((2, "baron"), (0, "guard"))
    phone.undo()
    table.draw()
    table.tap(card(0, "guard"))
    table.wait()
    assert (table.kinds[-3:], table.cards[-1], table.calls) == (["card", "card", "draw"], (0, "guard"), set())


def test_a_card_that_is_tapped_long_after_its_like_was_undone_is_another_card(table, phone):
    table.play(*UNDECIDED[:3], (0, "guard"))
    phone.undo()
    table.wait(30)
    table.tap(card(0, "guard"))
    table.play((0, "guard"))
    assert table.cards == [*UNDECIDED[:3], (0, "guard")]


def test_undo_takes_back_a_no_to_taking_a_card_off(table, phone):
    table.take(table.play(*UNDECIDED[:3])[-1])
    table.wait(8)
    [repair] = repairs(phone)
    phone.post(f"/api/repairs/{repair['id']}", json={"accept": False})
    table.wait()
    version = phone.state()["match"]["version"]
    assert [phone.post("/api/undo", json={"version": version}).is_success for _ in "ab"] == [True, False]
    table.wait()
    assert (table.cards, repairs(phone)) == (UNDECIDED[:3], [repair])


def test_a_card_under_a_hand_accuses_nobody_and_takes_its_place_when_it_shows(table):
    table.lay(0, "priest")
    hidden_at = table.view.t
    table.wait(3, hidden=(tuple(np.array(table.places[1]) * SIZE),))
    table.lay(2, "countess", wait=12)
    assert table.kinds == ["round", "card", "gap", "card"]
    table.view = replace(table.view, hidden=())
    table.lay(1, "handmaid", since=hidden_at)
    assert (table.cards, "gap" in table.kinds, table.calls) == (UNDECIDED[:3], False, set())


@pytest.mark.parametrize(
    ("plays", "rule"), [([(0, "priest"), (2, "handmaid")], "turn"), ([(0, "king"), (1, "king")], "count")]
)
def test_a_plainly_seen_cheat_is_called(table, plays, rule):
    table.play(*plays)
    assert (table.cards, table.calls) == (plays, {rule})


def test_no_unseen_card_excuses_a_cheat_on_piles_that_were_in_plain_view(table):
    """Ada goes out with the Countess, which she kept with a Prince. Only a turn that nobody saw would excuse her."""
    plays = [(0, "prince"), (1, "priest"), (1, "handmaid"), (2, "guard"), (0, "countess"), (1, "guard"), (2, "priest")]
    plays += [(1, "king"), (2, "guard")]
    for turn, ((player, name), draws) in enumerate(zip(plays, [0, 0, 2, 1, 0, 1, 1, 1, 1], strict=True)):
        for _ in range(draws):
            table.draw()
        table.lay(player, name, np.array(table.places[player]) + (0.002 * turn, 0), wait=3)
    assert (table.cards, "gap" in table.kinds, table.calls) == (plays, False, {"countess"})


def test_a_strip_under_the_next_card_is_enough_to_call_a_cheat(table):
    table.play((0, "priest"), (1, "king"))
    table.lay(2, "king", showing=0.3, wait=3)
    assert table.calls == {"count"}


@pytest.mark.parametrize(("chance", "scores", "questions"), [(0.7, [0, 0, 0], 1), (1, [0, 0, 1], 0)])
def test_a_heart_that_rests_on_a_doubtful_card_is_asked_about(table, phone, chance, scores, questions):
    table.play(*WON_BY_CY[:3])
    table.lay(*WON_BY_CY[3], wait=4, real=chance)
    assert (table.cards, table.scores, len(phone.match()["questions"])) == (WON_BY_CY, scores, questions)


def test_the_question_shows_the_card_that_is_in_doubt(table, phone):
    table.play(*WON_BY_CY[:2])
    table.lay(*WON_BY_CY[2], real=0.7)
    table.lay(*WON_BY_CY[3], wait=4)
    [question] = phone.match()["questions"]
    assert [(one["event"]["player"], one["event"]["card"]) for one in question["contested"]] == [WON_BY_CY[2]]


def test_one_tap_gives_a_contested_heart_and_it_stays(table, phone):
    table.play(*WON_BY_CY[:3])
    table.lay(*WON_BY_CY[3], wait=4, real=0.7)
    table.tap({"event": "answer", "winners": [1]})
    table.sweep()
    assert (table.scores, table.kinds[-1], phone.match()["questions"]) == ([0, 1, 0], "end", [])


def test_the_first_card_to_be_gathered_was_not_taken_back(table):
    first, *_ = table.play(*WON_BY_CY)
    table.take(first, wait=3)
    assert (table.cards, table.scores) == (WON_BY_CY, [0, 0, 1])


def test_a_doubtful_card_takes_no_place_among_the_three_set_aside(session):
    session.start(Setup(players=["Ada", "Bo"]))
    table = Described(session)
    table.lay(None, "king", (0.7, 0.4))
    table.lay(None, "guard", (0.8, 0.4))
    table.lay(None, "countess", (0.8, 0.56), wait=0, real=0.25)
    table.lay(None, "countess", (0.79, 0.56))
    table.play((0, "guard"), (1, "handmaid"))
    assert (table.kinds, table.calls) == (["round", *["aside"] * 3, "card", "card"], set())


def test_a_doubtful_twin_counts_only_when_the_next_play_needs_it(table):
    table.play(*UNDECIDED[:3])
    table.lay(0, "priest", stayed=0.7)
    assert table.cards == UNDECIDED[:3]
    table.lay(1, "king")
    assert (table.cards, table.calls) == ([*UNDECIDED, (1, "king")], set())


def test_what_a_person_corrects_or_deletes_stays_so(table, phone):
    table.play(*UNDECIDED[:2])
    first, second = (entry["id"] for entry in phone.timeline()[1:])
    phone.put(f"/api/events/{first}", json={"event": card(0, "countess")})
    table.wait()
    phone.delete(f"/api/events/{second}")
    table.wait(10)
    assert (table.cards, repairs(phone)) == ([(0, "countess")], [])


def test_a_won_match_stands_until_the_table_deals_again(session):
    session.start(Setup(players=["Ada", "Bo", "Cy"], options={"hearts": 1}))
    table, won = Described(session), session.match_id
    table.play(*WON_BY_CY)
    for _ in range(2):  # The set-aside card is turned up, before the sweep and after it.
        table.lay(None, "king", (0.5, 0.5), wait=5)
        table.sweep()
    assert (session.match_id, table.scores) == (won, [0, 0, 1])
    table.draw()
    table.lay(2, "priest")
    assert (session.match_id, table.cards) == (won + 1, [(2, "priest")])


def test_seats_follow_a_bump_during_a_pause_in_which_nothing_counts(table, session):
    session.evening.paused = True
    table.wait(camera=((1, 0, 64), (0, 1, 0), (0, 0, 1)))
    table.lay(0, "king")
    session.evening.paused = False
    table.wait()
    assert (session.seats.places, table.cards) == ([(round(x + 0.05, 3), y) for x, y in table.places], [])


def test_a_hand_on_the_card_does_not_excuse_a_play_out_of_turn(table):
    table.play((1, "handmaid"), (2, "countess"))
    table.wait(4)
    table.lay(1, "priest", since=table.view.t - 3)
    table.wait(10)
    assert table.calls == {"turn"}


def test_a_strip_that_comes_to_light_fills_the_place_of_an_unseen_card(table):
    table.lay(0, "priest")
    table.wait(3, hidden=(tuple(np.array(table.places[1]) * SIZE),))
    table.lay(2, "countess", wait=12)
    table.lay(0, "priest")
    table.view = replace(table.view, hidden=())
    table.lay(1, "handmaid", showing=0.25, wait=0)
    table.lay(1, "king")
    assert (table.cards, "gap" in table.kinds, table.calls) == ([*UNDECIDED, (1, "king")], False, set())


def test_a_pile_that_is_hidden_until_it_is_gathered_accuses_nobody(table):
    _, under, _, _ = table.play(*UNDECIDED)
    table.cover(under)
    table.lay(2, "guard", wait=10)
    table.sweep()
    assert ("gap" in table.kinds, table.kinds[-1], table.calls) == (True, "end", set())


def test_a_card_far_from_its_players_pile_waits_until_the_rules_need_it(table):
    table.play(*UNDECIDED[:3])
    table.lay(0, "guard", at=(0.58, 0.58), wait=4)
    assert table.cards == UNDECIDED[:3]
    table.lay(1, "king")
    assert (table.cards, table.calls) == ([*UNDECIDED[:3], (0, "guard"), (1, "king")], set())


def test_a_camera_that_misses_most_draws_takes_no_play_for_going_out(table):
    table.play((0, "priest"))
    table.draw()
    table.play((1, "handmaid"), (2, "countess"), (0, "handmaid"), (1, "priest"), (2, "guard"), (0, "guard"))
    table.play((1, "baron"), (2, "guard"), (0, "guard"))
    assert ("draw" in table.kinds, table.scores, table.calls) == (False, [0, 0, 0], set())


def test_a_card_that_seemed_to_be_one_moved_counts_once_that_shows_again(table):
    first = table.lay(0, "priest")
    table.take(first, wait=0.25)
    table.lay(1, "priest")
    assert table.cards == [(0, "priest")]
    table.lay(0, "priest", since=0)
    assert table.cards == [(0, "priest"), (1, "priest")]


def test_a_stack_that_looks_like_one_card_asks_to_be_spread(session, phone):
    session.start(Setup(game="happy-families", players=["Ada", "Bo", "Cy"]))
    table = Described(session)
    table.lay(1, "owl/son", wait=5)
    assert (phone.match()["hint"].startswith("Bo, if that is a family, spread it"), table.scores) == (True, [0, 0, 0])


def test_a_card_that_is_taken_up_again_does_not_come_and_go_on_the_record(table, session):
    plays = [(0, "priest"), (1, "handmaid"), (2, "countess"), (0, "priest")]
    table.play(*plays[:2])
    stray = table.lay(2, "king")
    table.play(*plays[2:])
    table.take(stray, wait=7)
    version = session.match.version
    table.wait(2)
    assert (session.match.version, table.cards) == (version, plays)


def test_a_set_aside_card_that_lay_well_towards_a_seat_is_no_play_when_turned_up(session):
    session.start(Setup(players=["Ada", "Bo", "Cy"], seats=[(0.5, 0.82), (0.27, 0.42), (0.8, 0.36)]))
    table, spare = Described(session), (0.37, 0.48)
    table.wait(backs=(outline((0.45, 0.5)), outline(spare)))
    table.play(*(plays := [(0, "guard"), (1, "princess")]))
    table.wait(backs=table.view.backs[:1])
    table.lay(None, "prince", spare, wait=5)
    assert table.cards == plays


@pytest.mark.parametrize("where", [(0.35, 0.8), (0.4, 0.36)])
@pytest.mark.parametrize("step", [0.025, 0.07])
@pytest.mark.parametrize("players", [["Ada", "Bo"], ["Ada", "Bo", "Cy"]])
def test_cards_that_are_laid_out_to_be_sorted_are_no_plays(session, players, step, where):
    session.start(Setup(players=players))
    table, names = Described(session), ["guard", "priest", "guard", "baron", "king", "guard", "handmaid"]
    for place, name in enumerate(names):
        table.lay(None, name, np.add(where, (step * place, 0)), arm=(0, 1), wait=5 if place == 4 else 1.5)
    table.wait(10)
    assert (table.kinds, table.calls) == (["round"], set())
    table.sweep()
    table.play(*UNDECIDED[:2])
    assert (table.cards, table.calls, table.scores) == (UNDECIDED[:2], set(), [0] * len(players))


def test_a_pile_that_is_lifted_to_be_counted_stays_on_the_record(table, phone):
    first, *_ = table.play(*UNDECIDED[:1])
    table.take(first, wait=4)
    assert (table.cards, repairs(phone)) == (UNDECIDED[:1], [])
    table.lay(0, "priest")
    table.play(*UNDECIDED[1:])
    assert (table.cards, table.calls) == (UNDECIDED, set())


def test_a_nudge_does_not_pass_for_the_turn_that_a_cheat_skipped(table):
    first, *_ = table.play(*UNDECIDED[:3])
    table.take(first, wait=0)
    table.lay(0, "priest", stayed=0)
    table.lay(1, "king", wait=4)
    assert (table.cards, table.calls) == ([*UNDECIDED[:3], (1, "king")], {"turn"})


@pytest.mark.parametrize("played_on", [False, True])
def test_cards_that_came_in_a_pause_count_only_if_the_next_plays_need_them(table, session, played_on):
    plays = [(0, "priest"), (1, "handmaid"), (2, "countess"), (0, "handmaid")]
    table.play(plays[0])
    session.evening.paused = True
    table.play(*(plays[1:3] if played_on else [(2, "king")]))
    session.evening.paused = False
    table.wait(5)
    assert table.cards == plays[:1]
    table.play(*(plays[3:] if played_on else plays[1:]))
    assert (table.cards, table.calls) == (plays, set())


@pytest.mark.parametrize("alone", [False, True])
def test_a_deleted_card_comes_back_only_if_it_is_laid_again_by_itself(table, phone, alone):
    under, *_, top = table.play(*UNDECIDED[:3], (0, "king"))
    phone.delete(f"/api/events/{phone.timeline()[-1]['id']}")
    lifted = [top] if alone else [under, top]
    table.take(*lifted, wait=3)
    table.play(*((0, one.card) for one in lifted))
    assert table.cards == UNDECIDED[:3] + [(0, "king")] * alone


def test_a_card_keeps_its_picture_when_it_comes_into_doubt(table, phone, session, monkeypatch):
    monkeypatch.setattr(session.camera, "photograph", lambda tracks: (np.zeros((9, 9, 3), np.uint8), None))
    table.play(*WON_BY_CY[:2])
    table.lay(*WON_BY_CY[2], real=0.7)
    picture = session.match.entries[-1].picture
    monkeypatch.setattr(session.camera, "photograph", lambda tracks: (None, None))
    table.lay(*WON_BY_CY[3], wait=4)
    contested = [entry.picture for entry in session.match.entries if getattr(entry.event, "contested", None)]
    assert picture and contested == [picture]


def test_a_pile_that_is_in_a_hand_when_the_camera_restarts_counts_once(table):
    plays = [*UNDECIDED[:3], (0, "handmaid")]
    under, *_, top = table.play(*plays)
    table.take(under, top, wait=0.5)
    table.restart()
    table.play((0, "priest"), (0, "handmaid"), (1, "guard"))
    assert (table.cards, table.calls) == ([*plays, (1, "guard")], set())


def test_counting_the_deck_after_a_won_match_starts_no_other(session):
    session.start(Setup(players=["Ada", "Bo", "Cy"], options={"hearts": 1}))
    table, won = Described(session), session.match_id
    table.play(*WON_BY_CY)
    table.sweep()
    for place, name in enumerate(["guard", "guard", "priest", "baron", "king"]):
        table.lay(None, name, (0.35 + 0.07 * place, 0.8))
    table.wait(10)
    assert (session.match_id, table.cards, table.scores) == (won, WON_BY_CY, [0, 0, 1])


@pytest.mark.parametrize(("player", "scores"), [(2, [0, 0, 1]), (1, [0, 0, 0])])
def test_only_the_winner_can_lay_a_card_as_the_round_ends_with_no_question(table, phone, player, scores):
    table.play(*WON_BY_CY[:-1])
    table.lay(*WON_BY_CY[-1], wait=0)
    table.wait(1, seen=False)
    table.lay(player, "king", wait=4)
    assert (table.scores, bool(phone.match()["questions"])) == (scores, player != 2)


def test_a_card_that_is_removed_once_the_camera_has_stopped_does_not_split_its_round(table, phone, session):
    names = "prince baron guard prince guard guard countess baron guard priest handmaid king priest guard princess"
    table.play(*zip(map(int, "112021200121212"), names.split(), strict=True))
    table.sweep()
    session.camera.status = "ended"
    priest = next(entry for entry in phone.timeline() if entry["event"].get("card") == "priest")
    phone.delete(f"/api/events/{priest['id']}")
    assert (len(table.cards), table.kinds.count("round")) == (14, 1)


def test_a_card_that_is_changed_so_as_to_end_the_round_early_does_not_split_it(table, phone, session):
    names = "guard", "baron", "priest", "prince", "countess", "guard", "priest"
    table.play(*zip((1, 2, 0, 1, 2, 2, 1), names, strict=True))
    table.sweep()
    countess = next(entry for entry in phone.timeline() if entry["event"].get("card") == "countess")
    phone.put(f"/api/events/{countess['id']}", json={"event": card(2, "princess")})
    assert table.kinds.count("round") == 1
    assert "As it now stands, round 1 breaks the rules." in phone.match()["notes"]


def test_a_correction_that_makes_the_gathered_round_impossible_is_pointed_out(table, phone):
    table.play(*WON_BY_CY)
    table.sweep()
    guard = next(entry for entry in phone.timeline() if entry["event"].get("card") == "guard")
    phone.put(f"/api/events/{guard['id']}", json={"event": card(0, "princess")})
    assert "As it now stands, round 1 breaks the rules." in phone.match()["notes"]


@pytest.mark.parametrize("has_a_baron", [True, False])
def test_a_reason_waits_while_a_hand_may_cover_the_play_that_won(table, phone, has_a_baron):
    def why():
        return phone.state()["match"]["round"]["why"]

    table.lay(1, "guard")
    hidden_at = table.view.t
    table.wait(1, hidden=(tuple(np.array(table.places[2]) * SIZE),))
    table.lay(0, "priest")
    assert (phone.state()["match"]["round"]["now"]["out"], why()) == ([0], [])
    if has_a_baron:
        table.view = replace(table.view, hidden=())
        table.lay(2, "baron", since=hidden_at)
    table.wait(3)
    assert any("Guard named the Priest" in said for said in why()) != has_a_baron


@pytest.mark.parametrize("tapped", [False, True])
def test_a_true_card_that_was_deleted_is_asked_about_once_play_goes_on(table, phone, tapped):
    table.play(*UNDECIDED[:3])
    phone.delete(f"/api/events/{phone.timeline()[-1]['id']}")
    table.wait(3)
    assert table.kinds == ["round", "card", "card"]
    if tapped:
        table.tap(card(*UNDECIDED[3]))
    table.lay(*UNDECIDED[3])
    table.sweep()
    assert table.kinds == ["round", "card", "card", "gap", "card", "end"]
    assert (table.cards, table.session.match.referee.rounds[0].calls) == ([*UNDECIDED[:2], UNDECIDED[3]], [])


def test_a_heart_is_asked_about_if_a_deleted_card_left_a_hole(table, phone):
    table.play(*UNDECIDED[:3])
    phone.delete(f"/api/events/{phone.timeline()[-1]['id']}")
    table.play(*WON_BY_CY)
    assert table.scores == [0, 0, 0]
    assert [one.winners for one in table.session.match.referee.result(0).choices] == [(2,)]
    [gap] = [entry["id"] for entry in phone.timeline() if entry["event"]["event"] == "gap"]
    assert phone.put(f"/api/events/{gap}", json={"event": card(*UNDECIDED[2])}).is_success
    table.wait()
    assert table.scores == [0, 0, 1]


def test_undo_brings_back_a_deleted_card_although_the_camera_has_filled_its_place(table, phone):
    table.play(*UNDECIDED)
    phone.delete(f"/api/events/{phone.timeline()[-2]['id']}")
    table.wait()
    assert "gap" in table.kinds
    phone.undo()
    table.wait()
    assert (table.cards, "gap" in table.kinds, table.session.match.referee.rounds[0].calls) == (UNDECIDED, False, [])


@pytest.mark.parametrize("before", [UNDECIDED[:3], UNDECIDED[1:3]], ids=["all lie there", "the first is gone"])
def test_a_round_that_began_before_the_camera_is_asked_about(table, before):
    for play in before:
        table.lay(*play, wait=0)
    table.restart()
    table.play(*WON_BY_CY)
    table.sweep()
    assert (table.scores, table.kinds[-1], table.calls) == ([0, 0, 0], "end", set())
    assert (2,) in [one.winners for one in table.session.match.referee.result(0).choices]


@pytest.mark.parametrize("heaped", [False, True])
def test_cards_that_are_cleared_away_before_the_first_play_are_no_part_of_it(table, heaped):
    for play in UNDECIDED[:3]:
        table.lay(*play, wait=0)
    table.lay(None, "king", MIDDLE, wait=0)
    table.restart()
    if heaped:
        table.move(table.view.cards[-1], table.places[1])
    table.sweep()
    table.play(*WON_BY_CY)
    assert (table.cards, table.scores, table.calls) == (WON_BY_CY, [0, 0, 1], set())


def test_deleting_a_card_that_was_no_play_holds_up_no_heart(table, phone):
    table.play(*UNDECIDED[:3])
    table.lay(1, "king", wait=3)
    phone.delete(f"/api/events/{phone.timeline()[-1]['id']}")
    table.play(*WON_BY_CY)
    assert (table.cards, table.scores) == ([*UNDECIDED[:3], *WON_BY_CY], [0, 0, 1])


def test_a_tap_after_a_hidden_card_does_not_move_to_the_start_of_the_round(table):
    for play in UNDECIDED[:2]:
        table.lay(*play, wait=4)
    table.wait(3, hidden=(tuple(np.array(table.places[2]) * SIZE),))
    table.lay(None, "king", at=MIDDLE, real=0.01)
    table.tap(card(0, "guard"))
    table.wait()
    assert table.kinds == ["round", "card", "card", "gap", "card"]
    assert (table.cards, table.session.match.referee.rounds[0].calls) == ([*UNDECIDED[:2], (0, "guard")], [])


def test_a_cheats_heart_waits_for_the_ruling_while_the_camera_follows_the_next_round(session, phone):
    session.start(Setup(players=["Ada", "Bo"]))
    table = Described(session)
    table.play((0, "countess"), (1, "priest"), (0, "priest"), (0, "prince"), (1, "princess"))
    table.wait(4)
    [call] = phone.match()["round"]["calls"]
    assert phone.tell({"event": "confirm"}, about=call["about"]).is_success
    table.sweep()
    table.play((0, "priest"), (1, "handmaid"))
    match = phone.match()
    assert (match["round"]["number"], match["scores"], match["round"]["calls"][0]["holds"]) == (2, [0, 0], True)
    assert phone.rule("play-on")["scores"] == [1, 0]


@pytest.mark.parametrize("by", [30, 60, 90])
def test_a_pile_that_is_slid_along_holds_no_new_card(table, by):
    plays = [(0, "guard"), (1, "handmaid"), (2, "countess"), (0, "priest"), (1, "priest"), (2, "handmaid")]
    lower, _, _, upper, *_ = table.play(*plays)
    table.draw()
    table.take(lower, upper, wait=0.25)
    there = np.array(table.places[0]) + np.array([by, 0]) / SIZE
    top = table.lay(None, upper.card, there, wait=0)
    strip = replace(top, track=900, card=lower.card, corners=outline(there, -15), showing=0.5)
    table.wait(3, cards=(*table.view.cards[:-1], replace(top, on_top_of=(strip.track,)), strip))
    assert (table.cards, table.calls) == (plays, set())


def test_a_late_tap_for_a_card_out_of_view_still_takes_its_place(table):
    table.lay(*UNDECIDED[0], wait=6)
    table.lay(*UNDECIDED[2], wait=4)
    table.tap(card(*UNDECIDED[1]))
    table.wait()
    assert (table.cards, table.session.match.referee.rounds[0].calls) == (UNDECIDED[:3], [])


def test_no_phone_sees_a_call_on_a_tap_that_the_camera_can_explain(table, phone, session, monkeypatch):
    monkeypatch.setattr("companion.live.session._WEIGHED_WITHIN", 30)
    table.play(*UNDECIDED[:3])
    phone.delete(f"/api/events/{phone.timeline()[-1]['id']}")
    table.wait()
    published, before = [], session.snapshot
    session.listeners.add(lambda: published.append(session.snapshot))
    session.camera.status = "watching"
    with ThreadPoolExecutor() as pool:
        tap = pool.submit(phone.tell, card(0, "guard"))
        while (0, "guard") not in table.cards and not tap.done():
            time.sleep(0.01)
        assert (session.snapshot, phone.state()["match"]["round"]["calls"]) == (before, [])
        table.wait(0.25)
        tap.result()
    assert (len(published), phone.state()["match"]["round"]["calls"]) == (1, [])
    assert [entry["event"]["event"] for entry in phone.timeline()[-2:]] == ["gap", "card"]


def test_no_phone_sees_a_repair_before_it_has_its_place(table, phone, session, monkeypatch):
    monkeypatch.setattr("companion.live.session._WEIGHED_WITHIN", 30)
    table.lay(*UNDECIDED[0])
    table.lay(*UNDECIDED[1], wait=0)
    table.restart()
    [repair], before = repairs(phone), session.snapshot
    session.camera.status = "watching"
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(phone.post, f"/api/repairs/{repair['id']}", json={"accept": True})
        while len(table.cards) < 2 and not answer.done():
            time.sleep(0.01)
        other = pool.submit(session.change, lambda evening: None)
        assert not wait([other], 0.1).done
        assert session.snapshot is before
        table.wait(0.25)
    table.wait()
    assert (answer.result().is_success, table.cards, repairs(phone)) == (True, UNDECIDED[:2], [])


def test_no_phone_sees_an_answer_to_a_doubt_before_the_camera_has_weighed_it(table, phone, session, monkeypatch):
    monkeypatch.setattr("companion.live.session._WEIGHED_WITHIN", 30)
    table.play((0, "guard"), (1, "priest"))
    [doubt], before, version = phone.now()["doubts"], session.snapshot, session.match.version
    session.camera.status = "watching"
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(phone.post, f"/api/doubts/{doubt['id']}", json={"answer": "yes"})
        while session.match.version == version and not answer.done():
            time.sleep(0.01)
        assert not wait([answer], 0.1).done
        assert session.snapshot is before
        table.wait(0.25)
    assert (answer.result().is_success, phone.now()["out"]) == (True, [1])


def test_a_tap_shows_although_the_camera_has_stalled(table, phone, session):
    session.camera.status = "watching"
    phone.tell(card(0, "priest"))
    assert phone.timeline()[-1]["event"]["card"] == "priest"
