"""What the camera sees, on the page."""

from itertools import chain

import numpy as np
from playwright.sync_api import expect

from companion.games.seats import evenly_spaced
from tests.cameras import reflection
from tests.helpers import serving, write_video
from tests.pages.test_evenings import seat, tap
from vision.synthetic.hand import pause
from vision.synthetic.people import Manners
from vision.synthetic.stage import Setting, Stage


def test_a_card_hidden_by_a_hand_is_a_question_mark_that_two_taps_name(open_phone, look, court, tmp_path):
    stage = Stage(Setting(), np.random.default_rng(0))
    seats = [stage.on_table(place) for place in evenly_spaced(3)]
    stage.things.append(stage.card(court.pictures["back"][0], stage.middle, 0))
    hand = stage.seat(seats[1], Manners()).player

    def lay(player, name):
        thing = stage.card(court.pictures[name][0], seats[player], stage.facing(seats[player]))
        return chain(stage.visit(seats[player], thing.at, [thing]), stage.wait(1))

    def frames():
        yield from chain(stage.wait(1), lay(0, "priest"))
        hand.do(hand.move(seats[1] + (60, 20)))
        hand.do(pause(60))
        yield from chain(stage.wait(3), lay(2, "countess"))

    video = write_video(tmp_path / "table.mp4", frames())
    with serving("play", "--camera", video, "--players", "Ada,Bo,Cy") as table:
        page = open_phone(table.link)
        expect(seat(page, "Cy").get_by_role("button", name="Countess")).to_be_visible(timeout=60_000)
        look(page, "unseen-card")
        seat(page, "Bo").get_by_role("button", name="did not see").click()
        tap(page, "Handmaid")
        expect(seat(page, "Bo")).to_contain_text("Protected")
        expect(page.locator(".call, .card.missed")).to_have_count(0)


def test_a_reflection_on_a_pile_is_named_throughout_a_round_until_the_lamp_is_moved(open_phone, look, court, tmp_path):
    stage = Stage(Setting(), np.random.default_rng(0))
    stage.things.append(stage.card(court.pictures["back"][0], stage.middle, 0))
    seat = stage.on_table((0.5, 0.82))
    play = stage.visit(seat, seat, [stage.card(court.pictures["priest"][0], seat, 0)])
    glaring = [(reflection(frame, (640, 130), 40, 2), t) for frame, t in chain(stage.wait(2), play, stage.wait(6))]
    video = write_video(tmp_path / "lamp.mp4", [*glaring, *stage.wait(5)])
    with serving("play", "--camera", video, "--players", "Ada,Bo", "--seats", "0.5,0.82 0.5,0.18") as table:
        page = open_phone(table.link)
        expect(page.get_by_text("No picture from the camera")).to_have_count(0, timeout=1)
        expect(page.get_by_role("img", name="Priest").first).to_be_visible(timeout=30_000)
        expect(notice := page.get_by_text("hides the place where Bo lays cards")).to_be_visible()
        look(page, "reflection")
        expect(notice).to_have_count(0, timeout=30_000)
