"""Who has played and won, over all finished matches. Regulars are known by name, in any case, and by earlier names."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import permutations
from typing import Any

from companion.core.names import name_key
from companion.core.store import Store
from companion.live.history import Summary


class Regulars:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._renamed: dict[str, str] = {name_key(old): new for old, new in store.setting("renamed", {}).items()}
        """The name that each earlier one now goes by."""
        self._looks: dict[str, dict[str, int]] = {name_key(who): it for who, it in store.setting("looks", {}).items()}

    def name(self, written: str) -> str:
        return self._renamed.get(name_key(written), written)

    def look(self, written: str) -> dict[str, int] | None:
        return self._looks.get(name_key(self.name(written)))

    def choose_look(self, written: str, look: dict[str, int]) -> None:
        self._store.remember(looks=(looks := self._looks | {name_key(self.name(written)): look}))
        self._looks = looks

    def rename(self, old: str, new: str) -> None:
        """Giving somebody the name of another merges the two. No record is changed."""
        old = name_key(self.name(old))
        renamed = {key: new if name_key(now) == old else now for key, now in self._renamed.items()} | {
            old: new,
            name_key(new): new,
        }
        looks = ({name_key(new): self._looks[old]} if old in self._looks else {}) | self._looks
        self._store.remember(renamed=renamed, looks=looks)
        self._renamed, self._looks = renamed, looks


def once_each(matches: Sequence[Summary]) -> list[Summary]:
    """A record that was imported again is the same match."""
    first = {match["digest"]: match for match in matches}
    return [match for match in matches if first[match["digest"]] is match]


def standings(matches: Sequence[Summary], regulars: Regulars) -> dict[str, Any]:
    """`matches` are newest first, and a name is spelt as it last was."""
    spelt: dict[str, str] = {}
    played, won, beat = (Counter[tuple[str, ...]]() for _ in range(3))

    @cache
    def known_as(written: str) -> str:
        return spelt.setdefault(name_key(regulars.name(written)), regulars.name(written))

    for match in once_each(matches):
        names, game = [known_as(name) for name in match["players"]], match["game"]
        if winners := {names[player] for player in match["winners"]}:
            played.update((name, game) for name in set(names))
            won.update((name, game) for name in winners)
            beat.update((a, b, game) for a, b in permutations(set(names), 2) if a in winners and b not in winners)
    rows = sorted(played, key=lambda row: (-won[row], played[row], row))
    return {
        "players": [
            {"name": name, "game": game, "played": played[name, game], "won": won[name, game]} for name, game in rows
        ],
        "head_to_head": [
            {"name": a, "other": b, "game": g, "won": n, "lost": beat[b, a, g]} for (a, b, g), n in beat.items()
        ],
        "regulars": [{"name": name, "look": regulars.look(name)} for name in spelt.values()],
    }


def results_csv(matches: Sequence[Summary], regulars: Regulars) -> str:
    """One row for each player of each match. The apostrophe keeps a spreadsheet from running or converting a name."""
    rows = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["match", "started", "game", "rules", "player", "score", "won"])
    for match in once_each(matches):
        for player, name in enumerate(map(regulars.name, match["players"])):
            plain = name[:1].isalpha() and not any(map(str.isdigit, name)) and name_key(name) not in ("true", "false")
            about = [match[key] for key in ("id", "started", "game", "rules")]
            rows.writerow(
                [*about, name if plain else f"'{name}", match["scores"][player], int(player in match["winners"])]
            )
    return text.getvalue()
