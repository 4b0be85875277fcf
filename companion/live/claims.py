"""Which phone holds each person's seat, which the policeman's part, and which the voice."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

POLICEMAN = "policeman"


@dataclass(frozen=True)
class Claims:
    seats: Mapping[str, str] = field(default_factory=dict)
    """By a person's id."""
    policeman: str | None = None
    policeman_name: str = ""
    sat_as: Mapping[str, str] = field(default_factory=dict)
    """By phone, the last person whose seat it held. That tells the table when its policeman is a player."""
    voice: str | None = None

    def without(self, phone: str | None) -> "Claims":
        seats = {person: holder for person, holder in self.seats.items() if holder != phone}
        return replace(self, seats=seats, policeman=None if self.policeman == phone else self.policeman)

    def seating(self, phone: str, person: str) -> "Claims":
        claims = self.without(phone)
        return replace(claims, seats={**claims.seats, person: phone}, sat_as={**claims.sat_as, phone: person})

    def policing(self, phone: str, name: str) -> "Claims":
        return replace(self.without(phone), policeman=phone, policeman_name=name)

    def following(self, person: str, into: str) -> "Claims":
        """After a merge, the seat of whichever had one."""
        return self if into in self.seats or person not in self.seats else self.seating(self.seats[person], into)
