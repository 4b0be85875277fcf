"""Two players, left and right, have no clockwise order to show which way round their seats were given."""

import pytest

from companion.core.store import Store
from companion.live.setup import Setup
from tests.live.conftest import app_of, phone_at
from tests.live.test_camera import Table, cards
from tests.sessions import OpenSession


class MirroredTable(Table):
    """Its people sit where the seats show in the camera's own picture."""

    def __init__(self, session, deck):
        super().__init__(session, deck)
        self.seats = [seat * (-1, 1) + (1280, 0) for seat in self.seats]

    def show(self, frames):
        super().show(frames, lambda frame: frame[:, ::-1].copy())


@pytest.mark.slow
def test_two_players_keep_their_own_cards_under_a_mirrored_camera(session, court, home, finder):
    session.start(Setup(players=["Ada", "Bo"], seats=[(0.2, 0.5), (0.8, 0.5)]))
    table, plays = MirroredTable(session, court), [(0, "priest"), (1, "countess"), (0, "handmaid"), (1, "priest")]
    for play in plays[:2]:
        table.lay(*play)
    assert (session.seats.mirrored, cards(session)) == (True, plays[:2])
    resumed = OpenSession(Store(home), finder)
    resumed.resume()
    table.restart(resumed)
    for play in plays[2:]:
        table.lay(*play, along=30)
    assert cards(resumed) == plays
    seats = phone_at(app_of(resumed)).state()["seats"]
    resumed.start(Setup(players=["Ada", "Bo"], seats=seats))
    table.show([])
    assert resumed.seats.places == [tuple(seat) for seat in seats]
