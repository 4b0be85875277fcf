"""A lamp's reflection is missing data. White print and a pale finger are not reflections."""

from functools import partial

import cv2
import numpy as np
import pytest

from tests.benchmarks.tables import baize, letter_decks, pip_deck
from tests.cameras import reflection
from tests.helpers import run, write_video
from tests.vision.conftest import SEAT, Watched
from vision.capture.advice import advice, has_glare
from vision.cards.reader import Reader
from vision.synthetic.hand import pause
from vision.synthetic.people import Manners
from vision.synthetic.stage import Setting, Stage


@pytest.mark.parametrize(("deck", "offset"), [(0, (0, 0)), (0, (40, -20)), (4, (10, 10)), (5, (-20, 50))])
def test_a_pile_under_a_reflection_is_read(finder, deck, offset):
    cards, names = letter_decks()[deck], ["baron", "princess", "handmaid"]
    table = Watched(Reader(finder, cards), cards, partial(reflection, at=SEAT + offset, spread=27))
    for step, name in enumerate(names):
        assert table.lay(table.card(name, (12 * step, 0), 0.1 * step)) == [name]
        assert table.tracker.troubles == []


def test_a_burnt_out_thumb_is_still_a_thumb(court_reader, court):
    table = Watched(court_reader, court, surface=baize)
    hand = table.stage.seat(SEAT, Manners()).keeper
    sprite = hand._limb.sprite
    hand._limb.sprite = lambda *which: cv2.multiply(sprite(*which), (4, 3, 2.5, 1))
    hand.pose, hand.fan = "pinch", [table.card("princess")]
    hand.do(hand.move(SEAT + (40, 0), rise=1.03))
    assert table.news(table.stage.act(hand, pause(5)), then=0) == []


def test_white_print_is_no_glare(court, animals):
    decks = [court, animals, pip_deck(), *letter_decks()[2:]]
    assert [card for deck in decks for card, some in deck.pictures.items() if any(map(has_glare, some))] == []


def test_the_table_is_told_while_glare_hides_a_card_and_no_longer(court_reader, court):
    table = Watched(court_reader, court, partial(reflection, at=SEAT, spread=30, strength=2.2), surface=baize)
    assert table.tracker.troubles == []
    assert table.lay(table.card("king")) + table.news(table.stage.wait(2)) == []
    assert table.tracker.troubles == ["dazzled"]
    table.spoil = lambda frame: frame
    assert (table.news(table.stage.wait(2)), table.tracker.troubles) == (["king"], [])


@pytest.mark.parametrize("strength", [0, 1.6])
def test_doctor_and_the_camera_view_say_where_a_reflection_would_hide_a_card(court, tmp_path, strength):
    stage = Stage(Setting(), np.random.default_rng(0))
    stage.clutter()
    stage.things.append(pile := stage.card(court.pictures["back"][0], stage.middle, 0))
    film = [(reflection(frame, (1030, 200), 35, strength), t) for frame, t in stage.wait(1.5)]
    said = run("doctor", "--camera", write_video(tmp_path / "table.mp4", film), "--port", 0).stdout
    assert ("move the lamp" in said, "at the top right" in said) == (bool(strength),) * 2
    assert advice(film[0][0], [pile.outline()]) == ["reflection"] * bool(strength)
