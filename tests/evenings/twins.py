"""Two matches that differ only in a hidden hand, and two other phones that do the same things in both.

All that those phones are sent must be the same, byte for byte, until the whole table gets a verdict. Once they have
withdrawn a play of that round there is no verdict to come. Only random ids and the time of day are evened out.
"""

import json
import re
from contextlib import closing
from random import Random

from companion.games.love_letter.players import CLASSIC
from tests.evenings.table import FaultError, Table, expect
from tests.helpers import DEAL, END, adjust, ask, card

MODES = {
    "whole hand": ("love-letter", "full", "0"),
    "spot check": ("love-letter", "spot", "0"),
    "hole card": ("love-letter", "full", "0"),
    "desk": ("love-letter", "table", "policeman"),
    "families": ("happy-families", "spot", "0"),
    "families at the desk": ("happy-families", "table", "policeman"),
}
_FAMILIES = [f"{family}/{member}" for family in ("fox", "owl") for member in ("son", "daughter", "mother")]
_TIMES = re.compile(r'"t": ?[\d.e-]+|\d{4}-\d\d-\d\dT[\d:+-]+')
_IDS = re.compile(r"\b(?:[0-9a-f]{8}){1,4}\b")
_NO_PLAYS = ("round", "end", "adjust", "draw", "answer", "confirm", "ruling")


class World:
    def __init__(self, table, mode, players, secret):
        game, checks, role = MODES[mode]
        table.start(players, game=game, options={"checks": checks})
        self.table, self.ids, self.first = table, {}, table.screen.match()["id"]
        self.owner, self.others = table.phones[0], table.phones[1:3]
        self.owner.do("PUT", "role", {"role": role})
        if mode == "spot check":
            self.others[0].tell(card(1, "guard", target=0, guess="king"))
            self.others[0].tell({"event": "challenge", "line": 3})
        if mode == "desk":
            self.owner.do("POST", "desk", {"player": 0, "kind": "holds", "card": secret})
        elif mode == "hole card":
            self.owner.do("POST", "hand/card", {"card": secret})
        else:
            self.owner.do("POST", "hand", {"player": 0, "cards": [secret]})

    def timeline(self):
        return json.loads(self.table.screen.send("GET", "/api/timeline?rounds=99")[1]).get("timeline", [])

    def evened(self, answer):
        return answer[0], _IDS.sub(
            lambda found: str(self.ids.setdefault(found[0], len(self.ids))), _TIMES.sub("", answer[1].decode())
        )

    def board(self):
        """What a phone with no part sees. A call that waited for the policeman shows once its match is left."""
        left = (self.table.screen.match() or {}).get("id") != self.first
        paths = ["state", *[f"matches/{self.first}"] * left]
        return [self.evened(self.table.screen.send("GET", f"/api/{path}")) for path in paths]

    def seen_by_the_others(self, thorough):
        """Replays and exports referee the match again, and so are not asked for after every request."""
        paths = [f"matches/{self.first}", f"matches/{self.first}/record", "matches", "reveal"] * thorough
        asked = [(phone, path) for phone in self.others for path in ("state", "timeline?rounds=9", *paths)]
        return [self.evened(phone.send("GET", f"/api/{path}")) for phone, path in asked]

    def warned(self):
        me = self.owner.state()["me"]
        return bool(me.get("calls") or me.get("asked"))

    def plays(self):
        """Those of the hand's own round, itself included."""
        if (self.table.screen.match() or {}).get("id") != self.first:
            return []
        events = [entry["event"] for entry in self.timeline()[1:]]
        edge = next((at for at, event in enumerate(events) if event["event"] in ("round", "end")), len(events))
        return [
            [e.get(key) for key in ("event", "player", "card")] for e in events[:edge] if e["event"] not in _NO_PLAYS
        ]

    def request(self, rng, game, players, names):
        match, other = self.table.screen.match(), rng.choice(self.others)
        if match is None:
            return other.send("POST", f"/api/matches/{self.first}/resume")
        if rng.random() < 0.03:
            self.table.restart()
        if rng.random() < 0.02:
            return other.send("POST", "/api/matches", other.send("GET", f"/api/matches/{self.first}/record")[1])
        timeline = self.timeline()
        method, path, body = _attempt(rng, game, players, names, match, [entry["id"] for entry in timeline] or ["none"])
        if path == "role":
            other.send("DELETE", f"/api/role/{body['role']}")
        self.table.log.append(f"{self.others.index(other)} {method} {path} {body}")
        return other.send(method, f"/api/{path}", body)


def _attempt(rng, game, players, names, match, ids):
    now = match["round"]["now"] if match["round"] else {}
    name, guess, entry, last = rng.choice(names), rng.choice(names), rng.choice(ids), ids[-1]
    anybody, target = rng.randrange(players), rng.choice([0, rng.randrange(players)])
    player = rng.choice([step["player"] for step in now.get("next", ())] or [anybody])
    if game == "love-letter":
        event = rng.choice([card(player, name), card(player, "guard", target=target, guess=guess)])
        doubted = {"event": "challenge", "target": target, "guess": guess}
    else:
        event, doubted = (
            ask(player, (player + 1) % players if target == player else target, name, rng.random() < 0.3),
            {"event": "challenge"},
        )
    seat = rng.choice(["0", "0", "1", "policeman"])
    doubt = rng.choice(now.get("doubts") or [{"id": "none"}])["id"]
    ruling = {"event": "ruling", "choice": rng.choice(["take-back", "out", "play-on"])}
    attempts = [
        (12, "POST", "events", {"event": event}),
        (2, "POST", "events", {"event": event, "after": entry}),
        (1, "POST", "events", {"event": rng.choice([DEAL, END, adjust(1, 9)]), "after": rng.choice([None, entry])}),
        (2, "POST", "events", {"event": doubted, "about": rng.choice([entry, last])}),
        (1, "POST", "events", {"event": rng.choice([ruling, {"event": "confirm"}]), "about": last}),
        (8, "POST", "undo", {"version": match["version"]}),
        (2, "PUT", f"events/{last}", {"event": event}),
        (1, "DELETE", f"events/{rng.choice([entry, last])}", None),
        (1, "POST", f"doubts/{doubt}", {"answer": rng.choice(["yes", "no"])}),
        (4, "PUT", "role", {"role": seat}),
        (
            4,
            "POST",
            "hand",
            {"player": target, "cards": rng.choice([[name], [name, guess]]), "sure": rng.random() < 0.5},
        ),
        (2, "POST", "hand/card", {"card": name}),
        (2, "POST", "desk", {"player": target, "kind": rng.choice(["holds", "drew"]), "card": name}),
        (1, "PUT", "hand/card", {"player": target, "was": name, "card": guess, "entry": rng.choice([None, entry])}),
        (1, "POST", "hand/agree", {"about": last}),
        (0.5, "PUT", "reveal", {"player": 0}),
        (0.5, "POST", "rematch", {"match": match["id"]}),
        (0.5, "DELETE", "match", None),
    ]
    return rng.choices(attempts, [weight for weight, *_ in attempts])[0][1:]


def probe(home, mode, seed):
    """Returns how many requests were compared."""
    with closing(Table(home / f"{seed}")) as one, closing(Table(home / f"{seed} twin")) as twin:
        try:
            return _compare((one, twin), mode, seed)
        except FaultError as fault:
            fault.add_note("\n".join([f"Seed {seed}:", *one.log]))
            raise


def _compare(tables, mode, seed, requests=30):
    rng, game = Random(seed), MODES[mode][0]
    deck = sorted(set(CLASSIC)) if game == "love-letter" else _FAMILIES
    players, secrets = rng.randint(2, 4), rng.sample([name for name in deck if name != "king"], 2)
    worlds = [World(table, mode, players, secret) for table, secret in zip(tables, secrets, strict=True)]
    one, twin, spent, pending = *worlds, False, False
    for count in range(requests):
        plays, number = one.plays(), rng.random()
        # They try the two secrets hardest where no verdict is due, as one would end the comparison.
        names = [*deck, *secrets * 4] if spent or number < 0.3 else [name for name in deck if name not in secrets]
        replies = [world.evened(world.request(Random(number), game, players, names)) for world in worlds]
        expect(replies[0][0] < 500, replies[0])
        spent |= _is_undo(one) and 0 < len(now := one.plays()) < len(plays) and now == plays[: len(now)]
        pending |= one.warned() or twin.warned()
        if one.board() != twin.board():
            expect(pending or not spent, f"a second verdict, with {secrets}", "leak")
            expect(replies[0] == replies[1], f"{replies}, with {secrets}", "leak")
            return count
        seen = [[reply, *w.seen_by_the_others(count % 5 == 4)] for reply, w in zip(replies, worlds, strict=True)]
        for mine, other in zip(*seen, strict=True):
            expect(mine == other, f"with {secrets}:\n{mine}\n{other}", "leak")
    return requests


def _is_undo(world):
    return any(word in world.table.log[-1] for word in (" POST undo ", " DELETE events/"))
