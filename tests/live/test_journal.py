"""A replay of the journal gives the record that the table had, after every step."""

from random import Random

import pytest

from companion.games.love_letter.decoder import Decoder
from companion.games.love_letter.players import CLASSIC, LetterGame
from companion.live.journal import replay
from companion.live.setup import Setup
from tests.helpers import ask, card
from tests.views import MIDDLE, Described, outline


def public(match):
    return [event.known() for event in match.events if event.event != "hand"]


def lines(session):
    return b"".join(session.evening.journal.excerpt(session.match, 0).lines()).splitlines()


def replayed(session):
    return public(replay(lines(session), session.match.header, lambda match, estimator: None))


def meddle(table, phone, rng):
    """What people do to a record while the camera watches."""
    match, chance = phone.match(), rng.random()
    cards = [entry["id"] for entry in phone.timeline() if entry["event"]["event"] == "card"][-3:]
    if match["repairs"]:
        phone.post(f"/api/repairs/{match['repairs'][0]['id']}", json={"accept": chance < 0.5})
    elif cards and chance < 0.1:
        phone.put(f"/api/events/{rng.choice(cards)}", json={"event": card(rng.randrange(3), rng.choice(CLASSIC))})
    elif cards and chance < 0.15:
        phone.delete(f"/api/events/{rng.choice(cards)}")
    elif chance < 0.2:
        phone.post("/api/undo", json={"version": match["version"]})
    elif chance < 0.25:
        phone.tell(card(rng.randrange(3), "guard"))
    elif chance < 0.3:
        table.restart()


@pytest.mark.parametrize("seed", range(3))
def test_rounds_with_misreads_and_corrections_replay_as_they_went(session, phone, seed):
    rng, table = Random(seed), Described(session)
    for _ in range(4):
        for event in LetterGame("standard", 3, rng).play().seen("cards"):
            name = rng.choice(CLASSIC) if rng.random() < 0.1 else event.card
            table.lay(event.player, name, real=rng.choice([1, 1, 1, 0.6]))
            meddle(table, phone, rng)
        table.wait()
        assert replayed(session) == public(session.match)
        table.sweep()


def test_what_is_tapped_after_the_last_view_replays_too(session, phone):
    Described(session).play((0, "priest"), (1, "handmaid"), (2, "countess"))
    phone.delete(f"/api/events/{phone.timeline()[-1]['id']}")
    phone.enter(card(2, "king"))
    assert (replayed(session), public(session.match)[-1]["card"]) == (public(session.match), "king")


def test_a_journal_holds_no_hand_and_no_old_round(session, phone):
    session.start(Setup(players=["Ada", "Bo", "Cy"], options={"checks": "full", "hearts": 9}))
    table = Described(session)
    for _ in range(4):
        assert phone.sit(2).show(2, "countess").is_success
        table.play((0, "princess"), (0, "guard"), (1, "baron"), (1, "priest"))
        table.sweep()
    journal = lines(session)
    assert not any(b"countess" in line or b'"hand"' in line for line in journal)
    assert (journal[0].count(b'"end"'), replayed(session)) == (2, public(session.match))


def test_asks_and_families_replay_as_they_went(session, phone):
    session.start(Setup(game="happy-families", players=["Ada", "Bo", "Cy"]))
    table = Described(session)
    for player in (1, 2):
        phone.enter(ask(player, (player + 1) % 3, "owl/son", False))
        table.draw()
    phone.enter(ask(0, 1, "bear/son", True))
    for name in session.evening.cards[:6]:
        table.lay(0, name, wait=0)
    table.wait(5, backs=(outline(MIDDLE),))
    assert (table.kinds[-1], replayed(session)) == ("family", public(session.match))


def test_a_tap_does_not_wait_for_the_estimators_search_and_replays_in_its_place(session, monkeypatch):
    table, decode, taps = Described(session), Decoder.decode, [card(1, "handmaid")]

    def interrupted(*arguments):
        while taps:
            assert not session._lock.locked()
            table.tap(taps.pop())
        return decode(*arguments)

    monkeypatch.setattr(Decoder, "decode", interrupted)
    table.play((0, "priest"), (1, "handmaid"), (2, "countess"))
    assert (table.cards, table.calls) == ([(0, "priest"), (1, "handmaid"), (2, "countess")], set())
    assert replayed(session) == public(session.match)
