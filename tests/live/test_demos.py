"""Both demos, through the real pipeline, held to the simulator's truth at every update that a phone gets."""

import json
import os
import threading
from collections import Counter

import pytest

from companion.core.store import Store
from companion.games.catalog import GAMES
from companion.games.happy_families import film as family_film
from companion.games.love_letter.film import demo_rounds
from companion.live.demo import run_show
from tests.live.test_camera import until
from tests.moments import moment
from tests.sessions import OpenSession
from vision.synthetic.stage import Stage
from vision.synthetic.truth import Truth

pytestmark = pytest.mark.slow
ROUNDS = int(os.environ.get("DEMO_ROUNDS", "2"))
"""Of Love Letter. The whole match takes several minutes to film."""


def updates(home, finder, game, truth):
    """Each state of the match that phones were sent, with what `truth` gave at that time."""
    session, stop, sent = OpenSession(Store(home), finder, demo=True), threading.Event(), []
    session.listeners.add(lambda: sent.append((json.loads(session.snapshot.state("", "en"))["match"], truth())))
    show = run_show(session, GAMES[game], 50, stop)
    try:
        until(lambda: session.camera.status == "ended", 900)
    finally:
        stop.set()
        show.join()
        session.camera.close()
        session.store.close()
    return sent


def is_true(shown, piles, true):
    """A card may be missing while another, or a hand, hides it. None is wrong or out of order, and nor is the rest."""
    for pile, real in zip(piles, true.piles, strict=True):
        rest = iter(real)
        if not all(any(card in (None, one) for one in rest) for card in pile):
            return False
    now = shown["now"]
    turn = shown["winners"] or now["turn"] in (None, true.turn)
    return turn and set(now["out"]) <= true.out and set(now["protected"]) <= true.protected


def test_the_love_letter_demo_is_true_at_every_update(home, finder, monkeypatch):
    games, laid, lay = demo_rounds(3)[:ROUNDS], [], Truth.lay
    monkeypatch.setattr("companion.games.love_letter.film.demo_rounds", lambda players: games)
    monkeypatch.setattr(Truth, "lay", lambda truth, *card: (laid.append(card), lay(truth, *card)))
    sent = updates(home, finder, "love-letter", lambda: len(laid))
    lengths = [sum(event.event == "card" for event in game.events) for game in games]
    for match, so_far in sent:
        shown, number = match["round"], match["round"]["number"]
        game, piles = games[number - 1], [[one["card"] for one in pile] for pile in shown["piles"]]
        # The board may be a little behind the table, and never ahead of it.
        moments = [moment(game, count) for count in range(so_far - sum(lengths[: number - 1]) + 1)]
        assert any(is_true(shown, piles, one) for one in moments), (number, piles, shown)
        assert not shown["over"] or piles == moment(game, lengths[number - 1]).piles
        assert shown["winners"] in (None, game.winners)
        assert all(call.get("players", [game.culprit]) == [game.culprit] != [None] for call in shown["calls"])
        won = Counter(player for one in games[: number - (shown["winners"] is None)] for player in one.winners)
        assert match["scores"] == [won[player] for player in range(3)]
        assert (match["questions"], match["repairs"]) == ([], [])
    assert any(call.get("rule") == "countess" for match, _ in sent for call in match["round"]["calls"])
    assert (number, match["winners"]) == (len(games), games[-1].winners if max(match["scores"]) == 4 else [])


def test_the_happy_families_demo_is_true_at_every_update(home, finder, monkeypatch):
    laid, lay_out, visit = {}, family_film.lay_out, Stage.visit
    false_by, cards_of = [], {}

    def noting_the_cards(stage, deck, cards, *where):
        things = lay_out(stage, deck, cards, *where)
        cards_of[things[0]] = {card.split("/")[0] for card in cards}
        return things

    def noting_who_lays(stage, seat, to, bring=(), **more):
        families = cards_of.get(bring[0], ()) if bring else ()
        player = [person.seat.tolist() for person in stage.people].index(seat.tolist())
        laid.update(dict.fromkeys(families, player) if len(families) == 1 else {})
        false_by.extend([player] * (len(families) > 1))
        return visit(stage, seat, to, bring, **more)

    monkeypatch.setattr(family_film, "lay_out", noting_the_cards)
    monkeypatch.setattr(Stage, "visit", noting_who_lays)
    sent = updates(home, finder, "happy-families", lambda: (dict(laid), list(false_by)))
    for match, (down, cheats) in sent:
        shown = match["round"]
        scored = {family: one["player"] for family, one in shown["down"].items()}
        assert (shown["number"], shown["now"]["out"], match["hint"]) == (1, [], None)
        assert scored.items() <= down.items()
        assert len(scored) >= len(down) - 1
        assert match["scores"] == [list(scored.values()).count(player) for player in range(3)]
        assert len(scored) == 7 or not (shown["over"] or shown["winners"] or match["winners"])
        assert [call.get("players", cheats) for call in shown["calls"]] in ([], [cheats] * len(cheats))
    assert (match["scores"], match["winners"], len(shown["calls"])) == ([1, 4, 2], [1], 1)
