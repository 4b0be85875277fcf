"""Simulated people play, and the frames alone are refereed."""

from itertools import chain

import numpy as np
import pytest

from companion.games.happy_families.film import lay_out, spots
from companion.games.seats import Seats
from companion.live.setup import Setup
from companion.live.watching import views_of, watch
from tests.benchmarks.family_layouts import trial
from tests.benchmarks.letter_rounds import one_round
from tests.vision.conftest import SEAT
from vision.synthetic.stage import Setting, Stage


@pytest.mark.parametrize(("condition", "seed"), [("lively", 0), ("stacked", 1), ("tilt-45", 0), ("two-at-once", 0)])
def test_a_lively_round_is_refereed_from_frames(court_reader, court, condition, seed):
    figures, *_ = one_round(court_reader, court, condition, seed)
    assert [figures[name] for name in ("card errors", "wrong hearts", "false calls", "held cards")] == [0] * 4


def test_a_fan_is_read_even_if_its_strips_have_no_features(animal_reader, animals, monkeypatch):
    monkeypatch.setattr(animal_reader.strips, "propose", lambda *arguments: [])
    assert trial(animal_reader, animals, "fan", "stranger", seed=1) == "called"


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


@pytest.mark.parametrize(("layout", "kind", "seed"), [("grid", "open hand", 3), ("fan", "part", 7)])
def test_every_card_that_lands_is_read_and_a_fan_in_the_hand_adds_none(animal_reader, animals, layout, kind, seed):
    assert trial(animal_reader, animals, layout, kind, seed) == "ignored"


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
    match = watch(views_of(frames(), animal_reader), header, Seats([(0.5, 0.82), (0.5, 0.18)]))
    told = [(event.event, len(getattr(event, "cards", ()))) for event in match.events]
    assert told == [("round", 0), ("family", 6), ("family", 1), ("pile-empty", 0), ("end", 0)]
    assert match.referee.standing() == ([2, 0], [0])
