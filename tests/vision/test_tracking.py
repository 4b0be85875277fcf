"""Drawn tables through the shipped models and the tracker."""

from dataclasses import replace

import numpy as np
import pytest

from tests.benchmarks.tables import baize, letter_decks
from tests.vision.conftest import SEAT, Watched
from vision.cards.reader import Reader
from vision.synthetic.hand import pause
from vision.synthetic.people import Manners
from vision.table.search import Search
from vision.table.survey import Survey
from vision.table.tracker import Tracker
from vision.table.view import read_log, write_views


@pytest.mark.parametrize("grain", [8, 36])
def test_a_guard_on_a_guard_is_a_play_and_a_nudge_is_not(court_reader, court, grain):
    table = Watched(court_reader, court, grain=grain)
    pile = [table.card("guard"), table.card("guard", (3, -3), 0.03)]
    assert [table.lay(thing) for thing in pile] == [["guard"], ["guard"]]
    assert table.news(table.stage.slide(SEAT, pile, [(thing.at + (7, 4), thing.angle) for thing in pile])) == []


def test_what_the_finder_misses_is_found_by_the_decks_pictures(table, finder, monkeypatch):
    monkeypatch.setattr(finder, "find", lambda *arguments, **more: [])
    assert table.lay(table.card("back", (-250, 0), 0.3)) == []
    assert len(table.tracker.view.backs) == 2
    assert table.lay(table.card("princess", angle=2)) == ["princess"]


def test_two_cards_laid_in_one_movement_come_in_order(table):
    assert table.lay(table.card("princess"), table.card("baron", (36, 0))) == ["princess", "baron"]


def test_a_hand_that_stays_does_not_count_the_card_twice(table):
    assert table.lay(table.card("king"), stay=6) == ["king"]


def test_a_card_is_read_while_a_hand_fidgets_beside_its_pile(table):
    table.lay(table.card("priest"))
    hand, rng = table.stage.seat(SEAT, Manners(shadows=True)).keeper, np.random.default_rng(0)

    def fidget():
        while True:
            yield from hand.move(SEAT + (-85, -10) + rng.normal(0, 6, 2), 0.25, hop=0)

    hand.do(fidget())
    assert table.news(table.stage.wait(2)) + table.lay(table.card("baron", (25, 0))) == ["baron"]


def test_a_tossed_card_counts_once_where_it_stops(table):
    hand, card = table.stage.seat(SEAT, Manners()).player, table.card("prince", (60, 250))
    hand.load = [card]
    assert table.news(table.stage.act(hand, hand.toss(card, (SEAT - (0, 60), 0.4))), then=2) == ["prince"]
    assert np.mean(table.tracker.view.cards[0].corners, axis=0) == pytest.approx(SEAT - (0, 60), abs=2)


def test_a_dark_card_squared_on_another_is_read_in_evening_light(finder):
    dark = letter_decks()[2]
    table = Watched(Reader(finder, dark), dark, light=(0.25, 0.3, 0.35), surface=baize)
    names = ["king", "priest", "baron"]
    assert [table.lay(table.card(name, (n, -n))) for n, name in enumerate(names)] == [[name] for name in names]


def test_a_draw_needs_a_card_to_leave_the_pile(table):
    table.news(table.stage.visit(SEAT, table.pile.at))
    assert not table.tracker.view.draws
    table.news(table.stage.visit(SEAT, table.pile.at, take=[replace(table.pile)]))
    assert len(table.tracker.view.draws) == 1


def test_a_card_under_a_mug_or_a_resting_hand_is_covered_and_not_gone(table):
    table.lay(table.card("king"))
    [king], mug, hand = table.tracker.view.cards, table.stage.things[1], table.stage.people[0].player
    states = []
    for frames in (
        table.stage.slide(SEAT, [mug], [(SEAT, 0)]),
        table.stage.wait(14),
        table.stage.slide(SEAT, [mug], [(SEAT + (300, 0), 0)]),
    ):
        assert table.news(frames) == []
        states += [(card.track, card.state) for card in table.tracker.view.cards]
    assert states == [(king.track, state) for state in ("covered", "covered", "visible")]
    hand.pose = "flat"
    hand.do(hand.move(SEAT - (0, 70)))
    assert table.news(table.stage.act(hand, pause(20)), then=2) == []
    assert [card.track for card in table.tracker.view.cards] == [king.track]


def test_a_hand_on_the_top_of_a_splayed_pile_takes_no_card_away(table):
    names = ["countess", "prince", "guard"]
    for step, name in enumerate(names):
        table.lay(table.card(name, (24 * step, 0)))
    hand = table.stage.people[0].player
    hand.pose = "flat"
    hand.do(hand.move(SEAT + (45, -70)))
    assert table.news(table.stage.act(hand, pause(3)), then=0) == []
    assert (table.lying, table.tracker.view.cards[-1].state) == (names, "covered")


def test_a_card_of_another_deck_is_no_play(table, animals):
    assert table.lay(table.stage.card(animals.pictures["owl/son"][0], SEAT, 0)) == []


def test_a_bump_and_a_lamp_lose_nothing_and_the_sweep_is_seen(table):
    pile = [table.card("guard"), table.card("baron", (30, 0)), table.card("guard", (60, 0))]
    table.lay(pile[0])
    table.stage.bump()
    assert table.news(table.stage.wait(1)) + table.lay(pile[1]) == ["baron"]
    table.stage.switch_lamp(0.5)
    assert table.news(table.stage.wait(1)) + table.lay(pile[2]) == ["guard"]
    assert (table.news(table.stage.visit(SEAT, pile[-1].at, take=pile), then=2), table.lying) == ([], [])


def test_a_view_comes_back_from_its_log(table, tmp_path):
    table.lay(table.card("king"), table.card("guard", (36, 0)))
    (tmp_path / "views.jsonl").write_bytes(write_views([table.tracker.view]))
    assert list(read_log(tmp_path / "views.jsonl")) == [table.tracker.view]


def test_a_learned_picture_reaches_the_strip_search(finder, court, animals):
    table = Watched(Reader(finder, court), court)
    table.lay(table.card("king", (-300, 0)), table.card("guard", (-264, 0)))
    reader, other_printing = table.tracker.reader, animals.pictures["owl/son"][0]
    reader.namer.learn([("priest", other_printing)])
    table.stage.things += [table.stage.card(other_printing, SEAT, 0), top := table.card("baron", (45, 0))]
    frame, box = table.stage.shoot()[0], (560, 500, 660, 680)
    proposals = reader.strips.propose(frame, box, np.ones((180, 100), np.uint8), top.outline())
    assert "priest" in [one.card for one in proposals]


def test_what_the_quick_search_misses_is_found_once_the_place_is_calm(table, monkeypatch):
    monkeypatch.setattr(Search, "changes", lambda *arguments: ())
    began = table.stage.t
    assert table.lay(table.card("king")) + table.news(table.stage.wait(2)) == ["king"]
    assert began <= table.tracker.view.cards[0].landed_between[0] < began + 1


def test_a_low_camera_reads_a_first_card_that_looks_wider_than_long(finder):
    deck = letter_decks()[4]
    table = Watched(Reader(finder, deck), deck, tilt=60, surface=baize)
    assert table.lay(table.card("baron", (150, -200))) == ["baron"]


def test_a_token_with_a_cards_picture_is_no_card_and_hides_none(court_reader, court):
    table = Watched(court_reader, court)
    table.stage.remove([table.pile])
    table.stage.things.append(replace(table.card("princess", (400, -450)), length=38))
    table.tracker = Tracker(court_reader)
    assert table.news(table.stage.wait(1)) == []
    assert table.lay(table.card("guard")) + table.news(table.stage.wait(1)) == ["guard"]


def test_a_twin_of_a_buried_card_counts_just_after_a_nudge_and_each_keeps_its_arm(table):
    pile = [table.card("guard", (0, -100)), table.card("king", (4, -100), 0.05)]
    assert [table.lay(thing) for thing in pile] == [["guard"], ["king"]]
    left, arm = SEAT - (450, 100), table.tracker.view.cards[0].arm
    assert table.news(table.stage.slide(left, pile, [(thing.at + (8, 3), thing.angle) for thing in pile]), 0.2) == []
    twin = table.card("guard", (14, -96), 0.1)
    assert table.news(table.stage.visit(left, twin.at, [twin])) == ["guard"]
    lowest, *_, top = table.tracker.view.cards
    assert (lowest.arm, arm[1] > 0.8, top.arm[0] < -0.8) == (arm, True, True)


def test_two_twins_side_by_side_are_still_two_when_pushed_along(table):
    pile = [table.card("prince", (x, 0)) for x in (0, 100)]
    assert [table.lay(thing) for thing in pile] == [["prince"], ["prince"]]
    assert table.news(table.stage.slide(SEAT, pile, [(thing.at + (20, -4), 0) for thing in pile])) == []
    assert table.lying == ["prince", "prince"]


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize(("seconds", "afresh"), [(3, False), (12, True)])
def test_after_a_long_outage_what_lies_there_has_not_just_landed(table, dark, seconds, afresh):
    table.stage.things.append(table.card("king"))
    for frame, t in table.stage.wait(seconds):
        if dark:
            table.tracker.see(frame // 64, t)
    table.news(table.stage.wait(3))
    assert [(card.card, card.landed_between[0] is None) for card in table.tracker.view.cards] == [("king", afresh)]


@pytest.mark.parametrize("shift", [0, 14])
def test_a_card_that_the_first_look_misses_has_not_just_landed_but_its_twin_has(table, monkeypatch, shift):
    table.stage.things.append(table.card("guard"))
    with monkeypatch.context() as patch:
        patch.setattr(Survey, "everywhere", lambda survey, frame: iter(()))
        table.tracker = Tracker(table.tracker.reader)
        table.news(table.stage.wait(1))
    table.spoil = lambda frame: np.roll(frame, shift, axis=1)  # A bump.
    table.news(table.stage.wait(2))
    table.lay(table.card("king", (-220, 0)))
    table.lay(table.card("priest", (220, 0)))
    table.news(table.stage.visit(SEAT, SEAT + (0, -20), []), then=2)
    table.lay(table.card("guard", (12, -10), 0.1))
    lay_there = sorted((card.card, card.landed_between[0] is None) for card in table.tracker.view.cards)
    assert lay_there == [("guard", False), ("guard", True), ("king", False), ("priest", False)]
