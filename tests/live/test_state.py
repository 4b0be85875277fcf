"""What is really sent has the types from which the pages' own are generated."""

import json
from random import Random

import pytest
from pydantic import TypeAdapter

from companion.games.catalog import GAMES
from companion.games.happy_families.players import FamilyGame
from companion.games.love_letter.players import LetterGame
from companion.live.setup import Setup
from companion.live.state import State


def split(sent, shape):
    """Takes a game's own fields out of what was sent."""
    own = {name: sent.pop(name) for name in shape.__required_keys__}
    assert json.loads((adapter := TypeAdapter(shape)).dump_json(adapter.validate_json(json.dumps(own)))) == own


@pytest.mark.parametrize("gentle", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_the_state_has_every_field_of_its_type_and_no_other(session, join, animals, game, gentle):
    session.start(Setup(game=game, players=["Ada", "Bo", "Cy"], options={"gentle": gentle}))
    phones, state = [join().sit(0), join()], TypeAdapter(State)
    letters = LetterGame("standard", 3, Random(2), "turn").play().seen("told")
    view, now, *desk = GAMES[game].shapes
    for at, event in enumerate(letters if desk else FamilyGame(animals.cards, 3, Random(0), "ask").play().events[:6]):
        phones[0].tell(event.known())
        if at == 4:
            phones[1].sit("policeman")
        for sent in (phone.state() for phone in phones):
            split(sent["match"]["round"], view)
            split(sent["match"]["round"]["now"], now)
            if desk and (asked := sent["me"].pop("desk", None)):
                split(asked, desk[0])
            assert json.loads(state.dump_json(state.validate_json(json.dumps(sent)), warnings=False)) == sent
