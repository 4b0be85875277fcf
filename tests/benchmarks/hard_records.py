"""Times the hardest rounds that we can think of, and a record at the limit: python -m tests.benchmarks.hard_records"""

import json
import time
from random import Random

from companion.core.limits import MOST_STANDING_RULINGS
from companion.core.record import parse
from companion.core.report import report
from companion.games.catalog import start_referee
from companion.games.love_letter.editions import EDITIONS
from companion.games.love_letter.players import LetterGame
from tests.helpers import DEAL, DRAW, NAMES, ask, card, hand, ruling

CARDS = list(EDITIONS["2019"].copies)
LETTER = {"event": "game", "game": "love-letter", "rules": "2019", "players": NAMES}


def gaps(rng):
    return [{"event": "gap", "player": turn % 6} for turn in range(200)]


def cards_and_gaps(rng):
    return [card(n % 6, rng.choice(CARDS)) if rng.random() < 0.6 else gap for n, gap in enumerate(gaps(rng))]


def nonsense(rng):
    """Cards, passed cards (some soon forgotten), draws, challenges and rulings, all at random."""
    events = []
    while len(events) < 200:
        player, name, line = rng.randrange(6), rng.choice(CARDS), rng.randint(2, len(events) + 3)
        passed = hand(player, name, held=True, source="camera", counts_for=rng.choice([None, None, 1, 9]))
        challenge = {"event": "challenge", "line": line, "target": player, "guess": name}
        taken_back = ruling(len(events) + 2, rng.choice(["take-back", "out"]))
        events.append(rng.choice([card(player, name)] * 3 + [passed] * 3 + [DRAW, challenge, taken_back]))
    return events


def asks(rng, families, members, players, given):
    events = []
    for turn in range(1000):
        player, name = turn % players, f"f{rng.randrange(families)}/{rng.randrange(members)}"
        events.append(ask(player, (player + rng.randrange(1, players)) % players, name, rng.random() < given, None))
        events += [ruling(len(events) + 2, "take-back")] * (rng.random() < 0.05)
    header = {"game": "happy-families", "rules": "last-family", "families": families, "members": members}
    return header | {"event": "game", "players": NAMES[:players]}, events


def standing_rulings(rng):
    header, events = asks(rng, 7, 6, 6, 0.1)
    events = [event for event in events if event["event"] == "ask"]
    lines = range(len(events) + 2, len(events) + 2 - MOST_STANDING_RULINGS, -1)
    return header, [*events, *(ruling(line, "take-back") | {"stands": True} for line in lines)]


def seconds(header, events):
    content, began = "\n".join(map(json.dumps, [header, DEAL, *events])).encode(), time.perf_counter()
    report(parse(content, start_referee)[0])
    return time.perf_counter() - began


def longest_match():
    events, rng = [], Random(0)
    while len(events) < 19_950:
        events += [*(event.known() for event in LetterGame("standard", 4, rng).play().seen("cards")), DEAL]
    return LETTER | {"rules": "standard", "players": NAMES[:4]}, events


if __name__ == "__main__":
    print("| Record | Tried | Slowest |")
    for make in (gaps, cards_and_gaps, nonsense):
        print(f"| {make.__name__} | 20 | {max(seconds(LETTER, make(Random(seed))) for seed in range(20)):.2f} s |")
    shapes = [(*deck, players, given) for deck in ((7, 6), (20, 10)) for players in (2, 6) for given in (0, 0.1, 0.5)]
    print(f"| 1,000 asks at random | 12 | {max(seconds(*asks(Random(0), *shape)) for shape in shapes):.2f} s |")
    print(f"| 1,000 asks, and 20 rulings that stand | 1 | {seconds(*standing_rulings(Random(0))):.2f} s |")
    print(f"| A round with 19,000 draws | 1 | {seconds(LETTER, [card(0, 'guard'), *[DRAW] * 19_000]):.2f} s |")
    print(f"| A match of 20,000 events | 1 | {seconds(*longest_match()):.2f} s |")
