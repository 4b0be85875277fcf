"""The people who have played. Each has an id, and their name is only a label."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from typing_extensions import TypedDict

from companion.core.errors import RefusalError
from companion.core.names import name_key


class Look(TypedDict):
    avatar: int
    colour: int


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    avatar: int
    colour: int
    former: tuple[str, ...] = ()
    """Their earlier names, by which they are known in records that come from elsewhere."""
    into: str | None = None
    """The person with whom they were merged."""

    @property
    def look(self) -> Look:
        return {"avatar": self.avatar, "colour": self.colour}


@dataclass(frozen=True)
class People:
    by_id: Mapping[str, Person] = field(default_factory=dict)

    def get(self, person_id: str) -> Person | None:
        """As whom they count, after any merges."""
        person, seen = self.by_id.get(person_id), set()
        while person and person.into in self.by_id and person.into not in seen:
            seen.add(person.into)
            person = self.by_id[person.into or ""]
        return person

    @cached_property
    def _by_name(self) -> dict[str, Person]:
        return {name_key(person.name): person for person in self.by_id.values() if person.into not in self.by_id}

    @property
    def everybody(self) -> list[Person]:
        return list(self._by_name.values())

    def named(self, name: str) -> Person | None:
        return self._by_name.get(name_key(name))

    def once_named(self, name: str) -> Person | None:
        people, key = reversed(list(self.by_id.values())), name_key(name)
        return next((person for person in people if key in map(name_key, (person.name, *person.former))), None)

    def merged_into(self, person: Person) -> list[Person]:
        return [other for other in self.by_id.values() if other.into == person.id]

    def with_(self, *people: Person) -> "People":
        changed = {person.id: person for person in people if self.by_id.get(person.id) != person}
        return People({**self.by_id, **changed}) if changed else self

    def newcomer(self, name: str) -> Person:
        """Those who come one after another get different animals and colours."""
        count = len(self.by_id)
        return Person(secrets.token_hex(8), name, avatar=(2 + 2 * count) % 7, colour=count % 6)

    def enrolled(self, names: Iterable[str], elsewhere: bool = False) -> tuple["People", tuple[str, ...]]:
        """With everybody of these names, and their ids. Only the table itself changes how a name is spelt."""
        people, ids = self, []
        for name in names:
            person = people.named(name) or (people.once_named(name) if elsewhere else None) or people.newcomer(name)
            people = people.with_(person if elsewhere else replace(person, name=name))
            ids.append(person.id)
        return people, tuple(ids)

    def renamed(self, person: Person, name: str) -> "People":
        if (other := self.named(name)) and other != person:
            raise RefusalError("name_taken", 409, name=other.name)
        former = () if name_key(name) == name_key(person.name) else (person.name,)
        return self.with_(replace(person, name=name, former=tuple(dict.fromkeys((*person.former, *former)))))

    def parted(self, person: Person) -> "People":
        """Undoes their merge. If their name has been taken since, they get a number after it."""
        names = (person.name, *(f"{person.name[:36]} {number}" for number in range(2, len(self.by_id) + 2)))
        return self.with_(replace(person, name=next(name for name in names if not self.named(name)), into=None))

    def of_a_match(self, ids: Sequence[str], names: Sequence[str]) -> list[Person]:
        """One for each name in its header. Somebody whom a damaged store has lost goes by that name."""
        known = dict(enumerate(map(self.get, ids)))
        return [
            known.get(player) or self.named(name) or Person(name_key(name), name, player, player)
            for player, name in enumerate(names)
        ]

    def labels(self, ids: Sequence[str], names: Sequence[str]) -> list[str]:
        """What a match's players are called today. Two who have been merged since keep the names that they had."""
        people = self.of_a_match(ids, names)
        return [
            name if people.count(person) > 1 or name_key(name) == name_key(person.name) else person.name
            for person, name in zip(people, names, strict=True)
        ]
