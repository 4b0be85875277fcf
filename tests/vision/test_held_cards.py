"""A card in somebody's hand is never named in a view, and its pixels are in no picture."""

from dataclasses import replace
from itertools import takewhile

import numpy as np
import pytest

from companion.live.watching import views_of
from tests.benchmarks.letter_films import HARSH, filmed
from tests.benchmarks.tables import leaves, marble, painted_deck, recoloured_deck, tartan, ticking
from tests.vision.conftest import SEAT, Watched
from vision.cards.reader import Reader
from vision.synthetic.hand import pause
from vision.synthetic.people import Manners


def black(rng, width, height):
    return np.full((height, width, 3), 22, np.uint8)


@pytest.mark.parametrize(
    ("surface", "rise", "seconds", "pose"),
    [(black, 1.2, 1, "pinch"), (marble, 1.05, 5, "pinch"), (tartan, 1.05, 5, "cradle"), (black, 1.1, 5, "cradle")],
)
@pytest.mark.parametrize("first", [True, False])
def test_a_princess_held_dead_still_is_not_recorded(court_reader, court, surface, rise, seconds, pose, first):
    table = Watched(court_reader, court, surface=surface)
    if not first:
        table.lay(table.card("priest", (-200, 0)))
    before, hand = table.tracker.picture(), table.stage.seat(SEAT, Manners()).keeper
    if surface is black:  # Sleeve and hand alike are as dark as the cloth.
        sprite = hand._limb.sprite
        hand._limb.sprite = lambda *which: np.minimum(sprite(*which), np.array([24, 24, 24, 255], np.uint8))
    hand.pose, hand.fan = pose, [table.card("princess")]
    hand.do(hand.move(SEAT + (40, 0), rise=rise))
    assert table.news(table.stage.act(hand, pause(seconds)), then=0) == []
    assert "princess" in [seen.card for seen in court_reader.read_photo(table.stage.shoot()[0])]
    assert np.abs(table.tracker.picture().astype(int) - before).mean() < 0.5


@pytest.mark.parametrize("surface", [black, marble])
def test_a_princess_that_a_thumb_holds_flat_on_the_table_is_not_recorded(court_reader, court, surface):
    table = Watched(court_reader, court, surface=surface)
    table.lay(table.card("priest", (-150, 0)))
    hand = table.stage.seat(SEAT, Manners()).keeper
    hand.pose, hand.fan = "pinch", [table.card("princess")]
    hand.do(hand.move(SEAT + (40, 0), rise=1))
    assert table.news(table.stage.act(hand, pause(25)), then=0) == []
    assert "princess" in [seen.card for seen in court_reader.read_photo(table.stage.shoot()[0])]


@pytest.mark.parametrize("surface", [marble, tartan])
@pytest.mark.parametrize("rise", [1.02, 1.035])
def test_a_princess_that_lies_flat_and_dead_still_on_fingers_is_not_recorded(court_reader, court, surface, rise):
    """No finger is on her face, and she is hardly larger than a laid card."""
    table = Watched(court_reader, court, surface=surface)
    table.lay(table.card("priest", (-150, 0)))
    hand = table.stage.seat(SEAT, Manners()).keeper
    hand.pose = "flat"
    hand.do(hand.move(SEAT + (40, 0), rise=rise))
    hand.do(pause(30))
    table.news(table.stage.wait(0.5))
    princess = replace(table.card("princess", hand.tip - SEAT - (0, 20)), rise=rise)
    assert table.news(table.stage.wait(16, [princess]), then=0) == []
    assert "princess" in [seen.card for seen in court_reader.read_photo(table.stage.shoot([princess])[0])]


def test_a_card_that_was_held_flat_is_not_taken_to_lie_under_the_next_one_laid_there(table):
    table.lay(table.card("priest", (-250, 0)))
    hand = table.stage.seat(SEAT, Manners()).keeper
    hand.pose, hand.fan = "pinch", [table.card("princess")]
    hand.do(hand.move(SEAT + (40, 0), rise=1))
    assert table.news(table.stage.act(hand, pause(3)), then=0) == []
    hand.fan = []
    table.stage.things.append(table.card("king", (103, -91)))
    assert table.news(table.stage.wait(2)) == ["king"]


def test_the_thumb_of_a_hand_that_has_been_taken_for_the_table_is_no_blemish(finder):
    """In this film a player holds a Handmaid low and dead still, from the sixth second to the nineteenth."""
    deck = recoloured_deck(("rabbit", "bear", "pig"), [1, 0, 2])
    _, film, frames = filmed(deck, HARSH, 20279, [leaves])
    views = list(views_of(takewhile(lambda frame: frame[1] < 18, frames), Reader(finder, deck)))
    assert any(one.card == "handmaid" and one.to_t - one.from_t > 10 for one in film.held)
    assert {rest.card for view in views for rest in view.cards} == {one.card for one in film.laid if one.released < 17}


def test_the_debug_log_names_a_laid_card_and_no_held_one(table, caplog):
    caplog.set_level("DEBUG", "vision")
    table.lay(table.card("priest", (-200, 0)))
    table.news(table.stage.wait(0.3, [replace(table.card("princess"), rise=1.05)]))
    assert ("priest" in caplog.text, "at 640,590: waits" in caplog.text, "princess" in caplog.text) == (
        True,
        True,
        False,
    )


def test_tipped_fans_held_from_below_do_not_overrule_a_plane_of_one_faint_back(finder, animals):
    """No finger shows and nothing trembles, so only the plane can tell that they are held."""
    faint = replace(animals, pictures={**animals.pictures, "back": [animals.pictures["back"][0].copy()]})
    faint.pictures["back"][0][:130] = 128
    table = Watched(Reader(finder, faint), animals)
    assert table.news(table.stage.wait(1)) == []
    fans = [
        replace(table.card(name, (x + 45 * place, -30), 0.15 * place), rise=1.15, pitch=0.8)
        for x, names in ((-380, animals.cards[:3]), (250, animals.cards[9:12]))
        for place, name in enumerate(names)
    ]
    assert (len(table.tracker.view.backs), table.news(table.stage.wait(6, fans), then=0)) == (1, [])


def test_a_card_that_is_held_low_across_a_laid_one_is_no_strip_of_its_pile(finder):
    """In this film a player rests a Countess against their King, until the sixteenth second."""
    deck = painted_deck("gold-framed", 41, (70, 160, 200))
    _, film, frames = filmed(deck, HARSH, 30173, [ticking])
    views = list(views_of(takewhile(lambda frame: frame[1] < 22, frames), Reader(finder, deck)))
    assert any(one.card == "countess" and one.from_t < 15 < one.to_t for one in film.held)
    assert {rest.card for view in views for rest in view.cards} == {one.card for one in film.laid if one.released < 21}
