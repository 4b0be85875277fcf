"""One pile for everybody, from described table views."""

import numpy as np
import pytest

from tests.views import MIDDLE, SIZE, Described

PILE = (0.62, 0.5)


@pytest.fixture
def table(session):
    return Described(session)


def lay(table, player, name, arm_of=None, **more):
    way = (np.array(table.places[player if arm_of is None else arm_of]) - PILE) * SIZE
    return table.lay(
        None, name, np.array(PILE) - (15 * len(table.view.cards) / SIZE[0], 0), arm=tuple(way / np.hypot(*way)), **more
    )


def test_a_round_of_two_cards_from_one_far_seat_is_that_players(table):
    for name in ("princess", "guard"):
        lay(table, 1, name)
    assert (table.cards, table.calls) == ([(1, "princess"), (1, "guard")], set())


def test_the_turn_order_outweighs_one_wrong_arm(table):
    plays = [(0, "priest"), (1, "handmaid"), (2, "countess"), (0, "handmaid")]
    for player, name in plays:
        lay(table, player, name, arm_of=1 if name == "countess" else None)
    assert (table.cards, table.calls) == (plays, set())


def test_an_unseen_card_shifts_no_other_to_the_wrong_player(table):
    plays = [(0, "priest"), (1, "handmaid"), (0, "handmaid"), (1, "priest"), (2, "countess")]
    for turn, play in enumerate(plays):
        lay(table, *play, since=table.view.t - 1.2 if turn == 2 else None)  # Cy's hand hid the pile until then.
    assert (table.cards, table.kinds.count("gap"), table.calls) == (plays, 1, set())


def test_the_cards_keep_their_players_when_the_pile_is_pushed_onto_the_draw_pile(table):
    plays = [(0, "priest"), (1, "handmaid"), (2, "countess"), (0, "handmaid")]
    for play in plays:
        lay(table, *play)
    table.push(np.subtract(MIDDLE, PILE) * SIZE)
    assert (table.cards, table.calls) == (plays, set())


def test_a_pile_that_lies_well_towards_one_seat_is_shared_once_a_far_arm_has_come(table):
    pile, plays = (0.5, 0.715), [(0, "priest"), (1, "handmaid"), (2, "countess"), (0, "handmaid")]
    for player, name in plays:
        way = (np.array(table.places[player]) - pile) * SIZE
        table.lay(
            None, name, np.array(pile) - (15 * len(table.view.cards) / SIZE[0], 0), arm=tuple(way / np.hypot(*way))
        )
    assert (table.cards, table.calls) == (plays, set())
