"""The first four cards on tables of every size: python -m tests.benchmarks.starts [--tables 60] [--seed 0] [--unseen]

A hand fidgets beside the heap throughout, and each card is covered by the next within two seconds.
"""

import argparse
from dataclasses import replace

import numpy as np

from companion.games.sightings import Sightings
from tests.benchmarks.letter_rounds import differences, readers
from tests.benchmarks.tables import SURFACES, UNSEEN_SURFACES
from vision.synthetic.people import Manners
from vision.synthetic.stage import FPS, WEBCAM, Stage
from vision.table.tracker import Tracker

PICTURES = [(352, 288), (640, 480), (1280, 720), (720, 1280), (1920, 1080)]
REACH = 5 / FPS


def start(reader, deck, seed, **setting):
    """The cards that were laid, those that were read, and the seconds from the first landing to the first reading."""
    rng = np.random.default_rng(seed)
    stage = Stage(replace(WEBCAM, hunting=0, **setting), rng)
    seat, card = stage.on_table((0.5, 0.6)), stage.unit
    hand, laid = stage.seat(seat, Manners(shadows=True)).keeper, rng.permutation(deck.cards)[:4].tolist()

    def fidget():
        while True:
            yield from hand.move(seat + card * rng.normal((-1.15, 0.1), 0.05), 0.4, hop=0)

    def film():
        yield from stage.wait(1)
        for name in laid:
            thing = stage.card(deck.pictures[name][0], seat + rng.normal(0, 0.05 * card, 2), rng.normal(0, 0.2))
            yield from stage.visit(seat, thing.at + (0, 0.2 * card), [thing])
            yield from stage.wait(0.6)
        yield from stage.wait(2)

    hand.do(fidget())
    tracker, table, read = Tracker(reader), Sightings(), {}
    for frame, t in film():
        table.see(tracker.see(frame, t))
        for track, sight in table.sights.items():
            if not sight.origin:
                read.setdefault(track, (sight.seen.card, t))
    return laid, [name for name, _ in read.values()], min((t for _, t in read.values()), default=np.inf) - 1 - REACH


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unseen", action="store_true", help="decks and cloths that are kept out of tuning")
    arguments, errors, delays = parser.parse_args(), 0, []
    decks, surfaces = readers(None, arguments.unseen), UNSEEN_SURFACES if arguments.unseen else SURFACES
    for seed in range(arguments.seed, arguments.seed + arguments.tables):
        rng, size = np.random.default_rng(seed), PICTURES[seed % len(PICTURES)]
        card, surface = 60 * (min(size) / 120) ** rng.random(), surfaces[rng.integers(len(surfaces))]
        setting = {"size": size, "card": card, "surface": surface, "tilt": rng.choice([0, 30])}
        laid, read, delay = start(*decks[rng.integers(len(decks))], seed, **setting)
        errors, delays = errors + differences(laid, read), [*delays, min(delay, 10)]
        if laid != read or delay > 2:
            print(f"  seed {seed}: {size}, {card:.0f} px on {surface.__name__}: {laid} read as {read} in {delay:.1f} s")
    median, late = np.percentile(delays, [50, 95])
    print(f"{errors} errors in {4 * arguments.tables} cards")
    print(f"The first card took {median:.1f} s at the median, and {late:.1f} s at the 95th percentile")


if __name__ == "__main__":
    main()
