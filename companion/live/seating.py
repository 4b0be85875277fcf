"""Who sits in, what they are called, and which phone is whose."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from companion.core.errors import RefusalError, StaleError
from companion.core.events import Header
from companion.core.names import name_key, tidy_name
from companion.core.now import Phrase
from companion.core.people import Person
from companion.core.phases import MatchPhase, Move, match_phase_of, moves
from companion.live import matches
from companion.live.claims import POLICEMAN
from companion.live.evening import Evening

GONE_AFTER = 20.0
"""Seconds without a word from the policeman's page, which speaks every few while it is open."""
_MOST_PHONES = 500


def admit(evening: Evening, phone: str) -> None:
    evening.phones = (*evening.phones[-_MOST_PHONES:], phone)


def claim(evening: Evening, phone: str, role: str | None, name: str = "") -> None:
    """`name` is the policeman's."""
    if role not in (None, POLICEMAN, *map(str, evening.match.referee.seated)):
        raise RefusalError("no_seat")
    if evening.roles.get(role or "", phone) != phone:
        raise RefusalError("taken")
    if role is None:
        evening.claims = evening.claims.without(phone)
    elif role == POLICEMAN:
        evening.claims = evening.claims.policing(phone, name.strip() and tidy_name(name))
    else:
        evening.claims = evening.claims.seating(phone, evening.players[int(role)].id)


def give_the_voice(evening: Evening, phone: str, on: bool) -> None:
    """One device speaks, so the last to ask takes it over."""
    if on or evening.claims.voice == phone:
        evening.claims = replace(evening.claims, voice=phone if on else None)


def free(evening: Evening, role: str) -> None:
    """For a lost phone. What it showed stays its own: the next holder of the seat sees none of it."""
    evening.claims = evening.claims.without(evening.roles.get(role))


def do_without(evening: Evening, policeman: str | None) -> None:
    """They have gone, so their calls go to the table."""
    if evening.claims.policeman == policeman:
        evening.claims = evening.claims.without(policeman)
        evening.note(Phrase("note.policeman_gone"))


def _relabel(evening: Evening, person: Person, name: str) -> None:
    """Wherever they are still to play. A match that has been won keeps the names that it was played under."""
    chosen = [name if name_key(one) == name_key(person.name) else one for one in evening.choices.players]
    if len(set(map(name_key, chosen))) == len(chosen):  # Two who are merged may both be chosen for the next match.
        evening.choices = evening.choices.model_copy(update={"players": chosen})
    if evening.loaded and match_phase_of(evening.match.referee) is not MatchPhase.WON:
        names = zip(evening.match.header.players, evening.players, strict=True)
        evening.match.rename([name if player == evening.people.get(person.id) else old for old, player in names])


def _rename(evening: Evening, person: Person, name: str) -> None:
    evening.keep_people(evening.people.renamed(person, name))
    _relabel(evening, person, name)


def _named(evening: Evening, name: str) -> Person:
    if (person := evening.people.named(name)) is None:
        raise StaleError
    return person


def _merge(evening: Evening, person: Person, into: Person) -> None:
    if evening.loaded and person in evening.players and into in evening.players:
        raise RefusalError("both_playing", name=person.name, other=into.name)
    evening.keep_people(evening.people.with_(replace(person, into=into.id)))
    evening.claims = evening.claims.following(person.id, into.id)
    _relabel(evening, person, into.name)


def rename(evening: Evening, old: str, new: str, merge: bool) -> None:
    """Another person's name is refused, unless the table has said that they are one."""
    person, other = _named(evening, old), evening.people.named(new := tidy_name(new))
    if merge and other and other != person:
        _merge(evening, person, other)
    else:
        _rename(evening, person, new)


def part(evening: Evening, person_id: str) -> None:
    """Undo a merge."""
    if (person := evening.people.by_id.get(person_id)) is None or person.into is None:
        raise StaleError
    evening.keep_people(evening.people.parted(person))
    _relabel(evening, person := evening.people.by_id[person_id], person.name)


def choose_look(evening: Evening, name: str, avatar: int, colour: int) -> None:
    person = evening.people.named(name) or evening.people.newcomer(tidy_name(name))
    evening.keep_people(evening.people.with_(replace(person, avatar=avatar, colour=colour)))


def reseat(evening: Evening, names: Sequence[str], renamed: Mapping[str, str]) -> None:
    """Play on with these players, clockwise. Whoever comes back has the score that they left with.

    `renamed` has the new names of those who the table says are the same people, by their old ones.
    """
    evening.begin_edit()
    match, wanted = evening.match, evening.choices.model_copy(update={"players": list(names), "seats": []})
    spelt = {name_key(name): name for name in wanted.header().players}
    for old, new in renamed.items():
        if name_key(old) not in spelt and name_key(new) in spelt and (person := evening.people.named(old)):
            rename(evening, person.name, spelt[name_key(new)], merge=True)
    known = [name_key(name) for name in evening.names]
    newcomers = [name for key, name in spelt.items() if key not in known]
    seated = tuple([*known, *map(name_key, newcomers)].index(key) for key in spelt)
    if seated == match.referee.seated:
        return
    if Move.RESEAT not in moves(match.referee):
        raise RefusalError("mid_round")
    if match_phase_of(match.referee) is MatchPhase.WON:
        chairs = evening.as_seated().seats
        matches.rematch(
            evening, setup=wanted.model_copy(update={"seats": chairs if len(chairs) == len(seated) else []})
        )
        return
    names = [*evening.names, *newcomers]
    evening.file(evening.own_file, people=matches.meet(evening, evening.own_file.people[: len(known)], names))
    match.reseat(Header.model_validate(match.header.written() | {"players": names}), seated)
