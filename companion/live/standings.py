"""Who has played and won, over all finished matches."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

from typing_extensions import TypedDict

from companion.core.names import name_key
from companion.core.people import Look, People, Person
from companion.core.store import Filed
from companion.live.history import Summary


class Standing(TypedDict):
    name: str
    game: str
    played: int
    won: int


class HeadToHead(TypedDict):
    name: str
    other: str
    game: str
    won: int
    lost: int


class Merged(TypedDict):
    id: str
    name: str


class Regular(TypedDict):
    name: str
    look: Look
    played: bool
    met: list[str]
    merged: list[Merged]


class Standings(TypedDict):
    players: list[Standing]
    head_to_head: list[HeadToHead]
    regulars: list[Regular]
    known: int


def standings(matches: Sequence[tuple[Filed, Summary]], people: People) -> Standings:
    """`matches` are newest first, and so are the regulars."""
    regulars: dict[str, Person] = {}
    played, won, beat = (Counter[tuple[str, ...]]() for _ in range(3))
    met = defaultdict[str, set[str]](set)
    for filed, summary in matches:
        players, game = people.of_a_match(filed.people, summary["players"]), summary["game"]
        regulars.update((person.name, person) for person in players)
        names = {person.name for person in players}
        for name in names:
            met[name] |= names
        if winners := {players[player].name for player in summary["winners"]}:
            played.update((name, game) for name in names)
            won.update((name, game) for name in winners)
            beat.update((a, b, game) for a, b in permutations(names, 2) if a in winners and b not in winners)
    rows = sorted(played, key=lambda row: (-won[row], played[row], row))
    return {
        "players": [
            {"name": name, "game": game, "played": played[name, game], "won": won[name, game]} for name, game in rows
        ],
        "head_to_head": [
            {"name": a, "other": b, "game": g, "won": n, "lost": beat[b, a, g]} for (a, b, g), n in sorted(beat.items())
        ],
        "regulars": [
            {
                "name": name,
                "look": person.look,
                "played": name in regulars,
                "met": sorted(met[name] - {name}),
                "merged": [{"id": other.id, "name": other.name} for other in people.merged_into(person)],
            }
            for name, person in (regulars | {person.name: person for person in people.everybody}).items()
        ],
        "known": len(people.by_id),
    }


def results_csv(matches: Sequence[tuple[Filed, Summary]], people: People) -> str:
    """One row for each player of each match. The apostrophe keeps a spreadsheet from running or converting a name."""
    rows = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["match", "started", "game", "rules", "player", "score", "won"])
    for filed, match in matches:
        for player, name in enumerate(people.labels(filed.people, match["players"])):
            plain = name[:1].isalpha() and not any(map(str.isdigit, name)) and name_key(name) not in ("true", "false")
            about = filed.id, filed.started, match["game"], match["rules"]
            rows.writerow(
                [*about, name if plain else f"'{name}", match["scores"][player], int(player in match["winners"])]
            )
    return text.getvalue()
