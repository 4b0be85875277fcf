"""The simulator itself: its films end, repeat, and tell the truth about what they show."""

from dataclasses import replace
from itertools import combinations, islice
from random import Random

import cv2
import numpy as np
import pytest

from companion.core.events import Aside, Card, Hand
from companion.games.happy_families.film import seat_players
from companion.games.love_letter.film import LIVELY, Habits, LetterFilm
from companion.games.love_letter.players import LetterGame
from companion.games.seats import evenly_spaced
from tests.benchmarks.tables import unseen_letter_decks
from vision.synthetic.people import Manners
from vision.synthetic.stage import WEBCAM, Setting, Stage

SMALL = replace(WEBCAM, size=(320, 180), card=26)


def filmed(deck, habits, seed, players=3, rules="standard"):
    stage, game = Stage(SMALL, np.random.default_rng(seed)), LetterGame(rules, players, Random(seed)).play()
    film = LetterFilm(stage, deck, evenly_spaced(players), habits)
    return stage, game, film, film.round(game)


@pytest.mark.parametrize(("players", "rules"), [(2, "standard"), (4, "2019")])
def test_a_lively_round_lays_every_card_and_shows_only_cards_really_held(court, players, rules):
    stage, game, film, frames = filmed(court, LIVELY, 1, players, rules)
    end = max(t for _, t in frames)
    face_up = [(getattr(e, "player", None), e.card) for e in game.events if isinstance(e, Card | Aside)]
    assert [(one.player, one.card) for one in film.laid] == face_up
    had = {(e.player, card) for e in game.events if isinstance(e, Hand) for card in e.cards} | set(face_up)
    assert film.held
    assert all((player, card) in had and 0 < start <= stop < end for player, card, start, stop in film.held)
    assert not [thing for thing in stage.things if thing.length == SMALL.card]


def test_tidy_players_show_no_secret_and_leave_each_card_clear(court):
    _, _, film, frames = filmed(court, Habits(), 2)
    assert sum(1 for _ in frames) > 100
    times = [one.t for one in film.laid]
    assert (film.held, times) == ([], sorted(times))


def test_a_seed_gives_the_same_film(court):
    first, second = (islice(filmed(court, LIVELY, 3)[3], 90) for _ in range(2))
    assert all(np.array_equal(a, b) for (a, _), (b, _) in zip(first, second, strict=True))


def test_a_scripted_hand_covers_the_card_and_then_leaves_the_picture(court):
    stage, seat = Stage(Setting(), np.random.default_rng(0)), np.array([640.0, 590.0])
    card = stage.card(court.pictures["king"][0], seat, 0)
    hidden = [stage.painter.hidden(card) for _ in stage.visit(seat, seat, [card])]
    assert (hidden[6] > 0.1, hidden[-1], stage.things, card.at.tolist()) == (True, 0, [card], [640, 590])


def test_a_fan_is_held_in_view(animals):
    stage, manners = Stage(SMALL, np.random.default_rng(0)), Manners(holding=1, faces=1)
    (person,) = seat_players(stage, animals, [stage.on_table((0.5, 0.78))], [animals.cards[:5]], manners)
    list(stage.wait(2))
    assert [stage.painter.shows(card.face, person.keeper.tip, stage.unit) for card in person.faces_shown] == [True] * 5


def test_the_unseen_decks_have_eight_different_faces_and_a_back():
    for deck in unseen_letter_decks():
        small = [cv2.resize(faces[0], (30, 42), interpolation=cv2.INTER_AREA) for faces in deck.pictures.values()]
        assert len(small) == 9
        assert min(cv2.absdiff(a, b).mean() for a, b in combinations(small, 2)) > 3
