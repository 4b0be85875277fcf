"""What tables at home have: a camera on a long arm, a wide lens, and sleeves."""

from dataclasses import replace

import numpy as np
import pytest

from tests.benchmarks.tables import baize, terrazzo
from tests.vision.conftest import SEAT, Watched
from vision.capture.steadying import Steady
from vision.synthetic import wear
from vision.synthetic.stage import WEBCAM, Setting, Stage


def cluttered(setting):
    stage = Stage(setting, np.random.default_rng(0))
    stage.clutter()
    return stage


def test_a_sway_is_taken_out_of_the_picture():
    steady, frames = Steady(), list(cluttered(Setting(surface=terrazzo, sway=4, grain=2)).wait(8))
    steadied = [steady.of(frame, t) for frame, t in frames]

    def unrest(pictures):
        return np.std([picture[100:-100:4, 100:-100:4, 1] for picture in pictures[-36:]], axis=0).mean()

    assert unrest(steadied) < unrest([frame for frame, _ in frames]) / 2


@pytest.mark.parametrize("surface", [baize, terrazzo])
def test_a_camera_that_stands_still_has_its_frames_left_alone(surface):
    steady, stage = Steady(), cluttered(replace(WEBCAM, surface=surface))
    frames = [*stage.wait(2), *stage.visit(SEAT, stage.middle, stay=2)]
    assert all(steady.of(frame, t) is frame for frame, t in frames)


def test_each_card_counts_once_under_a_swaying_camera(court_reader, court):
    table, names = Watched(court_reader, court, sway=4), ["guard", "priest", "guard"]
    table.news(table.stage.wait(3))
    assert [table.lay(table.card(name, (24 * n, 0))) for n, name in enumerate(names)] == [[name] for name in names]
    assert (table.news(table.stage.wait(4)), table.lying) == ([], names)


def test_sleeved_cards_are_read_all_across_a_wide_lens(court_reader, court):
    table, rng = Watched(court_reader, court, barrel=0.2, card=95), np.random.default_rng(0)
    places = {"priest": (0, 0), "baron": (-400, -230), "king": (400, -230), "prince": (0, -460), "guard": (30, 0)}
    for name, offset in places.items():
        card = table.card(name, offset)
        assert table.lay(replace(card, sprite=wear.sleeved(card.sprite, rng))) == [name]


def test_a_pile_that_is_put_back_fanned_counts_once_even_if_the_fan_shows_late(table):
    pile = [table.card(name, (3 * n, 0)) for n, name in enumerate(["baron", "countess", "prince"])]
    assert [table.lay(card) for card in pile] == [["baron"], ["countess"], ["prince"]]
    assert table.news(table.stage.slide(SEAT, pile, [(SEAT + (40, -30), 0)] * 3), then=3) == []
    *under, top = pile
    priest = table.card("priest", (70, -30))
    frames = table.stage.visit(SEAT, top.at, [priest], stay=0.5)

    def fanning():
        for frame in frames:
            if priest in table.stage.things:
                under[0].at, under[1].at = top.at - (70, 0), top.at - (35, 0)
                priest.at = top.at + (4, 0)
            yield frame

    assert table.news(fanning(), then=4) == ["priest"]
    assert sorted(table.lying) == ["baron", "countess", "priest", "prince"]
