"""Who is who. A player is an index into the header's names for the whole match, whatever their seat or spelling."""

from collections.abc import Mapping, Sequence

from companion.core.errors import RefusalError
from companion.core.names import name_key
from companion.core.store import Store

POLICEMAN = "policeman"


def index_of(name: str, names: Sequence[str]) -> int | None:
    return next((index for index, known in enumerate(names) if name_key(known) == name_key(name)), None)


def likely_renamed(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """Where nobody has said: a name that was lengthened or shortened in its seat."""
    keys = {pair: sorted(map(name_key, pair), key=len) for pair in zip(before, after, strict=False)}
    return {old: new for (old, new), (short, long) in keys.items() if long.startswith(short)}


def reseated(known: Sequence[str], wanted: Sequence[str], renamed: Mapping[str, str]) -> tuple[list[str], list[int]]:
    """All the match's names, and who now sits in. `renamed` has each new name by the old."""
    names = list(known)
    for old, new in renamed.items():
        player, is_new = index_of(old, names), index_of(new, names) is None
        if (
            player is not None
            and is_new
            and index_of(old, wanted) is None
            and (seat := index_of(new, wanted)) is not None
        ):
            names[player] = wanted[seat]
    names += [name for name in wanted if index_of(name, names) is None]
    return names, [player for name in wanted if (player := index_of(name, names)) is not None]


class Claims:
    """The phone that holds each player's seat, and that of the `POLICEMAN`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.phones: dict[str, str] = store.setting("claims", {})
        """By role: a player's index as text, or `POLICEMAN`."""
        self._names: dict[str, str] = store.setting("names", {})
        """By phone, the player as whom it last sat; and the name that the `POLICEMAN` gave."""

    def policeman(self, seated: Sequence[str]) -> dict[str, object] | None:
        """Who it is, and whether they are also playing."""
        if POLICEMAN not in self.phones:
            return None
        names = [self._names.get(key, "") for key in (self.phones[POLICEMAN], POLICEMAN)]
        playing = [name for name in names if index_of(name, seated) is not None]
        return {"name": playing[0] if playing else names[1], "playing": bool(playing)}

    def role_of(self, phone: str) -> str | None:
        return next((role for role, holder in self.phones.items() if holder == phone), None)

    def claim(self, phone: str, role: str | None, name: str = "") -> None:
        if role is not None and self.phones.get(role, phone) != phone:
            raise RefusalError("taken")
        if role:
            self._names[POLICEMAN if role == POLICEMAN else phone] = name
            self._store.remember(names=self._names)
        self._keep(
            {held: holder for held, holder in self.phones.items() if holder != phone} | ({role: phone} if role else {})
        )

    def free(self, role: str) -> None:
        self._keep({held: phone for held, phone in self.phones.items() if held != role})

    def follow(self, before: Sequence[str], after: Sequence[str]) -> None:
        """From one match's names to the next one's. It is stored with that match."""
        roles = {str(old): str(new) for old, name in enumerate(before) if (new := index_of(name, after)) is not None}
        roles[POLICEMAN] = POLICEMAN
        self.phones = {roles[role]: phone for role, phone in self.phones.items() if role in roles}

    def _keep(self, phones: dict[str, str]) -> None:
        self._store.remember(claims=phones)
        self.phones = phones
