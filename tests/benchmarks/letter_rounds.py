"""Films simulated Love Letter rounds under each hard condition and referees them from the frames alone.

python -m tests.benchmarks.letter_rounds [--rounds 8] [--seed 0] [--deck FOLDER] [CONDITION...]
"""

import argparse
from collections import Counter
from difflib import SequenceMatcher
from itertools import chain
from random import Random

import numpy as np

from companion.core.events import Aside, Card, Header
from companion.games.love_letter.film import Habits, LetterFilm
from companion.games.love_letter.players import LetterGame
from companion.games.seats import Seats, evenly_spaced
from companion.live.setup import Setup
from companion.live.watching import watch
from tests.benchmarks.tables import SURFACES, letter_decks
from vision.cards.finder import Finder
from vision.cards.reader import Reader
from vision.synthetic.stage import Setting, Stage

CONDITIONS = {
    "splayed": ({}, {}),
    "stacked": ({}, {"stacked": True}),
    "nudged": ({}, {"nudge": 0.4}),
    "stacked-and-nudged": ({}, {"stacked": True, "nudge": 0.4}),
    "two-at-once": ({}, {"two_at_once": 1, "beside": 0.4}),
    "hand-stays": ({}, {"linger": 0.4}),
    "face-down-cards": ({}, {"face_down": 0.4}),
    "card-in-the-air": ({}, {"in_the_air": 0.3}),
    "no-pile-in-view": ({}, {"pile_in_view": False}),
    "lamp": ({}, {"lamp": 0.25}),
    "bump": ({}, {"bump": 0.25}),
    "tilt-45": ({"tilt": 45}, {}),
    "60-px-cards": ({"card": 60}, {}),
    "dim-warm-glare": ({"light": (0.25, 0.38, 0.5), "glare": True}, {}),
    "noisy-stacked-and-nudged": ({"grain": 36}, {"stacked": True, "nudge": 0.4}),
}
COLUMNS = ["rounds", "cards", "card errors", "wrong hearts", "false calls", "questions"]


def face_up(events):
    return [(getattr(e, "player", None), e.card) for e in events if isinstance(e, Card | Aside)]


def one_round(reader, deck, condition, seed):
    setting, habits = CONDITIONS[condition]
    rng, players = Random(f"{condition} {seed}"), 2 + seed % 3
    game = LetterGame("standard", players, rng, first=rng.randrange(players)).play()
    stage = Stage(
        Setting(**{"surface": SURFACES[seed // 2 % 4], "card": 105, **setting}),
        np.random.default_rng(rng.randrange(10**9)),
    )
    stage.clutter()
    # Players never sit quite where the set-up says.
    places = [(x + rng.uniform(-0.03, 0.03), y + rng.uniform(-0.02, 0.02)) for x, y in evenly_spaced(players)]
    frames = chain(stage.wait(0.5), LetterFilm(stage, deck, places, Habits(**habits)).round(game))
    header = Header(game="love-letter", players=tuple("ABCD"[:players]))
    match = watch(frames, reader, header, Seats(evenly_spaced(players)))
    truth, seen, referee = face_up(game.events), face_up(match.events), match.referee
    edits = [op for op in SequenceMatcher(None, truth, seen, autojunk=False).get_opcodes() if op[0] != "equal"]
    results = [referee.result(index) for index in range(len(referee.rounds))]
    unsettled = any(result.winners is None for result in results)
    scores = referee.standing()[0]
    wrong = any(got > due for got, due in zip(scores, game.hearts, strict=True)) or (
        not unsettled and scores != game.hearts
    )
    figures = [1, len(truth), sum(max(b - a, d - c) for _, a, b, c, d in edits), wrong]
    figures += [sum(len(one.calls) for one in referee.rounds), unsettled]
    return Counter(dict(zip(COLUMNS, map(int, figures), strict=True))), truth, match


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conditions", nargs="*", default=list(CONDITIONS))
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--deck")
    arguments, finder, total = parser.parse_args(), Finder(), Counter()
    decks = [Setup(deck=arguments.deck).load_deck()] if arguments.deck else letter_decks()
    readers = [Reader(finder, deck) for deck in decks]
    print("| Condition |", " | ".join(COLUMNS), "|")
    for condition in arguments.conditions:
        tally = Counter()
        for seed in range(arguments.seed, arguments.seed + arguments.rounds):
            figures, *_ = one_round(readers[seed % len(decks)], decks[seed % len(decks)], condition, seed)
            tally.update(figures)
            if figures["card errors"] or figures["wrong hearts"] or figures["false calls"]:
                print(f"  seed {seed}: {dict(+figures)}")
        total.update(tally)
        print(f"| {condition} |", " | ".join(str(tally[column]) for column in COLUMNS), "|", flush=True)
    print("| all |", " | ".join(str(total[column]) for column in COLUMNS), "|")


if __name__ == "__main__":
    main()
