"""Drawn tables through the shipped model, the tracker and the watchers."""

from itertools import chain

import numpy as np
import pytest

from companion.games.happy_families.film import lay_out, spots
from companion.games.seats import Seats
from companion.live.setup import Setup
from companion.live.watching import watch
from tests.benchmarks.family_layouts import trial
from tests.benchmarks.letter_rounds import one_round
from vision.synthetic.stage import Setting, Stage
from vision.table.changes import Cleared, Drawn, Landed
from vision.table.model import Novelty
from vision.table.tracker import Tracker

SEAT = np.array([640.0, 590.0])


class Watched:
    def __init__(self, reader, deck, **setting):
        self.stage, self.tracker, self.deck = Stage(Setting(**setting), np.random.default_rng(2)), Tracker(reader), deck
        self.pile = self.card("back", self.stage.middle - SEAT)
        self.stage.things.append(self.pile)
        self.stage.clutter()
        self.news(self.stage.wait(0.3))

    def card(self, name, offset=(0, 0), angle=0.0):
        return self.stage.card(self.deck.pictures[name][0], SEAT + offset, angle)

    def news(self, frames):
        changes = [change for shot in chain(frames, self.stage.wait(0.8)) for change in self.tracker.see(*shot)]
        landed = [
            change.card.card for change in changes if isinstance(change, Landed) and change.novelty is Novelty.NEW
        ]
        return landed + [type(change) for change in changes if isinstance(change, Drawn | Cleared)]

    def lay(self, *things, stay=0.3):
        return self.news(self.stage.visit(SEAT, things[-1].at + (0, 25), things, stay=stay))


@pytest.fixture
def table(court_reader, court):
    return Watched(court_reader, court)


@pytest.mark.parametrize("grain", [8, 36])
def test_a_guard_on_a_guard_is_a_play_and_a_nudge_is_not(court_reader, court, grain):
    table = Watched(court_reader, court, grain=grain)
    pile = [table.card("guard"), table.card("guard", (3, -3), 0.03)]
    assert [table.lay(thing) for thing in pile] == [["guard"], ["guard"]]
    assert table.news(table.stage.slide(SEAT, pile, [(thing.at + (7, 4), thing.angle) for thing in pile])) == []


def test_what_the_finder_misses_is_read_from_the_change_itself(table, finder, monkeypatch):
    monkeypatch.setattr(finder, "find", lambda *arguments, **more: [])
    assert table.lay(table.card("back", (-250, 0), 0.3)) == []
    assert len(table.tracker.table.backs) == 2
    assert table.lay(table.card("princess"), table.card("baron", (36, 0))) == ["princess", "baron"]


def test_a_fan_is_read_even_if_its_strips_have_no_features(animal_reader, animals, monkeypatch):
    monkeypatch.setattr(animal_reader.strips, "propose", lambda *arguments: [])
    assert trial(animal_reader, animals, "fan", "stranger", seed=1) == "called"


def test_two_cards_laid_in_one_movement_come_in_order(table):
    assert table.lay(table.card("princess"), table.card("baron", (36, 0))) == ["princess", "baron"]


def test_a_hand_that_stays_does_not_count_the_card_twice(table):
    assert table.lay(table.card("king"), stay=6) == ["king"]


def test_a_draw_needs_a_card_to_leave_the_pile(table):
    assert table.news(table.stage.visit(SEAT, table.pile.at)) == []
    assert table.news(table.stage.visit(SEAT, table.pile.at, take=[table.card("back", table.pile.at - SEAT)])) == [
        Drawn
    ]


def test_a_mug_on_the_pile_and_a_stranger_beside_it_are_no_plays(table, animals):
    table.lay(table.card("priest", (-400, -300)))
    table.lay(table.card("king"))
    mug = table.stage.things[1]
    assert table.news(table.stage.slide(SEAT, [mug], [(SEAT, 0)])) == []
    assert table.news(table.stage.slide(SEAT, [mug], [(SEAT + (300, 0), 0)])) == []
    assert table.lay(table.stage.card(animals.pictures["owl/son"][0], SEAT - (150, 0), 0)) == []


def test_a_bump_and_a_lamp_lose_nothing_and_the_sweep_is_seen(table):
    pile = [table.card("guard"), table.card("baron", (30, 0)), table.card("guard", (60, 0))]
    table.lay(pile[0])
    table.stage.bump()
    assert table.news(table.stage.wait(1)) + table.lay(pile[1]) == ["baron"]
    table.stage.switch_lamp(0.5)
    assert table.news(table.stage.wait(1)) + table.lay(pile[2]) == ["guard"]
    assert table.news(table.stage.visit(SEAT, pile[-1].at, take=pile)) == [Cleared]


@pytest.mark.parametrize(
    ("condition", "seed"), [("stacked", 0), ("no-pile-in-view", 1), ("tilt-45", 2), ("two-at-once", 204), ("lamp", 100)]
)
def test_a_whole_round_is_refereed_from_frames(court_reader, court, condition, seed):
    figures, *_ = one_round(court_reader, court, condition, seed)
    assert (figures["card errors"], figures["wrong hearts"], figures["false calls"]) == (0, 0, 0)


@pytest.mark.parametrize(
    ("layout", "kind", "outcome"),
    [
        ("row", "family", "checked"),
        ("fan", "family", "checked"),
        ("grid", "family", "checked"),
        ("stack", "family", "unchecked"),
        ("row", "stranger", "called"),
        ("fan", "part", "ignored"),
        ("row", "open hand", "ignored"),
    ],
)
def test_what_goes_down_in_happy_families(animal_reader, animals, layout, kind, outcome):
    assert trial(animal_reader, animals, layout, kind, seed=0) == outcome


@pytest.mark.parametrize(("kind", "outcome"), [("family", "unchecked"), ("one card", "ignored")])
def test_a_white_stack_on_white_marble_is_told_from_one_card(animal_reader, animals, kind, outcome):
    assert trial(animal_reader, animals, "stack", kind, seed=2) == outcome


def test_sensor_noise_makes_no_stack_of_one_card(animal_reader, animals):
    dim = {"light": (0.25, 0.38, 0.5), "glare": True, "grain": 36}
    assert trial(animal_reader, animals, "stack", "one card", seed=2, **dim) == "ignored"


def test_families_are_spread_stacked_and_swept_without_counting_twice(animal_reader, animals):
    stage = Stage(Setting(), np.random.default_rng(0))
    pile = stage.card(animals.pictures["back"][0], stage.middle, 0)
    stage.things.append(pile)
    bears, cats = (
        lay_out(stage, animals, animals.cards[first : first + 6], "stack", SEAT - (x, 0), 0)
        for first, x in ((0, 0), (6, 260))
    )

    def frames():
        yield from stage.wait(0.5)
        for step in (
            stage.visit(SEAT, SEAT, bears),
            stage.slide(SEAT, bears, spots(stage, "row", 6, SEAT, 0)),
            stage.visit(SEAT, cats[-1].at, cats),
            stage.slide(SEAT, cats, spots(stage, "stack", 6, SEAT, 0)),
            stage.visit(SEAT, pile.at, take=[pile]),
            stage.wait(2),
            stage.visit(SEAT, SEAT, take=bears + cats),
        ):
            yield from chain(step, stage.wait(1))

    header = Setup(game="happy-families", players=["Ada", "Bo"]).header()
    match = watch(frames(), animal_reader, header, Seats([(0.5, 0.82), (0.5, 0.18)]))
    told = [(event.event, len(getattr(event, "cards", ()))) for event in match.events]
    assert told == [("round", 0), ("family", 6), ("family", 1), ("pile-empty", 0), ("end", 0)]
    assert match.referee.standing() == ([2, 0], [0])
