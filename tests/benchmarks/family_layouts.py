"""Films families going down in each layout, and counts how they are scored.

python -m tests.benchmarks.family_layouts [--trials 8] [--deck FOLDER] [LAYOUT...]
"""

import argparse
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np

from companion.games.happy_families.film import LAYOUTS, lay_out, seat_players, spots
from companion.games.seats import Seats
from companion.live.setup import Setup
from companion.live.watching import views_of, watch
from tests.benchmarks.tables import SURFACES
from vision.cards.finder import Finder
from vision.cards.reader import Reader
from vision.synthetic.stage import WEBCAM, Stage

PLACES = [(0.5, 0.78), (0.2, 0.4), (0.8, 0.4)]


def trial(reader, deck, layout, kind, seed, **setting):
    """One family, false family, part family, open hand or lone card goes down, and is then squared up.

    Everybody holds a fan of other cards meanwhile.
    """
    rng, player = Random(seed), seed % 3
    family = rng.choice(deck.cards).split("/")[0]
    kin = [card for card in deck.cards if card.startswith(f"{family}/")]
    others = rng.sample([card for card in deck.cards if card not in kin], 3)
    cards = {
        "family": kin,
        "stranger": kin[1:] + others[:1],
        "part": kin[:-2],
        "open hand": kin[:-2] + others,
        "one card": kin[:1],
    }[kind]
    cards = rng.sample(cards, len(cards))
    stage = Stage(
        replace(WEBCAM, **{"surface": SURFACES[seed % 4], "card": 115, **setting}), np.random.default_rng(seed)
    )
    seat = stage.on_table(PLACES[player])
    rest = rng.sample([card for card in deck.cards if card not in cards], 15)
    seat_players(stage, deck, [stage.on_table(place) for place in PLACES], [rest[:5], rest[5:10], rest[10:]])
    stage.things.append(stage.card(deck.pictures["back"][0], stage.middle, 0.1))
    things = lay_out(stage, deck, cards, layout, seat, stage.facing(seat))

    def frames():
        yield from stage.wait(1.5)
        yield from stage.visit(seat, seat, things)
        yield from stage.wait(3)
        yield from stage.slide(seat, things, spots(stage, "stack", len(things), seat + 40, stage.facing(seat)))
        yield from stage.wait(1)

    header = Setup(game="happy-families", players=list("ABC"), deck=str(deck.folder)).header()
    played = watch(views_of(frames(), reader), header, Seats(PLACES)).referee.rounds[0]
    if played.calls:
        return "called" if [call.players for call in played.calls] == [[player]] and not played.down else "muddled"
    if not played.down:
        return "ignored"
    right = played.tally() == [int(seat == player) for seat in range(3)] and (family in played.down or kind != "family")
    return (
        "muddled"
        if not right
        else "checked"
        if all(one["checked"] for one in played.view()["down"].values())
        else "unchecked"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layouts", nargs="*", default=LAYOUTS)
    parser.add_argument("--trials", type=int, default=8)
    parser.add_argument("--deck")
    arguments = parser.parse_args()
    deck = Setup(game="happy-families", deck=arguments.deck).load_deck()
    reader = Reader(Finder(), deck)
    for layout in arguments.layouts:
        for kind in ("family", "one card") if layout == "stack" else ("family", "stranger", "part", "open hand"):
            outcomes = Counter(trial(reader, deck, layout, kind, seed) for seed in range(arguments.trials))
            print(
                f"| {layout} | {kind} | {', '.join(f'{count} {name}' for name, count in outcomes.most_common())} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
