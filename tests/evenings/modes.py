from functools import partial

from tests.evenings.families import FamiliesAlone, FamiliesWithAsks
from tests.evenings.letter import CardsAlone
from tests.evenings.letter_modes import Desk, HoleCards, SpotChecks, Told, WholeHands, WithDraws
from tests.evenings.score_only import ScoreOnly

ROUNDS = 5
"""In one evening."""
MODES = {
    "cards": CardsAlone,
    "draws": WithDraws,
    "told": Told,
    "spot": SpotChecks,
    "desk": Desk,
    "hole-cards": HoleCards,
    "whole-hands": WholeHands,
    "families": FamiliesAlone,
    "asks": FamiliesWithAsks,
    "score-only": ScoreOnly,
}
LETTER = [name for name, mode in MODES.items() if issubclass(mode, CardsAlone)]
MODES |= {f"kanai-{name}": partial(MODES[name], rules="kanai") for name in LETTER}
MODES |= {"deal-all": partial(FamiliesWithAsks, deal="all"), "refill": partial(FamiliesWithAsks, deal=4, refill=5)}


def play_an_evening(table, mode, seed):
    evening = MODES[mode](table, seed)
    for _ in range(ROUNDS):
        evening.play_a_round()
        table.counts["rounds"] += 1
    evening.settle()
