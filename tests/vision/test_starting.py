"""The first cards on a table that the tracker has never met, and a camera that is moved."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.benchmarks.starts import start
from tests.benchmarks.tables import baize, pip_deck, slate, terrazzo
from tests.vision.conftest import SEAT, Watched
from vision.cards.naming import Sighting
from vision.cards.reader import Reader
from vision.geometry import grown, placed
from vision.synthetic.stage import Setting, Stage
from vision.synthetic.surfaces import wood
from vision.table.plane import FLAT, Plane
from vision.table.search import Search
from vision.table.survey import Survey
from vision.table.tracker import Tracker
from vision.training.faces import write


@pytest.mark.parametrize(
    ("size", "card", "surface"),
    [
        ((352, 288), 60, baize),
        ((352, 288), 144, slate),
        pytest.param((1920, 1080), 60, terrazzo, marks=pytest.mark.slow),
        pytest.param((1920, 1080), 540, slate, marks=pytest.mark.slow),
    ],
)
def test_cards_of_any_size_are_read_from_the_first_play(court_reader, court, size, card, surface):
    laid, read, first_after = start(court_reader, court, 0, size=size, card=card, surface=surface)
    assert read == laid
    assert first_after < 2


def test_white_cards_with_no_known_back_start_a_table(finder):
    laid, read, _ = start(Reader(finder, deck := pip_deck()), deck, 1, size=(352, 288), card=93, surface=slate)
    assert read == laid


def flat(x, y, length=100, likeness=0.95):
    return Sighting("guard", placed((x, y), length / 1.4, length, x), likeness, 0)


def plane_of(*cards):
    plane = Plane((720, 1280), 1.4)
    for card in cards:
        plane.learn(card)
    return plane


SURE = flat(300, 200), flat(900, 250), flat(640, 600), flat(600, 350)


def test_one_card_on_a_box_leaves_the_plane_as_it_was():
    plane = plane_of(*SURE, flat(400, 400, 125))
    assert (plane.card_length, plane.is_tentative) == (pytest.approx(100), True)
    plane.learn(flat(800, 500))
    assert (plane.misfit(flat(400, 400)).error < 0.01, plane.is_tentative) == (True, False)


@pytest.mark.parametrize("length", [70, 140])
def test_two_cards_in_a_row_that_disagree_are_the_new_plane(length):
    plane = plane_of(*SURE, flat(400, 400, length), flat(800, 500, length))
    assert plane.misfit(flat(640, 300, length)).sigmas < FLAT < plane.misfit(flat(640, 300)).sigmas


@pytest.mark.parametrize("off", [0.7, 0.88, 1.3])
def test_a_poor_first_fit_loses_no_card_of_a_hurried_heap(court_reader, court, monkeypatch, off):
    learn = Plane.learn

    def poorly_at_first(plane, seen, rough=False):
        learn(plane, seen if plane.card_length else replace(seen, quad=grown(seen.quad, off), likeness=0.75), rough)

    monkeypatch.setattr(Plane, "learn", poorly_at_first)
    laid, read, _ = start(court_reader, court, 2, size=(640, 480), card=90, surface=baize)
    assert read == laid


@pytest.mark.slow
@pytest.mark.parametrize(
    ("surface", "nearer", "seconds"), [(wood, 1.4, 1), (terrazzo, 0.65, 1), (slate, 1.5, 0), (baize, 0.65, 0)]
)
def test_play_goes_on_when_the_camera_is_moved_nearer_or_farther(court_reader, court, surface, nearer, seconds):
    table = Watched(court_reader, court, surface=surface, card=100)
    for name, x in (("guard", -260), ("priest", -130)):
        table.lay(table.card(name, (x, -110)))
    assert table.news(table.stage.move_camera(nearer, seconds), then=3) == []
    # At worst, the first card waits for a second that is as far off the old plane.
    read = [table.lay(table.card(name, (x, -110))) for name, x in (("king", 130), ("baron", 260))]
    assert read[0] + read[1] + table.news(table.stage.wait(1)) == ["king", "baron"]
    assert table.lay(table.card("prince", (-190, -250))) == ["prince"]


def test_what_the_decks_pictures_miss_goes_to_the_finder(table, monkeypatch):
    for name, x in (("guard", -300), ("priest", -150)):
        table.lay(table.card(name, (x, 0)))
    monkeypatch.setattr(Search, "_by_their_pictures", lambda *arguments: iter(()))
    names = ["king", "baron", "prince", "countess"]
    assert [table.lay(table.card(name, (20 * n, 0))) for n, name in enumerate(names)] == [[name] for name in names]


def test_a_still_table_is_not_shown_to_the_finder(table, finder, monkeypatch):
    table.lay(table.card("guard"))
    monkeypatch.setattr(finder, "find", lambda *arguments, **more: pytest.fail("the finder was asked"))
    assert table.news(table.stage.wait(3)) == []


@pytest.mark.parametrize("stained", [False, True])
def test_a_card_that_one_finger_slides_counts_once(court_reader, court, stained):
    """Where the table has changed under the card, its old place is neither the card nor the bare table."""
    table = Watched(court_reader, court)
    table.lay(card := table.card("handmaid"))
    if stained:
        stain = np.full((40, 40, 4), (200, 120, 40, 255), np.uint8)
        table.stage.things.insert(0, replace(card, sprite=stain[:, :26], length=0.98 * card.length))
    for step in ((0, 26), (4, -30)):
        assert table.news(table.stage.slide(SEAT, [card], [(card.at + step, 0)]), then=2) == []
    assert table.lying == ["handmaid"]


@pytest.mark.parametrize("better_first", [True, False])
@pytest.mark.parametrize("part", [1, 0.78, 0.68])
def test_of_two_fits_of_one_card_only_the_better_is_recorded(finder, monkeypatch, part, better_first):
    """The King is drawn as that `part` of the Countess, with one more pip."""
    deck = pip_deck()
    king = cv2.resize(deck.pictures["countess"][0][: round(420 * part)], (300, 420))
    deck.pictures["king"][0] = cv2.circle(king, (150, 45), 27, (40, 30, 190), -1)
    reader, stage = Reader(finder, deck), Stage(Setting(surface=baize), np.random.default_rng(0))
    stage.things.append(thing := stage.card(deck.pictures["countess"][0], SEAT, 0))
    outline = thing.outline() - np.outer([0, 0, 1, 1], (0, (1 - part) * thing.length)).astype(np.float32)
    wrong, everywhere = Sighting("king", outline, 0, reader.namer.cards.index("king")), Survey.everywhere

    def both(survey, frame):
        poor = reader.namer.fit(frame, wrong)
        assert 0.72 < poor.likeness < 0.96
        return [*everywhere(survey, frame), poor][:: 1 if better_first else -1]

    monkeypatch.setattr(Survey, "everywhere", both)
    tracker = Tracker(reader)
    assert [name for _, name in {(c.track, c.card) for shot in stage.wait(5) for c in tracker.see(*shot).cards}] == [
        "countess"
    ]


@pytest.mark.parametrize("back_in_view", [True, False])
def test_reference_cards_are_no_sign_of_another_deck(court_reader, court, back_in_view):
    stage, tracker = Stage(Setting(), rng := np.random.default_rng(0)), Tracker(court_reader)
    stage.clutter()
    stage.things += [stage.card(court.pictures["back"][0], stage.middle, 0)] * back_in_view
    for place in ((0.3, 0.8), (0.35, 0.15), (0.8, 0.6), (0.15, 0.4)):
        sheet = np.full((420, 300, 3), (195, 220, 230), np.uint8)
        write(rng, sheet, (25, 25, 275, 400), 26, (50, 50, 60))
        stage.things.append(stage.card(sheet, stage.on_table(place), rng.uniform(0, 6)))
    assert sum(not seen.card for seen in court_reader.read_photo(stage.shoot()[0])) >= 2
    for shot in stage.wait(2):
        tracker.see(*shot)
        assert tracker.troubles == []
