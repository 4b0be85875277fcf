"""Films simulated Love Letter rounds and referees them from the frames alone, counting all that a phone would show.

python -m tests.benchmarks.letter_rounds [--rounds 8] [--seed 0] [--unseen] [--deck FOLDER] [--jobs 2]
    [--logs FOLDER] [CONDITION...]
"""

import argparse
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from functools import cache, partial
from pathlib import Path

# As in the command: idle worker threads would spin on the other job's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from companion.core.events import Aside, Card
from companion.games.love_letter.film import LIVELY
from companion.games.seats import Seats, evenly_spaced
from companion.live.setup import Setup
from companion.live.watching import views_of, watch
from tests.benchmarks.letter_films import CONDITIONS, HARSH, LOG, Log, conditions_of, filmed, header_of, played
from tests.benchmarks.tables import SURFACES, UNSEEN_SURFACES, letter_decks, unseen_letter_decks
from vision.cards.finder import Finder
from vision.cards.reader import Reader

FAULTS = ["card errors", "out of order", "wrong hearts", "false calls", "held cards", "questions", "cheats missed"]
COLUMNS = ["rounds", "cards", "cheats", *FAULTS, "blinks", "reasons", "wrong reasons"]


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
        self.calls, self.repairs, self.cards, self.most = {}, set(), {}, Counter()
        self._entries, self._showing, self._gone = None, set(), set()
        self.reasons, self._outs = set(), []
        self.blinks = 0
        """How often a question or a heart came back after it had gone."""

    def __call__(self, match, estimator):
        self.repairs |= {repair.id for repair in estimator.repairs}
        hearts = {player for player, score in enumerate(match.referee.standing()[0]) if score}
        showing = hearts | {repair.id for repair in estimator.repairs}
        self.blinks += len((showing - self._showing) & self._gone)
        self._showing, self._gone = showing, self._gone | (self._showing - showing)
        if match.entries is not self._entries:
            self._entries = match.entries
            self.calls |= {match.at_line(call.line).id: call for one in match.referee.rounds for call in one.calls}
            self.most |= Counter(dict(enumerate(match.referee.standing()[0])))
            for entry in (entry for entry in match.entries if face_up([entry.event])):
                # An entry that is revised keeps its time, and is still the same card.
                [face] = face_up([entry.event])
                self.cards.setdefault((*face, entry.event.t), (*face, estimator.t))
            self._outs = match.referee.rounds[0].explanation(match.referee.result(0)).fields["outs"]
        waits = estimator.unexplained if match.referee.result(0).winners is None else None
        self.reasons |= {(out["player"], out["cause"]) for out in self._outs if out["cause"] and out["player"] != waits}


def judged(log, game, phone=None):
    """The figures, the seconds from each card lying clear to its being shown, and the match."""
    phone, cheated = phone or Phone(), game.culprit is not None
    match = watch(log.views, header_of(game), Seats(evenly_spaced(game.players)), shown=phone)
    truth, referee = face_up(game.events), match.referee
    asked = any(referee.result(index).winners is None for index in range(len(referee.rounds)))
    # A heart is wrong if it was shown for a moment, or if it is missing and nobody was asked.
    wrong = any(phone.most[player] > due for player, due in enumerate(game.hearts))
    wrong |= not asked and referee.standing()[0] != game.hearts
    held = 0
    for player, card, t in phone.cards.values():
        laid = [one for one in log.laid if one.card == card and one.released < t + 0.5]
        shown = {(p, c, at) for p, c, at in phone.cards.values() if (p, c) == (player, card) and at <= t}
        held += len(shown) > len(laid) and any(one.card == card and one.from_t <= t < one.to_t + 3 for one in log.held)
    delays, waiting = [], sorted(phone.cards.values(), key=lambda shown: shown[2])
    for one in log.laid:
        if shown := next((shown for shown in waiting if shown[:2] == (one.player, one.card)), None):
            waiting.remove(shown)
            delays += [] if one.t is None else [max(0, shown[2] - one.t)]
    read = face_up(match.events)
    piles = ([[one for one in cards if one[0] == owner] for cards in (truth, read)] for owner in {*dict(truth + read)})
    errors = sum(differences(*pile) for pile in piles)
    # A card that is right in its pile, but listed before another player's that came first, is two differences.
    misplaced = max(0, differences(truth, read) - errors + 1) // 2
    unseen = sum(event.event == "gap" for event in match.events)
    false_calls = sum(game.culprit not in call.players for call in phone.calls.values())
    missed = cheated and not any(game.culprit in call.players for one in referee.rounds for call in one.calls)
    # After a cheat, the heart is for the table to rule on.
    wrong, asked = wrong and not cheated, asked and not cheated
    questions = asked + len(phone.repairs) + unseen
    figures = [1, len(truth), cheated, errors, misplaced, wrong, false_calls, held, questions, missed, phone.blinks]
    figures += [0, 0] if cheated else [len(phone.reasons), len(phone.reasons - set(game.outs))]
    return Counter(dict(zip(COLUMNS, map(int, figures), strict=True))), delays, match


def logged(reader, deck, condition, seed, surfaces=SURFACES, habits=LIVELY):
    _, film, frames = filmed(deck, condition, seed, surfaces, habits)
    return Log(list(views_of(frames, reader)), film.laid, film.held)


def one_round(reader, deck, condition, seed):
    return judged(logged(reader, deck, condition, seed), played(condition, seed)[0])


@cache
def readers(folder, unseen):
    decks = [Setup(deck=folder).load_deck()] if folder else unseen_letter_decks() if unseen else letter_decks()
    return [(Reader(Finder(), deck), deck) for deck in decks]


def job(arguments, condition, seed):
    path = arguments.logs and arguments.logs / f"{condition}-{seed}{'-unseen' * arguments.unseen}.json"
    if path and path.exists():
        log = LOG.validate_json(path.read_bytes())
    else:
        choice, surfaces = readers(arguments.deck, arguments.unseen), UNSEEN_SURFACES if arguments.unseen else SURFACES
        log = logged(*choice[seed // 3 % len(choice)], condition, seed, surfaces)
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(LOG.dump_json(log, exclude_defaults=True))
    return judged(log, played(condition, seed)[0])[:2]


def row(name, tally, delays):
    print(f"| {name} |", " | ".join(str(tally[c]) for c in COLUMNS), f"| {np.percentile(delays, 95):.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conditions", nargs="*", default=[*CONDITIONS, HARSH])
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unseen", action="store_true", help="decks and cloths that are kept out of tuning")
    parser.add_argument("--deck")
    parser.add_argument("--logs", type=Path, help="keep each round's views here, and film none that is there already")
    parser.add_argument("--jobs", type=int, default=2)
    arguments, total, all_delays = parser.parse_args(), Counter(), []
    seeds = range(arguments.seed, arguments.seed + arguments.rounds)
    print("| Condition |", " | ".join(COLUMNS), "| seconds of film to the record, 95th percentile |")
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for condition in arguments.conditions:
            tally, delays = Counter(), []
            for seed, (figures, waits) in zip(seeds, pool.map(partial(job, arguments, condition), seeds), strict=True):
                tally.update(figures)
                delays += waits
                if faults := {fault: figures[fault] for fault in FAULTS if figures[fault]}:
                    print(f"  seed {seed}, {' '.join(conditions_of(condition, seed))}: {faults}", flush=True)
            total.update(tally)
            all_delays += delays
            row(condition, tally, delays)
    row("all", total, all_delays)


if __name__ == "__main__":
    main()
