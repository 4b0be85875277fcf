"""Films simulated Love Letter rounds and referees them from the frames alone, counting all that a phone would show.

python -m tests.benchmarks.letter_rounds [--rounds 8] [--seed 0] [--unseen] [--deck FOLDER] [--jobs 2] [CONDITION...]
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from itertools import chain
from random import Random

import numpy as np

from companion.core.events import Aside, Card, Header
from companion.games.love_letter.film import LIVELY, LetterFilm
from companion.games.love_letter.players import LetterGame
from companion.games.seats import Seats, evenly_spaced
from companion.live.setup import Setup
from companion.live.watching import views_of, watch
from tests.benchmarks.tables import SURFACES, UNSEEN_SURFACES, letter_decks, unseen_letter_decks
from tests.cameras import CAMERAS
from vision.cards.finder import Finder
from vision.cards.reader import Reader
from vision.synthetic.stage import WEBCAM, Stage

# What each changes of the webcam, and of the lively players.
CONDITIONS = {
    "lively": ({}, {}),
    "splayed": ({}, {"untidy": 0, "squared": 0}),
    "stacked": ({}, {"stacked": True, "untidy": 0}),
    "nudged": ({}, {"nudge": 0.4}),
    "stacked-and-nudged": ({}, {"stacked": True, "untidy": 0, "nudge": 0.4}),
    "two-at-once": ({}, {"two_at_once": 1, "beside": 0.4}),
    "hand-stays": ({}, {"linger": 0.4}),
    "face-down-cards": ({}, {"face_down": 0.4}),
    "card-in-the-air": ({}, {"in_the_air": 0.3}),
    "no-pile-in-view": ({}, {"pile_in_view": False}),
    "lamp": ({}, {"lamp": 0.25}),
    "bump": ({}, {"bump": 0.25}),
    "tilt-45": ({"tilt": 45}, {}),
    "tilt-60": ({"tilt": 60, "card": 120}, {}),
    "one-pile": ({}, {"one_pile": True}),
    **{name: ({}, {}) for name in CAMERAS},
    "60-px-cards": ({"card": 60}, {}),
    "dim-warm-glare": ({"light": (0.25, 0.38, 0.5), "glare": True}, {}),
    "noisy-stacked-and-nudged": ({"grain": 36}, {"stacked": True, "untidy": 0, "nudge": 0.4}),
}
COLUMNS = ["rounds", "cards", "card errors", "out of order", "wrong hearts", "false calls", "held cards", "questions"]


def face_up(events):
    """The cards set aside have no order."""
    asides = sorted(e.card for e in events if isinstance(e, Aside))
    return [(None, card) for card in asides] + [(e.player, e.card) for e in events if isinstance(e, Card)]


def differences(truth, read):
    edits = SequenceMatcher(None, truth, read, autojunk=False).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")


class Phone:
    """Everything that was on the scoreboard at any time."""

    def __init__(self):
        self.calls, self.repairs, self.cards, self.most = set(), set(), {}, Counter()
        self._entries = None

    def __call__(self, match, estimator):
        self.repairs |= {repair.id for repair in estimator.repairs}
        if match.entries is not self._entries:
            self._entries = match.entries
            self.calls |= {match.at_line(call.line).id for one in match.referee.rounds for call in one.calls}
            self.most |= Counter(dict(enumerate(match.referee.standing()[0])))
            for entry in (entry for entry in match.entries if face_up([entry.event])):
                self.cards.setdefault(entry.id, (*face_up([entry.event])[0], estimator.t))


def filmed(deck, condition, seed, surfaces=SURFACES, habits=LIVELY):
    """A game, its film, and the frames."""
    setting, changes = CONDITIONS[condition]
    rng, players = Random(f"{condition} {seed}"), 2 + seed % 3
    game = LetterGame("standard", players, rng, first=rng.randrange(players)).play()
    stage = Stage(
        replace(WEBCAM, **{"surface": surfaces[seed % len(surfaces)], "card": rng.uniform(85, 110), **setting}),
        np.random.default_rng(rng.randrange(10**9)),
    )
    stage.clutter()
    # Players never sit quite where the set-up says.
    places = [(x + rng.uniform(-0.03, 0.03), y + rng.uniform(-0.02, 0.02)) for x, y in evenly_spaced(players)]
    film = LetterFilm(stage, deck, places, replace(habits, **changes))
    spoil = CAMERAS.get(condition, lambda frame, t: frame)
    return game, film, ((spoil(frame, t), t) for frame, t in chain(stage.wait(0.5), film.round(game)))


def judged(views, game, film):
    """The figures, the seconds from each card lying clear to its being shown, and the match."""
    header, phone = Header(game="love-letter", players=tuple("ABCD"[: game.players])), Phone()
    match = watch(views, header, Seats(evenly_spaced(game.players)), shown=phone)
    truth, referee = face_up(game.events), match.referee
    asked = any(referee.result(index).winners is None for index in range(len(referee.rounds)))
    # A heart is wrong if it was shown for a moment, or if it is missing and nobody was asked.
    wrong = any(phone.most[player] > due for player, due in enumerate(game.hearts))
    wrong |= not asked and referee.standing()[0] != game.hearts
    held = 0
    for player, card, t in phone.cards.values():
        laid = [one for one in film.laid if one.card == card and one.released < t + 0.5]
        shown = {(p, c, at) for p, c, at in phone.cards.values() if (p, c) == (player, card) and at <= t}
        held += len(shown) > len(laid) and any(one.card == card and one.from_t <= t < one.to_t + 3 for one in film.held)
    delays, waiting = [], sorted(phone.cards.values(), key=lambda shown: shown[2])
    for one in film.laid:
        if shown := next((shown for shown in waiting if shown[:2] == (one.player, one.card)), None):
            waiting.remove(shown)
            delays += [] if one.t is None else [max(0, shown[2] - one.t)]
    read = face_up(match.events)
    piles = ([[one for one in cards if one[0] == owner] for cards in (truth, read)] for owner in {*dict(truth + read)})
    errors = sum(differences(*pile) for pile in piles)
    # A card that is right in its pile, but listed before another player's that came first, is two differences.
    misplaced = max(0, differences(truth, read) - errors + 1) // 2
    unseen = sum(event.event == "gap" for event in match.events)
    figures = [1, len(truth), errors, misplaced, wrong, len(phone.calls), held, asked + len(phone.repairs) + unseen]
    return Counter(dict(zip(COLUMNS, map(int, figures), strict=True))), delays, match


def one_round(reader, deck, condition, seed, surfaces=SURFACES, habits=LIVELY):
    game, film, frames = filmed(deck, condition, seed, surfaces, habits)
    return judged(views_of(frames, reader), game, film)


@cache
def readers(folder, unseen):
    decks = [Setup(deck=folder).load_deck()] if folder else unseen_letter_decks() if unseen else letter_decks()
    return [(Reader(Finder(), deck), deck) for deck in decks]


def job(task):
    folder, unseen, condition, seed = task
    choice = readers(folder, unseen)
    return one_round(*choice[seed // 3 % len(choice)], condition, seed, UNSEEN_SURFACES if unseen else SURFACES)[:2]


def row(name, tally, delays):
    print(f"| {name} |", " | ".join(str(tally[c]) for c in COLUMNS), f"| {np.percentile(delays, 95):.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conditions", nargs="*", default=list(CONDITIONS))
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unseen", action="store_true", help="decks and cloths that are kept out of tuning")
    parser.add_argument("--deck")
    parser.add_argument("--jobs", type=int, default=2)
    arguments, total, all_delays = parser.parse_args(), Counter(), []
    seeds = range(arguments.seed, arguments.seed + arguments.rounds)
    print("| Condition |", " | ".join(COLUMNS), "| seconds of film to the record, 95th percentile |")
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for condition in arguments.conditions:
            tally, delays = Counter(), []
            tasks = [(arguments.deck, arguments.unseen, condition, seed) for seed in seeds]
            for seed, (figures, waits) in zip(seeds, pool.map(job, tasks), strict=True):
                tally.update(figures)
                delays += waits
                if any(figures[column] for column in COLUMNS[2:]):
                    print(f"  seed {seed}: {dict(+figures)}", flush=True)
            total.update(tally)
            all_delays += delays
            row(condition, tally, delays)
    row("all", total, all_delays)


if __name__ == "__main__":
    main()
